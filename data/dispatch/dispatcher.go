// Package dispatch sends what is due. The database is the queue; each endpoint
// has a lane that holds the next few deliveries and their requests in flight.
package dispatch

import (
	"log/slog"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"waybill/data"
	"waybill/data/store"
)

// longestSleep bounds the timer. Timers stand still while the computer sleeps,
// so the wall clock has to be looked at now and then.
const longestSleep = 15 * time.Second

// Config is what a Dispatcher works with.
type Config struct {
	Store  *store.Store
	Client *Client
	Clock  clockwork.Clock
	Log    *slog.Logger
	// Passive sends only what Retry and Each are asked to.
	Passive bool
	// OnChange is called when InFlight or Offline may have changed, and
	// OnClockBack when the clock was set back. Neither may block.
	OnChange    func(data.Change)
	OnClockBack func()
}

// A Dispatcher runs the lanes. One lock covers them all; it is never held
// during a query or a request.
type Dispatcher struct {
	Config
	work    sync.WaitGroup
	crew    crew
	closing chan struct{}

	mu            sync.Mutex
	lanes         map[int64]*lane
	closed        bool
	allUnrecorded int
	timer         clockwork.Timer
	timerAt       time.Time
	// started holds the monotonic clock, and epoch is when that was by the wall clock as last seen.
	started, epoch time.Time
}

// New returns a dispatcher, which starts on the queue at once.
func New(config Config) *Dispatcher {
	d := &Dispatcher{Config: config, lanes: map[int64]*lane{}, closing: make(chan struct{}), started: config.Clock.Now()}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.crew, d.epoch = crew{&d.work, make(chan func())}, d.started.Round(0)
	d.reload()
	return d
}

// Close starts nothing more, and waits for the requests in flight and their records.
func (d *Dispatcher) Close() {
	d.mu.Lock()
	d.closed = true
	close(d.closing)
	d.crew.close()
	if d.timer != nil {
		d.timer.Stop()
	}
	for _, l := range d.lanes {
		l.dropWaiting(true)
	}
	d.mu.Unlock()
	d.work.Wait()
}

// Committed takes note of a commit. It is called by the writer, so it comes
// before any record of an attempt for the deliveries in it.
func (d *Dispatcher) Committed(commit store.Commit) {
	if !commit.Reconfigured && !commit.Requeued && len(commit.Fresh) == 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if commit.Reconfigured {
		d.reload()
	}
	if commit.Requeued {
		for _, l := range d.lanes {
			for _, t := range l.claims {
				t.requeued = t.requeued || t.started || t.waiters > 0
			}
			l.reread()
		}
	}
	for i := range commit.Fresh {
		if l := d.lanes[commit.Fresh[i].Endpoint]; l != nil {
			l.offer(commit.Fresh[i])
		}
	}
}

// reload matches the lanes to the catalog, and has each read its queue again.
func (d *Dispatcher) reload() {
	before := d.lanes
	d.lanes = make(map[int64]*lane, len(before))
	catalog := d.Store.Catalog()
	d.Client.Trust(catalog.Settings.Authorities)
	for _, endpoint := range catalog.Endpoints {
		l := before[endpoint.Row]
		if l == nil {
			l = newLane(d)
		}
		delete(before, endpoint.Row)
		d.lanes[endpoint.Row], l.endpoint = l, endpoint
		l.offline = false
		l.dropWaiting(false)
		l.reread()
	}
	for _, removed := range before {
		removed.removed = true
		removed.dropWaiting(true)
	}
}

// wakeAt makes sure that the one timer fires no later than a time.
func (d *Dispatcher) wakeAt(at time.Time) {
	if d.closed || (d.timer != nil && !d.timerAt.After(at)) {
		return
	}
	if d.timer != nil {
		d.timer.Stop()
	}
	d.timerAt = at
	d.timer = d.Clock.AfterFunc(min(at.Sub(d.now()), longestSleep), d.wake)
	// The clock may have moved on while the timer was being set.
	if !at.After(d.now()) {
		d.work.Go(d.wake)
	}
}

func (d *Dispatcher) wake() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.timer != nil {
		d.timer.Stop()
		d.timer = nil
	}
	now := d.now()
	epoch := now.Add(-d.Clock.Since(d.started))
	if d.epoch.Sub(epoch) > time.Minute {
		d.OnClockBack()
	}
	d.epoch = epoch
	for _, l := range d.lanes {
		switch {
		case l.nextDue.IsZero():
		case l.nextDue.After(now):
			d.wakeAt(l.nextDue)
		default:
			l.nextDue = time.Time{}
			l.reread()
		}
	}
}

// now is the wall clock, without the monotonic reading that sleep would stop.
func (d *Dispatcher) now() time.Time { return d.Clock.Now().Round(0) }

// InFlight tells if a request is under way for a delivery that was read with
// so many attempts. One that has just been recorded does not count.
func (d *Dispatcher) InFlight(endpoint *store.Endpoint, row int64, attempts int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	l := d.lanes[endpoint.Row]
	return l != nil && l.claims[row] != nil && l.claims[row].number.Load() > int64(attempts)
}

// Offline tells if deliveries are waiting because this computer has no network.
func (d *Dispatcher) Offline() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, l := range d.lanes {
		if l.offline {
			return true
		}
	}
	return false
}
