package tail

import (
	"fmt"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

const (
	// startUp is how long a program may look busy while it only starts.
	startUp = 5 * time.Second
	// logDelay is how long after a turn its log and its usage may take to be found.
	logDelay = 3 * time.Second
	// firstAnswer is how long an agent may work before it has a log. Some write it only with their first answer.
	firstAnswer = 20 * time.Second
	// stepsWithoutUsage is more calls than one response makes. Usage may be logged only once they have all ended.
	stepsWithoutUsage = 20
)

// workRecord is what an agent's states have shown of its spending, since it was bound to its present log or to none.
type workRecord struct {
	// began is zero unless it is in a turn, and ended is when its last turn did.
	began, ended time.Time
}

func (w *workRecord) see(a *agent.Agent, now time.Time) {
	asks := a.Dialog != nil && (a.Dialog.Kind == agent.DialogPermission || a.Dialog.Kind == agent.DialogQuestion)
	switch {
	case a.State == agent.Working || asks:
		if w.began.IsZero() {
			w.began = now
		}
	case w.began.IsZero(), a.State == agent.Unknown:
	default:
		if a.State == agent.Idle && w.began.Sub(a.Started) > startUp { // a request that failed was not billed
			w.ended = now
		}
		w.began = time.Time{}
	}
}

// shows reports whether a gap has surely left something out by now.
func (w workRecord) shows(gap watch.BudgetGap, summary *history.Summary, now time.Time) bool {
	lasted := func(since time.Time, long time.Duration) bool { return !since.IsZero() && now.Sub(since) >= long }
	switch gap.Kind {
	case watch.GapNoReader:
		return !w.ended.IsZero() || lasted(w.began, startUp)
	case watch.GapNoLog:
		return w.began.IsZero() && lasted(w.ended, logDelay) || lasted(w.began, firstAnswer)
	case watch.GapNoUsage:
		return w.began.IsZero() && now.Sub(w.ended) >= logDelay || summary.Steps >= stepsWithoutUsage
	}
	return gap.Kind == watch.GapNoPrice
}

// announceGaps tells, once for each agent, that the budget cannot see what it spends.
func (b *books) announceGaps(now time.Time) {
	t := b.tails
	if !t.currentBudget().IsSet() {
		return
	}
	for _, f := range t.all() {
		t.lock.Lock()
		sighting, review, work, told := f.sighting, f.review, f.worked, f.gapTold
		t.lock.Unlock()
		var summary *history.Summary
		if review != nil {
			summary = &review.Summary
			// A session that was resumed has spent nothing yet.
			told = told || !review.Last().IsZero() && review.Last().Before(sighting.Started)
		}
		if told {
			continue
		}
		gap, a := sighting.BudgetGap(summary), sighting.Agent
		if !work.shows(gap, summary, now) {
			continue
		}
		t.lock.Lock()
		f.gapTold = true
		t.lock.Unlock()
		// Ids come again after a reboot. The hour is coarse enough that a start, reckoned from the boot, keeps it.
		if t.isNews(fmt.Sprintf("uncounted %s %d", a.ID, a.Started.Truncate(time.Hour).Unix()), 1) {
			message := fmt.Sprintf("The budget cannot see what %s spends: %s. To cap it, %s.", a.Name, gap.Cause,
				gap.Fix)
			t.Loop.Announce(a.ID,
				agent.Event{Type: agent.EventBudget, Agent: a, Uncounted: true, Message: secret.Line(message)})
		}
	}
}
