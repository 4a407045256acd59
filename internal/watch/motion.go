package watch

import (
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
)

const (
	// tickWithin is how long a timer must stand still to be no sign of work.
	tickWithin = 1300 * time.Millisecond
	// startUp is how long after its process an agent may start a timer for the whole session.
	startUp = 5 * time.Second
)

// takePane reads a newer capture of the subject's pane, and notes what has moved on a screen that looks idle.
func (w *Watcher) takePane(s *subject, pane *tmux.Pane) {
	earlier, earlierPane := s.reading, s.pane
	s.pane = pane
	if earlier != nil && pane.Capture == earlierPane.Capture && pane.Title == earlierPane.Title && s.running.hasScreen() {
		return
	}
	s.reading = w.readScreen(s)
	if earlier == nil || s.reading == nil || len(earlier.Timers) == 0 {
		s.timersSeen = pane.Seen
	}
	// An agent that says itself that it is idle is only being scrolled.
	if earlier == nil || s.reading == nil || s.ownStatus().State == agent.Idle {
		return
	}
	if pane.Width != earlierPane.Width || pane.Height != earlierPane.Height {
		return
	}
	if moved := s.motionSince(earlier, pane.Seen.Sub(earlierPane.Seen)); moved.State != "" {
		moved.Source, moved.At = agent.SourceMotion, pane.Seen
		s.motion = &moved
	}
}

func (s *subject) motionSince(earlier *screen.Reading, passed time.Duration) agent.Evidence {
	now := s.reading
	switch grew := now.GrewFrom(*earlier); {
	case grew && now.Tentative && earlier.Tentative:
		return agent.Evidence{State: agent.Working, Detail: "Replying", Confidence: 0.8, Note: "text was added between two looks"}
	case slices.ContainsFunc(now.TickedFrom(*earlier, passed), s.mayTimeATurn):
		return agent.Evidence{State: agent.Working, Confidence: 0.7, Weak: true, Note: "a timer beside the box has ticked"}
	case now.TurnedFrom(*earlier):
		return agent.Evidence{State: agent.Working, Confidence: 0.7, Weak: true, Note: "a spinner beside the box has turned"}
	case grew: // a notice, or a reply whose usual signs are gone
		return agent.Evidence{State: agent.Unknown, Detail: "Drawing", Note: "text was added between two looks"}
	}
	return agent.Evidence{}
}

// mayTimeATurn rules out a timer that ran before the last turn ended, or that a footer has had from the start.
func (s *subject) mayTimeATurn(timer screen.Timer) bool {
	began := s.pane.Seen.Add(-timer.Value)
	if s.turn != nil && !s.turn.Open() && began.Before(s.turn.Logged) {
		return false
	}
	return !timer.InFooter || began.After(s.running.launcher().Started.Add(startUp))
}

// motionEvidence is what has moved, or else a doubt about a timer that has not had the time to tick. It may be nil.
func (s *subject) motionEvidence() *agent.Evidence {
	if s.motion != nil && s.motion.State != "" || s.running == nil || s.reading == nil || s.ownStatus().State != "" {
		return s.motion
	}
	stood := max(s.pane.Seen.Sub(s.timersSeen), s.pane.Seen.Sub(s.pane.Activity)-time.Second) // tmux counts whole seconds
	if stood < tickWithin && slices.ContainsFunc(s.reading.Timers, s.mayTimeATurn) {
		return &agent.Evidence{
			Source: agent.SourceMotion, State: agent.Unknown, Detail: "Drawing", Note: "a timer beside the box may be ticking",
		}
	}
	return s.motion
}
