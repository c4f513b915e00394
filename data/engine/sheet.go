package engine

import (
	"cmp"
	"context"
	"io"
	"iter"

	"waybill/data/importer"
	"waybill/data/policy"
	"waybill/data/store"
)

func (l ledger) SaveFile(ctx context.Context, sourceID string, stream io.Reader, cursor []byte) (added int, err error) {
	source, err := l.store.Catalog().Source(sourceID)
	if err != nil {
		return 0, err
	}
	hadRows := source.Polling.Sheet.Rows
	if source.Polling.Sheet.ReadAt.IsZero() {
		hadRows = store.AnyFile
	}
	err = l.withFile(ctx, stream, "", source.Poll.Reading, nil, func(file *importer.File) error {
		return l.matchFile(ctx, source.Form, file, hadRows, func(matching store.Matching) (err error) {
			sheet := policy.Sheet{
				Created: source.CreatedAt, Now: l.clock.Now(), ZoneGiven: source.Poll.Reading.Zone != "",
				LastRead: source.Polling.Sheet.ReadAt, LastRows: source.Polling.Sheet.Rows,
				Known: matching.Known, New: matching.Unnamed - matching.Known,
			}
			for row, err := range matching.Rows {
				if err != nil {
					return err
				}
				if row.Known {
					sheet.CountKnown(row.Row, row.ImportedAt)
				} else {
					sheet.CountNew(row.Row)
				}
			}
			added, err = l.savePolled(ctx, source, sheetArrivals(source.Form, sheet, matching), func(p *store.Polling) {
				p.Cursor, p.Sheet = cursor, store.Sheet{ReadAt: sheet.Now, Rows: matching.Unnamed}
			})
			return err
		})
	})
	return added, err
}

func sheetArrivals(form *store.Form, sheet policy.Sheet, matching store.Matching) iter.Seq2[store.Arrival, error] {
	return func(yield func(store.Arrival, error) bool) {
		for row, err := range matching.Rows {
			var history, live bool
			if !row.Known {
				history, row.Hold = sheet.Judge(row.Row)
			} else if live, row.Hold = sheet.Overtaken(row.Row, row.ImportedAt); err == nil && !live {
				continue
			}
			arrival, invalid := row.Arrival(form, sheet.Now)
			if arrival.History = history; !yield(arrival, cmp.Or(err, invalid)) {
				return
			}
		}
	}
}
