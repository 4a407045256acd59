package watch

import (
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/tmux"
)

const (
	// secondLookAfter is longer than the gap between two queued turns, and between two pieces of a streaming reply.
	secondLookAfter = 200 * time.Millisecond
	// stillAfter is how long a pane must have drawn nothing for one frame to do. tmux counts in whole seconds.
	stillAfter = 3 * time.Second
)

// needsSecondLook reports whether what was seen may be a passing moment. A dialog counts at once.
func (s *subject) needsSecondLook(now time.Time) bool {
	if s.running == nil {
		return false
	}
	own := s.ownStatus()
	justIdle := own.State == agent.Idle && now.Sub(own.Since).Abs() < secondLookAfter
	if s.sessionErr != nil || justIdle {
		return true
	}
	if s.reading == nil || now.Sub(s.pane.Activity) > stillAfter || s.reading.State == agent.Blocked {
		return false
	}
	switch own.State {
	case "":
		return s.reading.Tentative || s.reading.State == agent.Unknown
	case agent.Blocked:
		return true // the dialog may not be drawn yet, or have just been answered
	}
	return false
}

// lookAgain observes once more where one frame cannot tell, with one more tmux process a server.
func (w *Watcher) lookAgain(ctx context.Context, subjects []*subject, firstLook time.Time) {
	now := w.Now()
	unsure := slices.DeleteFunc(slices.Clone(subjects), func(s *subject) bool { return !s.needsSecondLook(now) })
	if len(unsure) == 0 {
		return
	}
	if !pause.For(ctx, secondLookAfter-time.Since(firstLook)) {
		return
	}
	var sockets []string
	wanted := map[int]bool{}
	for _, s := range unsure {
		if s.reading != nil {
			sockets, wanted[s.pane.PID] = append(sockets, s.server.Socket), true
		}
	}
	slices.Sort(sockets)
	latest := map[int]*tmux.Pane{}
	for _, server := range lookAtServers(ctx, slices.Compact(sockets), func(p tmux.Pane) bool { return wanted[p.PID] }) {
		for i, pane := range server.panes {
			if pane.Captured {
				latest[pane.PID] = &server.panes[i]
			}
		}
	}
	inParallel(unsure, func(s *subject) {
		if s.reading == nil || latest[s.pane.PID] == nil {
			w.readSession(s)
			return
		}
		w.observeAgain(s, latest[s.pane.PID])
	})
}

func (w *Watcher) observeAgain(s *subject, pane *tmux.Pane) {
	s.motion = &agent.Evidence{Source: agent.SourceMotion, Note: "a moment later, no text had been added"}
	w.takePane(s, pane)
	w.readSession(s)
}

// takePane reads a newer capture of the subject's pane, and notes a reply that is arriving.
func (w *Watcher) takePane(s *subject, pane *tmux.Pane) {
	earlier, earlierPane := s.reading, s.pane
	s.pane = pane
	if earlier != nil && pane.Capture == earlierPane.Capture && pane.Title == earlierPane.Title && s.running.hasScreen() {
		return
	}
	s.reading = w.readScreen(s)
	// An agent that says itself that it is idle is only being scrolled.
	if earlier == nil || s.reading == nil || s.ownStatus().State == agent.Idle {
		return
	}
	if pane.Width == earlierPane.Width && pane.Height == earlierPane.Height && s.reading.GrewFrom(*earlier) {
		s.motion = &agent.Evidence{
			Source: agent.SourceMotion, State: agent.Working, Detail: "Replying", Confidence: 0.8, At: pane.Seen,
			Note: "text was added between two looks",
		}
	}
}
