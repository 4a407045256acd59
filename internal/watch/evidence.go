package watch

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// evidence is what each source says, in the order in which a person would want to read it.
func (s *subject) evidence(now time.Time) []agent.Evidence {
	all := slices.Concat([]agent.Evidence{s.processEvidence()}, s.report.Evidence, []agent.Evidence{s.screenEvidence()})
	for _, e := range []*agent.Evidence{s.motionEvidence(), s.subagent} {
		if e != nil {
			all = append(all, *e)
		}
	}
	if s.running != nil {
		all = append(all, s.transcriptEvidence(now))
	}
	for i := range all {
		all[i].Detail, all[i].Note = secret.Line(all[i].Detail), secret.Line(all[i].Note)
	}
	return all
}

func (s *subject) processEvidence() agent.Evidence {
	e := agent.Evidence{Source: agent.SourceProcess}
	if s.running == nil {
		e.Note = "no agent runs in this pane; its command is " + s.pane.Command
		if s.pane.Dead {
			e.State, e.Detail, e.Note = agent.Unknown, "Exited", "the pane's command has exited"
		} else if s.program() == agent.Other {
			e.State, e.Detail = agent.Unknown, "Running "+s.pane.Command
		}
		return e
	}
	if relay := s.running.relay; relay != nil {
		return relay.evidence(s.running.detector.Info().Name)
	}
	var chain []string
	for _, p := range s.running.processes {
		chain = append(chain, fmt.Sprintf("%s (%d)", p.Name, p.PID))
	}
	e.Note = s.running.detector.Info().Name + " runs as " + strings.Join(chain, " → ")
	switch {
	case s.running.process().Stopped:
		e.State, e.Detail, e.Confidence = agent.Unknown, "Suspended", 1
		e.Note += ", and is stopped"
	case s.running.headless:
		e.State, e.Detail, e.Confidence = agent.Working, "Running without a screen", 0.7
		e.Since = s.running.launcher().Started
		e.Note += ", without a screen"
	}
	return e
}

func (s *subject) screenEvidence() agent.Evidence {
	e := agent.Evidence{Source: agent.SourceScreen}
	switch {
	case s.pane == nil && s.inTmux:
		e.Note = "its tmux server could not be read"
	case s.pane == nil:
		e.Note = "it does not run in tmux"
	case !s.pane.Captured:
		e.Note = "its pane could not be captured"
	case s.reading == nil:
		e.Note = "it does not draw in its pane"
	default:
		r := s.reading
		e.State, e.Detail, e.Confidence, e.Hung = r.State, r.Detail, r.Confidence, r.State == agent.Error && r.Screen == agent.ScreenBusy
		e.Weak = r.Weak
		if r.Detail == screen.Starting {
			e.State, e.Confidence = agent.Unknown, 0 // no turn runs, so none finishes when it is ready
		}
		e.Note = fmt.Sprintf("%s, under the title %q", r.Screen, strings.TrimSpace(s.pane.Title))
		if e.At = s.pane.Seen; r.Elapsed > 0 {
			e.Since = e.At.Add(-r.Elapsed)
		}
	}
	return e
}

// strayTurn is how long the open turn of a log that is not surely an agent's keeps it from being idle. The log's writer
// may have been killed.
const strayTurn = 10 * time.Minute

func (s *subject) transcriptEvidence(now time.Time) agent.Evidence {
	e := agent.Evidence{Source: agent.SourceTranscript, Note: s.binding.Why}
	if s.turn == nil {
		isRecent := func(t *history.Turn) bool { return t.Open() && now.Sub(t.Logged) < strayTurn }
		if i := slices.IndexFunc(s.mayOwn, isRecent); i >= 0 {
			e.State, e.At, e.Note = agent.Unknown, s.mayOwn[i].Logged, "a log that may be its own has an open turn; "+e.Note
		}
		return e
	}
	seen := "it does not say whether the turn has ended"
	switch t := s.turn; {
	case !t.Logged.After(s.running.launcher().Started):
		seen = "its last turn is older than the process"
	case t.Failure != nil:
		e.State, e.Detail, e.Confidence, seen = agent.Error, t.Failure.Message, 0.9, "the last request failed"
	case t.Ended:
		e.State, e.Confidence, seen = agent.Idle, 0.8, "the turn has ended"
	case len(t.Pending) > 0:
		e.State, e.Detail, e.Confidence, e.Weak = agent.Working, "Running a tool, or waiting for approval", 0.55, true
		seen = "a call has no result"
	case t.Open() && now.Sub(t.Logged) < state.SilentTurn:
		e.State, e.Confidence, seen = agent.Working, 0.6, "the turn has not ended"
	case t.Open():
		e.State, seen = agent.Unknown, "the turn has not ended, but nothing has been logged for "+state.SilentTurn.String()
	}
	e.At, e.Note = s.turn.Logged, seen+"; bound because "+s.binding.Why
	return e
}

// endUndoneTurn ends a turn that the log leaves open although its prompt is back in the box. Some agents do just that on
// an Esc before their first word.
func (s *subject) endUndoneTurn() {
	t, r := s.turn, s.reading
	if t == nil || !t.MayHaveStopped() || r == nil || r.State != agent.Idle || r.BoxText == "" {
		return
	}
	// A box that has only just been submitted still holds the prompt, too.
	isLater := s.pane.Seen.Sub(t.Logged) > longHold
	if isLater && text.Printed(r.BoxText) == text.Printed(secret.Mask(t.Prompt.Text)) {
		t.Add(agent.TurnEnd{Time: t.Logged, Interrupted: true})
	}
}

// updateTurns reads what has been added to the subject's log, or to those that may be its own. It reports whether the
// bound one could be read.
func (s *subject) updateTurns(ctx context.Context) bool {
	s.mayOwn = slices.DeleteFunc(s.mayOwn, func(t *history.Turn) bool { return t.Update(ctx) != nil })
	if s.turn != nil && s.turn.Update(ctx) != nil {
		return false
	}
	s.endUndoneTurn()
	return true
}
