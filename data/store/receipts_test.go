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

// openWithForm gives a store a form with the sources A and B and one endpoint.
func openWithForm(t *testing.T) *Store {
	s, err := Open(t.Context(), t.TempDir(), func(Commit) {})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close()) })
	require.NoError(t, s.Edit(func(e Editor) error {
		e.SaveForm("frm_1", "Form")
		for _, name := range []string{"A", "B"} {
			e.SaveSource(Source{Source: data.Source{ID: name, FormID: "frm_1", Kind: data.SourceAPI, SourceSettings: data.SourceSettings{Name: name}}})
		}
		e.SaveEndpoint(Endpoint{Endpoint: data.Endpoint{ID: "ep_1", FormID: "frm_1"}})
		return nil
	}))
	return s
}

func TestABurstSharesRowsButEachRequestHasItsReceipt(t *testing.T) {
	s := openWithForm(t)
	// The burst is broken by another source, a robot's request, and a second's pause.
	var want, ids []string
	require.NoError(t, s.write(func(w *tx) error {
		for i := range 20 {
			source, at := "A", time.Unix(1e9+int64(i/15), int64(i)*1000)
			draft := data.Draft{Answers: []data.Answer{data.NewAnswer("N", fmt.Append(nil, i))}}
			switch i {
			case 5:
				source = "B"
			case 10:
				draft.Hold = data.HoldHoneypot
			}
			arrival, err := NewArrival(w.catalog.Forms[0], draft, at)
			assert.NoError(t, err)
			_, err = w.receive(source, arrival)
			assert.NoError(t, err)
			want, ids = append(want, fmt.Sprintln(source, i, draft.Hold, at.Unix(), 1)), append(ids, arrival.uid)
		}
		return nil
	}))
	require.NoError(t, s.DeleteResponse(ids[2]))
	want[2] = fmt.Sprintln("A", "", "", int64(1e9), 1)
	require.NoError(t, s.read(func(c *conn) error {
		assert.EqualValues(t, 6, c.number("SELECT count(*) FROM receipts"))
		return nil
	}))

	for _, oldestFirst := range []bool{false, true} {
		var got []string
		query := data.ReceiptQuery{FormID: "frm_1", Paging: data.Paging{Limit: 3}}
		if oldestFirst {
			query.After = data.Cursor{At: 1}
		}
		for more := true; more; {
			page, err := s.Receipts(query)
			require.NoError(t, err)
			var lines []string
			for _, r := range slices.Backward(page.Rows) {
				lines = append(lines, fmt.Sprintln(r.SourceName, r.Summary, r.Cause.Reason, r.At.Unix(), r.Count))
			}
			if more = page.More; oldestFirst {
				got, query.After = append(got, lines...), page.Rows[0].Cursor
			} else {
				got, query.Before = append(lines, got...), page.Rows[len(page.Rows)-1].Cursor
			}
		}
		assert.Equal(t, want, got)
	}
}
