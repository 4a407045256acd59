package tui

import (
	"cmp"
	"fmt"

	"agentwatch/internal/agent"
)

func (m *model) explainPage(a *agent.Agent, width int) page {
	const nameWidth, opinionWidth = 11, 11
	width = min(width, widestProse)
	m.drawn.needsExplanation = true
	if instead, missing := pending(&m.explanation, a.Ref(), width); missing {
		return instead
	}
	x := m.explanation.value
	var lines []line
	field := func(name, value string) {
		if value != "" {
			lines = append(lines, hang(faint.of(name).fit(nameWidth), plain, value, width)...)
		}
	}
	lines = append(lines, join(faint.of("State").fit(nameWidth),
		dotted(stateOf(&x.Agent), plain.of(x.Agent.Detail), faint.of("confidence "+percent(x.Agent.Confidence)))))
	field("Because", x.Reason)
	lines = append(lines, nil)
	for _, evidence := range x.Evidence {
		source, opinion := faint.of(string(evidence.Source)), faint.of("–")
		if l := stateLook(evidence.State); evidence.State != "" {
			opinion = l.style.of(l.sign + " " + string(evidence.State))
		}
		note := evidence.Note
		if evidence.Source == x.Winner && evidence.State == x.Agent.State {
			source, note = bold.of(string(evidence.Source)), note+" (wins)"
		}
		lines = append(lines, hang(join(source.fit(nameWidth), opinion.fit(opinionWidth)), plain, note, width)...)
	}
	if len(x.Matches) > 0 {
		lines = append(lines, nil)
	}
	for _, match := range x.Matches {
		lead := faint.of("pattern").fit(nameWidth)
		weight := faint.of("program")
		if match.State != "" {
			weight = stateLook(match.State).style.of(fmt.Sprintf("%s %+d", match.State, match.Weight))
		}
		lines = append(lines, join(lead, dotted(plain.of(match.Pattern), weight, faint.of(cmp.Or(match.Overruled, match.Text)))))
	}
	lines = append(lines, nil)
	field("Process", fmt.Sprintf("%s %s, pid %d", x.Agent.Program, x.Agent.Version, x.Agent.PID))
	if pane := x.Agent.Pane; pane != nil {
		field("Pane", fmt.Sprintf("%s (%s) on %s", x.Agent.Address, *pane, x.Agent.Socket))
	}
	if via := x.Agent.Via; via != "" {
		field("Via", via+"; it is listed from its screen alone, and takes no keys")
	}
	field("Folder", x.Agent.Dir)
	if path := x.Agent.Transcript; path != nil {
		field("Transcript", *path)
	} else {
		field("Transcript", x.LogNote)
	}
	return pageOf(lines)
}
