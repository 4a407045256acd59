// Package reply is the only code that types into an agent. Every key follows a look of its own, is sent only if the
// screen is still the one that was judged, and is followed by looks that prove what it did. docs/answering.md has the
// rules.
package reply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// Terminal shows a pane and types into it. tmux.Server is one.
type Terminal interface {
	Type(ctx context.Context, pane string, decide func(tmux.Frame) tmux.Input) (tmux.Outcome, error)
}

// Observer gives a fresh look at one agent.
type Observer interface {
	// Check fails if the agent no longer reads its terminal, with ErrEnded if it has gone. Otherwise it gives what the
	// agent itself says of its state, if anything: that knows of a dialog before it is drawn.
	Check(context.Context) (agent.State, error)
	// Read does not mask.
	Read(tmux.Frame) screen.Reading
	// Shown is the frame's dialog as it may be shown, or nil.
	Shown(tmux.Frame) *agent.Dialog
}

// Target is the agent to type into.
type Target struct {
	Agent    agent.Agent
	Keys     screen.Keys
	Terminal Terminal
	Observer Observer
	// State weighs all sources afresh, which takes far longer than a look at the screen.
	State func(context.Context) agent.State
}

// Policy is what the user's config allows.
type Policy struct {
	AgentsMaySend, AgentsMayAnswer bool
	// Unproved lists the programs that may be typed into although their keys were not tried.
	Unproved []string
}

// Sender sends and answers for one caller.
type Sender struct {
	Policy Policy
	Caller agent.Caller

	pace pace // of tests
}

// pace is how long things may take.
type pace struct {
	// poll is the pause between two looks, and idlePoll that while a message is held.
	poll, idlePoll time.Duration
	// grace is how long a screen that may be half drawn is looked at again.
	grace time.Duration
	// effect is how long a key may take to show, and resubmit when a submit key counts as ignored.
	effect, resubmit time.Duration
	// turn is how long to wait for another writer.
	turn time.Duration
}

var usualPace = pace{
	poll: 20 * time.Millisecond, idlePoll: 300 * time.Millisecond, grace: 2 * time.Second,
	effect: 10 * time.Second, resubmit: 2500 * time.Millisecond, turn: 30 * time.Second,
}

// Send submits a message.
func (s Sender) Send(ctx context.Context, target Target, message agent.Message) agent.Delivery {
	a := s.begin(target)
	a.sent = message.Text
	err := cmp.Or(s.mayType(target), s.maySend(message))
	if err == nil {
		err = a.send(ctx, message)
	}
	return a.end(err)
}

// Answer chooses in the dialog that is open.
func (s Sender) Answer(ctx context.Context, target Target, answer agent.Answer) agent.Delivery {
	a := s.begin(target)
	a.sent = listed(answer.Options)
	err := cmp.Or(s.mayType(target), s.mayAnswer(target))
	if err == nil {
		err = a.answer(ctx, answer)
	}
	return a.end(err)
}

func (s Sender) begin(target Target) *attempt {
	return &attempt{Target: target, caller: s.Caller, pace: cmp.Or(s.pace, usualPace)}
}

func (s Sender) mayType(target Target) error {
	switch a := &target.Agent; {
	case !a.IsAgent():
		return refuse("no agent runs in that pane")
	case a.Pane == nil:
		return refuse("it does not run in a tmux pane that can be read, so it cannot be typed into")
	case a.Via != "":
		// A key is sent only if the screen is still the one that was judged. Here that screen may be an old copy.
		return refuse("it is seen only through %s, so a key could reach another dialog or a shell; "+
			"type in its pane, which 'agentwatch jump %s' opens", a.Via, a.ID)
	case target.Observer == nil:
		return refuse("its detector is no longer loaded")
	case target.Keys.Proved == "" && !slices.Contains(s.Policy.Unproved, a.Program):
		return refuse("the keys of %s have not been proved on the real program; to try them, add it to unproved_keys in the config", a.Program)
	}
	return nil
}

func (s Sender) maySend(message agent.Message) error {
	if err := s.mayAsk("send", s.Policy.AgentsMaySend); err != nil || !message.Raw {
		return err
	}
	// A raw message can run a command that nobody has approved.
	return s.mayAsk("answer", s.Policy.AgentsMayAnswer)
}

func (s Sender) mayAnswer(target Target) error {
	if s.Caller.Host == "" && s.Caller.Agent == target.Agent.ID {
		return refuse("an agent may not answer its own dialog")
	}
	return s.mayAsk("answer", s.Policy.AgentsMayAnswer)
}

func (s Sender) mayAsk(setting string, allowed bool) error {
	switch {
	case allowed:
	case s.Caller.Agent != "":
		return refuse("the caller runs under the agent %s, and agents_may.%s is off in the config", s.Caller.Agent, setting)
	case s.Caller.Unknown:
		return refuse("the caller's process cannot be seen, so it may be an agent, and agents_may.%s is off in the config", setting)
	}
	return nil
}

const (
	mostSentWidth = 200
	// maskedBytes reaches well past the end of any secret that starts within the part that is shown.
	maskedBytes = 16 << 10
)

// brief is the start of a caller's text, fit to be shown and stored.
func brief(given string) string {
	return text.Fit(text.OneLine(secret.Mask(text.Safe(given[:min(len(given), maskedBytes)]))), mostSentWidth)
}

// end describes the attempt, and lets the next writer in.
func (a *attempt) end(err error) agent.Delivery {
	a.unlock()
	d := agent.Delivery{Result: agent.DeliveryProved, Reason: a.proof, Caller: a.caller, Sent: brief(a.sent), Dialog: a.shown, Next: a.next}
	switch {
	case err == nil:
	case a.typed:
		d.Result, d.Reason = agent.DeliveryUnproved, err.Error()
	default:
		d.Result, d.Reason = agent.DeliveryRefused, err.Error()
	}
	switch {
	case d.Dialog != nil:
	case a.last == nil:
		d.Dialog = a.Agent.Dialog
	case err != nil:
		d.Dialog = a.Observer.Shown(a.last.frame)
	}
	d.Reason = secret.Line(d.Reason)
	return d
}

// obstacle is a reason not to press a key.
type obstacle struct {
	reason string
	lasts  lasting
}

type lasting int

const (
	forGood    lasting = iota
	forAWhile          // until a person or the agent does something
	forAMoment         // the screen may only be half drawn
)

func (o *obstacle) Error() string { return o.reason }

func refuse(format string, args ...any) error {
	return &obstacle{fmt.Sprintf(format, args...), forGood}
}
func hold(reason string) error   { return &obstacle{reason, forAWhile} }
func notYet(reason string) error { return &obstacle{reason, forAMoment} }
