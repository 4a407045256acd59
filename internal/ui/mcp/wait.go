package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
)

const (
	// usualWaitSeconds ends before the minute after which many clients give a call up.
	usualWaitSeconds = 50
	mostWaitSeconds  = 3600
	rewatchAfter     = 250 * time.Millisecond
)

type waitInput struct {
	target
	States  []string `json:"states" jsonschema:"any of idle, working, blocked, error and unknown"`
	Timeout int      `json:"timeout_seconds,omitempty" jsonschema:"50 by default, at most 3600"`
}

type waitOutcome string

const (
	waitReached  waitOutcome = "reached"
	waitTimedOut waitOutcome = "timeout"
	waitGone     waitOutcome = "gone"
)

type waited struct {
	Outcome waitOutcome `json:"outcome"`
	agentView
}

func (s *server) waitForState(ctx context.Context, client *api.Client, in waitInput) (waited, error) {
	states, err := parseStates(in.States)
	switch {
	case err != nil:
		return waited{}, err
	case len(states) == 0:
		return waited{}, errors.New("states is empty; give those to wait for, such as idle, blocked and error")
	case in.Timeout < 0 || in.Timeout > mostWaitSeconds:
		return waited{}, fmt.Errorf("timeout_seconds is %d; give a number from 1 to %d", in.Timeout, mostWaitSeconds)
	}
	found, err := s.find(ctx, client, in.target)
	if err != nil {
		return waited{}, err
	}
	patience := time.Duration(cmp.Or(in.Timeout, usualWaitSeconds)) * time.Second
	last, outcome, err := s.await(ctx, found.Agent, patience, func(a *agent.Agent) bool { return slices.Contains(states, asKnown(a).State) })
	if outcome == waitReached && isHalfRead(&last) {
		// Whatever comes of this, the state has been reached.
		last, _, _ = s.await(ctx, last, showLag, func(a *agent.Agent) bool { return !isHalfRead(a) })
	}
	return waited{outcome, s.whole(&last)}, err
}

// isHalfRead reports whether an agent is known to be blocked a moment before its dialog, or that dialog's risk, is.
func isHalfRead(a *agent.Agent) bool {
	if a.Dialog == nil {
		return a.State == agent.Blocked && a.Pane != nil && !a.Stale
	}
	return a.Dialog.Risk != nil && a.Dialog.Risk.Awaited
}

// await follows an agent until a condition holds, also through a restart of the daemon.
func (s *server) await(outer context.Context, last agent.Agent, patience time.Duration, holds func(*agent.Agent) bool) (agent.Agent, waitOutcome, error) {
	ctx, stop := context.WithTimeout(outer, patience)
	defer stop()
	var outcome waitOutcome
	var failed error
	visit := func(list api.Agents) {
		failed = nil
		i := slices.IndexFunc(list.Agents, func(a agent.Agent) bool { return a.Ref() == last.Ref() })
		switch {
		case ctx.Err() != nil:
		case i < 0:
			outcome = waitGone
		default:
			if last = list.Agents[i]; holds(&last) {
				outcome = waitReached
			}
		}
		if outcome != "" {
			stop()
		}
	}
	for ctx.Err() == nil {
		if err := s.link.use(func(client *api.Client) error { return client.Watch(ctx, visit) }); ctx.Err() == nil {
			failed = err
		}
		pause.For(ctx, rewatchAfter)
	}
	if outcome != "" {
		return last, outcome, nil
	}
	return last, waitTimedOut, cmp.Or(outer.Err(), failed)
}
