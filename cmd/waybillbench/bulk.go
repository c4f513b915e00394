package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/jonboulle/clockwork"
	"golang.org/x/sync/errgroup"

	"waybill/data"
	"waybill/data/engine"
)

// A chore is a file on its way through every kind of long work, in a form of its own.
type chore struct {
	*server
	form     data.Form
	endpoint data.Endpoint
	sheet    string
	rows     int
	// accepting makes the receiver take what it has refused so far.
	accepting atomic.Bool
}

type step struct {
	name string
	run  func() error
}

func (c *chore) own() data.Filter { return data.Filter{EndpointID: c.endpoint.ID} }

func (c *chore) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if _, _ = io.Copy(io.Discard, r.Body); !c.accepting.Load() {
		w.WriteHeader(http.StatusNotFound)
	}
}

var bulkColumns = []string{"Work", "Rows", "Time", "Rows a second", "Peak memory so far", "Live deliveries meanwhile: median, worst"}

func (b *bench) bulk(ctx context.Context) error {
	heading("Long work, by the command line against a server", bulkColumns...)
	return errors.Join(b.bulkByCommands(ctx, b.large/10), b.bulkByCommands(ctx, b.large))
}

func (b *bench) bulkByCommands(ctx context.Context, rows int) error {
	s, err := b.serve(ctx, 0)
	if err != nil {
		return err
	}
	defer s.close()
	c := &chore{server: s, rows: rows}
	command := func(args ...string) error { return b.ctl(ctx, s.folder, args...).Run() }
	importing := func() error { return command("import", c.form.ID, c.sheet, "--zone", "UTC") }
	if err := b.timeChore(ctx, c, []step{
		{"Import", importing},
		{"Import again", importing},
		{"Add previous responses", func() error {
			return errors.Join(command("add-previous", c.endpoint.ID), until(ctx, s, c.own(), data.Counts{Failed: rows}))
		}},
		{"Retry all", func() error {
			c.accepting.Store(true)
			return command("retry", "--all", "--endpoint", c.endpoint.ID)
		}},
		{"Export", func() error { return command("export", "--endpoint", c.endpoint.ID, c.sheet+".export.csv") }},
	}); err != nil {
		return err
	}
	s.stop()
	return expire(ctx, s.folder, c.own(), rows)
}

func report(name string, rows int, took time.Duration, more ...string) {
	line(append([]string{name, humanize.Comma(int64(rows)), fmt.Sprintf("%.1f s", took.Seconds()), humanize.Comma(int64(float64(rows) / took.Seconds()))}, more...)...)
}

func writeSheet(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, "Timestamp,Email,Rating,Comment")
	first := time.Now().AddDate(-1, 0, 0)
	for n := range rows {
		fmt.Fprintf(out, "%s,desk%d@example.com,%d,%s\n", first.Add(time.Duration(n)*7*time.Second).Format(time.DateTime), n, n%5+1, prose(80))
	}
	return errors.Join(out.Flush(), file.Close())
}

// timeChore sets a chore up and takes its steps, while another form gets live responses.
// A step without a name only prepares the next.
func (b *bench) timeChore(ctx context.Context, c *chore, steps []step) error {
	receiver, live := httptest.NewServer(c), newSink(false, 0)
	defer receiver.Close()
	defer live.Close()
	var noForm, noEndpoint error
	c.sheet = filepath.Join(b.dir, data.RandomText(8)+".csv")
	c.form, noForm = c.AddForm(ctx, "Bulk")
	c.endpoint, noEndpoint = c.addEndpoint(ctx, c.form, receiver.URL)
	to, noRoute := c.route(ctx, data.SourceAPI, live, 1)
	if err := errors.Join(noForm, noEndpoint, noRoute, writeSheet(c.sheet, c.rows)); err != nil {
		return err
	}
	for _, step := range steps {
		var probe errgroup.Group
		var meanwhile outcome
		done, begun := make(chan struct{}), time.Now()
		probe.Go(func() (err error) {
			meanwhile, err = load{events: 50_000, size: 600, perSecond: 20, copies: 1}.run(ctx, to, live, done)
			return err
		})
		err, took := step.run(), time.Since(begun)
		close(done)
		if err := errors.Join(err, probe.Wait()); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		if step.name != "" {
			report(step.name, c.rows, took, c.memory("VmHWM"), ms(meanwhile.typical)+", "+ms(meanwhile.worst))
		}
	}
	return nil
}

// expire opens the folder on a clock that can be run on past the retention.
func expire(ctx context.Context, folder string, own data.Filter, rows int) error {
	clock := clockwork.NewFakeClockAt(time.Now())
	e, err := engine.Open(ctx, engine.Config{Dir: folder, Clock: clock})
	if err != nil {
		return err
	}
	begun := time.Now()
	clock.Advance(data.Retention + time.Hour)
	if err = until(ctx, e, own, data.Counts{}); err == nil {
		report("Retention", rows, time.Since(begun), "", "")
	}
	return errors.Join(err, e.Close())
}

// until waits for the counts of a filter.
func until(ctx context.Context, service data.Service, filter data.Filter, want data.Counts) error {
	return lookUntil(ctx, func(ctx context.Context) (bool, error) {
		counts, err := service.Counts(ctx, filter)
		return counts == want, err
	})
}

// lookUntil looks ten times a second, which costs the measured work less than a feed would.
func lookUntil(ctx context.Context, done func(context.Context) (bool, error)) error {
	ctx, cancel := context.WithTimeout(ctx, 3*longestRun)
	defer cancel()
	for ; ; time.Sleep(100 * time.Millisecond) {
		if is, err := done(ctx); is || err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
}
