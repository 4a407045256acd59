package reply

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
)

// The errors of Observer.Check for an agent whose process has gone.
var (
	ErrEnded = errors.New("the agent has exited")
	// ErrMayRestart is ErrEnded while its launcher has neither ended too nor started it again.
	ErrMayRestart = fmt.Errorf("%w", ErrEnded)
	ErrRestarted  = errors.New("the agent has restarted")
)

func hasGone(err error) bool { return errors.Is(err, ErrEnded) || errors.Is(err, ErrRestarted) }

var errInterrupted = errors.New("the attempt was interrupted")

// attempt is one message or one answer on its way.
type attempt struct {
	Target
	caller agent.Caller
	pace   pace

	last *sight
	lock *os.File
	// typed is set once any key may have reached the pane.
	typed bool

	sent, proof string
	shown, next *agent.Dialog
}

// sight is one look. Nothing in it is masked.
type sight struct {
	screen.Reading
	frame tmux.Frame
	// own is what the agent itself said of its state just before.
	own agent.State
}

// condition says why a screen is not the one that is wanted, or nil.
type condition func(*sight) error

// await looks until the condition holds. It gives up at once on an obstacle that is more than a moment's.
func (a *attempt) await(ctx context.Context, patience time.Duration, wanted condition) error {
	return a.repeat(ctx, patience, tmux.Input{}, wanted)
}

// press sends a key to a screen for which the condition holds, and to no other.
func (a *attempt) press(ctx context.Context, key screen.Key, safe condition) error {
	return a.repeat(ctx, a.pace.grace, tmux.Input{Key: string(key)}, safe)
}

func (a *attempt) paste(ctx context.Context, text string, safe condition) error {
	return a.repeat(ctx, a.pace.grace, tmux.Input{Paste: text}, safe)
}

// leastLooks keeps a machine that stalls from using up the patience before a second look.
const leastLooks = 3

func (a *attempt) repeat(ctx context.Context, patience time.Duration, input tmux.Input, wanted condition) error {
	deadline := time.Now().Add(patience)
	for looks := 1; ; looks++ {
		err := a.try(ctx, input, wanted)
		if lasts(err) != forAMoment || looks >= leastLooks && time.Now().After(deadline) {
			return err
		}
		if err := sleep(ctx, a.pace.poll); err != nil {
			return err
		}
	}
}

// try takes one look, and sends the input with it if the condition holds.
func (a *attempt) try(ctx context.Context, input tmux.Input, wanted condition) error {
	if ctx.Err() != nil {
		return errInterrupted
	}
	own, err := a.Observer.Check(ctx)
	if err != nil {
		return err
	}
	var objection error
	// Ending tmux half way would leave it unknown whether the key went.
	outcome, err := a.Terminal.Type(context.WithoutCancel(ctx), *a.Agent.Pane, func(frame tmux.Frame) tmux.Input {
		a.last = &sight{Reading: a.Observer.Read(frame), frame: frame, own: own}
		if objection = wanted(a.last); frame.Obstacle != "" && (input != tmux.Input{} || !a.typed) {
			objection = hold(frame.Obstacle)
		}
		if objection != nil {
			return tmux.Input{}
		}
		return input
	})
	a.typed = a.typed || outcome != tmux.NotSent
	switch {
	case errors.Is(err, tmux.ErrPaneGone), errors.Is(err, tmux.ErrNoServer):
		return ErrEnded
	case err != nil && outcome == tmux.NotSent:
		return notYet("tmux failed: " + err.Error())
	case err != nil:
		return fmt.Errorf("tmux failed: %w", err)
	case objection == nil && input != tmux.Input{} && outcome == tmux.NotSent:
		return notYet("its screen changed each time that a key was about to go")
	}
	return objection
}

func lasts(err error) lasting {
	if o, ok := errors.AsType[*obstacle](err); ok {
		return o.lasts
	}
	if errors.Is(err, ErrMayRestart) {
		return forAMoment
	}
	return forGood
}

func sleep(ctx context.Context, duration time.Duration) error {
	if duration > 0 && !pause.For(ctx, duration) {
		return errInterrupted
	}
	return nil
}
