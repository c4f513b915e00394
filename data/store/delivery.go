package store

import (
	"database/sql"
	"time"

	"waybill/data"
	"waybill/data/policy"
)

// A deliveryRow mirrors a row of deliveries. All writes to that table go
// through this file, which keeps the tallies in step.
type deliveryRow struct {
	id, endpoint, response int64
	state                  state
	createdAt, updatedAt   int64
	dueAt                  sql.NullInt64
	tries, attempts        int
	acceptedBy             int64
	last                   data.Reply
}

const deliveryColumns = `d.id, d.endpoint_id, d.response_id, d.state, d.created_at, d.updated_at, d.due_at,
	d.tries, d.attempts, d.accepted_by, d.code, d.failure, d.duration`

// scanDelivery reads deliveryColumns, and any columns after them into more.
func scanDelivery(scan func(...any) bool, more ...any) (deliveryRow, bool) {
	var d deliveryRow
	var duration int64
	ok := scan(append([]any{
		&d.id, &d.endpoint, &d.response, &d.state, &d.createdAt, &d.updatedAt, &d.dueAt,
		&d.tries, &d.attempts, &d.acceptedBy, &d.last.StatusCode, &d.last.Failure, &duration,
	}, more...)...)
	d.last.Duration = durationOf(duration)
	return d, ok
}

func (c *conn) deliveryRow(id int64) (deliveryRow, bool) {
	return scanDelivery(c.first("SELECT "+deliveryColumns+" FROM deliveries d WHERE id = ?", id))
}

func (c *conn) deliveryOf(response, endpoint int64) (deliveryRow, bool) {
	return scanDelivery(c.first("SELECT "+deliveryColumns+" FROM deliveries d WHERE response_id = ? AND endpoint_id = ?", response, endpoint))
}

func (d deliveryRow) standing() policy.Standing {
	return policy.Standing{Status: d.state.status(), Tries: d.tries, DueAt: timeOfNull(d.dueAt)}
}

// after returns the row as an attempt leaves it.
func (d deliveryRow) after(attempt data.Attempt, standing policy.Standing, endpoint *Endpoint) deliveryRow {
	d.state, d.tries, d.dueAt = d.state.becomes(standing.Status), standing.Tries, nullTime(standing.DueAt)
	d.attempts++
	d.updatedAt, d.last = attempt.At.UnixMicro(), attempt.Reply
	if attempt.Accepted() {
		d.acceptedBy = endpoint.Receiver
	}
	return d
}

// insertDelivery adds a delivery that has had no attempt.
func (t *tx) insertDelivery(endpoint, response int64, s state, at time.Time) deliveryRow {
	t.writer.lastDelivery++
	d := deliveryRow{
		id:        t.writer.lastDelivery,
		endpoint:  endpoint,
		response:  response,
		state:     s,
		createdAt: at.UnixMicro(),
		updatedAt: at.UnixMicro(),
	}
	t.exec("INSERT INTO deliveries (id, endpoint_id, response_id, state, created_at, updated_at) VALUES (?, ?, ?, ?, ?, ?)",
		d.id, d.endpoint, d.response, int64(d.state), d.createdAt, d.updatedAt)
	t.count(d, 1)
	return d
}

// updateDelivery fails if the row is no longer as before says, which spares
// the usual attempt a read.
func (t *tx) updateDelivery(before, d deliveryRow) bool {
	if t.exec(`UPDATE deliveries SET state = ?, created_at = ?, updated_at = ?, due_at = ?, tries = ?, attempts = ?,
		accepted_by = ?, code = ?, failure = ?, duration = ? WHERE id = ? AND state = ? AND created_at = ? AND attempts = ?`,
		int64(d.state), d.createdAt, d.updatedAt, d.dueAt, d.tries, d.attempts,
		d.acceptedBy, d.last.StatusCode, string(d.last.Failure), d.last.Duration.Microseconds(),
		before.id, int64(before.state), before.createdAt, before.attempts) == 0 {
		return false
	}
	if before.state == stateDelivered {
		t.insertAttempt(before, before.plainAttempt(), "")
	}
	t.count(before, -1)
	t.count(d, 1)
	return true
}

// insertPayload returns the row that a delivery takes in place of a response.
func (t *tx) insertPayload(uid string, test bool, remote string, event data.EventType, summary string, body []byte) int64 {
	t.writer.lastResponse++
	t.exec("INSERT INTO payloads VALUES (?, ?, ?, ?, ?, ?, ?)", t.writer.lastResponse, uid, test, remote, string(event), summary, body)
	return t.writer.lastResponse
}

// deleteDeliveries deletes, with their attempts and payloads, those of the rows whose last
// activity came before a time.
func (t *tx) deleteDeliveries(rows []int64, idleSince int64) []deliveryRow {
	var deleted []deliveryRow
	var ids, responses []int64
	for r := range t.query("SELECT "+deliveryColumns+" FROM json_each(?) j CROSS JOIN deliveries d ON d.id = j.value WHERE d.updated_at < ?",
		list(rows), idleSince) {
		d, _ := scanDelivery(r.scan)
		t.count(d, -1)
		deleted, ids, responses = append(deleted, d), append(ids, d.id), append(responses, d.response)
	}
	chosen := list(ids)
	t.exec("DELETE FROM attempts WHERE delivery_id IN (SELECT value FROM json_each(?))", chosen)
	t.unindex(t.numbers("DELETE FROM payloads WHERE id IN (SELECT value FROM json_each(?)) RETURNING id", list(responses)))
	t.exec("DELETE FROM deliveries WHERE id IN (SELECT value FROM json_each(?))", chosen)
	return deleted
}
