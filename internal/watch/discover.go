package watch

import (
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/tmux"
)

// Reading every process, or listing every log, costs more the more there are. Each is put off for so many times as
// long as it last took, which bounds its share of a core.
const (
	scanPatience = 1500
	bindPatience = 300

	leastScanGap = 2 * time.Second
	mostScanGap  = 30 * time.Second
	leastBindGap = 500 * time.Millisecond
	mostBindGap  = 30 * time.Second
)

// scanSoon is for a sign that an agent has come or gone.
func (l *loop) scanSoon() {
	if soon := l.scanned.Add(2 * leastGap); soon.Before(l.scanDue) {
		l.scanDue = soon
		l.scanTimer.Reset(time.Until(soon))
	}
}

// takeAnswer gives each agent of one server its pane as it is now.
func (l *loop) takeAnswer(answer serverLook) {
	p := l.pollers[answer.server.Socket]
	if p == nil {
		return
	}
	if (answer.err == nil) != (p.latest.err == nil) || !slices.EqualFunc(answer.panes, p.latest.panes, sameOccupant) {
		l.changed = true
		l.scanSoon()
	}
	isNewServer := len(p.latest.panes) == 0 && len(answer.panes) > 0
	p.latest, p.answered = answer, true
	if isNewServer && p.awaited {
		p.awaited = false
		l.placeAgents()
		l.publish() // before all processes are read
	}
	panes := make(map[int]*tmux.Pane, len(answer.panes))
	for i := range answer.panes {
		panes[answer.panes[i].PID] = &answer.panes[i]
		l.readRelayed(&answer.panes[i])
	}
	now := l.watcher.Now()
	for _, t := range l.agents {
		if t.pane == nil || t.server != answer.server || panes[t.pane.PID] == nil {
			continue
		}
		// A pane is copied, so that the answer's other captures are not kept.
		switch pane := panes[t.pane.PID]; {
		case pane.Captured:
			l.watcher.followPane(t.subject, new(*pane))
			l.debug.detection(t.subject)
			t.dirty = true
		case pane.Active != t.pane.Active || pane.ServerHasClient != t.pane.ServerHasClient ||
			isWatched(pane, now) != t.sighting.Agent.Watched || !slices.Equal(pane.Addresses, t.pane.Addresses):
			moved := *pane
			moved.Capture, moved.Captured, moved.Seen = t.pane.Capture, t.pane.Captured, t.pane.Seen
			t.pane, t.dirty = &moved, true
		}
	}
}

func sameOccupant(a, b tmux.Pane) bool {
	return a.PID == b.PID && a.Command == b.Command && a.Dead == b.Dead
}

// scan reads the processes, and so finds the agents that have come and gone.
func (l *loop) scan() {
	began := time.Now()
	defer func() {
		l.scanned = time.Now()
		l.scanDue = l.scanned.Add(min(max(l.scanned.Sub(began)*scanPatience, leastScanGap), mostScanGap))
	}()
	processes, err := proc.Read(l.ctx)
	l.changed = l.changed || (err == nil) != (l.scanErr == nil)
	if l.scanErr = err; err != nil {
		return
	}
	l.processes = processes
	l.followServers()
	l.placeAgents()
}

// placeAgents brings the agents in line with the processes and the panes as they were last read.
func (l *loop) placeAgents() {
	before := map[string]*tracked{}
	for _, t := range l.agents {
		before[t.running.key()] = t
	}
	var agents []*tracked
	servers := l.serverLooks()
	placed := l.watcher.place(&Look{}, l.processes, l.watcher.agentsIn(l.processes), servers)
	for _, found := range l.followRelays(placed, servers) {
		t := before[found.running.key()]
		if t != nil && t.report.Helper {
			continue // it leaves
		}
		delete(before, found.running.key())
		if t == nil {
			t = l.arrive(found)
		} else {
			l.relocate(t, found)
		}
		if t != nil {
			agents = append(agents, t)
		}
	}
	for _, t := range l.agents {
		if before[t.running.key()] != nil {
			l.leave(t)
		}
	}
	l.agents = agents
}

// awaitsPane reports whether an agent's pane may be on a server that has not been asked yet, and hurries those.
func (l *loop) awaitsPane(found *subject) bool {
	if found.pane != nil || !found.inTmux {
		return false
	}
	waiting := false
	for _, p := range l.pollers {
		young := p.latest.err == nil && time.Since(found.running.launcher().Started) < leastScanGap
		waiting = waiting || !p.answered || young
		p.hurry()
	}
	return waiting
}

func (l *loop) arrive(found *subject) *tracked {
	if l.awaitsPane(found) || !proc.Exists(found.running.process().PID) {
		return nil
	}
	if found.pane != nil {
		found.pane = new(*found.pane)
	}
	readOpenFiles(l.ctx, []*subject{found})
	if l.watcher.observe(found); found.isHelper() {
		return nil
	}
	t := &tracked{subject: found, unbound: true, hurry: true}
	l.judge(t)
	return t
}

func (l *loop) relocate(t *tracked, found *subject) {
	was := t.running
	t.running = found.running
	if (was.relay == nil) != (t.running.relay == nil) { // a script has turned out to be the agent itself, or is no longer
		t.open, t.report, t.unbound, t.dirty = proc.Open{}, session.Report{}, true, true
		readOpenFiles(l.ctx, []*subject{t.subject})
		l.watcher.observe(t.subject)
	}
	t.dirty = t.dirty || was.hasScreen() != t.running.hasScreen() || was.process().PID != t.running.process().PID
	moved := (found.pane == nil) != (t.pane == nil) || found.pane != nil && found.pane.PID != t.pane.PID
	if moved && !l.awaitsPane(found) {
		t.pane, t.server, t.inTmux, t.dirty, t.hurry = found.pane, found.server, found.inTmux, true, true
	}
	if t.dirty {
		t.reading = l.watcher.readScreen(t.subject)
	}
}

func (l *loop) leave(t *tracked) {
	now := l.watcher.Now()
	l.events = append(l.events, agent.Event{
		Time: now, Type: agent.EventGone, Agent: t.sighting.Agent, From: t.tracker.State(), HeldSeconds: seconds(t.tracker.Held(now)),
	})
}

// rebind looks for the logs of the agents that may have a new one, and reports whether it did. Agents whose logs are
// known only by elimination are bound together, since each rules out logs for the others.
func (l *loop) rebind() bool {
	mayEliminate := time.Now().After(l.bindDue)
	due := func(t *tracked) bool { return t.unbound && (mayEliminate || t.told != "" || t.report.Transcript != "") }
	if !slices.ContainsFunc(l.agents, due) {
		return false
	}
	rivals := map[string]bool{}
	for _, t := range l.agents {
		rivals[t.program()] = rivals[t.program()] || due(t) && t.told == "" && t.report.Transcript == ""
	}
	var open, settled []*subject
	for _, t := range l.agents {
		if due(t) || rivals[t.program()] && !t.binding.proved {
			open, t.unbound, t.dirty = append(open, t.subject), false, true
		} else {
			settled = append(settled, t.subject)
		}
	}
	began, look := time.Now(), &Look{}
	readOpenFiles(l.ctx, open)
	bindTranscripts(l.ctx, look, open, settled)
	l.bindProblems = look.Problems
	if slices.ContainsFunc(open, func(s *subject) bool { return !s.binding.proved }) {
		l.bindDue = time.Now().Add(min(max(time.Since(began)*bindPatience, leastBindGap), mostBindGap))
	}
	return true
}
