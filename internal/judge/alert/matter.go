package alert

import (
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

const (
	reasonGone  = "the agent has gone"
	reasonMuted = "the agent is muted"
)

// matter is one thing to tell: a dialog, an error, the end of a turn, a finding or a limit.
type matter struct {
	kind   agent.AlertKind
	event  agent.Event
	raised time.Time
	// mark is the dialog's fingerprint once it has been read, or what identifies the finding.
	mark string
	turn time.Duration
	// replyAtDialog is set if a turn went straight from a dialog to its end. Only a later reply then tells an approval,
	// followed by work too brief to be seen, from a refusal.
	replyAtDialog *string
	// lastAsked is when the agent was last seen to ask for permission while the finding's call was pending.
	lastAsked time.Time
	// seen is set once the user has watched the pane since it arose.
	seen bool
	// ended says why it no longer holds.
	ended    string
	progress map[string]*progress // by destination
}

// progress is how far a matter has got towards one destination.
type progress struct {
	sending, closed bool
	failures        int
	retryAt         time.Time
	heldFor         string
}

func (m *matter) towards(destination string) *progress {
	if m.progress[destination] == nil {
		m.progress[destination] = &progress{}
	}
	return m.progress[destination]
}

// lasts is true of what goes on needing a person, however long ago it began.
func (m *matter) lasts() bool { return m.kind == agent.AlertBlocked || m.kind == agent.AlertError }

// isIn reports whether the receipt is for this matter. A dialog that has not been read may be any dialog.
func (m *matter) isIn(r agent.Receipt) bool {
	return r.Kind == m.kind && (r.Mark == m.mark || r.Mark == "" || m.mark == "")
}

func (m *matter) fits(rule Rule) bool {
	switch {
	case m.kind == agent.AlertTeam && slices.Contains(rule.On, agent.AlertBlocked):
		return true // a team that waits for a person is blocked too
	case m.kind == agent.AlertStale && slices.Contains(rule.On, agent.AlertError): // a silent machine hides its errors
		return true
	case !slices.Contains(rule.On, m.kind):
		return false
	case m.kind == agent.AlertFinished:
		return rule.MinTurn == 0 || m.turn > rule.MinTurn
	case m.kind == agent.AlertFinding:
		return m.event.Finding.Severity >= rule.MinSeverity
	}
	return true
}

func (m *matter) wantedBy(route Route) bool { return slices.ContainsFunc(route.Rules, m.fits) }

// delay is the shortest wait among the route's rules that want the matter.
func (m *matter) delay(route Route) time.Duration {
	var delays []time.Duration
	for _, rule := range route.Rules {
		if m.fits(rule) {
			delays = append(delays, rule.After)
		}
	}
	return slices.Min(delays)
}

func (m *matter) whyUnwanted() string {
	switch m.kind {
	case agent.AlertFinished:
		return fmt.Sprintf("no rule asks for a turn of %s", m.turn.Round(time.Second))
	case agent.AlertFinding:
		return fmt.Sprintf("no rule asks for a %s finding", m.event.Finding.Severity)
	}
	return "no rule asks for it"
}

// recheck judges the matter by its agent as it is now, which is nil if it has gone. With no reason it may be sent.
func (m *matter) recheck(f *followed, mutes agent.Mutes, now time.Time) (reason string, hold bool) {
	if m.kind == agent.AlertQuota || m.kind == agent.AlertBudget || m.kind == agent.AlertStale {
		return "", false // they concern every agent, and show in no pane
	}
	if mutes.Of(m.agent(f), now) != nil {
		return reasonMuted, m.lasts()
	}
	if f == nil {
		if m.kind == agent.AlertFinding && m.event.Finding.Kind == agent.KindSecurity {
			return "", false // what it did stays done
		}
		return reasonGone, false
	}
	switch {
	case m.kind == agent.AlertFinding && !slices.Contains(f.OpenFindings, m.event.Finding.ID):
		return "the finding has been acknowledged or is no longer active", false
	case m.awaitsAnswer(f, now):
		return "the call waits for the user's permission", true
	case m.kind == agent.AlertTeam && m.event.To != "" && f.known != m.event.To:
		return "the agent is now " + string(f.known), false
	case m.kind == agent.AlertTeam:
		return "", false // no pane shows that the lead was not told
	case m.kind != agent.AlertFinding && f.Stale:
		return "its machine is stale", true
	case m.kind != agent.AlertFinding && f.State == agent.Unknown:
		return "the agent's state cannot be read", true
	case m.replyAtDialog != nil && (f.Reply == "" || f.Reply == *m.replyAtDialog):
		return "the user ended the turn at a dialog", false
	case f.Watched:
		return "the user is looking at the pane", true
	case m.kind == agent.AlertFinished && m.seen && !f.OnScreen:
		// Somebody who has walked away leaves the pane on the screen.
		return "the user has seen it, and moved on", false
	}
	return "", false
}

// dialogLag is how long a dialog may take to be seen after its call is logged, and a refusal to be read after that.
const dialogLag = 5 * time.Second

// awaitsAnswer reports whether a finding is about a call that the user may yet refuse. The dialog's own alert gives
// the risk meanwhile.
func (m *matter) awaitsAnswer(f *followed, now time.Time) bool {
	if m.kind != agent.AlertFinding || !m.event.Finding.Pending {
		return false
	}
	if f.State == agent.Blocked && (f.Dialog == nil || f.Dialog.Kind == agent.DialogPermission) {
		m.lastAsked, m.replyAtDialog = now, new(f.Reply)
	}
	if f.State != agent.Idle && now.Sub(m.lastAsked) >= dialogLag {
		m.replyAtDialog = nil // it works on, so the turn did not end at the dialog
	}
	return now.Sub(m.lastAsked) < dialogLag || now.Sub(m.raised) < dialogLag
}

// awaitsRisk reports whether the dialog's risk is about to be known.
func (m *matter) awaitsRisk(f *followed) bool {
	switch {
	case m.kind != agent.AlertBlocked || f == nil:
		return false
	case f.Dialog == nil:
		return f.Pane != nil // a hook or a file is ahead of the screen
	}
	return f.Dialog.Risk != nil && f.Dialog.Risk.Awaited
}

// agent is the matter's agent as it was last seen.
func (m *matter) agent(f *followed) *agent.Agent {
	if f == nil {
		return &m.event.Agent
	}
	return &f.Agent
}
