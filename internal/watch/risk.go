package watch

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/program"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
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
	// hidden outlasts the call, which ends a moment before its dialog leaves the screen.
	hidden string
	// subject is the command with its own line breaks, masked, once the call is known.
	subject string
}

// isWeighed reports whether a screen asks to allow a call.
func isWeighed(r *screen.Reading) bool { return r != nil && r.Stake != nil && r.Detail != hook.AskPlan }

// weigh judges the call that the subject's dialog asks about. The checks run again only if the dialog or the pending
// calls have changed.
func (w *Watcher) weigh(ctx context.Context, s *subject) {
	r, now := s.reading, w.Now()
	if s.running == nil || !isWeighed(r) {
		if last := s.weighing; last != nil {
			// No hook tells of a denial, and the denied call must not pass for a later one.
			s.heard = slices.DeleteFunc(s.heard, func(c risk.Call) bool { return c.Asked && c.Time.Before(last.began) })
		}
		s.weighing = nil
		return
	}
	opened := s.weighing == nil || !reflect.DeepEqual(s.weighing.stake, *r.Stake)
	if opened {
		s.weighing = &weighing{stake: *r.Stake, began: now, subagents: map[string]*history.Turn{}}
	}
	g := s.weighing
	if opened || g.risk != nil && g.risk.Awaited {
		s.findSubagents(ctx, now)
	}
	if pending := s.pendingCalls(ctx); g.risk == nil || !slices.Equal(pending, g.pending) {
		dialog := risk.Dialog{Stake: g.stake, Program: s.program(), Dir: s.dir(), Home: s.places.Home}
		if s.turn != nil {
			dialog.Dir = cmp.Or(s.turn.Session.Dir, dialog.Dir)
		}
		g.pending, g.risk = pending, risk.Judge(dialog, pending, w.Checks)
		g.subject = cmp.Or(secret.Mask(text.Safe(risk.WholeSubject(dialog, pending))), g.subject)
		g.hidden = cmp.Or(g.risk.Hidden, g.hidden)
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
		if i := slices.IndexFunc(calls, func(c risk.Call) bool { return sameCall(c.Step, heard.Step) }); i >= 0 {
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
	step := dialect.Step(signal.Call, cmp.Or(signal.Dir, s.dir()))
	step.Thread, step.Time = signal.Subagent, signal.Time
	// A call too large to be sent may be about the same file as any before it.
	tooLarge := signal.Call.Input == "" && signal.Call.Command == ""
	s.heard = slices.DeleteFunc(s.heard, func(c risk.Call) bool {
		return c.Thread == step.Thread && (tooLarge || sameTarget(c.Step, &step))
	})
	if !tooLarge && signal.Kind != agent.SignalToolEnd {
		s.heard = check.KeepLast(s.heard, mostHeardCalls, risk.Call{Step: &step, Asked: signal.Kind == agent.SignalAsk})
	}
}
