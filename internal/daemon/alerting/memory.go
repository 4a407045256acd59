package alerting

import (
	"context"
	"log/slog"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/store"
)

const (
	saveAgainEvery = 3 * time.Second
	// keepReceipts bounds the receipts of agents that ended while no daemon ran.
	keepReceipts = 90 * 24 * time.Hour
)

// memory is what must survive a restart.
type memory struct {
	dir string

	muting    sync.Mutex // keeps the store and mutes in the same order
	mutes     atomic.Pointer[agent.Mutes]
	showMutes func(agent.Mutes)

	lock    sync.Mutex
	unsaved map[string][]agent.Receipt
	changed chan struct{}
}

func newMemory(dir string, showMutes func(agent.Mutes)) *memory {
	m := &memory{dir: dir, showMutes: showMutes, unsaved: map[string][]agent.Receipt{}, changed: make(chan struct{}, 1)}
	m.mutes.Store(&agent.Mutes{})
	return m
}

func (m *memory) load(ctx context.Context) (receipts map[string][]agent.Receipt, err error) {
	err = store.Briefly(ctx, m.dir, func(db *store.Store) error {
		if receipts, err = db.Receipts(ctx); err != nil {
			return err
		}
		if err := m.readMutes(ctx, db); err != nil {
			return err
		}
		_ = db.DropReceipts(ctx, time.Now().Add(-keepReceipts)) // the next start does it, if the store cannot be written now
		return nil
	})
	return receipts, err
}

func (m *memory) readMutes(ctx context.Context, db *store.Store) error {
	mutes, err := db.Mutes(ctx)
	if err == nil {
		m.mutes.Store(&mutes)
		m.showMutes(mutes)
	}
	return err
}

func (m *memory) currentMutes() agent.Mutes { return *m.mutes.Load() }

func (m *memory) setMute(ctx context.Context, agentID string, mute *agent.Mute) error {
	m.muting.Lock()
	defer m.muting.Unlock()
	return store.Briefly(ctx, m.dir, func(db *store.Store) error {
		if err := db.SetMute(ctx, agentID, mute); err != nil {
			return err
		}
		return m.readMutes(ctx, db)
	})
}

// save has the receipts of some agents replaced, and returns at once.
func (m *memory) save(receipts map[string][]agent.Receipt) {
	if len(receipts) == 0 {
		return
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	maps.Copy(m.unsaved, receipts)
	wake(m.changed)
}

// keepSaving writes receipts until the context ends, and then once more.
func (m *memory) keepSaving(ctx context.Context, log *slog.Logger) {
	var again <-chan time.Time
	for stopping := false; !stopping; {
		select {
		case <-ctx.Done():
			stopping = true
		case <-m.changed:
		case <-again:
		}
		err := m.flush(context.WithoutCancel(ctx))
		if err != nil && again == nil {
			log.Error("sent alerts are not being recorded, so a restart may repeat them", "error", err)
		}
		if again = nil; err != nil {
			again = time.After(saveAgainEvery)
		}
	}
}

func (m *memory) flush(ctx context.Context) error {
	m.lock.Lock()
	batch := m.unsaved
	m.unsaved = map[string][]agent.Receipt{}
	m.lock.Unlock()
	if len(batch) == 0 {
		return nil
	}
	err := store.Briefly(ctx, m.dir, func(db *store.Store) error { return db.ReplaceReceipts(ctx, batch) })
	if err != nil {
		m.lock.Lock()
		defer m.lock.Unlock()
		maps.Copy(batch, m.unsaved) // what has come since is newer
		m.unsaved = batch
	}
	return err
}
