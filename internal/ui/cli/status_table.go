package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// roomForDoing is the terminal width from which what an agent does fits beside it, rather than under it.
const roomForDoing = 150

// agentColumn is a column of the status table. One in which no agent has a value is left out.
type agentColumn struct {
	column
	value func(*agent.Agent) cell
}

func (e *env) agentColumns() []agentColumn {
	return []agentColumn{
		{column{title: "STATE"}, func(a *agent.Agent) cell {
			if a.Stale {
				return cell{"stale", faint}
			}
			if a.Unseen {
				return cell{string(a.State) + "*", stateStyles[a.State]}
			}
			return cell{string(a.State), stateStyles[a.State]}
		}},
		{column{title: "FOR", alignRight: true}, func(a *agent.Agent) cell {
			if a.Stale {
				return cell{}
			}
			return cell{e.heldFor(a), plain}
		}},
		{column{title: "HOST", narrowest: 10}, func(a *agent.Agent) cell {
			if !e.fleet {
				return cell{}
			}
			return cell{a.Host, plain}
		}},
		{column{title: "NAME", narrowest: 14}, func(a *agent.Agent) cell { return cell{a.Name, bold} }},
		{column{title: "VIA"}, func(a *agent.Agent) cell { return cell{a.Via, plain} }},
		{column{title: "MUTED"}, e.mutedCell},
		{column{title: "PROJECT", narrowest: 10, dropOrder: 3}, func(a *agent.Agent) cell {
			if a.Name == a.Place() {
				return cell{}
			}
			return cell{a.Place(), plain}
		}},
		{column{title: "PROGRAM", dropOrder: 2}, func(a *agent.Agent) cell { return cell{a.Program, plain} }},
		{column{title: "PANE", narrowest: 10, dropOrder: 5}, func(a *agent.Agent) cell {
			return cell{cmp.Or(a.Address, fmt.Sprintf("pid %d", a.PID)), plain}
		}},
		{column{title: "HEALTH", narrowest: 13, dropOrder: 6}, healthCell},
		{column{title: "CONTEXT", alignRight: true, dropOrder: 1}, contextCell},
		{column{title: "COST", alignRight: true, dropOrder: 4}, func(a *agent.Agent) cell {
			if a.Verdict == nil {
				return cell{}
			}
			return cell{dollars(a.CostUSD), plain}
		}},
	}
}

// mutedCell says how much of a mute is left.
func (e *env) mutedCell(a *agent.Agent) cell {
	switch {
	case a.Muted == nil:
		return cell{}
	case a.Muted.Until == nil:
		return cell{"yes", faint}
	}
	return cell{shortDuration(a.Muted.Until.Sub(e.now())), faint}
}

var verdictStyles = map[agent.Verdict]style{agent.VerdictWarning: yellow, agent.VerdictCritical: boldRed}

func healthCell(a *agent.Agent) cell {
	switch {
	case a.Verdict == nil:
		return cell{}
	case *a.Verdict == agent.VerdictOK:
		return cell{string(*a.Verdict), faint}
	}
	return cell{strings.TrimSuffix(string(*a.Verdict)+": "+a.WorstCheck, ": "), verdictStyles[*a.Verdict]}
}

// contextCell shows tokens where the size of the window is not known, as a guessed share would mislead.
func contextCell(a *agent.Agent) cell {
	switch {
	case a.ContextUsed != nil:
		return cell{fmt.Sprintf("%.0f%%", 100**a.ContextUsed), plain}
	case a.ContextTokens != nil:
		return cell{shortCount(*a.ContextTokens), plain}
	}
	return cell{}
}

func (e *env) printAgents(agents []agent.Agent) {
	all := e.agentColumns()
	beside := e.columns == 0 || e.columns >= roomForDoing
	if beside {
		all = append(all, agentColumn{column{title: "DOING", narrowest: 44}, func(a *agent.Agent) cell { return cell{doing(a), plain} }})
	}
	var columns []column
	rows := make([][]cell, len(agents))
	for _, c := range all {
		if slices.ContainsFunc(agents, func(a agent.Agent) bool { return c.value(&a).text != "" }) {
			columns = append(columns, c.column)
			for i := range agents {
				rows[i] = append(rows[i], c.value(&agents[i]))
			}
		}
	}
	lines := e.tableLines(columns, rows)
	e.printf("%s\n", lines[0])
	for i := range agents {
		e.printf("%s\n", lines[i+1])
		if !beside {
			e.printUnder(plain, doing(&agents[i]))
		}
		if d := agents[i].Dialog; d != nil && !agents[i].Stale {
			e.printUnder(yellow, strings.ReplaceAll(d.Subject, "\n", " ⏎ "))
			e.printUnder(riskStyle(d.Risk), d.Risk.Line())
			e.printUnder(faint, e.optionsLine(d.Options))
		}
	}
}

// printUnder writes a line that belongs to the row above it.
func (e *env) printUnder(st style, line string) {
	if line = text.OneLine(line); line != "" {
		e.printf("%s\n", e.paint(st, e.fitLine(indent+line)))
	}
}

// optionsLine cuts the long labels first, so that the last option, usually "No", stays in sight.
func (e *env) optionsLine(options []agent.Option) string {
	const widestLabel, narrowestLabel = 48, 8
	parts := make([]string, len(options))
	for width := widestLabel; ; width-- {
		for i, o := range options {
			parts[i] = fmt.Sprintf("[%d] %s", o.N, text.Fit(o.Label, width))
		}
		line := strings.Join(parts, " ")
		if e.columns == 0 || width == narrowestLabel || text.Width(indent+line) <= e.columns {
			return line
		}
	}
}

// doing is the one line that tells this agent from the others in its state.
func doing(a *agent.Agent) string {
	switch {
	case a.Stale:
		return "Was " + string(a.State)
	case a.Dialog != nil && a.Dialog.Question != "":
		return a.Dialog.Question
	case a.State == agent.Idle && a.BoxText != "":
		return "Draft: " + a.BoxText
	case a.State == agent.Error || a.State == agent.Unknown:
		return a.Detail
	case a.State == agent.Blocked:
		return strings.TrimSuffix(a.Detail+": "+a.Step, ": ")
	}
	latest := a.Step
	if a.State == agent.Idle {
		latest = a.Reply
	}
	if a.Asked == "" {
		return cmp.Or(latest, a.Detail)
	}
	const mostAskedWidth = 40
	return text.Fit(a.Asked, mostAskedWidth) + " → " + cmp.Or(latest, a.Detail)
}

// heldFor is how long the state has held, with a plus if it may be longer.
func (e *env) heldFor(a *agent.Agent) string {
	held := shortDuration(e.now().Sub(a.Since))
	if !a.SinceExact {
		held += "+"
	}
	return held
}
