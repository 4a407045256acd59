package watch

import (
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text/secret"
)

// hear gives a signal to its agent and judges that at once. It returns nil if the agent is not known for sure.
func (l *loop) hear(signal agent.Signal) *Sighting {
	t, sure := l.sender(signal)
	if t == nil {
		l.debug.log.Debug("a hook fits no agent", "program", secret.Line(signal.Program), "kind", secret.Line(string(signal.Kind)))
		return nil
	}
	if sure && signal.Subagent == "" && signal.Transcript != "" && signal.Transcript != t.told {
		t.told, t.unbound = signal.Transcript, true
	}
	signal.Detail = secret.Line(signal.Detail)
	t.tracker.Hear(signal)
	t.hearCall(signal)
	l.judge(t)
	t.hurry = t.hurry || signal.Kind == agent.SignalAsk || signal.Kind == agent.SignalStop || signal.Kind == agent.SignalFailure
	return t.sighting
}

// sender goes by the process that ran the hook, and never by $TMUX_PANE: under a daemon that serves many panes, as
// Codex has, that names the pane which happened to start it. There the session's id tells, or else the folder.
func (l *loop) sender(signal agent.Signal) (t *tracked, sure bool) {
	caller, role := l.caller(signal)
	if caller != nil && role != screen.RoleHelper {
		if l.byPID(caller.PID) == nil && l.processes.Get(caller.PID) == nil {
			l.scan() // it has only just started
		}
		// An agent that another agent runs as a tool is not tracked, and must not pass for its parent.
		return l.byPID(caller.PID), true
	}
	ofProgram := slices.DeleteFunc(slices.Clone(l.agents), func(t *tracked) bool {
		return t.program() != signal.Program || t.running.relay != nil
	})
	var inFolder []*tracked
	for _, t := range ofProgram {
		if id := t.sighting.Agent.SessionID; id != nil && *id == signal.SessionID {
			return t, false
		}
		if sameFolder(signal.Dir, t.dir()) {
			inFolder = append(inFolder, t)
		}
	}
	// A session that no agent has yet may belong to one of these, and then its log tells.
	for _, t := range inFolder {
		t.unbound = true
	}
	if l.bindDue = (time.Time{}); len(inFolder) == 1 && inFolder[0].binding.Log == nil && signal.Subagent == "" {
		return inFolder[0], false
	}
	return nil, false
}

// caller is the nearest ancestor of the hook that runs the signal's program.
func (l *loop) caller(signal agent.Signal) (*proc.Process, screen.Role) {
	detector := l.watcher.Detectors.Find(signal.Program)
	if detector == nil {
		return nil, screen.RoleNone
	}
	for _, pid := range signal.Ancestors {
		p := l.processes.Get(pid)
		if p == nil {
			p = proc.One(l.ctx, pid)
		}
		if p == nil {
			continue
		}
		if c := classify(p, screen.Catalog{detector}); c.role != screen.RoleNone {
			return p, c.role
		}
	}
	return nil, screen.RoleNone
}
