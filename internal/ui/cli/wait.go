package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/fleet/view"
	"agentwatch/internal/pause"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

// waitOutcome is how a wait ended.
type waitOutcome string

const (
	waitReached  waitOutcome = "reached"
	waitTimedOut waitOutcome = "timeout"
	waitGone     waitOutcome = "gone"
)

// waitResult has the agent as it was last seen.
type waitResult struct {
	Outcome waitOutcome `json:"outcome"`
	Agent   agent.Agent `json:"agent"`
}

type waitOptions struct {
	states  []string
	timeout time.Duration
	asJSON  bool
}

func newWaitCommand(e *env) *cobra.Command {
	var o waitOptions
	cmd := &cobra.Command{
		Use:   "wait AGENT --for STATE[,STATE]",
		Short: "Return when an agent is in a state",
		Long: `Return when an agent is in one of the states, at once if it already is, and print
that state. It works with or without the daemon.`,
		Annotations: usage.Verdicts("The time ran out", "The agent has gone"),
		Example:     "  agentwatch wait shop --for idle,blocked,error --timeout 20m && make test",
		Args:        argCount(1, 1),
		RunE:        func(cmd *cobra.Command, args []string) error { return e.wait(cmd.Context(), args[0], o) },
	}
	cmd.Flags().StringSliceVar(&o.states, "for", nil, "any of these `states`: "+stateNames)
	addDurationFlag(cmd, &o.timeout, "timeout", 0, "give up after this long, such as 90s or 20m (default never)")
	addJSONFlag(cmd, &o.asJSON)
	return cmd
}

const stateNames = "idle, working, blocked, error, unknown"

func (o waitOptions) wanted() ([]agent.State, error) {
	if len(o.states) == 0 {
		return nil, errors.New("--for is missing; give the states to wait for, as in --for idle,blocked")
	}
	var states []agent.State
	for _, name := range o.states {
		state := agent.State(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(agent.States, state) {
			return nil, fmt.Errorf("--for %q is not a state; use any of %s", name, stateNames)
		}
		states = append(states, state)
	}
	return states, nil
}

func (e *env) wait(ctx context.Context, query string, o waitOptions) error {
	wanted, err := o.wanted()
	if err != nil {
		return err
	}
	w := &waiter{env: e, wanted: wanted, began: e.now()}
	far, query, err := e.findFar(ctx, query)
	if far != nil {
		defer far.stop()
		w.Agent = *far.Agent
	} else if err == nil {
		w.Agent, err = e.findStartingAgent(ctx, query)
	}
	if err != nil {
		return err
	}
	waiting := ctx
	if o.timeout > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithDeadline(ctx, w.began.Add(o.timeout))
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
		return errors.New("interrupted")
	case waiting.Err() != nil:
		w.Outcome = waitTimedOut
	default:
		return err
	}
	return e.reportWait(w.waitResult, o)
}

// startGrace lets a script wait for an agent that it has only just started.
const startGrace = 2 * time.Second

func (e *env) findStartingAgent(ctx context.Context, query string) (agent.Agent, error) {
	for deadline := e.now().Add(startGrace); ; pause.For(ctx, startGrace/8) {
		found, err := e.findAgent(ctx, query)
		missing := errors.Is(err, agent.ErrNoSuchAgent) || err == nil && !found.Agent.IsAgent()
		if !missing || e.now().After(deadline) {
			return found.Agent, err
		}
	}
}

func (e *env) reportWait(result waitResult, o waitOptions) error {
	a := &result.Agent
	if o.asJSON {
		if err := e.printJSON(result); err != nil {
			return err
		}
	}
	switch {
	case result.Outcome == waitTimedOut && a.Stale:
		e.remark("%s is stale after %s, so the state of %s is not known", a.Host, o.timeout, a.Name)
		return exitCode(1)
	case result.Outcome == waitTimedOut:
		e.remark("%s is still %s after %s", a.Name, a.State, o.timeout)
		return exitCode(1)
	case result.Outcome == waitGone && !a.IsAgent():
		e.remark("no agent is running in %s", text.OneLine(a.Address))
		return exitCode(2)
	case result.Outcome == waitGone:
		e.remark("%s has gone", a.Name)
		return exitCode(2)
	case !o.asJSON:
		e.printf("%s\n", a.State)
	}
	return nil
}

// waiter follows one agent until its Outcome is set.
type waiter struct {
	*env
	waitResult
	wanted []agent.State
	began  time.Time
}

// run asks the daemon for as long as that knows the agent and answers, and then watches by itself.
func (w *waiter) run(ctx context.Context) error {
	if !w.Agent.IsAgent() {
		w.Outcome = waitGone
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
			w.Outcome = waitGone
		}
		if w.Outcome != "" {
			stop()
		}
	})
}

func (w *waiter) see(a agent.Agent) {
	if w.Agent = a; slices.Contains(w.wanted, a.State) {
		w.Outcome = waitReached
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
		w.Outcome = waitGone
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
			w.Outcome = waitGone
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
