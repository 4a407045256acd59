// Package state turns what the sources say about an agent into one state, and keeps the reason.
package state

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// Verdict is the evidence that won, and why.
type Verdict struct {
	agent.Evidence
	Reason string
}

// rule believes one source when it says one state. The first rule that applies decides.
type rule struct {
	source agent.Source
	state  agent.State
	when   condition
	reason string
	// undecided makes the state unknown: the source stands against another, and neither is sure to be right.
	undecided bool
}

// condition narrows a rule. It gets the evidence that fits the rule, and all of it.
type condition func(e agent.Evidence, all []agent.Evidence) bool

// drawTimeout is how long after a source has told of work the screen may still show the end of the turn before.
const drawTimeout = 3 * time.Second

func isHung(e agent.Evidence, _ []agent.Evidence) bool   { return e.Hung }
func isStrong(e agent.Evidence, _ []agent.Evidence) bool { return !e.Weak }

// isUndisputed holds for work unless a source that follows turns says that the last one is over.
func isUndisputed(_ agent.Evidence, all []agent.Evidence) bool {
	return !slices.ContainsFunc(all, func(e agent.Evidence) bool {
		return e.Source != agent.SourceScreen && (e.State == agent.Idle || e.State == agent.Error)
	})
}

// stopsIdle holds for an open turn beside a screen that looks idle, unless that shows how this turn ended.
func stopsIdle(open agent.Evidence, all []agent.Evidence) bool {
	return slices.ContainsFunc(all, func(e agent.Evidence) bool {
		return e.Source == agent.SourceScreen && e.State == agent.Idle && (e.Weak || e.At.Sub(open.At) < drawTimeout)
	})
}

func stronglyStopsIdle(open agent.Evidence, all []agent.Evidence) bool {
	return !open.Weak && stopsIdle(open, all)
}

var rules = []rule{
	{source: agent.SourceProcess, state: agent.Unknown,
		reason: "the process comes first: while it is stopped, its screen and files are left-overs"},

	{source: agent.SourceScreen, state: agent.Blocked,
		reason: "a dialog on the screen counts at once, and only the screen shows what it asks"},
	{source: agent.SourceSession, state: agent.Blocked,
		reason: "the agent says itself that it waits, and a wait must never be hidden"},
	{source: agent.SourceHook, state: agent.Blocked,
		reason: "a hook has announced a dialog, and no other source has seen anything since"},

	{source: agent.SourceScreen, state: agent.Error, when: isHung,
		reason: "a hung turn looks busy to every other source"},
	{source: agent.SourceMotion, state: agent.Error,
		reason: "a hung turn looks busy to every other source"},
	{source: agent.SourceScreen, state: agent.Working, when: isStrong,
		reason: "the screen shows work, and any sign of work outweighs idleness"},
	{source: agent.SourceSession, state: agent.Working,
		reason: "the agent says itself that it is busy, which the screen does not always show"},
	{source: agent.SourceHook, state: agent.Working, when: isStrong,
		reason: "a hook has announced work, and no other source has seen anything since"},
	{source: agent.SourceMotion, state: agent.Working, when: isStrong,
		reason: "one frame looked idle, but text is still arriving"},
	{source: agent.SourceSubagent, state: agent.Working,
		reason: "a parent with a working subagent is working"},
	{source: agent.SourceScreen, state: agent.Working, when: isUndisputed,
		reason: "the screen or its title shows a sign of work, and no source says that the turn is over"},
	{source: agent.SourceMotion, state: agent.Working, when: isUndisputed,
		reason: "one frame looked idle, but something beside its box is moving"},

	{source: agent.SourceScreen, state: agent.Error,
		reason: "the screen shows an error, which other sources can take for idleness"},
	{source: agent.SourceHook, state: agent.Error,
		reason: "a hook says that the last turn failed"},
	{source: agent.SourceTranscript, state: agent.Error,
		reason: "the last turn in the transcript ended in an error"},

	{source: agent.SourceSession, state: agent.Idle,
		reason: "the agent says itself that it is idle"},

	// A live box is drawn during a turn too, so it proves idleness only while nothing speaks against that.
	{source: agent.SourceScreen, state: agent.Working, undecided: true,
		reason: "the screen or its title shows a sign of work, but another source says that the turn is over"},
	{source: agent.SourceMotion, state: agent.Working, undecided: true,
		reason: "something beside the box is moving, but another source says that the turn is over"},
	{source: agent.SourceTranscript, state: agent.Working, when: stronglyStopsIdle,
		reason: "the screen shows no sign of work, but the turn in the transcript is open and has lately moved"},
	{source: agent.SourceTranscript, state: agent.Working, when: stopsIdle, undecided: true,
		reason: "the screen shows a live prompt, but a call in the transcript has not returned"},
	{source: agent.SourceHook, state: agent.Working, when: stopsIdle,
		reason: "the screen shows no sign of work, but a hook has lately begun a turn that nothing has ended"},
	{source: agent.SourceTranscript, state: agent.Unknown, when: stopsIdle, undecided: true,
		reason: "the screen shows a live prompt, but a transcript has a turn that has not ended"},
	{source: agent.SourceHook, state: agent.Unknown, when: stopsIdle, undecided: true,
		reason: "the screen shows a live prompt, but a hook has begun a turn that nothing has ended"},
	{source: agent.SourceMotion, state: agent.Unknown,
		reason: "the screen looks idle, but it has not stood still for long enough to prove that"},
	{source: agent.SourceScreen, state: agent.Idle, when: isStrong,
		reason: "the screen shows how the turn ended, above a live prompt"},
	{source: agent.SourceScreen, state: agent.Idle,
		reason: "the screen shows a live prompt with no sign of work"},

	// The transcript cannot see a dialog, so a screen that cannot be read stays unknown.
	{source: agent.SourceScreen, state: agent.Unknown,
		reason: "idle is proved, never assumed, and this screen proves nothing"},
	{source: agent.SourceProcess, state: agent.Working,
		reason: "a run without a screen works until it exits"},
	{source: agent.SourceHook, state: agent.Idle,
		reason: "no screen can be seen, and a hook says that the turn has ended"},
	{source: agent.SourceTranscript, state: agent.Working,
		reason: "only the transcript can be seen, and its turn has not ended"},
	{source: agent.SourceTranscript, state: agent.Idle,
		reason: "only the transcript can be seen, and its turn has ended"},
}

// Resolve picks the evidence to believe.
func Resolve(evidence []agent.Evidence) Verdict {
	for _, r := range rules {
		i := slices.IndexFunc(evidence, func(e agent.Evidence) bool {
			return e.Source == r.source && e.State == r.state && (r.when == nil || r.when(e, evidence))
		})
		switch {
		case i < 0:
		case r.undecided:
			return Verdict{agent.Evidence{Source: r.source, State: agent.Unknown, Detail: "Sources disagree"}, r.reason}
		case r.state == agent.Idle:
			return Verdict{corroborated(evidence[i], evidence), r.reason + dissent(evidence)}
		default:
			return Verdict{corroborated(evidence[i], evidence), r.reason}
		}
	}
	return Verdict{
		agent.Evidence{Source: agent.SourceProcess, State: agent.Unknown, Detail: "No screen to read"},
		"idle is proved, never assumed, and no source can see this agent's state",
	}
}

// dissent ends the reason for idle with the sources that say otherwise.
func dissent(evidence []agent.Evidence) string {
	var others []string
	for _, e := range evidence {
		unreadable := e.Source == agent.SourceScreen && e.State == agent.Unknown
		if e.State != "" && e.State != agent.Idle && !unreadable {
			others = append(others, "the "+string(e.Source))
		}
	}
	if len(others) == 0 {
		return ", and no source disagrees"
	}
	return ", which outweighs " + strings.Join(others, " and ")
}

// timekeepers are the sources whose times are believed, the most exact first.
var timekeepers = []agent.Source{agent.SourceSession, agent.SourceProcess, agent.SourceScreen, agent.SourceTranscript}

// corroborated adds to the winner what the sources that agree with it know better.
func corroborated(winner agent.Evidence, all []agent.Evidence) agent.Evidence {
	agreeing := slices.DeleteFunc(slices.Clone(all), func(e agent.Evidence) bool { return e.State != winner.State })
	for _, e := range agreeing {
		winner.Confidence = max(winner.Confidence, e.Confidence)
		winner.Detail = cmp.Or(winner.Detail, e.Detail)
	}
	for _, source := range slices.Backward(timekeepers) {
		for _, e := range agreeing {
			if e.Source == source && !e.Since.IsZero() {
				winner.Since = e.Since
			}
		}
	}
	winner.Detail = cmp.Or(winner.Detail, winner.State.Detail())
	return winner
}

// Clocks are the times from which the start of a state can be told when no source gives it. Any may be zero.
type Clocks struct {
	Now, ProcessStarted time.Time
	// LastOutput is when the pane last drew anything.
	LastOutput time.Time
	// Prompted and LastLogged are the times of the transcript's last prompt and last entry.
	Prompted, LastLogged time.Time
	// CallPending is set if that last entry is a tool call without a result.
	CallPending bool
}

// Since tells when the verdict's state began. If exact is false, the state has only held at least that long.
func (v Verdict) Since(c Clocks) (since time.Time, exact bool) {
	logged := c.LastLogged.After(c.ProcessStarted) // a resumed session's old entries say nothing of this process
	switch {
	case !v.Evidence.Since.IsZero():
		since, exact = v.Evidence.Since, true
	case logged && v.State == agent.Working && c.Prompted.After(c.ProcessStarted):
		since, exact = c.Prompted, true
	case logged && (v.State == agent.Idle || v.State == agent.Error || v.State == agent.Blocked && c.CallPending):
		since, exact = c.LastLogged, true
	case !c.LastOutput.IsZero():
		since = c.LastOutput // the screen has not changed since
	default:
		since = c.Now
	}
	if since.After(c.Now) {
		since = c.Now
	}
	return since, exact
}
