package cli

import (
	"cmp"
	"context"
	"path/filepath"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/ui/tui"
)

const (
	// logRef is what the dashboard calls the one session of a logFeed.
	logRef = "log"

	readLogEvery = 400 * time.Millisecond
	// rescanEvery is in readings.
	rescanEvery = 8
)

// logFeed gives the dashboard one log, as a list of one agent.
type logFeed struct {
	log      transcript.Log
	rules    history.Rules
	follower *history.Follower
	review   atomic.Pointer[history.Review]
}

// linkToLog reads the log once, so that one that cannot be read is an error and no empty dashboard.
func linkToLog(log transcript.Log, rules history.Rules) func(context.Context) (tui.Link, error) {
	return func(ctx context.Context) (tui.Link, error) {
		feed := &logFeed{log: log, rules: rules, follower: history.NewFollower(log, rules)}
		review, err := feed.follower.Update(ctx, true)
		feed.review.Store(review)
		return tui.Link{Reviews: feed, Close: func() {}}, err
	}
}

func (f *logFeed) Watch(ctx context.Context, visit func(api.Agents)) error {
	ticker := time.NewTicker(readLogEvery)
	defer ticker.Stop()
	visit(listOf(f.review.Load()))
	for readings := 1; ; readings++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		review, err := f.follower.Update(ctx, readings%rescanEvery == 0)
		if err != nil {
			return err
		}
		if review != nil {
			f.review.Store(review)
			visit(listOf(review))
		}
	}
}

func listOf(review *history.Review) api.Agents {
	a := agent.Agent{
		ID: logRef, Name: cmp.Or(review.Title, review.SessionID, filepath.Base(review.Transcript)), Program: review.Program, Version: review.Version,
		State: agent.Unknown, Since: review.Last(), SinceExact: true, Health: review.Health(),
		Detail: counted(review.Steps, "step"), // so that a step changes the agent even in a log with no times
	}
	if review.Dir != "" {
		a.Project = filepath.Base(review.Dir)
	}
	return api.Agents{Snapshot: agent.Snapshot{Agents: []agent.Agent{a}}}
}

func (f *logFeed) Findings(context.Context, string) (*api.Review, error) { return f.review.Load(), nil }

func (f *logFeed) Steps(ctx context.Context, _ string) (*api.Timeline, error) {
	return history.ReadTimeline(ctx, f.log, f.rules.Prices, nil)
}
