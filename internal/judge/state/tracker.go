package state

import (
	"slices"
	"time"

	"agentwatch/internal/agent"
)

const (
	// restHolds is longer than the gap between two queued turns, and than an error that is about to be retried.
	restHolds = 600 * time.Millisecond
	// unknownHolds outlasts a redraw, and the start of most programs.
	unknownHolds = 3 * time.Second
	// workHolds outlasts the moment of work that a local command or a refused dialog shows. A hook proves a real turn.
	workHolds = 300 * time.Millisecond
	// drawLag is how long a screen may take to show what a hook has said.
	drawLag = 1500 * time.Millisecond
	// SilentTurn is how long an open turn counts as work with no other sign of it.
	SilentTurn = 2 * time.Minute
	// HungAfter is how long an agent may work with no tokens, no output and no running tool.
	HungAfter = 15 * time.Minute
)

// Tracker follows one agent over time. It adds what hooks say, and lets no passing moment become a change of state.
// The zero value is an agent in the unknown state.
type Tracker struct {
	hook agent.Evidence
	// open is the last hook of a turn that no source has seen end. Its Source is empty if there is none.
	open agent.Evidence
	// prompted is set if the last hook told of work, and the state has not changed since.
	prompted bool

	state   agent.State
	entered time.Time

	pending           agent.State
	pendingSince, due time.Time

	progress   string
	progressAt time.Time
}

var signalStates = map[agent.SignalKind]agent.State{
	agent.SignalPrompt: agent.Working, agent.SignalToolStart: agent.Working, agent.SignalToolEnd: agent.Working,
	agent.SignalAsk: agent.Blocked, agent.SignalStop: agent.Idle, agent.SignalFailure: agent.Error,
}

// Hear takes a hook's signal, whose detail must be fit to show. Hooks run side by side, so an older one may come late.
func (t *Tracker) Hear(signal agent.Signal) {
	state := signalStates[signal.Kind]
	if state == "" || signal.Time.Before(t.hook.At) {
		return
	}
	t.hook = agent.Evidence{
		Source: agent.SourceHook, State: state, Detail: signal.Detail, Confidence: 0.9, At: signal.Time,
		Note: "its last hook was " + string(signal.Kind),
	}
	t.prompted = state == agent.Working
	switch {
	case signal.Subagent != "": // it may go on after its parent's turn
	case state == agent.Idle || state == agent.Error:
		t.open = agent.Evidence{}
	case state == agent.Working || t.open.Source != "":
		t.open = agent.Evidence{
			Source: agent.SourceHook, State: agent.Working, Confidence: 0.6, At: signal.Time, Weak: true,
			Note: t.hook.Note + ", and nothing has ended that turn",
		}
		if signal.Kind == agent.SignalToolStart || signal.Kind == agent.SignalAsk {
			t.open.State = agent.Unknown // the call may run, wait for approval, or have been denied
		}
	}
}

// WithHook adds what hooks say to the other evidence. Esc, a denial and an approval fire no hook, so the last one only
// bridges the time until another source has seen for itself. After that its turn is still open, until one sees it end.
func (t *Tracker) WithHook(evidence []agent.Evidence, now time.Time) []agent.Evidence {
	if t.hook.State != "" && slices.ContainsFunc(evidence, t.overtakes) {
		t.hook.State, t.hook.Detail, t.hook.Confidence = "", "", 0
		t.hook.Note += ", and another source has seen more since"
	}
	if slices.ContainsFunc(evidence, t.endsTurn) {
		t.open = agent.Evidence{}
	}
	switch {
	case t.hook.Source == "":
		return evidence
	case t.hook.State != "" || t.open.Source == "":
		return append(slices.Clone(evidence), t.hook)
	case now.Sub(t.open.At) > SilentTurn:
		t.open.State = agent.Unknown
	}
	return append(slices.Clone(evidence), t.open)
}

// endsTurn reports whether the evidence shows that the turn of the last hook is over.
func (t *Tracker) endsTurn(e agent.Evidence) bool {
	if e.State != agent.Idle && e.State != agent.Error || e.Weak || e.Hung {
		return false
	}
	if e.Source == agent.SourceScreen {
		return e.At.Sub(t.open.At) > drawLag
	}
	return e.At.After(t.open.At)
}

func (t *Tracker) overtakes(e agent.Evidence) bool {
	if e.State == "" || e.State == agent.Unknown || !e.At.After(t.hook.At) {
		return false
	}
	switch e.Source {
	case agent.SourceSession:
		return t.hook.State != agent.Error || e.State != agent.Idle // it calls a failed turn idle
	case agent.SourceScreen:
		return e.State == t.hook.State || e.At.Sub(t.hook.At) > drawLag
	case agent.SourceTranscript:
		return e.State != agent.Working && t.hook.State != agent.Error
	}
	return false
}

// Stillness gives evidence of a hang once progress has stayed the same for too long. Progress is any text that changes
// with the agent's tokens and output; it is empty when there is a reason to wait, such as a running tool.
func (t *Tracker) Stillness(progress string, now time.Time) []agent.Evidence {
	if progress == "" || progress != t.progress || t.progressAt.IsZero() {
		t.progress, t.progressAt = progress, now
	}
	if now.Sub(t.progressAt) < HungAfter {
		return nil
	}
	return []agent.Evidence{{
		Source: agent.SourceMotion, State: agent.Error, Hung: true, Confidence: 0.7,
		Detail: "Hung: no tokens, output or running tool", Note: "nothing has moved for " + HungAfter.String(),
	}}
}

// Change is a change of state.
type Change struct {
	From, To agent.State
	// At is when the new state was first seen, and Held how long the old one had lasted by then.
	At   time.Time
	Held time.Duration
}

// State is the state that has settled.
func (t *Tracker) State() agent.State {
	if t.state == "" {
		return agent.Unknown
	}
	return t.state
}

// Held is how long the settled state has been seen.
func (t *Tracker) Held(now time.Time) time.Duration {
	if t.entered.IsZero() {
		return 0
	}
	return now.Sub(t.entered)
}

// Unsettled reports whether a new state, or a hook, waits for another look to bear it out.
func (t *Tracker) Unsettled(now time.Time) bool {
	return t.pending != "" || t.hook.State != "" && now.Sub(t.hook.At) < 2*drawLag
}

// Pending is the new state that waits to settle, or "".
func (t *Tracker) Pending() agent.State { return t.pending }

// Due is when a new state will settle if a look then still shows it. It is zero if none waits.
func (t *Tracker) Due() time.Time {
	if t.pending == "" {
		return time.Time{}
	}
	return t.due
}

// Start takes a state as settled, for an agent that was there before the watching began.
func (t *Tracker) Start(state agent.State, now time.Time) { t.state, t.entered = state, now }

// Observe takes the latest verdict, and returns the change that it settles, or nil.
func (t *Tracker) Observe(v Verdict, now time.Time) *Change {
	if v.State == t.State() {
		t.pending = ""
		return nil
	}
	if v.State != t.pending {
		t.pending, t.pendingSince = v.State, now
	}
	if t.due = t.pendingSince.Add(t.hold(v)); now.Before(t.due) {
		return nil
	}
	change := &Change{From: t.State(), To: v.State, At: t.pendingSince, Held: t.Held(t.pendingSince)}
	t.state, t.entered, t.pending, t.prompted = v.State, change.At, "", false
	return change
}

func (t *Tracker) hold(v Verdict) time.Duration {
	switch {
	case v.State == agent.Blocked:
		return 0
	case v.State == agent.Unknown:
		return unknownHolds
	case v.State != agent.Working, t.State() == agent.Unknown && !t.prompted:
		return restHolds // some programs also show a spinner while they start
	case !t.prompted:
		return workHolds
	}
	return 0
}
