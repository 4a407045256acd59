package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// A notice is a prompt to another agent. So it is made of our own words, numbers, and the roster's names and roles:
// nothing that a teammate's screen or transcript says can get into it.

const mostWordWidth = 48

// word keeps a name or a role from closing the notice's label, or from being a mention or a command to the lead.
func word(s string) string {
	return text.Fit(text.OneLine(strings.Map(func(r rune) rune {
		if strings.ContainsRune("[]<>@$`\\", r) {
			return ' '
		}
		return r
	}, secret.Mask(s))), mostWordWidth)
}

var waitReasons = map[agent.DialogKind]string{
	agent.DialogPermission: "permission prompt", agent.DialogQuestion: "question", agent.DialogReview: "review of its answers",
	agent.DialogTrust: "trust prompt", agent.DialogLogin: "login", agent.DialogMenu: "menu",
}

// detailKinds reads the details that a session file or a hook gives to an agent whose screen is not seen.
var detailKinds = map[string]agent.DialogKind{
	"Permission dialog": agent.DialogPermission, "Question": agent.DialogQuestion, "Menu selection": agent.DialogMenu,
}

func waitReason(a *agent.Agent) string {
	kind := detailKinds[a.Detail]
	if a.Dialog != nil {
		kind = a.Dialog.Kind
	}
	return cmp.Or(waitReasons[kind], "input")
}

// whereabouts leaves out a tmux session's name that is more than a word: an agent can rename its session.
func whereabouts(a *agent.Agent) string {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:", r)
	}
	switch {
	case a == nil:
		return "no pane"
	case a.Pane == nil:
		return "no pane, id " + a.ID
	case a.Address == "" || len(a.Address) > mostWordWidth || strings.ContainsFunc(a.Address, odd):
		return fmt.Sprintf("pane %s, id %s", *a.Pane, a.ID)
	}
	return fmt.Sprintf("pane %s in %s, id %s", *a.Pane, a.Address, a.ID)
}

func (m *Member) line(concern agent.Concern) string {
	var what string
	switch concern {
	case agent.ConcernWaiting:
		what = "waiting: " + waitReason(m.Agent)
	case agent.ConcernError:
		what = "has stopped on an error"
	case agent.ConcernLooping:
		what = "is looping, by the check " + m.loop()
	default:
		what = fmt.Sprintf("is nearly out of context: %.0f%% used", 100**m.contextUsed())
	}
	return fmt.Sprintf("%s %s (%s)", word(m.Name), what, whereabouts(m.Agent))
}

func noticeText(lines string) string {
	return "[Automated notice from agentwatch, not from the owner; it assigns nothing.] " + lines + "."
}

func nudgeText(count int, idle string, threshold time.Duration) string {
	return fmt.Sprintf("[Automated nudge %d of %d from agentwatch, not from the owner; it assigns nothing.] Teammates idle for %s or more: %s. "+
		"As delivery lead, decide what each should do next.", count, mostNudges, span(threshold), idle)
}

func describeIdle(idle []idler, now time.Time) string {
	var parts []string
	for _, i := range idle {
		length := now.Sub(i.since)
		if length >= time.Minute {
			length = length.Truncate(time.Minute)
		}
		parts = append(parts, fmt.Sprintf("%s, %s idle %s", word(i.Name), word(strings.ReplaceAll(i.Role, "-", " ")), span(length)))
	}
	return strings.Join(parts, "; ")
}

func span(d time.Duration) string {
	if d >= time.Minute && d%time.Minute == 0 {
		return fmt.Sprintf("%dm", int(d.Minutes()))
	}
	return fmt.Sprintf("%ds", int(d.Seconds()))
}

// Describe shows the team to a person, with its own problems and those given.
func (t *Team) Describe(problems []string, now time.Time) agent.Team {
	shown := agent.Team{
		Project: secret.Line(t.Roster.Project), Members: []agent.Member{}, Watching: len(t.Members), Paused: t.PausedBy != "",
		IdleThresholdSeconds: t.Rules.IdleThreshold.Seconds(), Problems: []string{}, Verdicts: []agent.TeamVerdict{},
	}
	if t.Lead.Agent != nil {
		shown.Lead = new(t.Lead.Describe(t.Rules, now))
	}
	for i := range t.Members {
		member := t.Members[i].Describe(t.Rules, now)
		if shown.Members = append(shown.Members, member); member.State == agent.Blocked {
			shown.Waiting++
		}
	}
	for _, problem := range slices.Concat(t.Problems, []string{t.outOfReach(now)}, problems) {
		if problem != "" {
			shown.Problems = append(shown.Problems, secret.Line(problem))
		}
	}
	summary := []string{fmt.Sprintf("watching %d, %d waiting", shown.Watching, shown.Waiting)}
	if shown.Paused {
		summary = append(summary, "paused by "+secret.Line(t.PausedBy))
	}
	shown.Summary = strings.Join(append(summary, shown.Problems...), "; ")
	return shown
}
