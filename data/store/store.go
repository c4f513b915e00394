// Package store keeps everything in one SQLite file, through one writer that
// commits in groups and a few readers. It holds the only SQL in Waybill.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"

	"waybill/data"
)

// FileName is the database's name in the data folder.
const FileName = "waybill.db"

const readers = 4

// A Store is an open database. The caller holds the data folder's lock.
type Store struct {
	db       *sql.DB
	readers  chan *conn
	writes   chan *write
	stopped  chan struct{}
	catalog  atomic.Pointer[Catalog]
	onCommit func(Commit)
	path     string

	// newest is the last row of responses or payloads that is committed.
	newest atomic.Int64
	// indexing lets one caller at a time add to the search index.
	indexing *semaphore.Weighted
	trouble  atomic.Pointer[data.Error]
	damaged  atomic.Bool

	// closing keeps a write from being sent on a closed channel.
	closing sync.RWMutex
	closed  bool
}

// A Commit tells what one group of writes changed.
type Commit struct {
	data.Change
	// Fresh holds new deliveries, ready to send without being read back. The
	// slice is good only during the call.
	Fresh []Job
	// Requeued is set when deliveries were queued in other ways.
	Requeued bool
	// Reconfigured is set when jobs that were read before it may no longer be sent.
	Reconfigured bool
}

// Open opens or makes the database in dir. After each commit, and before its
// writes return, the writer calls onCommit, which must not block or write.
func Open(ctx context.Context, dir string, onCommit func(Commit)) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, data.Errorf(data.Unavailable, "The data folder cannot be opened: %v.", err)
	}
	if err := inspect(ctx, path, false); err != nil {
		return nil, err
	}
	// As durable as fsync, but it does not wait to journal the file's times.
	// Windows and macOS do not have it, and say so.
	_, _ = sqlite.Fdatasync(true)
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, explain(err)
	}
	s := &Store{
		db:       db,
		readers:  make(chan *conn, readers),
		writes:   make(chan *write, maxGroup),
		stopped:  make(chan struct{}),
		onCommit: onCommit,
		path:     path,
		indexing: semaphore.NewWeighted(1),
	}
	if err := s.start(ctx); err != nil {
		s.closeReaders(len(s.readers))
		_ = db.Close()
		return nil, explain(err)
	}
	return s, nil
}

// createPrivate makes a missing file owner-only; SQLite gives its side files the same mode.
func createPrivate(path string) error {
	file, err := os.OpenFile(filepath.Clean(path), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

func dataSource(path string) string {
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	// Without fullfsync, macOS calls a write done while it is in the drive's cache.
	return location.String() + "?_pragma=busy_timeout(5000)&_pragma=synchronous(FULL)&_pragma=fullfsync(ON)"
}

func (s *Store) start(ctx context.Context) error {
	if err := migrate(ctx, s.db, migrations, func() error { return copyTo(ctx, s.db, s.safetyCopyPath("upgrade")) }); err != nil {
		return err
	}
	for range readers {
		reader, err := openConn(ctx, s.db, "PRAGMA query_only = ON")
		if err != nil {
			return err
		}
		s.readers <- reader
	}
	// secure_delete leaves no deleted answer in the file. The log is let grow
	// to 16 MiB so that pages that change in every commit are copied less often.
	c, err := openConn(ctx, s.db, `PRAGMA secure_delete = ON; PRAGMA cache_size = -4000;
		PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 33554432; PRAGMA temp_store = MEMORY`)
	if err != nil {
		return err
	}
	w := &writer{store: s, conn: c}
	w.load()
	s.catalog.Store(loadCatalog(c, nil))
	s.newest.Store(w.lastResponse)
	if err := c.takeError(); err != nil {
		c.close()
		return err
	}
	go w.run()
	return nil
}

// Close commits the writes that are waiting, and closes the file.
func (s *Store) Close() error {
	s.closing.Lock()
	s.closed = true
	close(s.writes)
	s.closing.Unlock()
	<-s.stopped
	s.closeReaders(readers)
	return explain(s.db.Close())
}

func (s *Store) closeReaders(count int) {
	for range count {
		(<-s.readers).close()
	}
	close(s.readers)
}

// read runs queries on one snapshot. They must be short: an open reader keeps
// the log from being reset.
func (s *Store) read(queries func(*conn) error) error {
	c, open := <-s.readers
	if !open {
		return data.ErrClosing
	}
	defer func() { s.readers <- c }()
	c.exec("BEGIN")
	err := queries(c)
	if failed := c.takeError(); failed != nil {
		err = s.notice(failed)
	}
	c.rollback()
	return err
}

// withOwnConn runs long work on a connection of its own, which keeps the
// readers free and takes its temporary tables with it.
func withOwnConn(ctx context.Context, source string, work func(*conn) error) error {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return explain(err)
	}
	defer db.Close()
	c, err := openConn(ctx, db, "PRAGMA temp_store = FILE")
	if err != nil {
		return explain(err)
	}
	defer c.close()
	err = work(c)
	return cmp.Or(explain(c.takeError()), err)
}
