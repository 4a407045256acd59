package watch

import (
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/tmux"
)

const (
	// lookEvery is the pause between the looks at a pane that one frame cannot tell.
	lookEvery = 100 * time.Millisecond
	// shortHold is longer than the gap between two queued turns, and between two pieces of a streaming reply.
	shortHold = 200 * time.Millisecond
	// longHold is for a screen that alone speaks for idleness. It outlasts a slow redraw.
	longHold = 600 * time.Millisecond
	// maxLookTime ends the looks at a pane that does not settle.
	maxLookTime = 2 * time.Second
	// stillAfter is how long a pane must have drawn nothing for one frame to do. tmux counts in whole seconds.
	stillAfter = 3 * time.Second
)

// unsettled is a subject whose state may be a passing moment.
type unsettled struct {
	*subject
	// idleSince is when its screen began to look idle. It is zero while it does not.
	idleSince time.Time
}

// needsSecondLook reports whether what was seen may be a passing moment. A dialog counts at once.
func (s *subject) needsSecondLook(now time.Time) bool {
	if s.running == nil {
		return false
	}
	own := s.ownStatus()
	justIdle := own.State == agent.Idle && now.Sub(own.Since).Abs() < shortHold
	if s.sessionErr != nil || justIdle {
		return true
	}
	if s.reading == nil || now.Sub(s.pane.Activity) > stillAfter || s.reading.State == agent.Blocked {
		return false
	}
	switch own.State {
	case "":
		return s.reading.State == agent.Idle || s.reading.State == agent.Unknown
	case agent.Blocked:
		return true // the dialog may not be drawn yet, or have just been answered
	}
	return false
}

// lookAgain watches the subjects that one frame cannot tell until they have settled. A frame may be half drawn, so
// idle has to hold.
func (w *Watcher) lookAgain(ctx context.Context, subjects []*subject, firstLook time.Time) {
	var watched []*unsettled
	for _, s := range subjects {
		if s.needsSecondLook(w.Now()) {
			u := &unsettled{subject: s}
			u.noteIdle(firstLook)
			watched = append(watched, u)
		}
	}
	for last := firstLook; len(watched) > 0 && pause.For(ctx, lookEvery-time.Since(last)); {
		last = time.Now()
		latest := captureAgain(ctx, watched)
		inParallel(watched, func(u *unsettled) {
			if u.reading != nil && latest[u.pane.PID] != nil {
				w.takePane(u.subject, latest[u.pane.PID])
			}
			w.readSession(u.subject)
			u.noteIdle(last)
		})
		for _, u := range watched { // two of them may share a log that is not bound
			u.updateTurns(ctx)
		}
		watched = slices.DeleteFunc(watched, func(u *unsettled) bool { return u.settle(firstLook, last, w.Now()) })
	}
}

func (u *unsettled) noteIdle(at time.Time) {
	if u.reading == nil || u.reading.State != agent.Idle {
		u.idleSince = time.Time{}
	} else if u.idleSince.IsZero() {
		u.idleSince = at
	}
}

// settle reports whether the looks so far are enough, and then records what they showed.
func (u *unsettled) settle(firstLook, lastLook, now time.Time) bool {
	watched := lastLook.Sub(firstLook)
	if u.idleSince.IsZero() || u.ownStatus().State != "" {
		return watched >= shortHold || u.reading != nil && u.reading.State == agent.Working
	}
	hold := longHold
	if u.turn != nil && u.turn.Ended {
		hold = shortHold
	}
	if u.motion != nil && u.motion.State == agent.Unknown && u.pane.Seen.Sub(u.motion.At) >= longHold {
		u.motion = nil // the text that was added was all
	}
	verdict := state.Resolve(u.evidence(now))
	switch mayBeIdle := verdict.State == agent.Idle || verdict.State == agent.Unknown && verdict.Source == agent.SourceMotion; {
	case !mayBeIdle:
		return watched >= shortHold
	case verdict.State == agent.Idle && lastLook.Sub(u.idleSince) >= hold:
		u.motion = &agent.Evidence{Source: agent.SourceMotion, Note: "it stayed so for a moment"}
		return true
	case watched < maxLookTime:
		return false
	case verdict.State == agent.Idle:
		u.motion = &agent.Evidence{Source: agent.SourceMotion, State: agent.Unknown, Detail: "Drawing", Note: "it keeps redrawing"}
	}
	return true
}

// captureAgain gives the subjects' panes as they are now, by their first pids, with one tmux process a server.
func captureAgain(ctx context.Context, subjects []*unsettled) map[int]*tmux.Pane {
	var sockets []string
	wanted := map[int]bool{}
	for _, s := range subjects {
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
	return latest
}
