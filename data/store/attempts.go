package store

import (
	"time"

	"waybill/data"
	"waybill/data/policy"
)

// Nearly every attempt is plain: automatic, accepted, and made on a connection
// that was open. Its delivery's row says all there is to say of it, so it gets
// a row of its own only when that one is about to change.

func plain(at time.Time, reply data.Reply) data.Attempt {
	return data.Attempt{At: at, Reply: reply, Phases: data.Phases{FirstByte: reply.Duration}}
}

func isPlain(a data.Attempt) bool { return a.Accepted() && a == plain(a.At, a.Reply) }

// plainAttempt is the delivery's latest attempt, if that was plain.
func (d deliveryRow) plainAttempt() data.Attempt { return plain(timeOf(d.updatedAt), d.last) }

// addAttempt moves a delivery on by one attempt.
func (t *tx) addAttempt(before deliveryRow, a data.Attempt, standing policy.Standing, endpoint *Endpoint) (deliveryRow, bool) {
	d := before.after(a, standing, endpoint)
	if !t.updateDelivery(before, d) {
		return before, false
	}
	if !isPlain(a) {
		t.insertAttempt(d, a, "")
	}
	return d, true
}

// insertAttempt gives a delivery's latest attempt a row, unless it has one.
func (t *tx) insertAttempt(d deliveryRow, a data.Attempt, remote string) {
	t.exec("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
		d.id, d.attempts, a.At.UnixMicro(), a.Manual, a.StatusCode, string(a.Failure), a.Duration.Microseconds(),
		a.Phases.Lookup.Microseconds(), a.Phases.Connect.Microseconds(), a.Phases.TLS.Microseconds(),
		a.Phases.FirstByte.Microseconds(), a.RetryAfter.Microseconds(), remote)
}

// attempts puts those of a watched log in order of time, since they can be learnt in any.
func (c *conn) attempts(d deliveryRow) (attempts []data.Attempt, latestRemote string) {
	for r := range c.query(`SELECT at, manual, code, failure, duration * 1000, lookup * 1000, connect * 1000, tls * 1000,
		first_byte * 1000, retry_after * 1000, remote FROM attempts WHERE delivery_id = ? ORDER BY (remote != '') * at, number`, d.id) {
		var a data.Attempt
		var at int64
		r.scan(&at, &a.Manual, &a.StatusCode, &a.Failure, &a.Duration,
			&a.Phases.Lookup, &a.Phases.Connect, &a.Phases.TLS, &a.Phases.FirstByte, &a.RetryAfter, &latestRemote)
		a.At = timeOf(at)
		attempts = append(attempts, a)
	}
	if len(attempts) < d.attempts {
		attempts = append(attempts, d.plainAttempt())
	}
	return attempts, latestRemote
}
