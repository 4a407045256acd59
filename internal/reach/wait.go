package reach

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/fleet/view"
	"agentwatch/internal/pause"
)

// WaitOutcome is how a wait ended.
type WaitOutcome string

// The outcomes.
const (
	WaitReached  WaitOutcome = "reached"
	WaitTimedOut WaitOutcome = "timeout"
	WaitGone     WaitOutcome = "gone"
)

// WaitResult has the agent as it was last seen.
type WaitResult struct {
	Outcome WaitOutcome `json:"outcome"`
	Agent   agent.Agent `json:"agent"`
}

// Wait returns when an agent is in one of the states or has gone, or after the timeout unless that is 0.
func (sc Scope) Wait(ctx context.Context, query string, wanted []agent.State, timeout time.Duration) (WaitResult, error) {
	w := &waiter{Scope: sc, wanted: wanted, began: sc.Now()}
	far, query, err := sc.findFar(ctx, query)
	if far != nil {
		defer far.stop()
		w.Agent = *far.Agent
	} else if err == nil {
		w.Agent, err = sc.findStartingAgent(ctx, query)
	}
	if err != nil {
		return WaitResult{}, err
	}
	waiting := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithDeadline(ctx, w.began.Add(timeout))
		defer cancel()
	}
	if far != nil {
		w.followFar(waiting, far.view)
	} else {
		err = w.run(waiting)
	}
	switch {
	case w.Outcome != "":
	case ctx.Err() != nil:
		return WaitResult{}, errors.New("interrupted")
	case waiting.Err() != nil:
		w.Outcome = WaitTimedOut
	default:
		return WaitResult{}, err
	}
	return w.WaitResult, nil
}

// startGrace lets a script wait for an agent that it has only just started.
const startGrace = 2 * time.Second

func (sc Scope) findStartingAgent(ctx context.Context, query string) (agent.Agent, error) {
	for deadline := sc.Now().Add(startGrace); ; pause.For(ctx, startGrace/8) {
		found, err := sc.findAgent(ctx, query)
		missing := errors.Is(err, agent.ErrNoSuchAgent) || err == nil && !found.Agent.IsAgent()
		if !missing || sc.Now().After(deadline) {
			return found.Agent, err
		}
	}
}

// waiter follows one agent until its Outcome is set.
type waiter struct {
	Scope
	WaitResult
	wanted []agent.State
	began  time.Time
}

// run asks the daemon for as long as that knows the agent and answers, and then watches by itself.
func (w *waiter) run(ctx context.Context) error {
	if !w.Agent.IsAgent() {
		w.Outcome = WaitGone
		return nil
	}
	if w.see(w.Agent); w.Outcome == "" {
		w.followDaemon(ctx)
	}
	if w.Outcome != "" || ctx.Err() != nil {
		return nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return w.monitor(ctx, func(snapshot agent.Snapshot, _ []agent.Event) {
		if ctx.Err() != nil { // a look that was cut short may lack the agent
			return
		}
		if !w.seeIn(snapshot.Agents) {
			w.Outcome = WaitGone
		}
		if w.Outcome != "" {
			stop()
		}
	})
}

func (w *waiter) see(a agent.Agent) {
	if w.Agent = a; slices.Contains(w.wanted, a.State) {
		w.Outcome = WaitReached
	}
}

func (w *waiter) seeIn(agents []agent.Agent) (found bool) {
	i := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.ID == w.Agent.ID })
	if i >= 0 {
		w.see(agents[i])
	}
	return i >= 0
}

// recheckEvery is how soon a daemon that has hung is noticed.
const recheckEvery = 5 * time.Second

func (w *waiter) followDaemon(ctx context.Context) {
	link, _ := w.reachDaemon(ctx) // findAgent has remarked on it
	for after := int64(-1); link != nil && w.Outcome == ""; {
		list, err := patiently(ctx, link.Agents)
		if err != nil || !w.seeIn(list.Agents) || w.Outcome != "" {
			return
		}
		if after < 0 {
			after = list.Seq
		}
		following, stop := context.WithTimeout(ctx, recheckEvery)
		err = link.Follow(following, after, func(event agent.Event) bool {
			after = event.Seq
			w.hear(event)
			return w.Outcome == ""
		})
		ended := err != nil && following.Err() == nil
		if stop(); ended {
			return
		}
	}
}

func (w *waiter) hear(event agent.Event) {
	switch {
	case event.Agent.ID != w.Agent.ID:
	case event.Type == agent.EventGone:
		w.Outcome = WaitGone
	case event.Type == agent.EventState && !event.Time.Before(w.began):
		w.see(event.Agent)
	}
}

// followFar waits on while the agent's machine is stale: what it was doing then is no news of what it does now.
func (w *waiter) followFar(ctx context.Context, v *view.View) {
	for {
		changed := v.Changed()
		switch now := v.Current(&w.Agent); {
		case now == nil:
			w.Outcome = WaitGone
		case now.Stale:
			w.Agent = *now
		default:
			w.see(*now)
		}
		if w.Outcome != "" {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}
