package tail

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentwatch/internal/store"
)

// database is the store, opened when it can be: the checks go on without it.
type database struct {
	dir string

	lock sync.Mutex
	db   *store.Store
}

func (d *database) use(ctx context.Context, work func(*store.Store) error) error {
	db, err := d.open(ctx)
	if err != nil {
		return err
	}
	if err = work(db); errors.Is(err, store.ErrDamaged) {
		d.close() // the user is told to move it away
	}
	return err
}

func (d *database) open(ctx context.Context) (db *store.Store, err error) {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.db != nil && d.db.Replaced() {
		_ = d.db.Close()
		d.db = nil
	}
	if d.db == nil {
		d.db, err = store.OpenWithPatience(ctx, d.dir, store.ShortPatience)
	}
	return d.db, err
}

func (d *database) close() {
	d.lock.Lock()
	defer d.lock.Unlock()
	if d.db != nil {
		_ = d.db.Close() // every write is committed
		d.db = nil
	}
}

// tryStore is for work that can be done without. It logs a failure, and reports whether there was none.
func (t *Tails) tryStore(doing string, work func(*store.Store) error) bool {
	err := t.database.use(t.ctx, work)
	if err != nil && t.ctx.Err() == nil {
		t.Log.Warn("the store failed", "while", doing, "error", err)
	}
	return err == nil
}

// needStore is for work that is tried until it succeeds, and is a problem until then.
func (t *Tails) needStore(doing string, work func(*store.Store) error) bool {
	err := t.database.use(t.ctx, work)
	t.report(doing, "store", err)
	return err == nil
}

// isNews reports whether a subject has reached a level for the first time. If the store cannot say, it is news:
// callers keep their own memory for as long as the daemon runs.
func (t *Tails) isNews(subject string, level int) (news bool) {
	if t.Onlooker {
		return true
	}
	stored := t.tryStore("noting an announcement", func(db *store.Store) (err error) {
		news, err = db.MarkAnnounced(t.ctx, subject, level, time.Now())
		return err
	})
	return news || !stored && t.ctx.Err() == nil
}
