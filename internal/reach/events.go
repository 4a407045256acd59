package reach

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
	"agentwatch/internal/store"
	"agentwatch/internal/text/figure"
)

// EventQuery says which events to give.
type EventQuery struct {
	// After is the number of the last event that is not wanted, and Resumes is set if the user has given it.
	After   int64
	Resumes bool
	// Follow goes on with each new event. SkipPast does too, and starts there.
	Follow, SkipPast bool
}

// eventFeed gives each recorded event once, whether the daemon or the store gives it.
type eventFeed struct {
	Scope
	EventQuery
	show     func(agent.Event)
	stateDir string
	client   *api.Client
	gaveAny  bool
}

// Events shows each event once, oldest first.
func (sc Scope) Events(ctx context.Context, query EventQuery, show func(agent.Event)) error {
	dirs, err := sc.dirs()
	if err != nil {
		return err
	}
	feed := &eventFeed{Scope: sc, EventQuery: query, show: show, stateDir: dirs.State, client: api.NewClient(dirs.State)}
	if sc.Fleet {
		return feed.fleetEvents(ctx)
	}
	fromDaemon, err := feed.givePast(ctx)
	switch {
	case err != nil:
		return err
	case query.Follow || query.SkipPast:
		if err := feed.giveNew(ctx, fromDaemon); ctx.Err() == nil {
			return err
		}
	case !feed.gaveAny && !fromDaemon && !query.Resumes:
		sc.Remark("no events yet; the daemon records them: 'agentwatch daemon start'")
	}
	return nil
}

func (f *eventFeed) givePast(ctx context.Context) (fromDaemon bool, err error) {
	for {
		page, err := patiently(ctx, func(ctx context.Context) (api.Events, error) { return f.client.Events(ctx, f.After) })
		if err != nil {
			return false, f.giveStored(ctx)
		}
		if f.SkipPast {
			f.After = page.Seq
			return true, nil
		}
		for _, event := range page.Events {
			f.give(event)
		}
		if len(page.Events) < api.PageSize {
			return true, nil
		}
	}
}

func (f *eventFeed) giveStored(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(f.stateDir, store.FileName)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	db, err := store.Open(ctx, f.stateDir)
	if err != nil {
		return err
	}
	defer db.Close()
	if f.SkipPast {
		f.After, err = db.LastSeq(ctx)
		return err
	}
	for {
		events, err := db.Events(ctx, f.After, api.PageSize)
		if err != nil || len(events) == 0 {
			return err
		}
		for _, event := range events {
			f.give(event)
		}
	}
}

// reconnectEvery is how often a follower asks whether the daemon is back.
const reconnectEvery = 200 * time.Millisecond

// giveNew follows the daemon through its restarts, until the context ends.
func (f *eventFeed) giveNew(ctx context.Context, daemonRuns bool) error {
	// A script that resumes counts on numbers, so it waits for the daemon instead.
	if !daemonRuns && !f.Resumes {
		f.Remark("the daemon is not running, so these events have no number and are not kept")
		if err := f.watchUntilDaemon(ctx); err != nil {
			return err
		}
	}
	for told := false; ctx.Err() == nil; {
		err := f.client.Follow(ctx, f.After, func(event agent.Event) bool {
			f.give(event)
			told = false
			return true
		})
		if api.HasStatus(err, http.StatusConflict) {
			return err
		}
		if !told && ctx.Err() == nil {
			f.Remark("%v; waiting to go on after event %d", err, f.After)
			told = true
		}
		pause.For(ctx, reconnectEvery)
	}
	return nil
}

func (f *eventFeed) watchUntilDaemon(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for ctx.Err() == nil {
			if _, err := patiently(ctx, f.client.Status); err == nil {
				stop()
			}
			pause.For(ctx, reconnectEvery)
		}
	}()
	return f.monitor(ctx, func(_ agent.Snapshot, events []agent.Event) {
		for _, event := range events {
			f.give(event)
		}
	})
}

// fleetEvents gives them in the hub's order, and with its numbers.
func (f *eventFeed) fleetEvents(ctx context.Context) error {
	v, stop, err := f.viewFleet(ctx)
	if err != nil {
		return err
	}
	defer stop()
	show := func(event agent.Event) bool {
		f.give(event)
		return true
	}
	if f.SkipPast {
		if f.After, err = v.LastSeq(ctx); err != nil {
			return err
		}
	} else if !f.Follow {
		return v.Events(ctx, f.After, show)
	}
	err = v.Follow(ctx, f.After, show, func(err error) { f.Remark("%v; waiting to go on after event %d", err, f.After) })
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (f *eventFeed) give(event agent.Event) {
	if event.Seq > 0 {
		if missed := event.Seq - f.After - 1; missed > 0 && f.After > 0 {
			f.Remark("warning: the history no longer has the %s before event %d", figure.Counted(int(missed), "event"), event.Seq)
		}
		f.After = event.Seq
	}
	f.gaveAny = true
	f.show(event)
}
