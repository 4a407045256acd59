package journal

import (
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/store"
)

// mostSince bounds the memory of one answer. The latest events are the ones kept.
const mostSince = 20_000

// Since lists the events from a time on, oldest first. An unsaved journal gives a daemon's stored ones before its own.
func (j *Journal) Since(ctx context.Context, start time.Time) ([]agent.Event, error) {
	j.lock.Lock()
	recent := j.recent
	j.lock.Unlock()
	var events []agent.Event
	if len(recent) == 0 || !recent[0].Time.Before(start) {
		// It has a connection of its own, so that a long read holds back no commit.
		err := store.Briefly(ctx, j.dir, func(db *store.Store) (err error) {
			events, err = db.EventsSince(ctx, start, mostSince)
			return err
		})
		if err != nil {
			return nil, err
		}
		events = slices.DeleteFunc(events, func(e agent.Event) bool { return len(recent) > 0 && !e.Time.Before(recent[0].Time) })
	}
	return slices.DeleteFunc(append(events, recent...), func(e agent.Event) bool { return e.Time.Before(start) }), nil
}
