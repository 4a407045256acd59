package reply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/tmux"
)

// mostSubmits bounds the presses of the submit key, which some programs ignore just after they start.
const mostSubmits = 3

// longestWait keeps a huge number of seconds from overflowing.
const longestWait = 365 * 24 * time.Hour

func (a *attempt) send(ctx context.Context, message agent.Message) error {
	if a.Keys.Submit == "" {
		return refuse("the detector of %s has no keys for a message; see 'keys' in the detector format", a.Agent.Program)
	}
	t, err := prepareMessage(a.Keys, message.Text, message.Raw)
	if err != nil {
		return err
	}
	if err := sleep(ctx, min(time.Until(a.Agent.Started.Add(a.Keys.WarmUp)), a.Keys.WarmUp)); err != nil {
		return err
	}
	wait := time.Duration(min(message.WaitSeconds, longestWait.Seconds()) * float64(time.Second))
	if err := a.pasteWhenFree(ctx, t, wait, message.WhenIdle); err != nil {
		if a.typed {
			return fmt.Errorf("not delivered: the text may be in its box, as %w", err)
		}
		return err
	}
	// Stopping now would leave the text in the box. All that follows has its own deadlines.
	return a.submit(context.WithoutCancel(ctx), t)
}

// pasteWhenFree does not keep the pane's lock while it waits, since an answer may be what it waits for.
func (a *attempt) pasteWhenFree(ctx context.Context, t *typing, wait time.Duration, onlyIdle bool) error {
	free := freeBox(onlyIdle)
	for deadline := time.Now().Add(wait); ; {
		// What is in the box may be another writer's, so only a look under the lock can refuse.
		err := a.await(ctx, a.pace.grace, func(*sight) error { return nil })
		if err == nil {
			err = a.takeTurn(ctx)
		}
		if err == nil && onlyIdle {
			err = a.proveIdle(ctx, free)
		}
		if err == nil {
			err = a.paste(ctx, t.paste, free)
		}
		if err == nil || lasts(err) == forGood || wait <= 0 {
			return err
		}
		a.unlock()
		for err != nil && lasts(err) != forGood {
			if time.Now().After(deadline) {
				return fmt.Errorf("after %s, %w", wait, err)
			}
			if err = sleep(ctx, a.pace.idlePoll); err == nil {
				err = a.await(ctx, 0, free)
			}
		}
		if err != nil {
			return err
		}
	}
}

// proveIdle asks all sources once the box is free, since one frame may show no sign of a turn that runs.
func (a *attempt) proveIdle(ctx context.Context, free condition) error {
	if err := a.await(ctx, a.pace.grace, free); err != nil {
		return err
	}
	switch a.State(ctx) {
	case agent.Working:
		return hold("it is working")
	case agent.Blocked:
		return hold("it is blocked by a dialog that its screen does not show")
	case agent.Unknown:
		return hold("it is not proved to be idle; 'agentwatch explain' says why")
	}
	return nil
}

// liveBox holds if keys would go to the input box, whatever is in it.
func liveBox(s *sight) error {
	switch {
	case s.Dialog != nil || s.State == agent.Blocked:
		return hold("it is blocked (" + strings.ToLower(s.Detail) + "); answer that first")
	case s.Screen != agent.ScreenIdle && s.Screen != agent.ScreenBusy || !s.Controls.HasBox:
		return notYet("its screen shows no input box that is known; look at its pane")
	case s.own == agent.Blocked:
		return notYet("it is blocked by a dialog that is not drawn yet")
	}
	return nil
}

func freeBox(onlyIdle bool) condition {
	return func(s *sight) error {
		if err := liveBox(s); err != nil {
			return err
		}
		switch {
		case s.Controls.Hold != "":
			return hold(s.Controls.Hold)
		case s.BoxText != "":
			return hold("its box holds a draft, which is left alone; send or clear that first")
		case onlyIdle && (s.Screen != agent.ScreenIdle || s.own == agent.Working):
			return hold("it is working")
		}
		return nil
	}
}

// inBox holds if the submit key would submit the text, and nothing else.
func (t *typing) inBox(s *sight) error {
	if err := liveBox(s); err != nil {
		return err
	}
	switch {
	case s.Controls.Hold != "" && !t.isCommand:
		return notYet(s.Controls.Hold)
	case s.BoxText == "":
		return notYet("the text does not show in its box")
	case !t.fills(s.BoxText):
		return notYet("its box does not hold just this text")
	}
	return nil
}

func (a *attempt) submit(ctx context.Context, t *typing) error {
	echoesBefore, before := t.echoes(a.last.frame.Capture), a.last.Screen
	// Some programs take seconds over a long text.
	patience := a.pace.effect + min(time.Duration(len(t.paste))*a.pace.effect/4000, 2*a.pace.effect)
	var err error
	if a.Keys.Pause > 0 {
		err = cmp.Or(a.await(ctx, patience, t.inBox), sleep(ctx, a.Keys.Pause))
	}
	if err == nil {
		err = a.repeat(ctx, patience, tmux.Input{Key: string(a.Keys.Submit)}, t.inBox)
	}
	if err != nil {
		return fmt.Errorf("not delivered: the text was pasted but not submitted, and may be in its box, as %w", err)
	}
	left := t.leftBox(echoesBefore)
	for submits := 1; a.Keys.Retry && submits < mostSubmits; submits++ {
		if a.await(ctx, a.pace.resubmit, left) == nil {
			a.proof = "submitted"
			return nil
		}
		if a.press(ctx, a.Keys.Submit, t.stillInBox) != nil {
			break
		}
	}
	switch err = a.await(ctx, patience, left); {
	case err == nil, t.isCommand && hasGone(err):
		a.proof = "submitted"
		return nil
	case t.inBox(a.last) != nil:
		return fmt.Errorf("the text may or may not have been submitted, as %w", err)
	case !a.takeBack(ctx, t):
		return errors.New("not delivered so far: the text stays in its box")
	case t.echoes(a.last.frame.Capture) > echoesBefore || a.last.Screen != before:
		return errors.New("the agent was slow, and may have taken the text after all")
	}
	return errors.New("not delivered: the agent did not take the text, and it was removed from the box")
}

// stillInBox is inBox for a text that has been there, and is not waited for again.
func (t *typing) stillInBox(s *sight) error {
	if err := t.inBox(s); err != nil {
		return hold(err.Error())
	}
	return nil
}

// leftBox holds once the text is submitted. A dialog in the box's place proves nothing, as it may hide the text: then
// the history has to show it.
func (t *typing) leftBox(echoesBefore int) condition {
	return func(s *sight) error {
		switch {
		case s.Controls.HasBox && s.BoxText == "":
			return nil
		case s.Controls.HasBox:
			return notYet("its box is not empty")
		case s.Dialog == nil:
			return notYet("its screen shows no input box that is known")
		case t.isCommand && s.Dialog.Kind == agent.DialogMenu, t.echoes(s.frame.Capture)-t.echoes(s.Controls.DialogText) > echoesBefore:
			return nil
		}
		return notYet("it is blocked by a dialog that hides its box")
	}
}

// takeBack empties a box that holds nothing but this text, so that it is not in the next writer's way.
func (a *attempt) takeBack(ctx context.Context, t *typing) bool {
	const mostPresses = 100
	for range mostPresses {
		draft, capture := a.last.BoxText, a.last.frame.Capture
		ours := func(s *sight) error {
			if s.BoxText != draft || !t.fills(draft) && !strings.Contains(t.ink, ink(draft)) {
				return refuse("somebody else has typed")
			}
			return liveBox(s)
		}
		changed := func(s *sight) error {
			if s.frame.Capture == capture {
				return notYet("the key did nothing")
			}
			return liveBox(s)
		}
		if a.Keys.Clear == "" || a.press(ctx, a.Keys.Clear, ours) != nil || a.await(ctx, a.pace.grace, changed) != nil {
			return false
		}
		if a.last.BoxText == "" {
			return true
		}
	}
	return false
}
