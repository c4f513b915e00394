package ui

import (
	"sync/atomic"
	"time"

	"waybill/data"
)

const (
	// gapPerDelivery is added to the time between redraws for each delivery a second.
	gapPerDelivery = 20 * time.Millisecond
	longestGap     = 3 * time.Second
)

// A pace slows the redraws as deliveries flow faster. Nobody can read them
// then, every frame is taken from the engine, and Fyne keeps the picture of
// each text that it has drawn for a minute.
type pace struct {
	// extra is a time.Duration. The feed reads it in the background.
	extra  atomic.Int64
	counts data.Counts
	at     time.Time
}

func (p *pace) gap() time.Duration { return min(refreshGap+time.Duration(p.extra.Load()), longestGap) }

func (p *pace) measure(counts data.Counts, now time.Time) {
	moved := max(counts.Of("")-p.counts.Of(""), counts.Delivered-p.counts.Delivered, 0)
	// A handful that come at once are no flood.
	perSecond := float64(moved) / max(now.Sub(p.at), time.Second).Seconds()
	p.extra.Store(int64(perSecond * float64(gapPerDelivery)))
	p.counts, p.at = counts, now
}
