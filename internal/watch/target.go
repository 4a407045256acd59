package watch

import (
	"context"
	"errors"
	"strings"
	"time"

	"agentwatch/internal/act/reply"
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/program"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/tmux"
)

// target is the sighting's agent as something to type into. Of the sighting it uses only who and where that is.
func (s *Sighting) target(detectors screen.Catalog, checks check.Options) reply.Target {
	target := reply.Target{Agent: s.Agent, Terminal: s.Server}
	target.State = func(ctx context.Context) agent.State { return s.currentState(ctx, s.Agent.ID) }
	if detector := detectors.Find(s.Agent.Program); detector != nil && len(s.process.Processes) > 0 {
		target.Keys, target.Observer = detector.Keys(), observer{detector, s.process, s.Agent.Dialog, s.Dir, checks}
	}
	return target
}

// observer is the reply.Observer of a running agent.
type observer struct {
	detector screen.Detector
	process  session.Running
	// known is the dialog of the last whole look, which has more than a screen tells.
	known  *agent.Dialog
	dir    string
	checks check.Options
}

var (
	errNotInFront = errors.New("it is suspended or in the background, so keys would go to another program")
	errOutOfSight = errors.New("its pane shows the list of sessions or another session, which would get the keys; go back to it there")
)

func (o observer) Check(ctx context.Context) (agent.State, error) {
	was := o.process.Processes[len(o.process.Processes)-1]
	switch now := stillRunning(ctx, was); {
	case now == nil:
		return "", o.whyGone(ctx)
	case now.Stopped || !now.Foreground:
		return "", errNotInFront
	}
	read := program.Sessions[o.detector.Info().Program]
	if read == nil {
		return "", nil
	}
	o.process.Now = time.Now()
	// A file that is being rewritten says nothing, and the screen decides alone.
	switch report, _ := read(o.process); {
	case report.OutOfSight:
		return "", errOutOfSight
	case len(report.Evidence) > 0:
		return report.Evidence[0].State, nil
	}
	return "", nil
}

// stillRunning gives the process as it is now, or nil.
func stillRunning(ctx context.Context, was *proc.Process) *proc.Process {
	if now := proc.One(ctx, was.PID); now != nil && now.StartStamp == was.StartStamp {
		return now
	}
	return nil
}

// whyGone tells an exit from a restart, in which the launcher stays and starts the agent again.
func (o observer) whyGone(ctx context.Context) error {
	launcher := o.process.Processes[0]
	if stillRunning(ctx, launcher) == nil {
		return reply.ErrEnded
	}
	if processes, err := proc.Read(ctx); err == nil {
		for _, r := range findAgents(processes, screen.Catalog{o.detector}) {
			if r.launcher().PID == launcher.PID && len(r.processes) >= len(o.process.Processes) {
				return reply.ErrRestarted
			}
		}
	}
	return reply.ErrMayRestart
}

func (o observer) Read(frame tmux.Frame) screen.Reading {
	parsed := screen.Parse(frame.Capture)
	parsed.Title, parsed.Command = frame.Title, frame.Command
	return o.detector.Read(parsed)
}

func (o observer) Shown(frame tmux.Frame) *agent.Dialog {
	r := ReadMasked(frame.Capture, func(capture string) screen.Reading {
		frame.Capture = capture
		return o.Read(frame)
	})
	dialog := r.Dialog
	switch {
	case dialog == nil:
	case o.known != nil && strings.HasPrefix(o.known.Fingerprint, dialog.Fingerprint):
		dialog.Risk, dialog.Fingerprint, dialog.Subject = o.known.Risk, o.known.Fingerprint, o.known.Subject
	case isWeighed(&r): // it has only just opened, and must not pass for one without risk
		dialog.Risk = risk.Judge(risk.Dialog{Stake: *r.Stake, Program: o.detector.Info().Program, Dir: o.dir}, nil, o.checks)
	}
	return dialog
}
