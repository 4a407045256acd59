package watch

import (
	"os"
	"slices"
	"time"

	"agentwatch/internal/pause"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
)

// These notice an agent between two readings of all processes, which may be half a minute apart.

// startsTick leaves time, within a second, to read the processes and to ask a new server.
const startsTick = 300 * time.Millisecond

// followStarts tells the loop of new tmux servers, and of new processes on a terminal.
func (l *loop) followStarts(starts *proc.Starts) {
	for pause.For(l.ctx, startsTick) {
		started := slices.DeleteFunc(starts.Next(l.ctx), func(p *proc.Process) bool {
			return p.Parent == os.Getpid() || !p.Foreground && (p.UID != os.Getuid() || !p.IsTmuxServer())
		})
		if len(started) > 0 {
			l.monitor.post(func(l *loop) { l.takeStarts(started) })
		}
	}
}

// takeStarts reads only what has started, so that an agent is found as soon on a machine with thousands of processes.
func (l *loop) takeStarts(started []*proc.Process) {
	agents := l.watcher.Detectors.Agents()
	isNews := func(p *proc.Process) bool {
		_, isRelay := p.Relay()
		mayShowAgent := isRelay || classify(p, agents).role == screen.RoleInteractive
		return p.IsTmuxServer() || mayShowAgent && l.byPID(p.PID) == nil
	}
	if !slices.ContainsFunc(started, isNews) {
		return
	}
	var pids []int
	for _, p := range started {
		pids = append(pids, p.PID)
	}
	l.processes = l.processes.With(pids)
	if slices.ContainsFunc(started, (*proc.Process).IsTmuxServer) {
		l.followServers()
		// A socket that had outlived its server is asked only seldom, and may be the new one's.
		for _, p := range l.pollers {
			if len(p.latest.panes) == 0 {
				p.answered, p.awaited = false, true
				p.hurry()
			}
		}
	}
	l.placeAgents()
}

const (
	// A relayed agent leaves when its pane has shown a shell's prompt, or anything else that is not the agent, for so
	// long. The second allows for a redraw, and for a short look at a page of its own that does not name it.
	promptLinger  = 500 * time.Millisecond
	unclearLinger = 5 * time.Second
)

// relayedPane is a pane with a relay, and the agent that it shows.
type relayedPane struct {
	relay *relay
	// shown is nil without an agent. It leaves at leaveAt, unless that is zero.
	shown   screen.Detector
	leaveAt time.Time
	// captured is set once its screen has been read.
	captured bool
}

// beginRelayed takes in the relayed agents of the first look. Their panes stand until their servers have answered.
func (l *loop) beginRelayed() {
	for _, t := range l.agents {
		if p := l.pollers[t.server.Socket]; p != nil && t.running.relay != nil {
			l.relayed[t.pane.PID] = &relayedPane{relay: t.running.relay, shown: t.running.detector}
			p.latest.panes = append(p.latest.panes, *t.pane)
		}
	}
}

// followRelays keeps what is known of the relays that still run, and adds their agents to the subjects.
func (l *loop) followRelays(subjects []*subject, servers []serverLook) []*subject {
	relays := relaysOf(l.processes, subjects, servers)
	before := l.relayed
	l.relayed = make(map[int]*relayedPane, len(relays))
	for pid, r := range relays {
		if known := before[pid]; known != nil && known.relay.key() == r.key() {
			l.relayed[pid] = known
		} else {
			l.relayed[pid], l.redirect = &relayedPane{relay: r}, true
		}
	}
	shown := func(pane *tmux.Pane) screen.Detector { return l.relayed[pane.PID].shown }
	subjects = l.watcher.addRelayed(l.ctx, l.processes, subjects, servers, relays, shown)
	return slices.DeleteFunc(subjects, l.awaitsScreen)
}

// awaitsScreen reports whether a new agent without a pane may be about to appear in a relay's.
func (l *loop) awaitsScreen(s *subject) bool {
	launcher := s.running.launcher()
	if s.pane != nil || time.Since(launcher.Started) > unclearLinger || l.byPID(launcher.PID) != nil {
		return false
	}
	for _, r := range l.relayed {
		if r.shown == nil && r.relay.mayLeadTo(l.ctx, l.processes, s) {
			return true
		}
	}
	return false
}

// readRelayed sees which agent a fresh capture shows, if its pane has a relay.
func (l *loop) readRelayed(pane *tmux.Pane) {
	r := l.relayed[pane.PID]
	if r == nil || !pane.Captured {
		return
	}
	l.redirect, r.captured = l.redirect || !r.captured, true
	parsed := parseRelayed(pane)
	switch shown := l.watcher.Detectors.Shown(parsed, r.shown); {
	case shown != nil:
		if r.shown == nil || r.shown.Info().Program != shown.Info().Program {
			l.scanSoon()
		}
		r.shown, r.leaveAt = shown, time.Time{}
	case r.shown != nil:
		leaveAt := time.Now().Add(unclearLinger)
		if l.watcher.Detectors.EndsInPrompt(parsed) {
			leaveAt = time.Now().Add(promptLinger)
		}
		if r.leaveAt.IsZero() || leaveAt.Before(r.leaveAt) {
			r.leaveAt = leaveAt
		}
	}
}

// dropRelayed lets the agents go that their panes no longer show.
func (l *loop) dropRelayed() {
	for _, r := range l.relayed {
		if !r.leaveAt.IsZero() && time.Now().After(r.leaveAt) {
			r.shown, r.leaveAt = nil, time.Time{}
			l.scanSoon()
		}
	}
}
