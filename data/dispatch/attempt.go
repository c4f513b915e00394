package dispatch

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"waybill/data"
	"waybill/data/policy"
	"waybill/data/signing"
	"waybill/data/store"
)

const (
	// recordAgainAfter is the pause after an attempt could not be recorded.
	recordAgainAfter = time.Second
	// offlineRest is how often a lane looks for the network to be back.
	offlineRest = 5 * time.Second
	// asleep is more than an attempt's time can be off, unless the computer slept during it.
	asleep = 3 * time.Second
)

// A Result is what came of a delivery's turn.
type Result struct {
	// Attempted is false if it was delivered or deleted while it waited.
	Attempted bool
	Accepted  bool
}

func (l *lane) start(t *task, bulk bool) {
	t.started = true
	l.unrecorded++
	l.allUnrecorded++
	endpoint, turn := l.endpoint, l.begin(bulk, l.now())
	if endpoint.PerMinute > 0 {
		l.rest(time.Minute / time.Duration(endpoint.PerMinute))
	}
	l.crew.run(func() {
		sent, made := l.send(endpoint, t)
		offline := made && !t.work.manual() && l.noNetworkFor(endpoint, sent)
		l.mu.Lock()
		t.over = true
		l.end(turn, sent.Reply)
		l.setOffline(offline)
		l.pump()
		l.mu.Unlock()

		standing := t.job.Standing()
		if made && !offline && (t.work.manual() || !l.sleptThrough(sent)) {
			t.result = Result{Attempted: true, Accepted: sent.Accepted()}
			standing, t.err = l.record(endpoint, t.job, sent)
		}
		l.finish(t, standing)
	})
}

func (l *lane) send(endpoint *store.Endpoint, t *task) (sent Sent, made bool) {
	if t.job.Body == nil {
		if t.job, t.err = l.Store.Job(endpoint, t.row); t.err != nil {
			return sent, false
		}
	}
	if !t.work.wanted(t.job.Standing().Status) {
		return sent, false
	}
	t.number.Store(int64(t.job.Attempts()) + 1)
	l.OnChange(data.Change{Deliveries: true})
	// An attempt runs to its end whatever becomes of the caller, so that its result can be recorded.
	sent = l.Client.Send(context.Background(), endpoint, signing.Message{DeliveryID: t.job.ID, Event: t.job.Event, Body: t.job.Body})
	sent.Manual, t.job.Body = t.work.manual(), nil
	if !sent.Accepted() {
		l.Log.Warn("attempt failed", "delivery", t.job.ID, "host", endpoint.Host(), "status", sent.StatusCode, "failure", sent.Failure)
	}
	return sent, true
}

// noNetworkFor tells if an attempt at another computer failed because this one is offline.
func (l *lane) noNetworkFor(endpoint *store.Endpoint, sent Sent) bool {
	if !slices.Contains([]data.Failure{data.UnknownHost, data.LookupFailed, data.Unreachable, data.Timeout, data.Dropped}, sent.Failure) {
		return false
	}
	address, _ := policy.LiteralAddress(endpoint.HostName())
	return !address.IsLoopback() && !l.Client.network.Online()
}

func (l *lane) setOffline(offline bool) {
	if offline {
		l.rest(offlineRest)
	}
	if l.offline != offline {
		l.offline = offline
		l.OnChange(data.Change{Setup: true})
	}
}

// sleptThrough tells if an attempt got no reply because the computer slept:
// the wall clock has then run on, past the attempt's own time or its limit.
func (l *lane) sleptThrough(sent Sent) bool {
	return sent.StatusCode == 0 && l.now().Sub(sent.At.Round(0)) > min(sent.Duration, data.AttemptTimeout)+asleep
}

// record keeps trying while the disk refuses. The delivery stays claimed
// meanwhile, so it is not sent again only because its result is not written.
func (l *lane) record(endpoint *store.Endpoint, job store.Job, sent Sent) (policy.Standing, error) {
	if sent.Rotated {
		// Should this fail, the next attempt finds out again.
		_ = l.Store.FinishRotation(endpoint)
	}
	chance := rand.Float64()
	for {
		standing, err := l.Store.Record(endpoint, job, sent.Attempt, func(s policy.Standing) policy.Standing {
			return s.After(sent.Attempt, policy.Schedules[endpoint.Retries], chance)
		})
		if data.CodeOf(err) != data.Unavailable {
			return standing, err
		}
		select {
		case <-l.closing:
			return standing, err
		case <-time.After(recordAgainAfter):
		}
	}
}

func (l *lane) finish(t *task, standing policy.Standing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unrecorded--
	l.allUnrecorded--
	l.release(t)
	switch {
	case data.CodeOf(t.err) == data.Unavailable:
		l.expect(l.now().Add(readAgainAfter))
	case t.requeued || (t.err == nil && standing.Status == data.Queued):
		// A read of the queue may have passed it over while it was claimed, or its attempt did not count.
		l.reread()
	default:
		l.expect(standing.DueAt)
	}
	l.pump()
}
