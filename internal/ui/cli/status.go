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
	if options.format != "table" && options.format != "tmux" {
		return fmt.Errorf("unknown --format %q; use table or tmux, or --json", options.format)
	}
	if options.json && options.format == "tmux" {
		return errors.New("--json and --format tmux are two formats; give one of them")
	}
	if e.fleet {
		return e.fleetStatus(ctx, options)
	}
	if options.format == "tmux" {
		return e.printTmuxSummary(ctx)
	}
	list, err := e.listAgents(ctx, options.all, e.lookWithHealth)
	switch {
	case err != nil:
		return err
	case options.json:
		return e.printJSON(list.Snapshot)
	case len(list.Agents) == 0:
		e.printSentence(plain, noAgents(list))
	default:
		e.printAgents(list.Agents)
	}
	e.remarkProblems(list.Problems)
	return nil
}

// printTmuxSummary runs every few seconds, so it asks the daemon only for the counts, and checks no transcript.
func (e *env) printTmuxSummary(ctx context.Context) error {
	link, err := e.reachDaemon(ctx)
	if link != nil {
		e.printf("%s\n", tmuxSummary(link.status.States, len(link.status.Problems)))
		return nil
	}
	if _, err := e.config(); err != nil {
		return err
	}
	list, err := e.listWithoutDaemon(ctx, false, e.look, err)
	if err != nil {
		return err
	}
	e.printf("%s\n", tmuxSummary(countStates(list.Agents), len(list.Problems)))
	return nil
}

func noAgents(look api.Agents) string {
	switch {
	case !look.TmuxInstalled:
		return "No agents are running, and tmux is not installed. Install it and start your agents inside it: " +
			"their screens are read there."
	case look.Panes == 0:
		return "No agents are running, and no tmux pane was found. Start one, for example with 'tmux new claude'."
	}
	return fmt.Sprintf("No agents are running in %s or outside tmux. 'agentwatch status --all' lists the panes, "+
		"and 'agentwatch detectors list' the agents that it knows.", counted(look.Panes, "tmux pane"))
}

func countStates(agents []agent.Agent) map[agent.State]int {
	counts := map[agent.State]int{}
	for i := range agents {
		if agents[i].IsAgent() {
			counts[agents[i].State]++
		}
	}
	return counts
}

var tmuxColours = map[agent.State]string{agent.Blocked: "yellow", agent.Error: "red", agent.Idle: "green", agent.Working: "cyan"}

// tmuxSummary holds only counts: tmux would expand a format in an agent's name.
func tmuxSummary(counts map[agent.State]int, problems int) string {
	var parts []string
	for _, state := range agent.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("#[fg=%s]%d %s#[default]", cmp.Or(tmuxColours[state], "default"), counts[state], state))
		}
	}
	if problems > 0 {
		parts = append(parts, counted(problems, "problem"))
	}
	return strings.Join(parts, " ")
}

func (e *env) fleetStatus(ctx context.Context, options statusOptions) error {
	list, err := e.listFleet(ctx, options.all)
	switch {
	case err != nil:
		return err
	case options.json:
		return e.printJSON(list.Snapshot)
	case options.format == "tmux":
		staleHosts := len(slices.DeleteFunc(list.Hosts, func(h agent.Host) bool { return !h.Stale }))
		summary := tmuxSummary(countStates(slices.DeleteFunc(list.Agents, func(a agent.Agent) bool { return a.Stale })), len(list.Problems))
		if staleHosts > 0 {
			summary += " " + counted(staleHosts, "stale host")
		}
		e.printf("%s\n", strings.TrimSpace(summary))
		return nil
	case len(list.Hosts) == 0:
		e.printSentence(plain, "No machine has reported yet. 'agentwatch hub invite NAME' adds one, and its daemon must run.")
	case len(list.Agents) == 0:
		e.printSentence(plain, fmt.Sprintf("No agents are running on %s.", counted(len(list.Hosts), "machine")))
	default:
		e.printAgents(list.Agents)
	}
	for _, h := range list.Hosts {
		if h.Stale {
			e.printSentence(yellow, fmt.Sprintf("%s is stale: last seen %s ago, at %s.",
				h.Name, shortDuration(e.now().Sub(h.LastSeen)), h.LastSeen.In(e.now().Location()).Format("Jan 2 15:04:05")))
		}
	}
	e.remarkProblems(list.Problems)
	return nil
}
