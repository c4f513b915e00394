package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"waybill/data"
)

func TestASearchPagesAcrossVolumes(t *testing.T) {
	s := openWithForm(t)
	var all []string
	// Rows lie around the borders, and the third volume stays empty.
	for _, run := range []struct{ border, rows int64 }{{1, 24}, {2, 11}, {4, 24}} {
		require.NoError(t, s.write(func(w *tx) error {
			w.writer.lastResponse = run.border*volumeRows - 12
			return nil
		}))
		for i := range run.rows {
			text := fmt.Sprintf("ticket%dx%d parcel", run.border, i)
			arrival, err := NewArrival(s.Catalog().Forms[0], data.Draft{Answers: []data.Answer{data.NewAnswer("Note", data.TextValue(text))}}, time.Now())
			require.NoError(t, err)
			_, err = s.Accept("A", arrival)
			require.NoError(t, err)
			all = append(all, text)
		}
	}
	require.NoError(t, s.Index(t.Context()))

	for text, want := range map[string][]string{"parcel": all, "t": all, "p ticket4": all[35:], "ticket1x23": all[23:24], "_1_": nil} {
		for _, from := range []data.Cursor{{}, {At: 1}} {
			var got []string
			query := data.DeliveryQuery{Filter: data.Filter{Search: text}, Paging: data.Paging{Limit: 5, After: from}}
			for more := true; more; {
				page, err := s.Deliveries(t.Context(), query)
				require.NoError(t, err)
				var found []string
				for _, d := range slices.Backward(page.Rows) {
					found = append(found, d.Summary)
				}
				switch more = page.More; {
				case len(found) == 0:
				case from == data.Cursor{}:
					got, query.Before = append(found, got...), page.Rows[len(found)-1].Cursor
				default:
					got, query.After = append(got, found...), page.Rows[0].Cursor
				}
			}
			assert.Equal(t, want, got, text)
		}
	}
}
