package tail

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/pause"
	"agentwatch/internal/text/secret"
)

const (
	// keptSteps reaches back further than the loop check does between two repeats.
	keptSteps = 16
	keptCalls = 64
	// fewestRepeats is the least that the loop check can be set to.
	fewestRepeats = 2
	logRetry      = 20 * time.Millisecond
)

// identity is the same for a call in a hook and in a log.
type identity [sha256.Size]byte

func identify(tool, input, command string) identity {
	if command != "" {
		return sha256.Sum256([]byte(strings.TrimSpace(command)))
	}
	var members map[string]json.RawMessage
	if json.Unmarshal([]byte(input), &members) != nil {
		return sha256.Sum256([]byte(tool + "\x00" + input))
	}
	// A hook gives a tool's plain text, such as a patch, as an object's only member.
	var only string
	if len(members) == 1 && json.Unmarshal(members["command"], &only) == nil {
		return sha256.Sum256([]byte(tool + "\x00" + only))
	}
	sorted, _ := json.Marshal(members) // it has just been read as JSON
	return sha256.Sum256([]byte(tool + "\x00" + string(sorted)))
}

// recentSteps are a log's latest steps, without their output.
type recentSteps struct{ steps []agent.Step }

func (r *recentSteps) start(step *agent.Step) { r.keep(*step) }

func (r *recentSteps) end(step *agent.Step) {
	r.steps = slices.DeleteFunc(r.steps, func(started agent.Step) bool { return started.N == step.N })
	ended := *step
	ended.Output, ended.Extra = "", ""
	r.keep(ended)
}

func (r *recentSteps) keep(step agent.Step) {
	r.steps = append(slices.Delete(r.steps, 0, max(len(r.steps)+1-keptSteps, 0)), step)
}

// hasEnded reports whether the thread has got past a call or a prompt that a hook told of. Not every program logs
// the id that its hooks give, so a result that came later will do.
func (r *recentSteps) hasEnded(thread string, earlier signalled) bool {
	if i := slices.IndexFunc(r.steps, func(step agent.Step) bool { return step.ID == earlier.id }); earlier.id != "" && i >= 0 {
		return r.steps[i].Outcome != agent.OutcomePending
	}
	return slices.ContainsFunc(r.steps, func(step agent.Step) bool {
		return step.Thread == thread && step.Outcome != agent.OutcomePending && step.Ended.After(earlier.heard)
	})
}

// repeatedBy finds the latest step that a call repeats, or nil.
func (r *recentSteps) repeatedBy(thread string, call signalled) *agent.Step {
	dir := call.dir
	for _, step := range slices.Backward(r.steps) {
		switch {
		case step.Thread != thread || identify(step.Tool, step.Input, step.Command) != call.identity:
		case step.Outcome == agent.OutcomePending:
			dir = step.Dir // the call itself, which may name a folder that its hook does not
		case step.Outcome == agent.OutcomeRefused || dir != "" && dir != step.Dir:
			return nil
		default:
			return &step
		}
	}
	return nil
}

// speaker is the conversation that a signal comes from.
type speaker struct{ transcript, subagent string }

// signalled is a call or a prompt as a hook told of it, which is some time before the log does.
type signalled struct {
	speaker  speaker
	id, dir  string
	identity identity // zero for a prompt
	heard    time.Time
}

type signalledCalls []signalled

// add gives the speaker's call before this one, if any, and the number of times that it has lately made this one.
func (c *signalledCalls) add(call signalled) (previous *signalled, repeats int) {
	for _, earlier := range *c {
		if earlier.speaker != call.speaker {
			continue
		}
		if previous = &earlier; earlier.identity == call.identity {
			repeats++
		} else if earlier.identity == (identity{}) {
			repeats = 0
		}
	}
	*c = append(slices.Delete(*c, 0, max(len(*c)+1-keptCalls, 0)), call)
	return previous, repeats
}

// breakLoop gives the reason for which a call is refused, or "".
func (f *follower) breakLoop(ctx context.Context, signal agent.Signal) string {
	call := signalled{speaker: speaker{signal.Transcript, signal.Subagent}, dir: signal.Dir, heard: time.Now()}
	switch {
	case signal.Kind == agent.SignalPrompt:
	case signal.Kind == agent.SignalToolStart && signal.MayRefuse && signal.Call != nil:
		call.id, call.identity = signal.Call.ID, identify(signal.Call.Tool, signal.Call.Input, signal.Call.Command)
	default:
		return ""
	}
	t := f.tails
	t.lock.Lock()
	previous, repeats := f.calls.add(call)
	review := f.review
	t.lock.Unlock()
	if signal.Kind == agent.SignalPrompt {
		return ""
	}
	// Most calls repeat too little, and are not held up. Where hooks have told too little, only the log can say.
	looping := review != nil && slices.ContainsFunc(review.AllFindings(), isLiveLoop)
	if repeats < fewestRepeats && previous != nil && !looping {
		return ""
	}
	loop, found := f.awaitLoop(ctx, call, previous)
	if !found {
		return ""
	}
	loop.Message = f.latest().Secrets.MaskKnown(loop.Message)
	t.Loop.Announce(f.id, agent.Event{Type: agent.EventLoopBroken, Agent: f.latest().Agent, Message: loop.Message, Finding: &loop})
	return "agentwatch stopped this call, once, because it repeats a loop. " + strings.TrimSuffix(loop.Message, ".") + ". " +
		"The same call will fail in the same way. Find the cause of that error and try another approach, or tell the user what is in the way."
}

func isLiveLoop(finding agent.Finding) bool { return finding.Active && finding.Check == "loop" }

// awaitLoop waits until the log holds all that came before the call, since that may have ended the loop or made it
// one. The reading is left to the follower, so that no slow file or store can hold up the call.
func (f *follower) awaitLoop(ctx context.Context, call signalled, previous *signalled) (loop agent.Finding, found bool) {
	t := f.tails
	ctx, cancel := context.WithTimeout(ctx, t.pace.logLag)
	defer cancel()
	for settled := false; ; pause.For(ctx, logRetry) {
		f.inTurn(ctx, func() {
			if f.session != nil && ctx.Err() == nil {
				loop, found, settled = f.session.loopOf(call, previous)
			}
		})
		t.lock.Lock()
		hopeless := f.log == nil || ctx.Err() != nil
		if !settled && !hopeless {
			f.schedule(0)
		}
		t.lock.Unlock()
		if settled || hopeless {
			return loop, found
		}
	}
}

// loopOf gives the loop that a call would go on with, once for each loop. It is not settled while the log lags.
func (s *session) loopOf(call signalled, previous *signalled) (loop agent.Finding, found, settled bool) {
	l, thread := s.logOf(call.speaker)
	if l == nil {
		s.follower.expectSubagent()
		return loop, false, previous == nil // a subagent's first call is in no loop
	}
	if l.notice(); l.unread || previous != nil && !l.recent.hasEnded(thread, *previous) {
		return loop, false, false
	}
	repeated := l.recent.repeatedBy(thread, call)
	if repeated == nil || l.reviewer == nil {
		return loop, false, true
	}
	loop, found = l.reviewer.Engine.Continued(repeated)
	key := l.review.FindingKey(loop)
	if !found || s.broken[key] {
		return loop, false, true
	}
	s.broken[key] = true
	loop.Thread = secret.Line(loop.Thread)
	return loop, true, true
}

// logOf finds the log, and the thread in it, that a speaker writes to.
func (s *session) logOf(who speaker) (*tailed, string) {
	for _, l := range s.subagents {
		named := who.subagent != "" && l.review != nil && (l.review.Agent == who.subagent || l.review.SessionID == who.subagent)
		if named || l.log.Path == who.transcript {
			return l, ""
		}
	}
	inline := slices.ContainsFunc(s.main.recent.steps, func(step agent.Step) bool { return step.Thread == who.subagent })
	if (who.subagent == "" || inline) && (who.transcript == "" || sameFile(who.transcript, s.main.log.Path)) {
		return s.main, who.subagent
	}
	return nil, ""
}
