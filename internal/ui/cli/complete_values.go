package cli

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/check/catalog"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/text"
)

// shellPatience bounds the wait after a Tab, should tmux or the daemon hang.
const shellPatience = 3 * time.Second

// agentsForShell asks the hub only after --fleet or HOST/, so that one which is away delays no other Tab.
func (e *env) agentsForShell(cmd *cobra.Command, word string) []agent.Agent {
	return within(cmd.Context(), shellPatience, func(ctx context.Context) []agent.Agent {
		scope := e.reach()
		if scope.Fleet = e.fleet || strings.Contains(word, "/") && cmd.Flags().Lookup("fleet") != nil; scope.Fleet {
			if list, err := scope.Status(ctx, false); err == nil {
				return list.Agents
			}
		}
		list, _ := scope.OwnAgents(ctx) // a shell has no place for an error
		return list.Agents
	})
}

// Agents choose their own names, and completion scripts pass what they are offered through the shell's expansions.
var (
	harmlessWord = text.LazyRegexp(`^[\pL\pN%_][\pL\pN%_@+.:/ -]*$`)
	shellSyntax  = text.LazyRegexp(`[^\pL\pN%_@+.,:/? -]+`)
)

func offer(word, description string) string {
	const widest = 60
	return cobra.CompletionWithDesc(word, text.Fit(text.OneLine(shellSyntax().ReplaceAllString(description, " ")), widest))
}

// offerAgents gives one word for each agent: the first of its names that starts as typed, and selects it alone.
func offerAgents(agents []agent.Agent, typed string) (offers []string) {
	for i := range agents {
		a := &agents[i]
		names := []string{a.Name, a.ID, a.Address, a.Project}
		if a.Pane != nil {
			names = append(names, *a.Pane)
		}
		for _, name := range names {
			if a.Remote || a.Host != "" && strings.HasPrefix(typed, a.Host+"/") {
				name = a.Host + "/" + name
			}
			if found := selectAmong(agents, name); found != nil && found.Ref() == a.Ref() && strings.HasPrefix(name, typed) && harmlessWord().MatchString(name) {
				offers = append(offers, offer(name, string(a.State)+" "+a.Program+" "+a.Address))
				break
			}
		}
	}
	return offers
}

// selectAmong is the agent that AGENT or HOST/AGENT names, or nil.
func selectAmong(agents []agent.Agent, query string) *agent.Agent {
	host, rest, qualified := strings.Cut(query, "/")
	among := slices.DeleteFunc(slices.Clone(agents), func(a agent.Agent) bool { return a.Host != host })
	if !qualified || len(among) == 0 {
		among, rest = slices.DeleteFunc(slices.Clone(agents), func(a agent.Agent) bool { return a.Remote }), query
	}
	found, _ := agent.Select(among, rest)
	return found
}

// offerOptions gives the numbers in the dialog of the agent that a query names.
func offerOptions(agents []agent.Agent, query string) (offers []string) {
	if a := selectAmong(agents, query); a != nil && a.Dialog != nil {
		for _, option := range a.Dialog.Options {
			offers = append(offers, offer(strconv.Itoa(option.N), option.Label))
		}
	}
	return offers
}

func offerChecks() (offers []string) {
	for _, check := range catalog.All() {
		offers = append(offers, offer(check.Name, check.Description))
	}
	return offers
}

// offerFlagValues knows a flag by its name, or by the word in backquotes in its help.
func (e *env) offerFlagValues(name, placeholder string) (offers []string) {
	switch {
	case placeholder == "states", placeholder == "state":
		for _, state := range agent.States {
			offers = append(offers, string(state))
		}
	case name == "theme":
		for _, theme := range score.Themes {
			offers = append(offers, offer(theme.Name, strings.Join(theme.Words[:], ", ")))
		}
	case name == "program":
		detectors, _ := e.reach().Detectors() // those that load will do
		for _, info := range detectors.Agents().Infos() {
			offers = append(offers, offer(info.Program, info.Name))
		}
	case name == "by":
		return strings.Split(history.DimensionNames(), ", ")
	case name == "format":
		return []string{"table", "tmux"}
	}
	return offers
}
