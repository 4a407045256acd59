package cli

import (
	"fmt"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
)

var stateStyles = map[agent.State]style{
	agent.Blocked: yellow, agent.Error: red, agent.Idle: green, agent.Working: cyan, agent.Unknown: faint,
}

// printField writes a labelled value, whose further lines stay in its column.
func (e *env) printField(label, value string) {
	const labelWidth = 12
	if value == "" {
		return
	}
	value = strings.ReplaceAll(value, "\n", "\n"+strings.Repeat(" ", labelWidth))
	e.printf("%s%s\n", e.paint(faint, fmt.Sprintf("%-*s", labelWidth, label)), value)
}

func (e *env) stateLine(state agent.State, detail string, confidence float64) string {
	return fmt.Sprintf("%s: %s (confidence %.2f)", e.paint(stateStyles[state], string(state)), text.OneLine(detail), confidence)
}

func (e *env) printDialog(d *agent.Dialog) {
	if d == nil {
		return
	}
	e.printField("Dialog", fmt.Sprintf("%s, fingerprint %s", d.Kind, d.Fingerprint))
	e.printField("Question", text.Safe(d.Question))
	e.printField("Subject", text.Safe(d.Subject))
	e.printRisk(d.Risk)
	var options []string
	for _, o := range d.Options {
		cursor, tick := " ", ""
		if o.Selected {
			cursor = ">"
		}
		if o.Checked {
			tick = "[x] "
		}
		options = append(options, fmt.Sprintf("%s %d. %s%s", cursor, o.N, tick, text.OneLine(o.Label)))
	}
	e.printField("Options", strings.Join(options, "\n"))
}

func (e *env) printMatches(matches []screen.Match) {
	if len(matches) == 0 {
		e.printf("No pattern matched.\n")
		return
	}
	var rows [][]cell
	for _, m := range matches {
		counts := cell{string(m.State), stateStyles[m.State]}
		weight, reason, where := strconv.Itoa(m.Weight), m.Reason, m.Region
		if m.State == "" {
			counts, weight = cell{"program", plain}, fmt.Sprintf("%.2f", m.Confidence)
		}
		if m.Overruled != "" {
			counts.style, weight, reason = faint, "("+weight+")", "Not counted: "+m.Overruled
		}
		if m.Line > 0 {
			where += ":" + strconv.Itoa(m.Line)
		}
		rows = append(rows, []cell{counts, {weight, plain}, {m.Pattern, plain}, {reason, plain}, {where, faint}, {m.Text, plain}})
	}
	e.printTable([]column{
		{title: "FOR"}, {title: "WEIGHT", alignRight: true}, {title: "PATTERN"},
		{title: "REASON", narrowest: 20, dropOrder: 2}, {title: "WHERE"}, {title: "LINE", narrowest: 16, dropOrder: 1},
	}, rows)
}

func riskStyle(risk *agent.Risk) style {
	switch {
	case !risk.NeedsCare():
		return plain
	case risk.Level == agent.RiskHigh, risk.Level == agent.RiskCritical:
		return red
	}
	return yellow
}

// printRisk gives the level with all its reasons.
func (e *env) printRisk(risk *agent.Risk) {
	if risk == nil {
		return
	}
	lines := []string{e.paint(riskStyle(risk), string(risk.Level))}
	if len(risk.Reasons) == 0 || risk.Summary != risk.Reasons[0].Message {
		lines[0] += ": " + risk.Summary
	}
	for _, reason := range risk.Reasons {
		lines = append(lines, fmt.Sprintf("%s (%s): %s", reason.Check, reason.Severity, reason.Message))
	}
	e.printField("Risk", strings.Join(lines, "\n"))
}
