package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/text"
)

// agentView is an agent for a model. What agentwatch itself says is outside Untrusted.
type agentView struct {
	Agent string `json:"agent"`
	// You marks the agent that calls.
	You     bool        `json:"you,omitempty"`
	State   agent.State `json:"state"`
	Seconds int         `json:"for_seconds"`
	// Via is set if it is known only by its screen, and takes no keys.
	Via string `json:"via,omitempty"`
	// Stale is set, and State unknown, if its machine has fallen silent.
	Stale       bool           `json:"stale,omitempty"`
	Verdict     *agent.Verdict `json:"verdict,omitempty"`
	WorstCheck  string         `json:"worst_check,omitempty"`
	ContextUsed *float64       `json:"context_used,omitempty"`
	CostUSD     *float64       `json:"cost_usd,omitempty"`
	Dialog      *dialogView    `json:"dialog,omitempty"`
	Untrusted   agentTexts     `json:"untrusted"`

	SecurityNotChecked bool `json:"security_not_checked,omitempty"`
}

type agentTexts struct {
	Name    string `json:"name"`
	Place   string `json:"place,omitempty"`
	Detail  string `json:"detail,omitempty"`
	Because string `json:"because,omitempty"`
	Pane    string `json:"pane,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Asked   string `json:"asked,omitempty"`
	Step    string `json:"step,omitempty"`
	Reply   string `json:"reply,omitempty"`
	Draft   string `json:"draft,omitempty"`
	Screen  string `json:"screen,omitempty"`
}

type dialogView struct {
	Kind agent.DialogKind `json:"kind"`
	Risk agent.RiskLevel  `json:"risk,omitempty"`
	// Fingerprint comes only with the whole dialog, so that nothing is answered from a summary.
	Fingerprint string      `json:"fingerprint,omitempty"`
	Multiple    bool        `json:"multiple,omitempty"`
	Untrusted   dialogTexts `json:"untrusted"`
}

type dialogTexts struct {
	Question string   `json:"question,omitempty"`
	Subject  string   `json:"subject,omitempty"`
	Risks    []string `json:"risks,omitempty"`
	Options  []string `json:"options,omitempty"`
}

func rounded(value *float64, decimals int) *float64 {
	if value == nil {
		return nil
	}
	return new(math.Round(*value*math.Pow10(decimals)) / math.Pow10(decimals))
}

func (s *server) isCaller(a *agent.Agent) bool {
	return !a.Remote && slices.Contains(s.Ancestors, a.PID)
}

// asKnown keeps a model from taking what a silent machine last said for the present.
func asKnown(a *agent.Agent) *agent.Agent {
	if !a.Stale {
		return a
	}
	known := *a
	known.State, known.Dialog, known.Detail = agent.Unknown, nil, "Was "+string(a.State)+" when its machine fell silent"
	return &known
}

func (s *server) brief(a *agent.Agent) agentView {
	a = asKnown(a)
	view := agentView{
		Agent: a.Ref(), You: s.isCaller(a), State: a.State, Seconds: max(int(time.Since(a.Since).Seconds()), 0), Stale: a.Stale,
		Verdict: a.Verdict, WorstCheck: a.WorstCheck, ContextUsed: rounded(a.ContextUsed, 2), CostUSD: rounded(a.CostUSD, 4),
		Untrusted: agentTexts{Name: line(a.Name, shortLine)}, SecurityNotChecked: a.Scores.SkipSecurity(),
	}
	if a.Place() != a.Name {
		view.Untrusted.Place = line(a.Place(), shortLine)
	}
	view.Via = line(a.Via, shortLine)
	if a.State != agent.Idle {
		view.Untrusted.Detail = line(a.Detail, shortLine)
	}
	if d := a.Dialog; d != nil {
		view.Dialog = &dialogView{Kind: d.Kind, Untrusted: dialogTexts{Question: line(d.Question, shortLine), Subject: line(d.Subject, shortLine)}}
		if d.Risk != nil {
			view.Dialog.Risk = d.Risk.Level
		}
	}
	return view
}

func (s *server) whole(a *agent.Agent) agentView {
	view := s.brief(a)
	t := &view.Untrusted
	t.Pane, t.Dir, t.Draft = line(a.Address, shortLine), line(a.Dir, longLine), line(a.BoxText, longLine)
	t.Asked, t.Step, t.Reply = line(a.Asked, longLine), line(a.Step, longLine), line(a.Reply, longLine)
	d := a.Dialog
	if view.Dialog == nil {
		return view
	}
	view.Dialog.Fingerprint, view.Dialog.Multiple = d.Fingerprint, d.Multiple
	texts := dialogTexts{Question: visible(text.Safe(d.Question)), Subject: visible(text.Safe(d.Subject))}
	for _, o := range d.Options {
		option := fmt.Sprintf("%d. %s", o.N, line(o.Label, longLine))
		if o.Checked {
			option += " (ticked)"
		}
		if o.TakesText {
			option += " (takes text)"
		}
		texts.Options = append(texts.Options, option)
	}
	if d.Risk != nil {
		if d.Risk.Level == agent.RiskUnknown {
			texts.Risks = []string{line(d.Risk.Summary, longLine)}
		}
		for _, reason := range d.Risk.Reasons {
			texts.Risks = append(texts.Risks, fmt.Sprintf("%s (%s): %s", reason.Check, reason.Severity, line(reason.Message, longLine)))
		}
	}
	view.Dialog.Untrusted = texts
	return view
}

type listInput struct {
	States []string `json:"states,omitempty" jsonschema:"only agents in these states: idle, working, blocked, error, unknown"`
	Limit  int      `json:"limit,omitempty" jsonschema:"the most agents to list; 50 by default"`
}

type agentList struct {
	Agents    []agentView `json:"agents"`
	LeftOut   int         `json:"left_out,omitempty"`
	Untrusted *listTexts  `json:"untrusted,omitempty"`
}

type listTexts struct {
	// Problems are the sources that cannot be read, for which agents may be missing.
	Problems []string `json:"problems"`
}

func parseStates(names []string) ([]agent.State, error) {
	var states []agent.State
	for _, name := range names {
		state := agent.State(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(agent.States, state) {
			return nil, fmt.Errorf("%q is not a state; use any of %v", name, agent.States)
		}
		states = append(states, state)
	}
	return states, nil
}

// mostItems bounds every list, whatever limit is asked for.
const mostItems = 200

func limitOf(asked, usual int) (int, error) {
	if asked < 0 || asked > mostItems {
		return 0, fmt.Errorf("limit is %d; give a number from 1 to %d", asked, mostItems)
	}
	return cmp.Or(asked, usual), nil
}

func (s *server) listAgents(ctx context.Context, client *api.Client, in listInput) (agentList, error) {
	states, badState := parseStates(in.States)
	limit, badLimit := limitOf(in.Limit, 50)
	if err := errors.Join(badState, badLimit); err != nil {
		return agentList{}, err
	}
	all, err := client.Agents(ctx)
	list := agentList{Agents: []agentView{}}
	for i := range all.Agents {
		switch a := &all.Agents[i]; {
		case len(states) > 0 && !slices.Contains(states, asKnown(a).State):
		case len(list.Agents) == limit:
			list.LeftOut++
		default:
			list.Agents = append(list.Agents, s.brief(a))
		}
	}
	for _, problem := range all.Problems {
		list.Untrusted = cmp.Or(list.Untrusted, &listTexts{})
		list.Untrusted.Problems = append(list.Untrusted.Problems, line(problem.Message, longLine))
	}
	return list, err
}

// target names the agent that a tool is about.
type target struct {
	Agent string `json:"agent" jsonschema:"its id from list_agents, or its name or tmux pane"`
}

func (s *server) find(ctx context.Context, client *api.Client, t target) (api.Detail, error) {
	if strings.Trim(t.Agent, " ./") == "" {
		return api.Detail{}, errors.New("agent is empty; give an id from list_agents")
	}
	return client.Agent(ctx, t.Agent, s.TmuxSocket)
}

type agentInput struct {
	target
	ScreenLines int `json:"screen_lines,omitempty" jsonschema:"also give this many of the last lines of its screen"`
}

func (s *server) getAgent(ctx context.Context, client *api.Client, in agentInput) (agentView, error) {
	found, err := s.find(ctx, client, in.target)
	if err != nil {
		return agentView{}, err
	}
	detail := s.whole(&found.Agent)
	detail.Untrusted.Because = line(found.Reason, longLine)
	if found.Screen != nil && in.ScreenLines > 0 {
		detail.Untrusted.Screen = lastLines(found.Screen.Text, min(in.ScreenLines, mostItems))
	}
	return detail, nil
}

var longRule = text.LazyRegexp(`([\x{2500}-\x{259f}]{3})[\x{2500}-\x{259f}]+`)

// lastLines leaves out blank rows and shortens rules, which are most of a screen's tokens.
func lastLines(screen string, count int) string {
	var rows []string
	for row := range strings.Lines(visible(text.Safe(screen))) {
		if row = strings.TrimRight(row, " \n"); row != "" {
			rows = append(rows, longRule().ReplaceAllString(row, "$1"))
		}
	}
	return strings.Join(rows[max(len(rows)-count, 0):], "\n")
}
