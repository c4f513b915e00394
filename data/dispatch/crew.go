package dispatch

import "sync"

// A crew runs attempts on goroutines that it uses again: a new one spends more
// time on growing its stack than an attempt spends on signing. It grows to the
// most that were ever under way at once, which the lanes bound.
type crew struct {
	work *sync.WaitGroup
	jobs chan func()
}

// run never waits. It must not be called after close.
func (c crew) run(job func()) {
	select {
	case c.jobs <- job:
	default:
		c.work.Go(func() {
			job()
			for next := range c.jobs {
				next()
			}
		})
	}
}

func (c crew) close() { close(c.jobs) }
