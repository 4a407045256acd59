package watch

import (
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/risk"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

const (
	// maxLightBytes is the size of the pending calls up to which the monitor waits for their risk, for at most
	// maxLightWait. That usually takes a millisecond, and lets a dialog's first event carry its risk.
	maxLightBytes = 16 << 10
	maxLightWait  = 100 * time.Millisecond
)

// heavyJudgements lets one large call be judged at a time, which bounds the memory that they take together.
var heavyJudgements = make(chan struct{}, 1)

// judgement is one run of the security checks on a dialog, on a goroutine of its own. Its results may be read once
// done is closed. A cancelled one has no risk.
type judgement struct {
	done    chan struct{}
	cancel  context.CancelFunc
	risk    *agent.Risk
	subject string
}

// startJudgement judges a dialog. In a single look it returns when that is done; in the monitor it may return sooner,
// and the monitor is woken later.
func (w *Watcher) startJudgement(ctx context.Context, s *subject, dialog risk.Dialog, pending []risk.Call) *judgement {
	pending, size := slices.Clone(pending), 0
	for i, call := range pending {
		pending[i].Step = new(*call.Step) // the log's reader goes on with its own
		size += max(len(call.Input), len(call.Command)+len(call.Written))
	}
	j := &judgement{done: make(chan struct{})}
	ctx, j.cancel = context.WithCancel(ctx)
	isHeavy, options, wake := size > maxLightBytes, w.Checks, w.onJudged
	if s.running.hasOwnFiles() {
		options.WrittenFile = writtenSince(s.started())
	}
	go func() {
		defer j.cancel()
		if isHeavy {
			heavyJudgements <- struct{}{}
			defer func() { <-heavyJudgements }()
		}
		if ctx.Err() == nil {
			j.risk = risk.Judge(dialog, pending, options)
			j.subject = secret.Mask(text.Safe(risk.WholeSubject(dialog, pending)))
		}
		close(j.done)
		if wake != nil {
			wake(s)
		}
	}()
	switch {
	case wake == nil:
		<-j.done
	case !isHeavy:
		select {
		case <-j.done:
		case <-time.After(maxLightWait):
		}
	}
	return j
}

func (j *judgement) hasResult() bool {
	select {
	case <-j.done:
		return j.risk != nil
	default:
		return false
	}
}

// stop gives up a judgement that has not begun. j may be nil.
func (j *judgement) stop() {
	if j != nil {
		j.cancel()
	}
}

// wakeForRisk has the loop take the result of a judgement, or of a read for secrets, that it did not wait for.
func (l *loop) wakeForRisk(s *subject) {
	l.monitor.post(func(l *loop) {
		t := l.find(func(t *tracked) bool { return t.subject == s })
		if t != nil && (t.weighing != nil && t.weighing.judging != nil || t.secrets.isLate) {
			t.dirty = true
		}
	})
}
