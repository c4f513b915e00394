package main

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"waybill/data"
)

func (b *bench) bulkWindow(ctx context.Context) error {
	return b.onDisplay(ctx, func(d *display) error {
		heading("Long work, in the window", bulkColumns...)
		return errors.Join(b.bulkByHand(ctx, d, b.large/10), b.bulkByHand(ctx, d, b.large))
	})
}

func (b *bench) bulkByHand(ctx context.Context, d *display, rows int) error {
	s, err := b.serveInWindow(ctx, d)
	if err != nil {
		return err
	}
	defer s.close()
	before, err := s.Overview(ctx)
	if err != nil {
		return err
	}
	c := &chore{server: s, rows: rows}
	give := func(inputs ...string) (err error) {
		for _, input := range inputs {
			err = errors.Join(err, failure(d.settle(ctx, input)))
		}
		return err
	}
	// A dialog ignores Enter while it reads or counts, and so does the list behind it.
	confirmUntil := func(done func(data.Form) bool) error {
		return lookUntil(ctx, func(ctx context.Context) (bool, error) {
			overview, err := s.Overview(ctx)
			form, _ := overview.Form(c.form.ID)
			return done(form), errors.Join(err, d.hand(ctx, press("Return")).Run())
		})
	}
	return b.timeChore(ctx, c, []step{
		{"", func() error {
			down := strings.Repeat(" ctrl+Down", len(before.Forms)+len(before.Endpoints()))
			return errors.Join(d.focus(ctx), give("sleep 1 key --delay 200"+down, press("ctrl+i"), "type "+c.sheet))
		}},
		{"Preview and import", func() error { return confirmUntil(func(f data.Form) bool { return f.Responses == rows }) }},
		{"", func() error { return give("sleep 1", press("Escape"), press("ctrl+1"), press("ctrl+p")) }},
		{"Add previous responses", func() error {
			return errors.Join(d.hand(ctx, click(784, 287)).Run(), confirmUntil(func(f data.Form) bool { return f.Counts().Of("") > 0 }),
				until(ctx, s, c.own(), data.Counts{Failed: rows}))
		}},
		{"", func() error { return give("sleep 4") }},
		{"Retry all", func() error {
			c.accepting.Store(true)
			return errors.Join(d.hand(ctx, press("ctrl+shift+r")).Run(), until(ctx, s, c.own(), data.Counts{Delivered: rows}))
		}},
		{"", func() error { return give(press("ctrl+e"), press("ctrl+a"), "type "+c.sheet+".export") }},
		{"Export", func() error {
			return errors.Join(d.hand(ctx, press("Return")).Run(), lookUntil(ctx, func(context.Context) (bool, error) {
				written, err := filepath.Glob(c.sheet + ".export")
				return len(written) > 0, err
			}))
		}},
	})
}
