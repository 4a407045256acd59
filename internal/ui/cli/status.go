package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/reach"
)

type statusOptions struct {
	all, json bool
	format    string
}

func newStatusCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "List your agents, the one most in need first",
		Example: "  agentwatch status\n" +
			"  agentwatch status --json | jq -r '.agents[] | select(.state == \"blocked\") | .name'",
		Args: argCount(0, 0),
	}
	addStatusAsDefault(e, cmd)
	return cmd
}

// addStatusAsDefault makes the command show the status when it is run by itself.
func addStatusAsDefault(e *env, cmd *cobra.Command) {
	var options statusOptions
	cmd.Flags().BoolVar(&options.all, "all", false, "add the panes that run no agent")
	addJSONFlag(cmd, &options.json)
	cmd.Flags().StringVar(&options.format, "format", "table", "the `format`: table, or tmux for one line in a status bar")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return e.status(cmd.Context(), options) }
}

func (e *env) status(ctx context.Context, options statusOptions) error {
	switch {
	case options.format != "table" && options.format != "tmux":
		return fmt.Errorf("unknown --format %q; use table or tmux, or --json", options.format)
	case options.format == "tmux" && options.json:
		return errors.New("--json and --format tmux are two formats; give one of them")
	case options.format == "tmux" && !e.fleet:
		states, problems, err := e.reach().CountAgents(ctx)
		if err == nil {
			e.printf("%s\n", tmuxSummary(states, problems, 0))
		}
		return err
	}
	list, err := e.reach().Status(ctx, options.all)
	if err != nil {
		return err
	}
	staleHosts := slices.DeleteFunc(slices.Clone(list.Hosts), func(h agent.Host) bool { return !h.Stale })
	switch {
	case options.json:
		return e.printJSON(list.Snapshot)
	case options.format == "tmux":
		e.printf("%s\n", tmuxSummary(reach.CountStates(list.Agents), len(list.Problems), len(staleHosts)))
		return nil
	case len(list.Agents) == 0:
		e.printSentence(plain, e.noAgents(list))
	default:
		e.printAgents(list.Agents)
		e.printSecurityNotChecked(list.Agents)
	}
	for _, h := range staleHosts {
		e.printSentence(yellow, fmt.Sprintf("%s is stale: last seen %s ago, at %s.",
			h.Name, shortDuration(e.now().Sub(h.LastSeen)), h.LastSeen.In(e.now().Location()).Format("Jan 2 15:04:05")))
	}
	e.reach().RemarkProblems(list.Problems)
	return nil
}

// printSecurityNotChecked keeps an "ok" that only the health checks gave from being read as an all-clear.
func (e *env) printSecurityNotChecked(agents []agent.Agent) {
	var hosts []string
	for i := range agents {
		if agents[i].Scores.SkipSecurity() && !slices.Contains(hosts, agents[i].Host) {
			hosts = append(hosts, agents[i].Host)
		}
	}
	if len(hosts) > 0 && e.fleet {
		e.printSentence(yellow, "Security was not checked on "+strings.Join(hosts, ", ")+".")
	} else if len(hosts) > 0 {
		e.printSentence(yellow, "Security was not checked, as config.yaml says 'security: false'.")
	}
}

func (e *env) noAgents(look api.Agents) string {
	switch {
	case e.fleet && len(look.Hosts) == 0:
		return "No machine has reported yet. 'agentwatch hub invite NAME' adds one, and its daemon must run."
	case e.fleet:
		return fmt.Sprintf("No agents are running on %s.", counted(len(look.Hosts), "machine"))
	case !look.TmuxInstalled:
		return "No agents are running, and tmux is not installed. Install it and start your agents inside it: " +
			"their screens are read there."
	case look.Panes == 0:
		return "No agents are running, and no tmux pane was found. Start one, for example with 'tmux new claude'."
	}
	return fmt.Sprintf("No agents are running in %s or outside tmux. 'agentwatch status --all' lists the panes, "+
		"and 'agentwatch detectors list' the agents that it knows.", counted(look.Panes, "tmux pane"))
}

var tmuxColours = map[agent.State]string{agent.Blocked: "yellow", agent.Error: "red", agent.Idle: "green", agent.Working: "cyan"}

// tmuxSummary holds only counts: tmux would expand a format in an agent's name.
func tmuxSummary(counts map[agent.State]int, problems, staleHosts int) string {
	var parts []string
	for _, state := range agent.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("#[fg=%s]%d %s#[default]", cmp.Or(tmuxColours[state], "default"), counts[state], state))
		}
	}
	if problems > 0 {
		parts = append(parts, counted(problems, "problem"))
	}
	if staleHosts > 0 {
		parts = append(parts, counted(staleHosts, "stale host"))
	}
	return strings.Join(parts, " ")
}
