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
	"agentwatch/internal/reach"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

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
	result, err := e.reach().Wait(ctx, query, wanted, o.timeout)
	if err != nil {
		return err
	}
	a := &result.Agent
	if o.asJSON {
		if err := e.printJSON(result); err != nil {
			return err
		}
	}
	switch {
	case result.Outcome == reach.WaitTimedOut && a.Stale:
		e.remark("%s is stale after %s, so the state of %s is not known", a.Host, o.timeout, a.Name)
		return exitCode(1)
	case result.Outcome == reach.WaitTimedOut:
		e.remark("%s is still %s after %s", a.Name, a.State, o.timeout)
		return exitCode(1)
	case result.Outcome == reach.WaitGone && !a.IsAgent():
		e.remark("no agent is running in %s", text.OneLine(a.Address))
		return exitCode(2)
	case result.Outcome == reach.WaitGone:
		e.remark("%s has gone", a.Name)
		return exitCode(2)
	case !o.asJSON:
		e.printf("%s\n", a.State)
	}
	return nil
}
