package watch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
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
	// motion is what a second look showed, if one was taken.
	motion *agent.Evidence

	// told is the log that the agent's own hook has named.
	told    string
	binding Binding
	turn    *history.Turn

	// subagent is set while one works. subagentsDone is the parent's last entry when all had ended.
	subagent      *agent.Evidence
	subagentTurns map[string]*history.Turn
	subagentsDone time.Time

	// heard are the calls that hooks have announced, and weighing is nil unless a dialog asks about a call.
	heard    []risk.Call
	weighing *weighing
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

// evidence is what each source says, in the order in which a person would want to read it.
func (s *subject) evidence(now time.Time) []agent.Evidence {
	all := slices.Concat([]agent.Evidence{s.processEvidence()}, s.report.Evidence, []agent.Evidence{s.screenEvidence()})
	for _, e := range []*agent.Evidence{s.motion, s.subagent} {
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

// silentTurn is how long a log without an end of turn is still taken for work.
const silentTurn = 2 * time.Minute

func (s *subject) transcriptEvidence(now time.Time) agent.Evidence {
	e := agent.Evidence{Source: agent.SourceTranscript, Note: s.binding.Why}
	if s.turn == nil {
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
		e.State, e.Detail, e.Confidence, seen = agent.Working, "Running a tool, or waiting for approval", 0.55, "a call has no result"
	case t.Reply == "" && now.Sub(t.Logged) < silentTurn:
		e.State, e.Confidence, seen = agent.Working, 0.6, "the prompt has no reply yet"
	}
	e.At, e.Note = s.turn.Logged, seen+"; bound because "+s.binding.Why
	return e
}
