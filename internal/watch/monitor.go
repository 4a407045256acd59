package watch

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/source/screen"
)

// Monitor takes the Watcher's look all the time, observing again only what may have changed. It adds what hooks say,
// and tells of each change once. Set its fields, then call Run.
type Monitor struct {
	Watcher Watcher
	// Companion may be nil.
	Companion Companion
	Log       *slog.Logger
	// Publish is called on the loop whenever something has changed, and must return quickly. The events have no Seq.
	Publish func(agent.Snapshot, []agent.Event)

	once   sync.Once
	ready  chan struct{}
	posted chan struct{}
	latest atomic.Pointer[Look]

	lock  sync.Mutex
	tasks []func(*loop)
}

// Companion follows the agents' transcripts. Only Signal may block, as it runs on the goroutine of the hook.
type Companion interface {
	// Follow is given all agents whenever one has changed.
	Follow([]*Sighting)
	Health(agentID string) agent.Health
	Problems() []agent.Problem
	Quotas() []agent.QuotaUse
	Signal(context.Context, *Sighting, agent.Signal) agent.SignalReply
}

func (m *Monitor) init() {
	m.once.Do(func() { m.ready, m.posted = make(chan struct{}), make(chan struct{}, 1) })
}

// Ready is closed after the first look.
func (m *Monitor) Ready() <-chan struct{} {
	m.init()
	return m.ready
}

// Latest is the last look, which is never changed afterwards. It is empty until Ready.
func (m *Monitor) Latest() *Look {
	if look := m.latest.Load(); look != nil {
		return look
	}
	return &Look{}
}

// post has the loop run a task. It never blocks, so Publish and the Companion may call the methods that use it.
func (m *Monitor) post(task func(*loop)) {
	m.init()
	m.queue(task)
	select {
	case m.posted <- struct{}{}:
	default:
	}
}

// queue leaves a task for the loop's next turn, which is at most a tick away.
func (m *Monitor) queue(task func(*loop)) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.tasks = append(m.tasks, task)
}

func (m *Monitor) takeTasks() []func(*loop) {
	m.lock.Lock()
	defer m.lock.Unlock()
	tasks := m.tasks
	m.tasks = nil
	return tasks
}

// Signal gives a hook's signal to the agent that sent it. One that fits no agent for sure is dropped.
func (m *Monitor) Signal(ctx context.Context, signal agent.Signal) agent.SignalReply {
	if now := time.Now(); signal.Time.IsZero() || signal.Time.After(now) {
		signal.Time = now
	}
	select {
	case <-m.Ready(): // the socket is open before the first look, which says who could have sent it
	case <-ctx.Done():
		return agent.SignalReply{}
	}
	sender := make(chan *Sighting, 1)
	m.post(func(l *loop) { sender <- l.hear(signal) })
	select {
	case s := <-sender:
		if s != nil && m.Companion != nil {
			return m.Companion.Signal(ctx, s, signal)
		}
	case <-ctx.Done():
	}
	return agent.SignalReply{}
}

// Announce publishes an event about an agent, filling in its time and the agent. If that has gone meanwhile, the event
// keeps the agent that it came with.
func (m *Monitor) Announce(agentID string, event agent.Event) {
	m.post(func(l *loop) {
		if t := l.byID(agentID); t != nil {
			l.judge(t)
			event.Agent = t.sighting.Agent
		}
		event.Time = l.watcher.Now()
		l.events = append(l.events, event)
	})
}

// Refresh says that the Companion knows something new of an agent or, given "", of its problems or quotas.
func (m *Monitor) Refresh(agentID string) {
	// Every logged step changes a cost. Waking for each would publish all agents many times a second.
	m.queue(func(l *loop) {
		l.changed = l.changed || agentID == ""
		if t := l.byID(agentID); t != nil {
			t.dirty = true
		}
	})
}

// Sync returns once Latest has all that the Monitor was told before.
func (m *Monitor) Sync(ctx context.Context) {
	done := make(chan struct{})
	m.post(func(l *loop) {
		l.judgeDirty()
		l.publish()
		close(done)
	})
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// currentState judges an agent at once, with its files read afresh. A new state counts before it has settled, unless it
// is one of rest.
func (m *Monitor) currentState(ctx context.Context, id string) agent.State {
	result := make(chan agent.State, 1)
	m.post(func(l *loop) {
		t := l.byID(id)
		if t == nil {
			result <- agent.Unknown
			return
		}
		t.filesRead = time.Time{}
		l.judge(t)
		if pending := t.tracker.Pending(); pending == agent.Working || pending == agent.Unknown {
			result <- pending
		} else {
			result <- t.tracker.State()
		}
	})
	select {
	case state := <-result:
		return state
	case <-ctx.Done():
		return agent.Unknown
	}
}

// Configure replaces the detectors, the problems met in loading them, and the debug settings.
func (m *Monitor) Configure(detectors screen.Catalog, problems []error, debug config.Debug) {
	m.post(func(l *loop) {
		l.watcher.Detectors, l.detectorProblems, l.debug.settings = detectors, problems, debug
		l.scanDue, l.changed = time.Time{}, true
		for _, t := range l.agents {
			t.reading, t.dirty = l.watcher.readScreen(t.subject), true
		}
	})
}

// SetChecks replaces the options with which dialogs are judged.
func (m *Monitor) SetChecks(options check.Options) {
	m.post(func(l *loop) {
		l.watcher.Checks = options
		for _, t := range l.agents {
			t.dirty = true
			if t.weighing != nil {
				t.weighing.stale = true
			}
		}
	})
}

// SetMutes replaces the mutes that agents are shown with.
func (m *Monitor) SetMutes(mutes agent.Mutes) {
	m.post(func(l *loop) {
		l.mutes = mutes
		for _, t := range l.agents {
			t.dirty = true
		}
	})
}

// Run watches until the context ends. It fails only if the processes cannot be read at the start.
func (m *Monitor) Run(ctx context.Context) error {
	m.init()
	l := newLoop(ctx, m)
	defer l.close()
	l.runTasks()
	if err := l.start(); err != nil {
		return err
	}
	l.watcher.onJudged = l.wakeForRisk
	l.publish()
	close(m.ready)
	l.run()
	return nil
}
