package tail

import (
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/quota"
	"agentwatch/internal/pause"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// rememberFor is how long the store remembers an announcement.
const rememberFor = 90 * 24 * time.Hour

// maxLimitName is the width to which the name of a limit is cut.
const maxLimitName = 60

// books keeps usage in the store, and watches quotas and budgets.
type books struct {
	tails *Tails
	// recount is set when the spending or the budget may have changed.
	recount atomic.Bool
	// levels are those last announced, by subject. Only keep uses them.
	levels map[string]int
	// noted are the agents whose accounts keep has remembered. unread counts the causes that indexAll last reported.
	noted  map[*follower]bool
	unread int

	lock    sync.Mutex
	changed map[string]transcript.Log
	figures quota.Figures
	unsaved bool
}

func newBooks(t *Tails) *books {
	return &books{tails: t, levels: map[string]int{}, changed: map[string]transcript.Log{}}
}

func (b *books) restoreQuotas() {
	var saved []agent.QuotaUse
	b.tails.tryStore("loading quotas", func(db *store.Store) (err error) {
		saved, err = db.Quotas(b.tails.ctx)
		return err
	})
	b.lock.Lock()
	b.figures.Restore(saved)
	b.lock.Unlock()
	b.tails.Loop.Refresh("")
}

// noteLog has a log's usage stored soon.
func (b *books) noteLog(log transcript.Log) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.changed[log.Key()] = log
}

// accountOf names the account that a program's log belongs to.
func (b *books) accountOf(name, log string) string {
	return secret.Line(program.AccountOf(name, log, b.tails.Places.Home))
}

// noteQuotas takes the figures of the account that a log belongs to.
func (b *books) noteQuotas(name, log string, figures []agent.Quota, mayBeStale bool) {
	if len(figures) == 0 {
		return
	}
	now, moved, account := time.Now(), false, b.accountOf(name, log)
	shown := func(s string) string { return text.Fit(secret.Line(s), maxLimitName) }
	b.lock.Lock()
	for _, figure := range figures {
		if figure.Time.IsZero() || figure.Time.After(now) {
			figure.Time = now
		}
		figure.Account, figure.Limit, figure.LimitName = account, shown(figure.Limit), shown(figure.LimitName)
		moved = b.figures.Note(secret.Line(name), figure, mayBeStale) || moved
	}
	b.unsaved = b.unsaved || moved
	b.lock.Unlock()
	if moved {
		b.tails.Loop.Refresh("")
	}
}

func (b *books) quotas() []agent.QuotaUse {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.figures.Current(time.Now())
}

// keep stores what has changed, and then says what is running out.
func (b *books) keep() {
	b.indexChanged()
	b.rememberAccounts()
	b.saveQuotas()
	b.announceQuotas()
	b.announceGaps(time.Now())
	if b.recount.Swap(false) {
		b.announceBudgets()
	}
}

func (b *books) indexChanged() {
	t := b.tails
	b.lock.Lock()
	logs := slices.Collect(maps.Values(b.changed))
	b.lock.Unlock()
	if len(logs) == 0 {
		return
	}
	index := func(db *store.Store) error {
		// A log that cannot be read is its follower's problem.
		_, err := history.Indexer{Store: db, Workers: 1}.Index(t.ctx, logs)
		return err
	}
	if !t.needStore("indexing", index) {
		return
	}
	b.recount.Store(true)
	b.lock.Lock()
	defer b.lock.Unlock()
	for _, log := range logs {
		if b.changed[log.Key()] == log {
			delete(b.changed, log.Key())
		}
	}
}

func (b *books) saveQuotas() {
	b.lock.Lock()
	unsaved := b.unsaved
	b.unsaved = false
	b.lock.Unlock()
	if !unsaved {
		return
	}
	saved := b.tails.needStore("saving quotas", func(db *store.Store) error { return db.SaveQuotas(b.tails.ctx, b.quotas()) })
	b.lock.Lock()
	defer b.lock.Unlock()
	b.unsaved = b.unsaved || !saved
}

// indexAll stores the usage in every log, so that it outlives them.
func (b *books) indexAll() {
	t := b.tails
	// A failure is tried again soon, so that its problem goes once the disk has room.
	for !t.needStore("indexing all", b.indexEverywhere) {
		if !pause.For(t.ctx, t.pace.rescan) {
			return
		}
	}
	b.recount.Store(true)
	debug.FreeOSMemory() // a long history's listing is many times what the daemon otherwise holds
}

func (b *books) indexEverywhere(db *store.Store) error {
	t := b.tails
	accounts, err := t.Accounts().WithHistory(t.ctx, db)
	if err != nil {
		return err
	}
	logs, problems := accounts.Logs()
	indexed, err := history.Indexer{Store: db, Workers: 1}.Index(t.ctx, logs)
	b.reportUncounted(append(problems, indexed.Problems...))
	if err != nil {
		return err
	}
	return b.dropOld(db, logs)
}

func (b *books) dropOld(db *store.Store, logs []transcript.Log) error {
	t := b.tails
	t.lock.Lock()
	from, limited := t.retention.UsageFrom(time.Now())
	t.lock.Unlock()
	if limited {
		existing := map[string]bool{}
		for _, log := range logs {
			existing[log.Key()] = true
		}
		if err := db.DropUsage(t.ctx, from, func(key string) bool { return existing[key] }); err != nil {
			return err
		}
	}
	return db.PruneAnnounced(t.ctx, time.Now().Add(-rememberFor))
}
