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
	// timerError is how far off the start of a timer may be when it is worked out from whole seconds on the screen.
	timerError = 3 * time.Second
	// zoneStep divides the offset of every time zone.
	zoneStep = 15 * time.Minute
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

// followPane is takePane for an agent that is followed over time. A clock or a mark in a footer also changes now and
// then, and must not pass for a short turn. So only what moves again is work.
func (w *Watcher) followPane(s *subject, pane *tmux.Pane) {
	isMoving := s.motion != nil && s.motion.State != "" && pane.Seen.Sub(s.motion.At) <= replyPause
	before := s.motion
	w.takePane(s, pane)
	if s.motion != before && s.motion.Weak && !isMoving {
		s.motion.State, s.motion.Detail, s.motion.Confidence = agent.Unknown, "Drawing", 0
	}
}

// mayTimeATurn rules out a clock, and a timer that ran before the last turn ended. A footer may also count from that
// end, or from the agent's start.
func (s *subject) mayTimeATurn(timer screen.Timer) bool {
	began := s.pane.Seen.Add(-timer.Value)
	hasEnded := s.turn != nil && !s.turn.Open()
	switch {
	case timer.MayBeClock && began.Sub(began.Round(zoneStep)).Abs() < timerError:
		return false
	case !timer.InFooter:
		return !hasEnded || !began.Before(s.turn.Logged)
	case hasEnded && began.Before(s.turn.Logged.Add(timerError)):
		return false
	}
	return began.After(s.running.launcher().Started.Add(startUp))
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
