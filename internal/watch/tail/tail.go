// Package tail follows the transcripts of running agents into the checks and the store, for the daemon. From what it
// reads it announces findings, quotas and budgets, and breaks loops.
//
// An agent has no goroutine of its own while its logs are unchanged, and after a while no state of the checks either.
package tail

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/history"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// Loop is told what the logs show.
type Loop interface {
	Announce(agentID string, event agent.Event)
	Refresh(agentID string)
}

// Options are the outside world.
type Options struct {
	Loop     Loop
	StateDir string
	Places   transcript.Places
	Log      *slog.Logger
	// Onlooker is set if nobody is alerted, so that what is found stays news for a daemon.
	Onlooker bool
}

// pace says how often things are done.
type pace struct {
	read       time.Duration // the least time between two reads of a session
	poll       time.Duration // catches the changes that no file event reports, and stores usage
	rescan     time.Duration // looks for new subagents of a session that has changed
	sleep      time.Duration // how long a log is unchanged before the state of its checks is dropped
	firstIndex time.Duration
	index      time.Duration // of all logs
	sample     time.Duration // of connections
	logLag     time.Duration // how long the loop breaker waits for the log
}

var usualPace = pace{
	read: time.Second, poll: 4 * time.Second, rescan: 20 * time.Second, sleep: 5 * time.Minute,
	firstIndex: 10 * time.Second, index: 10 * time.Minute, sample: 3 * time.Second, logLag: 600 * time.Millisecond,
}

// wholeReads is how many logs are read from their start at once. With two, a huge one holds up no other.
const wholeReads = 2

// Tails is the watch.Companion. It is safe for concurrent use.
type Tails struct {
	Options
	pace     pace
	database *database
	files    *fileWatch
	books    *books
	// readers has a place for each log that is being read from its start.
	readers chan struct{}

	ctx   context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup

	// lock guards what follows, and the shared fields of each follower. It is never held for a file or the store.
	lock      sync.Mutex
	rules     *rules
	budget    config.Budget
	retention config.Retention
	followers map[string]*follower
	problems  map[string]agent.Problem
}

// rules are history.Rules with the time from which they have applied. What they find before that is no news.
type rules struct {
	history.Rules
	since time.Time
}

// New prepares to follow agents. Run must be called.
func New(options Options, settings config.Config) *Tails {
	t := &Tails{
		Options: options, pace: usualPace, database: &database{dir: options.StateDir}, readers: make(chan struct{}, wholeReads),
		followers: map[string]*follower{}, problems: map[string]agent.Problem{},
	}
	t.ctx, t.stop = context.WithCancel(context.Background())
	t.files, t.books = newFileWatch(t.Log), newBooks(t)
	t.Configure(settings)
	return t
}

// Configure applies a config. If it changes the checks or the prices, every session is judged again.
func (t *Tails) Configure(settings config.Config) {
	next := history.NewRules(settings, t.Places.Home)
	t.lock.Lock()
	defer t.lock.Unlock()
	t.budget, t.retention = settings.Budget, settings.Retention
	t.books.recount.Store(true)
	if t.rules != nil && reflect.DeepEqual(t.rules.Rules, next) {
		return
	}
	t.rules = &rules{Rules: next, since: time.Now()}
	for _, f := range t.followers {
		f.schedule(0)
	}
}

// Run works until the context ends, and returns when nothing uses the store any more.
func (t *Tails) Run(ctx context.Context) {
	t.spawn(func() { t.files.run(t.ctx) })
	t.books.restoreQuotas()
	t.every(t.pace.poll, t.pace.poll, t.poll)
	t.every(t.pace.poll, t.pace.poll, t.books.keep)
	t.every(t.pace.firstIndex, t.pace.index, t.books.indexAll)
	t.every(t.pace.sample, t.pace.sample, newEgress(t).sample)
	<-ctx.Done()
	t.lock.Lock()
	t.stop()
	t.lock.Unlock()
	t.tasks.Wait()
	t.database.close()
}

// spawn starts a task that Run waits for, unless Run has ended.
func (t *Tails) spawn(task func()) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.ctx.Err() == nil {
		t.tasks.Go(func() { t.survive(task) })
	}
}

// survive keeps a fault in reading one log from ending the watch over all agents.
func (t *Tails) survive(task func()) {
	defer func() {
		if fault := recover(); fault != nil {
			t.Log.Error("a fault in agentwatch", "fault", secret.Line(fmt.Sprint(fault)), "stack", string(debug.Stack()))
			t.report("fault", string(agent.SourceTranscript), fmt.Errorf("agentwatch met a fault of its own, and verdicts may be out of date: %v; see daemon.log", fault))
		}
	}()
	task()
}

func (t *Tails) every(first, interval time.Duration, task func()) {
	t.spawn(func() {
		for wait := first; pause.For(t.ctx, wait); wait = interval {
			t.survive(task)
		}
	})
}

func (t *Tails) poll() {
	for _, f := range t.all() {
		f.poll()
	}
}

func (t *Tails) all() []*follower {
	t.lock.Lock()
	defer t.lock.Unlock()
	return slices.Collect(maps.Values(t.followers))
}

func (t *Tails) currentRules() *rules {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.rules
}

func (t *Tails) currentBudget() config.Budget {
	t.lock.Lock()
	defer t.lock.Unlock()
	return t.budget
}

// Follow takes all running agents.
func (t *Tails) Follow(sightings []*watch.Sighting) {
	t.lock.Lock()
	defer t.lock.Unlock()
	running := make(map[string]bool, len(sightings))
	for _, sighting := range sightings {
		running[sighting.Agent.ID] = true
		t.follower(sighting).see(sighting)
	}
	for id, f := range t.followers {
		if !running[id] {
			delete(t.followers, id)
			f.gone = true
			f.schedule(0)
		}
	}
}

// follower needs the lock.
func (t *Tails) follower(sighting *watch.Sighting) *follower {
	id := sighting.Agent.ID
	if t.followers[id] == nil {
		t.followers[id] = newFollower(t, sighting)
	}
	return t.followers[id]
}

// Review is what has been read of an agent's transcript so far, or nil. It must not be changed.
func (t *Tails) Review(agentID string) *history.Review {
	t.lock.Lock()
	defer t.lock.Unlock()
	if f := t.followers[agentID]; f != nil {
		return f.review
	}
	return nil
}

// Health is empty until the agent's transcript has been read.
func (t *Tails) Health(agentID string) agent.Health {
	t.lock.Lock()
	defer t.lock.Unlock()
	if f := t.followers[agentID]; f != nil {
		return f.health
	}
	return agent.Health{}
}

// Quotas lists the providers' latest figures.
func (t *Tails) Quotas() []agent.QuotaUse { return t.books.quotas() }

// Problems lists what cannot be read or stored at present.
func (t *Tails) Problems() []agent.Problem {
	t.lock.Lock()
	defer t.lock.Unlock()
	var all []agent.Problem
	for _, key := range slices.Sorted(maps.Keys(t.problems)) {
		if !slices.Contains(all, t.problems[key]) {
			all = append(all, t.problems[key])
		}
	}
	return all
}

// report sets the problem of one kind of work, or clears it if err is nil.
func (t *Tails) report(work, source string, err error) {
	var problem agent.Problem
	if err != nil {
		problem = agent.Problem{Source: source, Message: secret.Line(transcript.Brief(err).Error())}
	}
	t.lock.Lock()
	changed := t.problems[work] != problem && t.ctx.Err() == nil
	if t.problems[work] = problem; err == nil {
		delete(t.problems, work)
	}
	t.lock.Unlock()
	if !changed {
		return
	}
	if err != nil {
		t.Log.Warn(problem.Message, "source", source)
	}
	t.Loop.Refresh("")
}

// Signal takes in what a hook or the status line knows, and refuses a call that would go on with a loop.
func (t *Tails) Signal(ctx context.Context, sighting *watch.Sighting, signal agent.Signal) (reply agent.SignalReply) {
	t.lock.Lock()
	f := t.follower(sighting)
	quotasMoved, log := f.hear(signal), f.logPath()
	t.lock.Unlock()
	t.books.noteQuotas(signal.Program, log, signal.Quotas, !quotasMoved)
	t.survive(func() { reply.Refusal = f.breakLoop(ctx, signal) })
	return reply
}
