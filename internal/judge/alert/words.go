package alert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// These keep a summary within the 2,000 characters that chat services take.
const (
	nameWidth   = 60
	lineWidth   = 240
	listedWidth = 160
	mostListed  = 10
)

// word tells of the matter with the agent as it is now: a hook's event comes before the dialog has been read.
func (m *matter) word(a *agent.Agent) agent.Alert {
	event := m.event
	event.Agent = *a
	name := label(a)
	var title string
	var lines []string
	switch m.kind {
	case agent.AlertBlocked:
		title, lines = name+" needs you", []string{a.Detail, a.Step}
		if d := a.Dialog; d != nil {
			lines = []string{cmp.Or(d.Question, a.Detail), strings.ReplaceAll(d.Subject, "\n", " ⏎ ")}
			if d.Risk.Fired() { // a lock screen, tmux and a summary show only the start
				lines = slices.Insert(lines, 0, d.Risk.Line())
			} else {
				lines = append(lines, d.Risk.Line())
			}
		}
	case agent.AlertError:
		title, lines = name+" has an error", []string{a.Detail}
	case agent.AlertFinished:
		title, lines = fmt.Sprintf("%s finished after %s", name, m.turn.Round(time.Second)), []string{cmp.Or(a.Reply, a.Asked)}
	case agent.AlertFinding:
		f := event.Finding
		title, lines = fmt.Sprintf("%s: %s (%s)", name, f.Check, f.Severity), []string{f.Message, f.Advice}
	case agent.AlertTeam:
		title, lines = "A team's lead cannot be told", []string{event.Message}
	case agent.AlertStale:
		if title, lines = a.Host+" has fallen silent", []string{event.Message}; !a.Remote {
			title = a.Host + " has lost the hub"
		}
	case agent.AlertQuota, agent.AlertBudget:
		title, lines = fmt.Sprintf("The %s is running out", m.kind), []string{event.Message}
		if event.Uncounted {
			title = "The budget cannot see " + name
		} else if a.Name != "" && !strings.Contains(event.Message, a.Name) {
			lines = append(lines, name+" spends fastest")
		}
	}
	return compose(agent.Alert{Event: event, Kind: m.kind}, title, lines)
}

// label names an agent, and says where to find it.
func label(a *agent.Agent) string {
	place := cmp.Or(a.Address, fmt.Sprintf("pid %d", a.PID))
	return fmt.Sprintf("%s (%s, %s)", fit(a.FullName(), nameWidth), a.Program, fit(place, nameWidth))
}

func fit(line string, width int) string { return text.Fit(secret.Line(line), width) }

func compose(alert agent.Alert, title string, lines []string) agent.Alert {
	for i := range lines {
		lines[i] = fit(lines[i], lineWidth)
	}
	alert.Title = fit(title, lineWidth)
	alert.Body = strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
	alert.Text = strings.TrimSpace(alert.Title + "\n" + alert.Body)
	return alert
}

// summarise makes one message of alerts that are sorted by kind.
func summarise(alerts []agent.Alert) agent.Alert {
	if len(alerts) == 1 {
		return alerts[0]
	}
	counts := map[agent.AlertKind]int{}
	var lines, tally []string
	for i, alert := range alerts {
		counts[alert.Kind]++
		if i < mostListed {
			lines = append(lines, fit(strings.Replace(alert.Text, "\n", ": ", 1), listedWidth))
		}
	}
	if more := len(alerts) - mostListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more; see 'agentwatch status'", more))
	}
	for _, kind := range agent.AlertKinds {
		if counts[kind] > 0 {
			tally = append(tally, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	title := fmt.Sprintf("%d alerts (%s)", len(alerts), strings.Join(tally, ", "))
	return compose(agent.Alert{Event: alerts[0].Event, Kind: alerts[0].Kind, Group: alerts}, title, lines)
}

// Sample is the alert of `alerts test`: that of a made-up blocked agent.
func Sample(host string, now time.Time) agent.Alert {
	a := agent.Agent{
		ID: "test-0", Host: host, Name: "agentwatch test", Program: "test", Address: "nowhere",
		State: agent.Blocked, Detail: agent.Blocked.Detail(), Since: now, Screen: agent.ScreenUnknown,
		Dialog: &agent.Dialog{Kind: agent.DialogQuestion, Question: "This is a test. Does it reach you?", Options: []agent.Option{}},
	}
	m := matter{kind: agent.AlertBlocked, event: agent.Event{Time: now, Type: agent.EventState, From: agent.Working, To: agent.Blocked}}
	alert := m.word(&a)
	alert.Test = true
	return alert
}
