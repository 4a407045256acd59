package reply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
)

// answering is an attempt that is bound to one dialog.
type answering struct {
	*attempt
	// dialog is not masked. It changes only by what this attempt writes into it.
	dialog *agent.Dialog
	keys   *screen.Answering
}

func (a *attempt) answer(ctx context.Context, answer agent.Answer) error {
	if err := a.await(ctx, a.pace.grace, openDialog); err != nil {
		return err
	}
	first, seen := a.last, time.Now()
	a.shown = a.Observer.Shown(first.frame)
	keys := first.Controls.Answering
	switch {
	case answer.Fingerprint != "" && answer.Fingerprint != cmp.Or(a.shown, first.Dialog).Fingerprint:
		return refuse("the dialog has changed since you saw it; look again")
	case keys == nil && first.Controls.HasBox:
		return refuse("the dialog is above its input box, where a key may go to either; answer it in its pane")
	case keys == nil:
		return refuse("its detector has no keys for this dialog; answer it in its pane")
	case keys.Written:
		return refuse("somebody has begun to write an answer there, which is left alone; finish it in its pane")
	case a.shown == nil || len(a.shown.Options) != len(first.Dialog.Options):
		return refuse("its options cannot be shown without a secret; answer it in its pane")
	}
	c, err := choose(a.shown, keys, a.Keys, answer)
	if err != nil {
		return err
	}
	a.sent = c.describe(a.shown)
	if err := a.takeTurn(ctx); err != nil {
		return err
	}
	// tmux counts the last output in whole seconds.
	if drawn := first.frame.Activity.Add(time.Second); drawn.Before(seen) {
		seen = drawn
	}
	if err := sleep(ctx, time.Until(seen.Add(a.Keys.Settle))); err != nil {
		return err
	}
	bound := &answering{a, first.Dialog, keys}
	if err := bound.enter(ctx, c); err != nil {
		if a.typed {
			return fmt.Errorf("not answered, as far as was seen: after keys were sent, %w", err)
		}
		return err
	}
	return bound.prove(context.WithoutCancel(ctx))
}

func openDialog(s *sight) error {
	switch {
	case s.Dialog != nil:
		return nil
	case s.Controls.HasBox && s.own != agent.Blocked:
		return refuse("it shows no dialog to answer")
	}
	return notYet("its screen shows no dialog that is known; look at its pane")
}

// same holds while the dialog that was seen is open, and takes keys.
func (a *answering) same(s *sight) error {
	if err := openDialog(s); err != nil {
		return err
	}
	if s.Dialog.Fingerprint != a.dialog.Fingerprint || s.Controls.Answering == nil {
		const changed = "the dialog has changed since you saw it; look again"
		if a.typed {
			return notYet(changed) // our own key has it redrawn, and a frame may be caught half way
		}
		return refuse(changed)
	}
	return nil
}

// sameAnd is same with a further condition on the options.
func (a *answering) sameAnd(holds func(*sight) bool, otherwise string) condition {
	return func(s *sight) error {
		if err := a.same(s); err != nil || holds(s) {
			return err
		}
		return notYet(otherwise)
	}
}

func cursor(s *sight) int {
	return slices.IndexFunc(s.Dialog.Options, func(o agent.Option) bool { return o.Selected })
}

func (a *answering) at(option int) condition {
	return a.sameAnd(func(s *sight) bool { return cursor(s) == option }, "its cursor is not where it should be")
}

// takesDirectKeys is false while the cursor is in a field, which would take a digit for text.
func (a *answering) takesDirectKeys(s *sight) bool {
	at := cursor(s)
	return at < 0 || !s.Dialog.Options[at].TakesText || a.keys.OpenText != ""
}

// enter presses every key of the answer.
func (a *answering) enter(ctx context.Context, c choice) error {
	if err := a.await(ctx, a.pace.grace, a.same); err != nil {
		return err
	}
	switch {
	case len(c.picks) == 0:
		return a.press(ctx, a.keys.Dismiss, a.same)
	case a.dialog.Multiple:
		return a.tickAll(ctx, c)
	case c.text != nil:
		if err := a.write(ctx, c); err != nil {
			return err
		}
		return a.press(ctx, a.keys.SubmitText, a.unchangedFrom(a.last))
	}
	return a.pick(ctx, c.picks[0], a.keys.Confirm)
}

// pick presses an option's own key, or else goes there and presses the given one.
func (a *answering) pick(ctx context.Context, option int, atCursor screen.Key) error {
	if key := a.keys.Direct[option]; key != "" && a.takesDirectKeys(a.last) {
		return a.press(ctx, key, a.sameAnd(a.takesDirectKeys, "its cursor has moved into a field"))
	}
	if a.keys.Choose == screen.ByLetter || atCursor == "" {
		return refuse("its detector has no key for that option; answer it in its pane")
	}
	if err := a.moveTo(ctx, option); err != nil {
		return err
	}
	return a.press(ctx, atCursor, a.at(option))
}

// moveTo sees each step of the cursor before it takes the next.
func (a *answering) moveTo(ctx context.Context, option int) error {
	for range a.dialog.Options {
		from, key := cursor(a.last), a.keys.Next
		switch {
		case from == option:
			return nil
		case from < 0:
			return refuse("its cursor cannot be seen; answer it in its pane")
		case from > option:
			key = a.keys.Previous
		}
		if err := a.press(ctx, key, a.at(from)); err != nil {
			return err
		}
		moved := a.sameAnd(func(s *sight) bool { return cursor(s) != from && cursor(s) >= 0 }, "its cursor did not move")
		if err := a.await(ctx, a.pace.effect, moved); err != nil {
			return err
		}
	}
	return refuse("its cursor does not stop on that option")
}

// tickAll leaves just the chosen options ticked, and hands them in.
func (a *answering) tickAll(ctx context.Context, c choice) error {
	isRight := func(s *sight, i int) bool { return s.Dialog.Options[i].Checked == slices.Contains(c.picks, i) }
	for i := range a.dialog.Options {
		if isRight(a.last, i) || i == c.field && c.text != nil {
			continue
		}
		if err := a.pick(ctx, i, a.keys.Toggle); err != nil {
			return err
		}
		if err := a.await(ctx, a.pace.effect, a.sameAnd(func(s *sight) bool { return isRight(s, i) }, "an option's tick did not change")); err != nil {
			return err
		}
	}
	if c.text != nil {
		if err := a.write(ctx, c); err != nil {
			return err
		}
	}
	done := a.keys.Done
	if !a.takesDirectKeys(a.last) && len(a.keys.DoneFromText) > 0 {
		done = a.keys.DoneFromText
	}
	for step, key := range done {
		before := a.last
		for i := range before.Dialog.Options {
			if !isRight(before, i) {
				return refuse("its ticks are not those that were chosen")
			}
		}
		if err := a.press(ctx, key, a.unchangedFrom(before)); err != nil || step == len(done)-1 {
			return err
		}
		if err := a.await(ctx, a.pace.effect, a.changedFrom(before)); err != nil {
			return err
		}
	}
	return nil
}

func (a *answering) unchangedFrom(before *sight) condition {
	return a.sameAnd(func(s *sight) bool { return s.Controls.DialogText == before.Controls.DialogText }, "somebody else has typed")
}

func (a *answering) changedFrom(before *sight) condition {
	return a.sameAnd(func(s *sight) bool { return s.Controls.DialogText != before.Controls.DialogText }, "a key did nothing")
}

// write puts the text into its option's field. That changes the fingerprint, so the dialog is known by the rest.
func (a *answering) write(ctx context.Context, c choice) error {
	if err := a.moveTo(ctx, c.field); err != nil {
		return err
	}
	// A program may change its hints a frame after its cursor has entered the field.
	if err := sleep(ctx, a.Keys.Pause); err != nil {
		return err
	}
	if err := a.await(ctx, a.pace.grace, a.at(c.field)); err != nil {
		return err
	}
	if before := a.last; a.keys.OpenText != "" {
		if err := a.press(ctx, a.keys.OpenText, a.at(c.field)); err != nil {
			return err
		}
		if err := a.follow(ctx, c.field, func(shown string) bool { return shown != before.Controls.DialogText }); err != nil {
			return err
		}
	}
	before := a.last
	if err := a.paste(ctx, c.text.paste, a.unchangedFrom(before)); err != nil {
		return err
	}
	count := func(shown string) int {
		return strings.Count(ink(shown), ending(c.text.ink)) + a.Keys.PasteMarkers(shown)
	}
	if err := a.follow(ctx, c.field, func(shown string) bool {
		return count(shown) > count(before.Controls.DialogText) || c.text.ink == "" && shown != before.Controls.DialogText
	}); err != nil {
		return err
	}
	return sleep(ctx, a.Keys.Pause)
}

// follow waits for a change that this attempt has made to a field, and binds to the dialog as it then is.
func (a *answering) follow(ctx context.Context, field int, isThere func(shown string) bool) error {
	sameLabel := func(x, y agent.Option) bool { return x.Label == y.Label }
	var latest string
	err := a.await(ctx, a.pace.effect, func(s *sight) error {
		if err := openDialog(s); err != nil {
			return err
		}
		d, earlier := s.Dialog, latest
		switch latest = d.Fingerprint + s.Controls.DialogText; {
		case d.Kind != a.dialog.Kind || d.Question != a.dialog.Question || len(d.Options) <= field ||
			!slices.EqualFunc(d.Options[:field], a.dialog.Options[:field], sameLabel):
			return notYet("the dialog changed")
		case !isThere(s.Controls.DialogText):
			return notYet("its field does not show the text")
		case latest != earlier || s.Controls.Answering == nil:
			return notYet("its screen does not stand still")
		}
		return nil
	})
	if err == nil {
		a.dialog = a.last.Dialog
	}
	return err
}

// prove waits for the dialog to close. The key is never pressed again, as the next dialog may look just the same.
func (a *answering) prove(ctx context.Context) error {
	var other string
	err := a.await(ctx, a.pace.effect, func(s *sight) error {
		earlier := other
		switch other = ""; {
		case s.Dialog == nil && s.Controls.HasBox:
			return nil
		case s.Dialog == nil:
			return notYet("its screen is not recognised")
		case s.Dialog.Fingerprint == a.dialog.Fingerprint:
			return notYet("the dialog, or one just like it, is still open")
		}
		// A dialog that is half drawn differs too, but not twice in the same way.
		if other = s.Dialog.Fingerprint; other != earlier {
			return notYet("its screen does not stand still")
		}
		return nil
	})
	switch {
	case hasGone(err):
		a.proof = "answered, and " + err.Error()
	case err != nil:
		return fmt.Errorf("the answer was typed, but %w", err)
	case a.last.Dialog != nil:
		a.proof, a.next = "answered, and it asks something else", a.Observer.Shown(a.last.frame)
	default:
		a.proof = "answered"
	}
	return nil
}
