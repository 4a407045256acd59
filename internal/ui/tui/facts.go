package tui

import (
	"cmp"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/figure"
)

// look is a sign with its colour. The sign alone tells the meaning.
type look struct {
	sign  string
	style style
}

func (l look) draw() line { return l.style.of(l.sign) }

var (
	staleLook  = look{"◌", faint}
	unseenLook = look{"✓", good.strong()}
)

func stateLook(state agent.State) look {
	switch state {
	case agent.Blocked:
		return look{"◆", warning.strong()}
	case agent.Error:
		return look{"✗", danger.strong()}
	case agent.Idle:
		return look{"○", good}
	case agent.Working:
		return look{"●", busy}
	}
	return look{"?", faint}
}

func lookOf(a *agent.Agent) look {
	switch {
	case a.Stale:
		return staleLook
	case a.Unseen && a.State == agent.Idle:
		return unseenLook
	}
	return stateLook(a.State)
}

func stateWord(a *agent.Agent) string {
	if a.Stale {
		return "stale"
	}
	return string(a.State)
}

func stateOf(a *agent.Agent) line {
	l := lookOf(a)
	return l.style.of(l.sign + " " + stateWord(a))
}

// age also has the frame drawn again when a figure in seconds will have changed.
func (m *model) age(since time.Time) string {
	now := m.now().Truncate(time.Second) // so that all ages change in one frame
	age := now.Sub(since)
	if age < time.Minute {
		m.drawn.changesAt(now.Add(time.Second))
	}
	return figure.Duration(age)
}

// heldFor has a plus if the state may be older.
func (m *model) heldFor(a *agent.Agent) line {
	switch {
	case a.Since.IsZero() || a.Stale:
		return nil
	case a.SinceExact:
		return plain.of(m.age(a.Since))
	}
	return join(plain.of(m.age(a.Since)), faint.of("+"))
}

func nameOf(a *agent.Agent) line {
	if a.Remote {
		return join(accent.of(a.Host+"/"), bold.of(a.Name))
	}
	return bold.of(a.Name)
}

// placeOf is the project and its branch, without what the name already says.
func placeOf(a *agent.Agent) line {
	switch {
	case a.Via != "":
		return faint.of("via " + a.Via)
	case a.Name == a.Place():
		return nil
	case a.Branch == "":
		return faint.of(a.Project)
	}
	return join(faint.of(a.Project), branch.of("@"+a.Branch))
}

// doing is the line that tells this agent from the others in its state.
func doing(a *agent.Agent) line {
	switch d := a.Dialog; {
	case a.Stale:
		return faint.of("was " + string(a.State) + " when " + a.Host + " fell silent")
	case d != nil && d.Kind == agent.DialogPermission && d.Subject != "":
		return join(warning.of("Allow "), plain.of(d.Subject))
	case d != nil && d.Question != "":
		return warning.of(d.Question)
	case a.State == agent.Blocked:
		return warning.of(strings.TrimSuffix(a.Detail+": "+a.Step, ": "))
	case a.State == agent.Error:
		return danger.of(a.Detail)
	case a.State == agent.Idle && a.BoxText != "":
		return join(faint.of("Draft: "), plain.of(a.BoxText))
	case a.State == agent.Idle:
		return faint.of(cmp.Or(a.Reply, a.Detail))
	case a.State == agent.Working && a.Step != "":
		return stepOf(a)
	case a.State == agent.Working:
		return plain.of(cmp.Or(a.Asked, a.Detail))
	}
	return faint.of(a.Detail)
}

// doingIn leaves out the name of the tool where room is short.
func doingIn(a *agent.Agent, width int) line {
	whole := doing(a)
	if a.State == agent.Working && len(whole) > 1 && whole.width() > width {
		return whole[1:]
	}
	return whole
}

// stepOf plays down the name of the tool.
func stepOf(a *agent.Agent) line {
	if tool, subject, found := strings.Cut(a.Step, ": "); found {
		return join(faint.of(tool+" "), plain.of(subject))
	}
	return plain.of(a.Step)
}

func verdictLook(verdict agent.Verdict) look {
	switch verdict {
	case agent.VerdictCritical:
		return look{"‼", danger.strong()}
	case agent.VerdictWarning:
		return look{"!", warning}
	}
	return look{"✓", good}
}

// verdictOf names the worst check, where there is one.
func verdictOf(a *agent.Agent) line {
	switch {
	case a.Verdict == nil, *a.Verdict == agent.VerdictOK && (a.State == agent.Error || a.Stale): // "ok" would contradict its state
		return nil
	case *a.Verdict == agent.VerdictOK:
		return faint.of("ok")
	}
	l := verdictLook(*a.Verdict)
	return l.style.of(l.sign + " " + cmp.Or(a.WorstCheck, string(*a.Verdict)))
}

// flagsOf is what to know before anything else: the risk of its dialog, or else its verdict.
func flagsOf(a *agent.Agent) line {
	flag := verdictOf(a)
	if a.Dialog != nil && a.Dialog.Risk.NeedsCare() {
		flag = riskLabel(a.Dialog.Risk)
	}
	if a.Muted != nil {
		return dotted(faint.of("muted"), flag)
	}
	return flag
}

// flagsIn shortens the flags to their sign where the words would be cut.
func flagsIn(a *agent.Agent, width int) line {
	const leastWords = 10
	flags := flagsOf(a)
	if flags.width() <= width || width >= leastWords {
		return flags
	}
	last := flags[len(flags)-1]
	sign, _, _ := strings.Cut(last.text, " ")
	return last.style.of(sign)
}

// contextOf gives tokens where the size of the window is not known, as a guessed share would mislead.
func contextOf(a *agent.Agent, gaugeWidth int) line {
	switch {
	case a.ContextUsed != nil && gaugeWidth == 0:
		return fullness(*a.ContextUsed).of(percent(*a.ContextUsed))
	case a.ContextUsed != nil:
		return join(gauge(*a.ContextUsed, gaugeWidth, fullness(*a.ContextUsed)), faint.of(percent(*a.ContextUsed)).fitRight(len("100%")))
	case a.ContextTokens != nil:
		return faint.of(figure.Count(*a.ContextTokens))
	}
	return nil
}

func costOf(a *agent.Agent) line {
	switch {
	case a.Verdict == nil:
		return nil
	case a.CostUSD == nil:
		return faint.of(figure.NotAvailable)
	}
	return plain.of(figure.Dollars(a.CostUSD))
}

func (m *model) pulseOf(a *agent.Agent, minutes int) line {
	if a.Verdict == nil {
		return nil
	}
	return sparkline(a.Pulse.Until(m.now(), minutes), accent)
}
