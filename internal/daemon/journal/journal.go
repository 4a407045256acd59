// Package journal numbers the daemon's events, commits them, and only then lets them be read.
//
// While the store cannot be written, events are let through all the same, and are committed when it can be again.
package journal

import (
	"context"
	"log/slog"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/store"
)

const (
	// inMemory is how many of the latest events are held whole.
	inMemory   = 4096
	retryEvery = 3 * time.Second
)

// Journal is safe for concurrent use.
type Journal struct {
	dir  string
	log  *slog.Logger
	wake chan struct{}
	// unsaved is set if its events stay in memory.
	unsaved bool
	keep    atomic.Pointer[config.Retention]

	// These belong to Run.
	mark   mark
	saved  int64
	pruned pruning

	lock    sync.Mutex
	db      *store.Store // nil while it cannot be opened
	fault   error
	queue   []agent.Event
	recent  []agent.Event // its elements never change
	last    int64
	changed chan struct{}
}

// Open goes on from the last event of a state folder. If the store fails, Fault says so.
func Open(ctx context.Context, dir string, log *slog.Logger) *Journal {
	if unlock, err := lockInbox(dir); err == nil {
		defer unlock()
	}
	return open(ctx, dir, log)
}

func open(ctx context.Context, dir string, log *slog.Logger) *Journal {
	j := &Journal{dir: dir, log: log, wake: make(chan struct{}, 1), changed: make(chan struct{}), mark: markIn(dir)}
	j.last = j.mark.read()
	j.note(j.save(ctx, nil))
	j.mark.write(j.last)
	return j
}

// OpenUnsaved numbers events from 1 and stores none: the store's numbers belong to the daemon.
func OpenUnsaved(dir string) *Journal {
	return &Journal{dir: dir, unsaved: true, wake: make(chan struct{}, 1), changed: make(chan struct{})}
}

// Append queues events and returns at once.
func (j *Journal) Append(events []agent.Event) {
	if len(events) == 0 {
		return
	}
	j.lock.Lock()
	j.queue = append(j.queue, events...)
	j.lock.Unlock()
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

// Run commits events and hands each batch to released. When the context ends, it commits the rest and closes the store.
func (j *Journal) Run(ctx context.Context, released func([]agent.Event)) {
	writing := context.WithoutCancel(ctx)
	retry := time.NewTicker(retryEvery)
	defer retry.Stop()
	for ctx.Err() == nil {
		select {
		case <-j.wake:
		case <-ctx.Done():
		case <-retry.C:
			j.catchUp(writing)
			j.prune(writing)
			j.collect()
		}
		if events := j.commit(writing); len(events) > 0 {
			released(events)
		}
	}
	j.commit(writing)
	if j.Fault() != nil {
		j.catchUp(writing)
	}
	j.closeStore()
}

// commit numbers, saves and releases what is queued.
func (j *Journal) commit(ctx context.Context) []agent.Event {
	j.lock.Lock()
	events, last := j.queue, j.last
	j.queue = nil
	j.lock.Unlock()
	if len(events) == 0 {
		return nil
	}
	for i := range events {
		last++
		events[i].Seq = last
	}
	// A store that has just failed is left to catchUp, so that it delays no further event.
	if !j.unsaved {
		if j.Fault() == nil {
			j.note(j.save(ctx, events))
		}
		j.mark.write(last)
	}

	j.lock.Lock()
	defer j.lock.Unlock()
	j.recent = append(j.recent[max(len(j.recent)-max(inMemory-len(events), 0), 0):], events...)
	j.last = last
	close(j.changed)
	j.changed = make(chan struct{})
	return events
}

// catchUp tries a failed store again, with the events that it has missed, and leaves one that was moved or deleted.
func (j *Journal) catchUp(ctx context.Context) {
	if j.db != nil && j.db.Replaced() {
		j.closeStore()
		j.saved = 0
	} else if j.Fault() == nil {
		return
	}
	j.note(j.save(ctx, following(j.recent, j.saved)))
}

func (j *Journal) save(ctx context.Context, events []agent.Event) error {
	if j.db == nil {
		if err := j.openStore(ctx); err != nil {
			return err
		}
	}
	if len(events) > 0 {
		if err := j.db.SaveEvents(ctx, events); err != nil {
			return err
		}
		j.saved = events[len(events)-1].Seq
	}
	return nil
}

func (j *Journal) openStore(ctx context.Context) error {
	db, err := store.OpenWithPatience(ctx, j.dir, store.ShortPatience)
	if err != nil {
		return err
	}
	stored, err := db.LastSeq(ctx)
	if err != nil {
		_ = db.Close()
		return err
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	j.db, j.last = db, max(j.last, stored)
	return nil
}

func (j *Journal) closeStore() {
	j.lock.Lock()
	db := j.db
	j.db = nil
	j.lock.Unlock()
	if db != nil {
		_ = db.Close() // all that it was given is committed, or is in recent
	}
}

func (j *Journal) note(fault error) {
	j.lock.Lock()
	before := j.fault
	j.fault = fault
	j.lock.Unlock()
	switch {
	case fault != nil && before == nil:
		j.log.Error("events are not being saved", "error", fault)
	case fault == nil && before != nil:
		j.log.Info("events are being saved again")
	}
}

// Fault is why events are not being saved, or nil.
func (j *Journal) Fault() error {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.fault
}

// Last gives the number of the latest event that can be read, and a channel that is closed when there is a later one.
func (j *Journal) Last() (seq int64, changed <-chan struct{}) {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.last, j.changed
}

// Read lists at most limit events that come after a number, oldest first. While the store has a fault, those that only
// it holds may be left out.
func (j *Journal) Read(ctx context.Context, after int64, limit int) ([]agent.Event, error) {
	j.lock.Lock()
	db, recent, firstInMemory := j.db, j.recent, j.last+1
	j.lock.Unlock()
	if len(recent) > 0 {
		firstInMemory = recent[0].Seq
	}
	var events []agent.Event
	if after+1 < firstInMemory && db != nil {
		stored, err := db.Events(ctx, after, limit)
		if err != nil && j.Fault() == nil {
			return nil, err
		}
		events = slices.DeleteFunc(stored, func(e agent.Event) bool { return e.Seq >= firstInMemory })
	}
	recent = following(recent, after)
	return append(events, recent[:min(len(recent), limit-len(events))]...), nil
}

func following(events []agent.Event, seq int64) []agent.Event {
	return events[sort.Search(len(events), func(i int) bool { return events[i].Seq > seq }):]
}
