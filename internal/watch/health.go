package watch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
)

// reviewBudget keeps one huge log from holding back every agent's state.
const reviewBudget = 3 * time.Second

// addUnread reports a log that is not understood. The turn may be nil.
func (l *Look) addUnread(turn *history.Turn) {
	if turn == nil {
		return
	}
	if unread := turn.Unread(); unread != nil {
		l.AddProblem(string(agent.SourceTranscript), unread)
	}
}

// AddHealth gives each agent that has a transcript its verdict, context and cost.
func (l *Look) AddHealth(ctx context.Context, cache *history.HealthCache) {
	type job struct {
		*Sighting
		err error
	}
	var jobs []*job
	for _, s := range l.Sightings {
		if s.Binding.Log != nil {
			jobs = append(jobs, &job{Sighting: s})
		}
	}
	slices.SortFunc(jobs, func(a, b *job) int { return cmp.Compare(a.Binding.Log.Size, b.Binding.Log.Size) })
	ctx, cancel := context.WithTimeout(ctx, reviewBudget)
	defer cancel()
	inParallel(jobs, func(j *job) { j.Agent.Health, j.err = cache.Health(ctx, *j.Binding.Log) })
	for _, j := range jobs {
		if errors.Is(j.err, context.DeadlineExceeded) {
			j.err = fmt.Errorf("the log of %s is too large to check within %s; run 'agentwatch check %s'", j.Agent.Name, reviewBudget, j.Agent.ID)
		}
		if j.err != nil {
			l.AddProblem(string(agent.SourceTranscript), j.err)
		}
	}
	_ = cache.Save() // without it, the next look is only slower
}
