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
	w.confirmIdle(ctx)
	w.see(w.Agent)
	if w.Outcome == "" {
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

// maxDaemonLag is longer than the daemon takes to see and settle a new state.
const maxDaemonLag = 5 * time.Second

// confirmIdle checks the daemon's idle with a look of its own, as the agent may only just have been given work. If the
// two differ, it lets the daemon catch up.
func (w *waiter) confirmIdle(ctx context.Context) {
	if w.Agent.State != agent.Idle || !slices.Contains(w.wanted, agent.Idle) {
		return
	}
	link, _ := w.reachDaemon(ctx) // findAgent has remarked on it
	if link == nil {
		return
	}
	look, err := w.look(ctx, false)
	if err != nil || ctx.Err() != nil {
		return
	}
	own := w.agentIn(look.Snapshot().Agents)
	if own == nil || own.State == agent.Idle {
		return
	}
	w.Agent = *own
	for deadline := w.Now().Add(maxDaemonLag); w.Now().Before(deadline) && pause.For(ctx, maxDaemonLag/25); {
		list, err := patiently(ctx, link.Agents)
		if known := w.agentIn(list.Agents); err != nil || known == nil || known.State != agent.Idle {
			return
		}
	}
}

// agentIn finds the agent that is waited for, or gives nil.
func (w *waiter) agentIn(agents []agent.Agent) *agent.Agent {
	if i := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.ID == w.Agent.ID }); i >= 0 {
		return &agents[i]
	}
	return nil
}

func (w *waiter) see(a agent.Agent) {
	if w.Agent = a; slices.Contains(w.wanted, a.State) {
		w.Outcome = WaitReached
	}
}

func (w *waiter) seeIn(agents []agent.Agent) (found bool) {
	a := w.agentIn(agents)
	if a != nil {
		w.see(*a)
	}
	return a != nil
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
