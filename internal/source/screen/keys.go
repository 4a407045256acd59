package screen

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"agentwatch/internal/agent"
)

// Keys is what a detector knows about typing into its program, whatever the screen shows.
type Keys struct {
	// Proved is the version on which the keys were tried, or empty.
	Proved string
	// Submit is empty if the program takes no messages. Clear deletes some of a draft, and may be empty.
	Submit, Clear Key
	// Retry is set if Submit is pressed again while the text stays in the box.
	Retry bool
	// Pause is the wait between a paste and the key that submits it, WarmUp the age from which a process takes a
	// message, and Settle the age from which a dialog takes a key.
	Pause, WarmUp, Settle time.Duration

	rule *keysRule
}

func (r *rules) Keys() Keys {
	k := &r.def.Keys
	return Keys{
		Proved: k.Proved, Submit: k.Message.Submit, Clear: k.Message.Clear, Retry: k.Message.Retry == nil || *k.Message.Retry, rule: k,
		Pause: time.Duration(k.Message.Pause), WarmUp: time.Duration(k.Message.WarmUp), Settle: time.Duration(k.Settle),
	}
}

// IsCommand reports whether the program would run the message, and not pass it to its model.
func (k Keys) IsCommand(message string) bool {
	message = strings.TrimSpace(message)
	return strings.HasPrefix(message, "!") || strings.HasPrefix(message, "/") || k.rule.Message.Command.matchesText(message)
}

// IsUnfinished reports whether the submit key would complete or continue the message's last word.
func (k Keys) IsUnfinished(message string) bool {
	return k.rule.Message.Unfinished.matchesText(message)
}

// IsPasteMarker reports whether a draft is nothing but what the program shows in place of a long paste.
func (k Keys) IsPasteMarker(draft string) bool {
	return k.rule.Message.Pasted.matchesWhole(foldSpace(draft))
}

// PasteMarkers counts those markers in a text.
func (k Keys) PasteMarkers(text string) int {
	if k.rule.Message.Pasted == nil {
		return 0
	}
	return len(k.rule.Message.Pasted.overLine().FindAllStringIndex(foldSpace(text), -1))
}

// Controls is how one screen takes keys.
type Controls struct {
	HasBox bool
	// Hold says why the box must not be typed into, if it must not.
	Hold string
	// Answering is nil unless the detector knows the keys of the open dialog.
	Answering *Answering
	// DialogText is all that the dialog shows, cursor and ticks included. It is not masked.
	DialogText string
}

// Answering is the keys of one dialog.
type Answering struct {
	Choose                           Choosing
	Next, Previous, Confirm, Dismiss Key
	// Direct has, for each option, the key that picks it at once, or none.
	Direct []Key
	// Toggle ticks the option at the cursor, and the keys of Done hand in the ticks. From within a field, those of
	// DoneFromText do, if there are any.
	Toggle             Key
	Done, DoneFromText []Key
	// OpenText, if set, opens the field of an option that takes text.
	OpenText, SubmitText Key
	// Written is set if somebody has opened a field of the dialog, or has written in one.
	Written bool
	// RefuseText is set if the field cannot be pasted into, or what it holds cannot be seen.
	RefuseText bool
	// Yes and No are the indexes of the plain, one-time options, or -1.
	Yes, No int
}

// addControls also marks the dialog with what only its keys tell.
func (v *view) addControls(reading *Reading) {
	c := &reading.Controls
	if c.HasBox = v.box != nil; c.HasBox && v.panel != nil {
		c.Hold = "something is open above its box"
	}
	if v.sideMayHaveFocus {
		c.Hold = "keys may go to the list at its side; close that there"
		return
	}
	for i := range v.def.Keys.Message.Holds {
		if hold := &v.def.Keys.Message.Holds[i].Test; c.HasBox && c.Hold == "" && v.holds(hold) {
			c.Hold = hold.Reason
		}
	}
	d := reading.Dialog
	if d == nil {
		return
	}
	if shown := v.region(regionDialog); shown != nil {
		c.DialogText = shown.text
	}
	for i := range v.def.Keys.Dialogs {
		rule := &v.def.Keys.Dialogs[i]
		if !slices.Contains(rule.Kinds, d.Kind) || rule.hasTest() && !v.holds(&rule.Test) {
			continue
		}
		if rule.Choose != ByNone && (!c.HasBox || isSet(rule.OverBox)) {
			if len(d.Options) == 0 && rule.LoneOption != "" {
				d.Options = []agent.Option{{N: 1, Label: rule.LoneOption, Selected: true}}
			}
			c.Answering = v.answering(rule, d)
		}
		return
	}
}

func (v *view) holds(t *test) bool {
	_, ok := v.try(t)
	return ok
}

func (v *view) answering(rule *answerRule, d *agent.Dialog) *Answering {
	a := &Answering{
		Choose: rule.Choose, Next: cmp.Or(rule.Next, "Down"), Previous: cmp.Or(rule.Previous, "Up"),
		Confirm: cmp.Or(rule.Confirm, "Enter"), Dismiss: rule.Dismiss, Direct: make([]Key, len(d.Options)),
		Toggle: rule.Toggle, Done: rule.Done, DoneFromText: rule.Text.Done,
		OpenText: rule.Text.Open, SubmitText: cmp.Or(rule.Text.Submit, "Enter"),
		Written: isSet(rule.Writing), Yes: onlyMatch(v.def.Keys.Yes, d.Options), No: onlyMatch(v.def.Keys.No, d.Options),
		RefuseText: isSet(rule.Text.Refuse),
	}
	d.Multiple = len(rule.Done) > 0
	numbered := v.panel != nil && len(v.panel.list.rows) > 0 && v.panel.list.rows[0].number > 0
	for i := range d.Options {
		option := &d.Options[i]
		if rule.Choose == ByDigit && numbered && option.N <= 9 {
			a.Direct[i] = Key(rune('0' + option.N))
		}
		if own := slices.IndexFunc(rule.Letters, func(l letterRule) bool { return l.Option.matchesText(option.Label) }); own >= 0 {
			a.Direct[i] = rule.Letters[own].Key
		}
		option.TakesText = rule.Text.Option.matchesText(option.Label)
	}
	takesText := func(o agent.Option) bool { return o.TakesText }
	if last := len(d.Options) - 1; isSet(rule.Text.Last) && last >= 0 && !v.panel.hasMoreBelow() && !slices.ContainsFunc(d.Options, takesText) {
		d.Options[last].TakesText, a.Written = true, a.Written || rule.Text.Option != nil
	}
	return a
}

// hasMoreBelow reports whether the list goes on past its last visible option.
func (p *panel) hasMoreBelow() bool {
	if p == nil || len(p.list.rows) == 0 {
		return false
	}
	last := p.list.rows[len(p.list.rows)-1]
	mark, _ := utf8.DecodeRuneInString(p.lines[last.index].content())
	return mark == '↓' || mark == '▼'
}

// onlyMatch is the index of the one option whose whole label an expression matches, or -1. A label that merely starts
// with "Yes" may go on with "and don't ask again".
func onlyMatch(labels []*expr, options []agent.Option) int {
	found := -1
	for i, option := range options {
		if !slices.ContainsFunc(labels, func(e *expr) bool { return e.matchesWhole(option.Label) }) {
			continue
		}
		if found >= 0 {
			return -1
		}
		found = i
	}
	return found
}
