package watch

import (
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/git"
	"agentwatch/internal/source/screen"
)

const (
	// replyPause is how long a streaming reply may pause before it no longer shows work.
	replyPause = 2 * time.Second
	// filesFresh is how long what a working agent's files said is believed, without a file event.
	filesFresh = 2 * time.Second
	// dialogLinger covers the moment in which a dialog has closed but the session file still says that it waits.
	dialogLinger = 1500 * time.Millisecond
)

// tracked is an agent that the monitor follows.
type tracked struct {
	*subject
	tracker state.Tracker
	// sighting is the last one published, and dialogSeen when its dialog was last on the screen.
	sighting           *Sighting
	judged, dialogSeen time.Time
	// toldDialog is that of the last event.
	toldDialog *agent.Dialog
	// filesRead is zero when a file is known to have changed.
	filesRead time.Time
	// brokenSince is when its session file stopped being readable.
	brokenSince time.Time

	// dirty asks for it to be judged, unbound for its log to be looked for, and hurry for its pane to be captured now.
	dirty, unbound, hurry bool
}

// begin takes in an agent that was running before the monitor.
func (l *loop) begin(t *tracked) {
	now := l.watcher.Now()
	t.sighting = l.conclude(t, t.evidence(now), now)
	t.sighting.Agent.Muted = l.mutes.Of(&t.sighting.Agent, now)
	t.tracker.Start(t.sighting.Agent.State, now)
	l.watchFolder(t.report.Folder)
	if t.sighting.Agent.State != agent.Unknown {
		l.tell(t, &state.Change{From: agent.Unknown, To: t.sighting.Agent.State})
	}
}

func (l *loop) conclude(t *tracked, evidence []agent.Evidence, now time.Time) *Sighting {
	l.watcher.learnSecrets(l.ctx, t.subject)
	sighting := t.withSecretsMasked(t.conclude(evidence, l.host, now), false)
	sighting.currentState = l.monitor.currentState
	return sighting
}

// judge reads the agent's files again, and settles its state.
func (l *loop) judge(t *tracked) {
	now := l.watcher.Now()
	if !l.onlySpinnerTurned(t, now) {
		l.readFiles(t)
		t.filesRead = now
	}
	if t.motion != nil && now.Sub(t.motion.At) > replyPause {
		t.motion = nil
	}
	evidence := t.tracker.WithHook(t.evidence(now), now)
	l.watcher.weigh(l.ctx, t.subject, state.Resolve(evidence))
	evidence = append(evidence, t.tracker.Stillness(t.progress(evidence), now)...)
	before, wasDue := t.sighting, t.tracker.Due()
	t.sighting, t.judged, t.dirty = l.conclude(t, evidence, now), now, false
	change := t.tracker.Observe(t.sighting.Verdict, now)
	t.carryOver(before, change, now)
	if due := t.tracker.Due(); !due.IsZero() && !due.Equal(wasDue) {
		time.AfterFunc(due.Sub(now), func() { l.monitor.post(func(l *loop) { l.lookSoon(t) }) })
	}

	a := &t.sighting.Agent
	a.Muted = l.mutes.Of(a, now)
	if l.monitor.Companion != nil {
		a.Health = l.monitor.Companion.Health(a.ID)
	}
	switch {
	case change != nil:
		l.tell(t, change)
		t.unbound = t.unbound || !t.binding.proved || t.binding.held
	case a.State == agent.Blocked && isNews(a.Dialog, t.toldDialog):
		t.toldDialog = a.Dialog
		l.events = append(l.events, agent.Event{Time: now, Type: agent.EventDialog, Agent: *a})
	}
	newScreen := before == nil || before.Reading != t.reading
	t.unbound = t.unbound || newScreen && t.binding.Log == nil && !t.binding.proved || before != nil && before.Agent.Name != a.Name
	// A file or a hook may tell of a dialog before the screen has shown what it asks.
	t.hurry = t.hurry || !newScreen && change != nil && change.To == agent.Blocked
	l.changed = l.changed || newScreen || before.Pane != t.pane || !reflect.DeepEqual(before.Agent, *a)
}

// isNews reports whether a blocked agent asks something that no event has told, or has only now been found to ask for
// something risky. A hook or a file tells of the state before the screen shows the dialog.
func isNews(now, before *agent.Dialog) bool {
	switch {
	case now == nil:
		return false
	case before == nil:
		return true
	}
	return now.Fingerprint != before.Fingerprint || now.Risk.Fired() && (before.Risk == nil || now.Risk.Level != before.Risk.Level)
}

// lookSoon has the agent judged on a fresh capture, or at once if it has no pane.
func (l *loop) lookSoon(t *tracked) {
	if t.pane == nil {
		t.dirty = true
	}
	t.hurry = true
}

// onlySpinnerTurned reports whether the agent is at work as before, so that its files need not be read for each frame.
func (l *loop) onlySpinnerTurned(t *tracked, now time.Time) bool {
	return t.tracker.State() == agent.Working && t.reading != nil && t.reading.State == agent.Working &&
		!t.tracker.Unsettled(now) && now.Sub(t.filesRead) < filesFresh
}

func (l *loop) readFiles(t *tracked) {
	earlier := t.report
	l.watcher.readSession(t.subject)
	switch {
	case t.sessionErr == nil:
		t.brokenSince = time.Time{}
	case t.brokenSince.IsZero():
		t.brokenSince = time.Now()
		fallthrough
	case time.Since(t.brokenSince) < idleTick: // a file that is being rewritten is whole again in a moment
		t.report, t.sessionErr = earlier, nil
	}
	t.project, t.branch = git.Describe(t.dir())
	l.watchFolder(t.report.Folder)
	if t.report.Transcript != earlier.Transcript {
		t.told, t.unbound = "", true
	}
	if !t.updateTurns(l.ctx) {
		t.turn, t.binding, t.unbound = nil, Binding{Why: "its transcript can no longer be read"}, true
	}
	t.readSubagents(l.ctx, l.watcher.Now())
	// A log that is named may only now have come to be.
	for _, path := range []string{t.told, t.report.Transcript} {
		if path != "" && t.binding.Log == nil {
			_, err := os.Stat(path)
			t.unbound = t.unbound || err == nil
		}
	}
}

// progress changes with the agent's tokens and output. It is empty unless the agent works with nothing to wait for.
func (t *tracked) progress(evidence []agent.Evidence) string {
	verdict := state.Resolve(evidence)
	waits := slices.ContainsFunc(evidence, func(e agent.Evidence) bool { return e.Source == agent.SourceSubagent })
	if verdict.State != agent.Working || waits || t.reading == nil || t.turn == nil || t.turn.Ended || len(t.turn.Pending) > 0 {
		return ""
	}
	return fmt.Sprint(t.turn.Logged, t.reading.Detail, t.reading.Progress)
}

// carryOver keeps from the sighting before what a single look cannot know.
func (t *tracked) carryOver(before *Sighting, change *state.Change, now time.Time) {
	a := &t.sighting.Agent
	if a.Dialog != nil {
		t.dialogSeen = now
	}
	switch {
	case change != nil:
		known := change.From == agent.Unknown && a.SinceExact // it may be much older than our first sight of it
		if !known {
			a.Since, a.SinceExact = change.At.Truncate(time.Second), true
		}
		a.Unseen = change.From == agent.Working && change.To == agent.Idle
	case before == nil:
		a.State, a.Detail, a.Confidence, a.Since = agent.Unknown, screen.Starting, 0, now.Truncate(time.Second)
	default:
		was := &before.Agent
		a.Since, a.SinceExact, a.Unseen = was.Since, was.SinceExact, was.Unseen
		if a.State != was.State {
			a.State, a.Detail, a.Confidence, a.Dialog = was.State, was.Detail, was.Confidence, was.Dialog
			t.sighting.Verdict = before.Verdict
		} else if a.State == agent.Blocked && a.Dialog == nil && now.Sub(t.dialogSeen) < dialogLinger {
			a.Dialog = was.Dialog
		}
	}
	a.Unseen = a.Unseen && !a.Watched
}

func (l *loop) tell(t *tracked, change *state.Change) {
	t.toldDialog = t.sighting.Agent.Dialog
	l.events = append(l.events, agent.Event{
		Time: l.watcher.Now(), Type: agent.EventState, Agent: t.sighting.Agent,
		From: change.From, To: change.To, HeldSeconds: seconds(change.Held),
	})
	l.debug.stateChange(t.sighting, change, l.watcher.Now())
}

func seconds(d time.Duration) float64 { return math.Round(d.Seconds()*10) / 10 }
