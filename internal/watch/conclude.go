package watch

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// atKeyboard is how long after their last key a user still counts as looking at the screen.
const atKeyboard = 2 * time.Minute

func isWatched(pane *tmux.Pane, now time.Time) bool {
	return pane != nil && pane.Watched && now.Sub(pane.Typed) < atKeyboard
}

// conclude resolves the evidence and describes the agent.
func (s *subject) conclude(evidence []agent.Evidence, host string, now time.Time) *Sighting {
	verdict := state.Resolve(evidence)
	a := agent.Agent{
		Host: host, Program: s.program(), Version: secret.Line(s.report.Version), Dir: secret.Mask(s.dir()),
		State: verdict.State, Detail: verdict.Detail, Confidence: verdict.Confidence, Screen: agent.ScreenUnknown,
		Watched: isWatched(s.pane, now), OnScreen: s.pane != nil && s.pane.Watched,
	}
	clocks := state.Clocks{Now: now}
	var process session.Running
	var started time.Time
	if s.pane != nil {
		a.PID, a.Pane, a.Socket = s.pane.PID, new(s.pane.ID), s.server.Socket
		a.Address, a.Aliases = secret.Mask(s.pane.Addresses[0]), s.pane.Addresses[1:]
		clocks.LastOutput = s.pane.Activity
	}
	a.ID = fmt.Sprintf("%s-%d", a.Program, a.PID)
	if s.running != nil {
		a.ID, a.PID = fmt.Sprintf("%s-%d", a.Program, s.running.launcher().PID), cmp.Or(s.report.PID, s.running.process().PID)
		clocks.ProcessStarted = s.running.launcher().Started
		process, started = s.asRunning(now), s.started()
		a.Started = clocks.ProcessStarted.Truncate(time.Second)
	}
	s.addReading(&a)
	s.addCall(&a)
	s.addTranscript(&a, &clocks)
	s.addName(&a)
	if s.running != nil && s.running.relay != nil {
		s.running.relay.describe(&a)
	}
	since, exact := verdict.Since(clocks)
	a.Since, a.SinceExact = since.Truncate(time.Second), exact
	return &Sighting{
		Agent: a, Evidence: evidence, Verdict: verdict, Binding: s.binding, Pane: s.pane, Server: s.server, Reading: s.reading,
		Started: started, process: process,
		Dir: s.dir(), SessionName: s.sessionName(), Headless: s.running != nil && s.running.headless,
		Interrupted: s.turn != nil && s.turn.Interrupted,
	}
}

func (s *subject) addReading(a *agent.Agent) {
	r := s.reading
	if r == nil {
		return
	}
	a.Version, a.Screen, a.BoxText, a.Dialog = cmp.Or(a.Version, r.Version), r.Screen, r.BoxText, r.Dialog
	// A screen that looks idle must not invite keys when another source knows better.
	if r.Screen == agent.ScreenIdle && r.State != a.State {
		switch a.State {
		case agent.Working, agent.Unknown:
			a.Screen = agent.ScreenBusy
		case agent.Blocked:
			a.Screen = agent.ScreenUnknown
		}
	}
	if r.State == agent.Working && r.Screen == agent.ScreenBusy && a.State == agent.Idle {
		a.Screen = agent.ScreenIdle // the sign of work was one that the agent itself denies
	}
}

// addCall completes a permission dialog with what a hook or the log says of its call. A dialog that no screen shows has
// no options, and is there only if its call is known.
func (s *subject) addCall(a *agent.Agent) {
	g := s.weighing
	switch {
	case g == nil, a.Dialog == nil && g.subject == "":
		return
	case a.Dialog == nil:
		a.Dialog = &agent.Dialog{Kind: agent.DialogPermission, Options: []agent.Option{}}
	default:
		a.Dialog = new(*a.Dialog)
	}
	a.Dialog.Risk, a.Dialog.Subject = g.risk, cmp.Or(g.subject, a.Dialog.Subject)
	a.Dialog.Fingerprint += g.hidden
}

func (s *subject) addTranscript(a *agent.Agent, clocks *state.Clocks) {
	id := s.report.SessionID
	if t := s.turn; t != nil {
		id, a.Transcript = cmp.Or(t.Session.ID, id), new(s.binding.Log.Path)
		a.Version, a.Activity = cmp.Or(a.Version, secret.Line(t.Session.Version)), activity(t, a.State)
		clocks.Prompted, clocks.LastLogged, clocks.CallPending = t.Prompt.Time, t.Logged, len(t.Pending) > 0
	}
	if id != "" {
		a.SessionID = new(secret.Line(id))
	}
}

func activity(t *history.Turn, now agent.State) agent.Activity {
	found := agent.Activity{Asked: firstLine(t.Prompt.Text), Reply: firstLine(t.Reply)}
	// A call that was cut off may never get a result.
	if n := len(t.Pending); n > 0 && now != agent.Idle && now != agent.Error {
		step := t.Pending[n-1]
		found.Step = strings.TrimSuffix(secret.Line(step.Tool)+": "+firstLine(step.Subject()), ": ")
	}
	return found
}

const (
	mostLineWidth = 200
	// maskedBytes reaches well past the end of any secret that starts within the part that is shown.
	maskedBytes = 16 << 10
)

func firstLine(s string) string {
	s = strings.TrimSpace(s)
	line, _, _ := strings.Cut(strings.TrimSpace(secret.Mask(text.Safe(s[:min(len(s), maskedBytes)]))), "\n")
	return text.Fit(text.OneLine(line), mostLineWidth)
}

func (s *subject) sessionName() string {
	if s.reading == nil {
		return s.report.Name
	}
	return cmp.Or(s.report.Name, s.reading.SessionName)
}

// addName prefers the name that the agent or its user gave the conversation.
func (s *subject) addName(a *agent.Agent) {
	a.Project, a.Branch = secret.Line(s.project), secret.Line(s.branch)
	a.Name = cmp.Or(secret.Line(s.sessionName()), a.Place(), a.ID)
	a.Aliases = append([]string{a.Place(), s.report.Alias}, a.Aliases...)
}
