package watch

import (
	"cmp"
	"context"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/program"
	"agentwatch/internal/source/git"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// subject is an agent, or a pane without one, while it is being observed.
type subject struct {
	running *running   // nil for a pane without an agent
	pane    *tmux.Pane // nil outside tmux, or if its server did not answer
	server  tmux.Server
	inTmux  bool
	open    proc.Open
	places  transcript.Places

	project, branch string

	reading    *screen.Reading
	report     session.Report
	sessionErr error
	// motion is what later looks showed, and timersSeen when the screen began to show a timer.
	motion     *agent.Evidence
	timersSeen time.Time

	// told is the log that the agent's own hook has named.
	told    string
	binding Binding
	turn    *history.Turn
	// mayOwn are the open turns of logs that could be its own, while none is bound.
	mayOwn []*history.Turn

	// subagent is set while one works. subagentsDone is the parent's last entry when all had ended.
	subagent      *agent.Evidence
	subagentTurns map[string]*history.Turn
	subagentsDone time.Time

	// heard are the calls that hooks have announced, and weighing is nil unless a dialog asks about a call.
	heard    []risk.Call
	weighing *weighing

	secrets secretTracker
}

func (s *subject) program() string {
	if s.running != nil {
		return s.running.detector.Info().Program
	}
	// With no agent process, no screen makes a pane an agent.
	if s.reading != nil && s.reading.Program == agent.Shell {
		return agent.Shell
	}
	return agent.Other
}

// isHelper reports whether the process only has an agent's name: its own files say so, or it has no terminal, no task
// and no session.
func (s *subject) isHelper() bool {
	return s.report.Helper || s.running != nil && s.running.process().Terminal == "" && !s.running.headless && s.report.PID == 0
}

// ownStatus is what the agent's session file says, if it has one.
func (s *subject) ownStatus() agent.Evidence {
	if len(s.report.Evidence) == 0 {
		return agent.Evidence{}
	}
	return s.report.Evidence[0]
}

func (s *subject) dir() string {
	if s.running != nil && s.running.relay != nil {
		return "" // the relay's folder is not the agent's
	}
	if s.open.Dir == "" && s.pane != nil {
		return s.pane.Dir
	}
	return s.open.Dir
}

func readOpenFiles(ctx context.Context, subjects []*subject) {
	var pids []int
	for _, s := range subjects {
		if s.running != nil && s.running.hasOwnFiles() {
			pids = append(pids, s.running.process().PID)
		}
	}
	files := proc.Files(ctx, pids)
	for _, s := range subjects {
		if s.running != nil && s.running.hasOwnFiles() {
			s.open = files[s.running.process().PID]
		}
	}
}

// observe reads the subject's screen and its session file.
func (w *Watcher) observe(s *subject) {
	s.reading = w.readScreen(s)
	if s.reading != nil {
		s.timersSeen = s.pane.Seen
	}
	s.project, s.branch = git.Describe(s.dir())
	if s.running != nil && s.running.hasOwnFiles() {
		s.places = w.placesOf(s.running.process().PID)
		w.readSession(s)
	}
}

// placesOf follows the process's own variables, as it may have been started with other folders than ours.
func (w *Watcher) placesOf(pid int) transcript.Places {
	known := map[string]string{}
	getenv := func(name string) string {
		if _, read := known[name]; !read {
			known[name] = cmp.Or(proc.Getenv(pid, name), w.Getenv(name))
		}
		return known[name]
	}
	return transcript.Places{Home: getenv("HOME"), Getenv: getenv}
}

func (w *Watcher) readSession(s *subject) {
	if read := program.Sessions[s.program()]; read != nil && s.running.hasOwnFiles() {
		s.report, s.sessionErr = read(s.asRunning(w.Now()))
	}
}

func (s *subject) started() time.Time {
	return session.Running{Processes: s.running.processes}.Started()
}

func (s *subject) asRunning(now time.Time) session.Running {
	r := session.Running{Processes: s.running.processes, Dir: s.dir(), Places: s.places, Now: now}
	if s.reading != nil {
		r.Name = s.reading.SessionName
	}
	return r
}

func (w *Watcher) readScreen(s *subject) *screen.Reading {
	if s.pane == nil || !s.pane.Captured || s.running != nil && !s.running.hasScreen() {
		return nil
	}
	name := agent.Other
	if s.running != nil {
		name = s.program()
	} else if d, _ := w.Detectors.ForCommand(screen.Command{Paths: []string{s.pane.Command}}); d != nil && !s.pane.Dead {
		if d.Info().Program == agent.Shell {
			name = agent.Shell
		}
	}
	return new(ReadMasked(s.pane.Capture, func(capture string) screen.Reading {
		parsed := screen.Parse(capture)
		parsed.Title, parsed.Command = secret.Mask(s.pane.Title), s.pane.Command
		if s.running != nil && s.running.relay != nil {
			parsed.DropStatusBar()
			return w.Detectors.ReadRelayed(name, parsed)
		}
		return w.Detectors.ReadAs(name, parsed)
	}))
}
