package store

import (
	"time"

	"waybill/data"
)

const (
	// Like receipts join one row unless this long has passed since its latest.
	requestRunGap = 10 * time.Minute
	pollRunGap    = 25 * time.Hour
	// burstSpan is how far apart the requests that share one row, and so one time, may be.
	burstSpan = 10 * time.Millisecond
)

var outcomes = []data.Outcome{data.Accepted, data.Duplicate, data.Ignored, data.Rejected}

type receipt struct {
	source   *Source
	outcome  data.Outcome
	at       time.Time
	poll     bool
	response int64
	cause    data.Cause
	// repeats counts like ones that came just before it, since first.
	repeats int
	first   time.Time
}

// addAccepted writes one row for a burst of requests whose responses follow
// each other, when the burst or the transaction ends.
func (t *tx) addAccepted(r receipt) {
	b := &t.burst
	if b.source == r.source && b.cause == r.cause && b.response+int64(b.repeats)+1 == r.response && r.at.Sub(b.at).Abs() < burstSpan {
		b.repeats++
		return
	}
	t.flushBurst()
	t.burst, t.burst.first = r, r.at
}

func (t *tx) flushBurst() {
	if t.burst.source != nil {
		t.insertReceipt(t.burst)
	}
}

// addReceipt gives an acceptance a row, and counts a run of anything else in one.
func (t *tx) addReceipt(r receipt) data.Cursor {
	if r.outcome == data.Accepted {
		return t.insertReceipt(r)
	}
	gap := requestRunGap
	if r.poll {
		gap = pollRunGap
	}
	form, reply := r.source.Form.Row, r.cause.Reply
	var run data.Cursor
	if !t.first(`SELECT at, id FROM (SELECT * FROM receipts WHERE form_id = ? AND outcome = ? AND at > ? ORDER BY at DESC LIMIT 64)
		WHERE source_id = ? AND response_id = ? AND reason = ? AND code = ? AND failure = ? LIMIT 1`,
		form, string(r.outcome), r.at.Add(-gap).UnixMicro(), r.source.Row, r.response, r.cause.Reason, reply.StatusCode, string(reply.Failure),
	)(&run.At, &run.Row) {
		return t.insertReceipt(r)
	}
	t.exec("UPDATE receipts SET at = ?, count = count + ?, amount = ? WHERE form_id = ? AND outcome = ? AND at = ? AND id = ?",
		r.at.UnixMicro(), r.repeats+1, r.cause.Amount, form, string(r.outcome), run.At, run.Row)
	t.commit.Receipts = true
	return data.Cursor{At: r.at.UnixMicro(), Row: run.Row}
}

func (t *tx) insertReceipt(r receipt) data.Cursor {
	id := t.writer.lastReceipt + 1
	t.writer.lastReceipt = id + int64(r.repeats)
	if r.repeats == 0 {
		r.first = r.at
	}
	t.exec("INSERT INTO receipts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.source.Form.Row, string(r.outcome), r.at.UnixMicro(), id, r.first.UnixMicro(), r.repeats+1, r.source.Row, r.poll,
		r.response, r.cause.Reason, r.cause.Amount, r.cause.Reply.StatusCode, string(r.cause.Reply.Failure))
	t.commit.Receipts = true
	return data.Cursor{At: r.at.UnixMicro(), Row: id}
}

// A Note counts like requests that stored nothing.
type Note struct {
	SourceID    string
	Outcome     data.Outcome
	Cause       data.Cause
	First, Last time.Time
	Count       int
}

// AddNotes writes their receipts. A source that has been removed gets none.
func (s *Store) AddNotes(notes []Note) error {
	return s.write(func(t *tx) error {
		for _, n := range notes {
			if source := t.catalog.sources[n.SourceID]; source != nil {
				t.addReceipt(receipt{source: source, outcome: n.Outcome, at: n.Last, cause: n.Cause, repeats: n.Count - 1, first: n.First})
			}
		}
		return nil
	})
}

// eachReceipt takes the bursts apart again.
const eachReceipt = `(SELECT x.form_id, outcome, at, x.id + coalesce(r.id - x.response_id, 0) AS id, first_at,
		iif(outcome = 'accepted', 1, count) AS count, x.source_id, poll, reason, amount, code, failure, r.id AS response_id
	FROM receipts x LEFT JOIN responses r ON r.id BETWEEN x.response_id AND x.response_id + iif(outcome = 'accepted', count - 1, 0))`

var receiptRun = newRun(eachReceipt, "form_id = ? AND outcome = ?", "at")

// Receipts returns a page of a form's receipts, without explanations.
func (s *Store) Receipts(query data.ReceiptQuery) (data.ReceiptPage, error) {
	catalog := s.Catalog()
	form, err := catalog.Form(query.FormID)
	if err != nil {
		return data.ReceiptPage{}, err
	}
	chosen := outcomes
	if query.Outcome != "" {
		chosen = []data.Outcome{query.Outcome}
	}
	var page data.ReceiptPage
	err = s.read(func(c *conn) error {
		w := windowOf(spanOf(data.Range{}), query.Paging)
		var places []data.Cursor
		places, page.More = w.page(merge(w, chosen, func(outcome data.Outcome, w window) []data.Cursor {
			return c.places(receiptRun, w, form.Row, string(outcome))
		}))
		for _, place := range places {
			page.Rows = append(page.Rows, c.receipt(catalog, form, place))
		}
		return nil
	})
	return page, err
}

const anyOutcome = "outcome IN ('accepted', 'duplicate', 'ignored', 'rejected')"

func (c *conn) receipt(catalog *Catalog, form *Form, place data.Cursor) data.Receipt {
	r := data.Receipt{At: timeOf(place.At), Cursor: place}
	var first, source int64
	c.first(`SELECT outcome, first_at, count, x.source_id, poll, reason, amount, code, failure, coalesce(r.uid, ''), coalesce(r.summary, '')
		FROM `+eachReceipt+` x LEFT JOIN responses r ON r.id = x.response_id AND r.form_id > 0
		WHERE x.form_id = ? AND `+anyOutcome+" AND x.at = ? AND x.id = ?", form.Row, place.At, place.Row)(
		&r.Outcome, &first, &r.Count, &source, &r.Poll, &r.Cause.Reason, &r.Cause.Amount, &r.Cause.Reply.StatusCode, &r.Cause.Reply.Failure,
		&r.ResponseID, &r.Summary)
	r.FirstAt, r.SourceName = timeOf(first), catalog.origins[source]
	return r
}

// deleteReceipts deletes one batch of those from before a time, and tells if it found any.
func (t *tx) deleteReceipts(form, before int64) bool {
	for _, outcome := range outcomes {
		last := t.number("SELECT max(at) FROM (SELECT at FROM receipts WHERE form_id = ? AND outcome = ? AND at < ? ORDER BY at LIMIT ?)",
			form, string(outcome), before, 4*batchSize)
		if last != 0 {
			t.exec("DELETE FROM receipts WHERE form_id = ? AND outcome = ? AND at <= ?", form, string(outcome), last)
			t.commit.Receipts = true
			return true
		}
	}
	return false
}
