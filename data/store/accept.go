package store

import (
	"bytes"
	"time"

	"waybill/data"
)

// An Arrival is a draft made ready to store. Callers make it, so that the
// writer spends no time on encoding.
type Arrival struct {
	uid                     string
	submittedAt, receivedAt time.Time
	hold                    data.Hold
	digest                  []byte
	summary                 string
	body                    []byte
	// History is stored but not sent.
	History bool
	// mark is set for a file's row that is new and has no ID.
	mark *rowMark
}

// NewArrival fixes a draft's ID and the bytes that will be sent.
func NewArrival(form *Form, draft data.Draft, now time.Time) (Arrival, error) {
	return newArrival(form, data.ResponseID(form.ID, draft.Identity, now), draft, now)
}

func newArrival(form *Form, uid string, draft data.Draft, now time.Time) (Arrival, error) {
	if draft.SubmittedAt.IsZero() {
		draft.SubmittedAt = now
	}
	body, err := data.NewEvent(data.EventCreated, data.EventForm{ID: form.ID, Name: form.Name}, uid, draft, now).Encode()
	if err != nil {
		return Arrival{}, data.Errorf(data.Invalid, "The response holds a value or a time that JSON cannot carry.")
	}
	return Arrival{
		uid:         uid,
		submittedAt: draft.SubmittedAt,
		receivedAt:  now,
		hold:        draft.Hold,
		digest:      draft.Digest,
		summary:     data.Summarize(draft.Answers),
		body:        body,
	}, nil
}

// Size is about the memory that it holds.
func (a Arrival) Size() int { return len(a.body) }

// Accept stores a response with its deliveries and its receipt, unless the
// form has it already.
func (s *Store) Accept(sourceID string, arrival Arrival) (data.Stored, error) {
	stored := data.Stored{ResponseID: arrival.uid}
	err := s.write(func(t *tx) (err error) {
		stored.Duplicate, err = t.receive(sourceID, arrival)
		return err
	})
	return stored, err
}

func (t *tx) receive(sourceID string, arrival Arrival) (duplicate bool, err error) {
	source, err := t.catalog.Source(sourceID)
	if err != nil {
		return false, err
	}
	r := receipt{source: source, outcome: data.Accepted, at: arrival.receivedAt}
	if r.response, duplicate, err = t.accept(source, arrival); err != nil {
		return false, err
	}
	if duplicate {
		r.outcome = data.Duplicate
		t.addReceipt(r)
		return true, nil
	}
	if arrival.hold == data.HoldHoneypot {
		r.cause.Reason = string(data.HoldHoneypot)
	}
	t.addAccepted(r)
	return false, nil
}

func (t *tx) accept(source *Source, a Arrival) (row int64, duplicate bool, err error) {
	if a.hold == "" && source.Paused && !a.History {
		a.hold = data.HoldPaused
	}
	row, added := t.insertResponse(source.Form, source.Row, a)
	if !added {
		return t.acceptAgain(source, a)
	}
	if a.hold == "" && !a.History {
		for _, endpoint := range source.Form.Endpoints {
			job := newJob(endpoint, t.insertDelivery(endpoint.Row, row, stateQueued, a.receivedAt), a.uid, data.EventCreated, nil)
			if len(a.body) <= smallBody {
				job.Body = a.body
			}
			t.commit.Fresh = append(t.commit.Fresh, job)
		}
	}
	return row, false, nil
}

// acceptAgain meets a response that is stored. It is a duplicate, unless it
// was only history and now arrives live.
func (t *tx) acceptAgain(source *Source, a Arrival) (row int64, duplicate bool, err error) {
	var digest []byte
	var live, visible, sent bool
	t.first(`SELECT id, digest, live, `+shown+`, EXISTS (SELECT 1 FROM deliveries WHERE response_id = r.id)
		OR EXISTS (SELECT 1 FROM accepted WHERE response_id = r.id) FROM responses r WHERE uid = ?`, a.uid)(&row, &digest, &live, &visible, &sent)
	switch {
	case a.digest != nil && digest != nil && !bytes.Equal(digest, a.digest):
		return 0, false, data.Errorf(data.Conflict, "This key was used before with another body.")
	case live || (a.History && visible):
		return row, true, nil
	case !visible:
		// It no longer stands or falls with its import.
		t.exec("UPDATE imports SET added = added - 1 WHERE NOT done")
		t.countStored(source.Form.Row, 1, 0)
	}
	t.exec("UPDATE responses SET source_id = ?, live = ?, hold = ? WHERE id = ?", source.Row, !a.History, string(a.hold), row)
	t.countStored(source.Form.Row, 0, heldCount(a.hold))
	if !sent {
		// Nobody has seen the file's version, so the provider's own takes its place.
		t.exec("UPDATE responses SET submitted_at = ?, received_at = ?, summary = ?, body = ? WHERE id = ?",
			a.submittedAt.UnixMicro(), a.receivedAt.UnixMicro(), a.summary, a.body, row)
		t.reindex(row)
	}
	if a.hold == "" && !a.History {
		t.queueMissing(source.Form, []int64{row}, a.receivedAt)
	}
	return row, false, nil
}

// insertResponse takes as origin a source's row, or the negative of an import's.
func (t *tx) insertResponse(form *Form, origin int64, a Arrival) (row int64, added bool) {
	row = t.writer.lastResponse + 1
	if t.exec(`INSERT INTO responses (id, uid, form_id, source_id, submitted_at, received_at, hold, live, digest, summary, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO NOTHING`,
		row, a.uid, form.Row, origin, a.submittedAt.UnixMicro(), a.receivedAt.UnixMicro(),
		string(a.hold), !a.History, a.digest, a.summary, a.body) == 0 {
		return 0, false
	}
	t.writer.lastResponse = row
	if m := a.mark; m != nil {
		t.exec("INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?)", row, form.Row, m.at, m.hash, m.twin, []byte(m.sketch))
	}
	if origin > 0 {
		t.countStored(form.Row, 1, heldCount(a.hold))
	}
	return row, true
}

func heldCount(hold data.Hold) int64 {
	if hold == "" {
		return 0
	}
	return 1
}
