package watch

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/program"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/screen"
)

const (
	mostHeardCalls = 32
	// logLag is how long after a dialog has opened its call may still be logged.
	logLag = 10 * time.Second
)

// weighing is the risk of the dialog on the screen, with all that it was judged on.
type weighing struct {
	stake     agent.Stake
	pending   []risk.Call
	risk      *agent.Risk
	began     time.Time
	subagents map[string]*history.Turn
	// judging is set while the checks run, and stale if they have to run again though the calls are the same.
	judging *judgement
	stale   bool
	// hidden outlasts the call, which ends a moment before its dialog leaves the screen.
	hidden string
	// subject is the command with its own line breaks, masked, once the call is known.
	subject string
}

// isWeighed reports whether a screen asks to allow a call.
func isWeighed(r *screen.Reading) bool { return r != nil && r.Stake != nil && r.Detail != hook.AskPlan }

// stake is what the subject's permission dialog shows of its call, or nil if it has none. It is empty if only a hook or
// the session file tells of the dialog, although the screen has had the time to draw it.
func (s *subject) stake(verdict state.Verdict, now time.Time) *agent.Stake {
	switch r := s.reading; {
	case s.running == nil:
	case isWeighed(r):
		return r.Stake
	case verdict.State != agent.Blocked || verdict.Detail != hook.AskPermission || verdict.Source == agent.SourceScreen:
	case r == nil && s.pane == nil || r != nil && r.State == agent.Unknown && now.Sub(verdict.At) > dialogLinger:
		return &agent.Stake{}
	}
	return nil
}

// weigh judges the call that the subject's dialog asks about. The checks run again only if the dialog or the pending
// calls have changed.
func (w *Watcher) weigh(ctx context.Context, s *subject, verdict state.Verdict) {
	now := w.Now()
	stake := s.stake(verdict, now)
	if stake == nil {
		if last := s.weighing; last != nil {
			last.judging.stop()
			// No hook tells of a denial, and the denied call must not pass for a later one.
			s.heard = slices.DeleteFunc(s.heard, func(c risk.Call) bool { return c.Asked && c.Time.Before(last.began) })
		}
		s.weighing = nil
		return
	}
	opened := s.weighing == nil || !reflect.DeepEqual(s.weighing.stake, *stake)
	if opened {
		if s.weighing != nil {
			s.weighing.judging.stop()
		}
		s.weighing = &weighing{stake: *stake, began: now, subagents: map[string]*history.Turn{}, stale: true}
	}
	g := s.weighing
	if opened || g.risk.Awaited {
		s.findSubagents(ctx, now)
	}
	if pending := s.pendingCalls(ctx); g.stale || !slices.Equal(pending, g.pending) {
		dialog := risk.Dialog{Stake: g.stake, Program: s.program(), Dir: s.dir(), Home: s.places.Home}
		if s.turn != nil {
			dialog.Dir = cmp.Or(s.turn.Session.Dir, dialog.Dir)
		}
		g.judging.stop()
		g.pending, g.stale, g.judging = pending, false, w.startJudgement(ctx, s, dialog, pending)
		if !g.risk.Fired() { // a warning stands until it is known to be wrong
			g.risk = risk.NotYetJudged()
		}
	}
	if j := g.judging; j != nil {
		if !j.hasResult() {
			return
		}
		g.judging, g.risk = nil, j.risk
		g.subject, g.hidden = cmp.Or(j.subject, g.subject), cmp.Or(j.risk.Hidden, g.hidden)
		g.risk.Awaited = g.risk.Awaited && (s.binding.Log != nil || s.binding.proved)
	}
	if g.risk.Awaited && now.Sub(g.began) >= logLag {
		g.risk = new(*g.risk) // the earlier one has been published
		g.risk.Awaited = false
	}
}

// findSubagents opens the logs of the subagents that this process may have running: their dialogs show in its pane.
func (s *subject) findSubagents(ctx context.Context, now time.Time) {
	if s.turn == nil {
		return
	}
	parent := *s.binding.Log
	parent.Modified = now
	for _, log := range history.Subagents(parent) {
		// One that has waited for hours has an old log, but it is not much older than its parent's last entry.
		stale := log.Modified.Before(s.started()) || s.turn.Logged.Sub(log.Modified) > subagentGone
		if s.weighing.subagents[log.Key()] != nil || stale {
			continue
		}
		if turn, err := history.ReadTurn(ctx, log); err == nil && !turn.Ended {
			s.weighing.subagents[log.Key()] = turn
		}
	}
}

// pendingCalls lists each call once. The log's version is preferred, since a hook may leave out the folder.
func (s *subject) pendingCalls(ctx context.Context) []risk.Call {
	var calls []risk.Call
	add := func(turn *history.Turn) {
		for _, step := range turn.Pending {
			if !step.Time.Before(s.started()) || step.Time.IsZero() {
				calls = append(calls, risk.Call{Step: step})
			}
		}
	}
	if s.turn != nil {
		add(s.turn)
	}
	for _, key := range slices.Sorted(maps.Keys(s.weighing.subagents)) {
		if turn := s.weighing.subagents[key]; turn.Update(ctx) == nil {
			add(turn)
		}
	}
	for _, heard := range s.heard {
		isHeard := func(c risk.Call) bool {
			return sameCall(c.Step, heard.Step) || heard.Cut && strings.HasPrefix(c.Command, heard.Command)
		}
		if i := slices.IndexFunc(calls, isHeard); i >= 0 {
			calls[i].Asked = heard.Asked
		} else {
			calls = append(calls, heard)
		}
	}
	return calls
}

func sameCall(a, b *agent.Step) bool {
	if a.Command != "" || b.Command != "" {
		return a.Command == b.Command
	}
	return sameTarget(a, b) && a.Written == b.Written
}

func sameTarget(a, b *agent.Step) bool {
	return a.Tool == b.Tool && a.Subject() == b.Subject() && slices.Equal(a.Paths, b.Paths)
}

// hearCall keeps the calls that hooks announce until they end.
func (s *subject) hearCall(signal agent.Signal) {
	dialect := program.HooksOf(signal.Program)
	if signal.Kind == agent.SignalStop || signal.Kind == agent.SignalFailure || signal.Kind == agent.SignalPrompt {
		s.heard = slices.DeleteFunc(s.heard, func(c risk.Call) bool { return c.Thread == signal.Subagent })
	}
	if signal.Call == nil || dialect == nil {
		return
	}
	call, isCut := *signal.Call, signal.Call.CommandStart != ""
	if isCut {
		call.Command = call.CommandStart
	}
	step := dialect.Step(&call, cmp.Or(signal.Dir, s.dir()))
	step.Thread, step.Time = signal.Subagent, signal.Time
	// A call too large to be sent may be about the same file as any before it.
	tooLarge := call.Input == "" && call.Command == ""
	s.heard = slices.DeleteFunc(s.heard, func(c risk.Call) bool {
		return c.Thread == step.Thread && (tooLarge || sameTarget(c.Step, &step))
	})
	if !tooLarge && signal.Kind != agent.SignalToolEnd {
		heard := risk.Call{Step: &step, Asked: signal.Kind == agent.SignalAsk, Cut: isCut}
		s.heard = check.KeepLast(s.heard, mostHeardCalls, heard)
	}
}
