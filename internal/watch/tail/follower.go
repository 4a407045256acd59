package tail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

// follower follows one agent from session to session.
type follower struct {
	tails *Tails
	id    string

	// These are shared, under the lock of Tails.
	sighting *watch.Sighting
	log      *transcript.Log // the one that the agent is bound to
	gone     bool
	window   int64
	quotas   []agent.Quota
	// signalledLog is the path that its last signal gave for its log, which may not exist yet.
	signalledLog string
	worked       workRecord
	gapTold      bool
	// seekUntil is how long a subagent's log is expected to turn up.
	seekUntil time.Time
	calls     signalledCalls
	review    *history.Review
	health    agent.Health
	timer     *time.Timer
	due       time.Time // zero unless a read is scheduled
	restUntil time.Time

	// turn is held by whoever uses the rest.
	turn    chan struct{}
	session *session
	// newsFrom is the time from which a finding in a log that is read for the first time is announced.
	newsFrom time.Time
}

func newFollower(t *Tails, sighting *watch.Sighting) *follower {
	return &follower{tails: t, id: sighting.Agent.ID, sighting: sighting, newsFrom: sighting.Started, turn: make(chan struct{}, 1)}
}

// see takes the latest look. It needs the lock of Tails.
func (f *follower) see(sighting *watch.Sighting) {
	log := sighting.Binding.Log
	if keyOf(log) != keyOf(f.log) {
		f.review, f.health, f.worked = nil, agent.Health{}, workRecord{}
		f.schedule(0)
	}
	f.sighting, f.log = sighting, log
	f.worked.see(&sighting.Agent, time.Now())
}

// logPath says where the agent logs, and so which account it uses. It needs the lock of Tails.
func (f *follower) logPath() string {
	if f.log != nil {
		return f.log.Path
	}
	return f.signalledLog
}

func keyOf(log *transcript.Log) string {
	if log == nil {
		return ""
	}
	return log.Key()
}

func (f *follower) latest() *watch.Sighting {
	f.tails.lock.Lock()
	defer f.tails.lock.Unlock()
	return f.sighting
}

// hear takes a signal, and reports whether its quotas differ from the agent's last, which shows that they are fresh.
// It needs the lock of Tails.
func (f *follower) hear(signal agent.Signal) (quotasMoved bool) {
	if signal.Window > 0 && signal.Window != f.window && signal.Subagent == "" {
		f.window = signal.Window
		f.schedule(0)
	}
	f.signalledLog = cmp.Or(signal.Transcript, f.signalledLog)
	if len(signal.Quotas) > 0 {
		same := func(a, b agent.Quota) bool { return a.UsedPercent == b.UsedPercent && a.Resets.Equal(b.Resets) }
		quotasMoved = f.quotas != nil && !slices.EqualFunc(f.quotas, signal.Quotas, same)
		f.quotas = signal.Quotas
	}
	return quotasMoved
}

// schedule has the logs read within a time. It needs the lock of Tails.
func (f *follower) schedule(wait time.Duration) {
	due := time.Now().Add(wait)
	switch {
	case f.timer == nil:
		f.timer = time.AfterFunc(wait, func() { f.tails.spawn(f.work) })
	case f.due.IsZero() || due.Before(f.due):
		f.timer.Reset(wait)
	default:
		return
	}
	f.due = due
}

// wake has the logs read as soon as the follower has rested from the last time.
func (f *follower) wake() {
	f.tails.lock.Lock()
	defer f.tails.lock.Unlock()
	f.schedule(time.Until(f.restUntil))
}

// inTurn runs a task with the session to itself. It reports false if the context ends first.
func (f *follower) inTurn(ctx context.Context, task func()) bool {
	select {
	case f.turn <- struct{}{}:
	case <-ctx.Done():
		return false
	}
	defer func() { <-f.turn }()
	task()
	return true
}

func (f *follower) work() { f.inTurn(f.tails.ctx, f.catchUp) }

// poll notices changes that no event reported, and lets quiet logs sleep.
func (f *follower) poll() {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	default:
		return
	}
	if s := f.session; s != nil {
		if s.isBehind() {
			f.wake()
		} else {
			s.letSleep()
		}
	}
}

// restFactor bounds the share of a core that one agent takes if its log must be loaded whole each time.
const restFactor = 200

// catchUp reads what is new, and tells the loop. It needs the turn.
func (f *follower) catchUp() {
	t := f.tails
	t.lock.Lock()
	log, gone, window, rules := f.log, f.gone, f.window, t.rules
	f.due, f.restUntil = time.Time{}, time.Now().Add(t.pace.read)
	t.lock.Unlock()

	if s := f.session; s != nil && (gone || keyOf(log) != s.main.log.Key()) {
		f.leave()
	}
	if gone || log == nil {
		t.report(f.id, "", nil)
		return
	}
	if f.session == nil {
		f.session = newSession(f, *log)
	}
	began := time.Now()
	err := f.session.read(rules, window)
	if log.Format.NewParser == nil {
		t.lock.Lock()
		f.restUntil = f.restUntil.Add(min(restFactor*time.Since(began), t.pace.rescan))
		t.lock.Unlock()
	}
	if unread, ok := errors.AsType[*transcript.FormatError](err); ok && unread.Path == log.Key() {
		f.withdraw()
	}
	t.report(f.id, string(agent.SourceTranscript), err)
	f.publish()
}

// withdraw takes back the verdict on a log that has turned out not to be understood.
func (f *follower) withdraw() {
	f.session.main.review = nil
	f.tails.lock.Lock()
	defer f.tails.lock.Unlock()
	f.review, f.health = nil, agent.Health{}
}

// leave ends the session, after a look at its last lines. What the next log holds from before those was there when it
// was resumed.
func (f *follower) leave() {
	if s := f.session; s.rules != nil && s.read(s.rules, s.window) == nil {
		f.publish()
	}
	f.session.close()
	f.newsFrom, f.session = latest(f.newsFrom, f.session.main.log.Modified), nil
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// publish gives the loop the session's health, and then its news. It needs the turn.
func (f *follower) publish() {
	review, news := f.session.judge()
	if review == nil {
		return
	}
	t, health := f.tails, review.Health()
	t.lock.Lock()
	current := keyOf(f.log) == review.Log.Key()
	changed := current && !reflect.DeepEqual(f.health, health)
	if current {
		f.review, f.health = review, health
	}
	t.lock.Unlock()
	if changed {
		t.Loop.Refresh(f.id)
	}
	for _, finding := range news {
		t.Loop.Announce(f.id, agent.Event{Type: agent.EventFinding, Agent: f.latest().Agent, Finding: &finding})
	}
}

// CatchUp gives the review of an agent's session as its logs are now. It must not be changed.
func (t *Tails) CatchUp(ctx context.Context, sighting *watch.Sighting) (review *history.Review, err error) {
	err = t.withReview(ctx, sighting, func(_ *follower, latest *history.Review) error {
		review = latest
		return nil
	})
	return review, err
}

// Ack marks an agent's active findings as seen, or those of one check, and returns them.
func (t *Tails) Ack(ctx context.Context, sighting *watch.Sighting, checkName string) (seen []agent.Finding, err error) {
	err = t.withReview(ctx, sighting, func(f *follower, review *history.Review) error {
		defer f.publish()
		f.session.acks, f.session.acksDue = nil, time.Time{}
		return t.database.use(ctx, func(db *store.Store) (err error) {
			seen, err = review.Acknowledge(ctx, db, checkName)
			return err
		})
	})
	return seen, err
}

// withReview runs a task in the follower's turn, once it has caught up.
func (t *Tails) withReview(ctx context.Context, sighting *watch.Sighting, task func(*follower, *history.Review) error) error {
	id := sighting.Agent.ID
	t.lock.Lock()
	f := t.followers[id]
	t.lock.Unlock()
	err := fmt.Errorf("the transcript of %s cannot be read; 'agentwatch status' says why", sighting.Agent.Name)
	if f != nil && !f.inTurn(ctx, func() {
		f.catchUp()
		if review := t.Review(id); review != nil && f.session != nil {
			err = task(f, review)
		}
	}) {
		return ctx.Err()
	}
	return err
}
