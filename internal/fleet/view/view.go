// Package view follows the other machines of a fleet, and serves them all through the API of one.
package view

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/fleet"
	"agentwatch/internal/pause"
)

// View is the fleet as the hub last told of it. It is safe for concurrent use.
type View struct {
	// Self is this machine. Its agents are taken from SetLocal, and never from the hub.
	Self string

	answered     chan struct{}
	onceAnswered sync.Once

	lock  sync.Mutex
	link  *fleet.Link
	hosts map[string]*host
	// fault is why the hub is not being heard. heardSince is when it began to be.
	fault      error
	heardSince time.Time
	// ahead is how far this machine's clock is ahead of the hub's.
	ahead time.Duration

	local      api.Agents
	localFault error
	localSeen  time.Time

	changed chan struct{} // nil while nobody waits
}

// New knows of no machine yet.
func New(self string) *View {
	return &View{Self: self, hosts: map[string]*host{}, answered: make(chan struct{})}
}

// Open follows a fleet until stop is called. It returns once the hub has told of every machine, or has failed to.
func Open(ctx context.Context, member fleet.Membership) (v *View, stop func()) {
	v = New(member.Name)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { fleet.Stay(ctx, member, func(link *fleet.Link) { v.Run(ctx, link) }, v.Unreachable) })
	running.Go(func() { v.Age(ctx) })
	select {
	case <-v.answered:
	case <-ctx.Done():
	}
	return v, func() { cancel(); running.Wait() }
}

// Run follows the hub until the context ends or the link is closed.
func (v *View) Run(ctx context.Context, link *fleet.Link) {
	v.change(func() { v.link = link })
	failures := 0
	link.Keep(ctx, func(ctx context.Context) error { return v.follow(ctx, link) }, func(err error) {
		v.change(func() {
			if !v.heardSince.IsZero() {
				failures, v.heardSince = 0, time.Time{}
			}
		})
		// A cluster that has just lost a server fails a call or two.
		if failures++; failures > 2 || !link.Conn.IsConnected() || errors.Is(err, fleet.ErrNoStream) {
			v.Unreachable(err)
		}
	})
}

// Unreachable records why the hub is not being heard. The machines stay as they were, and grow stale.
func (v *View) Unreachable(cause error) {
	v.change(func() { v.fault, v.heardSince = cause, time.Time{} })
	v.onceAnswered.Do(func() { close(v.answered) })
}

// Fault is why the hub is not being heard, or nil.
func (v *View) Fault() error {
	v.lock.Lock()
	defer v.lock.Unlock()
	return v.fault
}

func (v *View) follow(ctx context.Context, link *fleet.Link) error {
	stream, err := link.Stream(ctx, fleet.StateStream)
	if err != nil {
		return err
	}
	began, hubBegan := time.Now(), stream.CachedInfo().TimeStamp
	ahead := began.Sub(hubBegan)
	// The old machines stay in view until the new ones are complete.
	hosts, live := map[string]*host{}, false
	caughtUp := func() {
		live = true
		v.change(func() { v.hosts, v.ahead, v.fault, v.heardSince = hosts, ahead, nil, time.Now() })
		v.onceAnswered.Do(func() { close(v.answered) })
	}
	return link.Read(ctx, fleet.Reading{Stream: fleet.StateStream, CaughtUp: caughtUp}, func(stored *fleet.Stored) bool {
		if stored.Host == v.Self {
			return true
		}
		// A stored message's age is by the hub's clock alone, and a new one's by this machine's alone.
		seen := time.Now()
		if !live {
			seen = began.Add(min(stored.Time.Sub(hubBegan), seen.Sub(began)))
		}
		update := readUpdate(stored, seen, ahead)
		if live {
			v.change(func() { update.apply(hosts) })
		} else {
			update.apply(hosts)
		}
		return true
	})
}

// Age tells those who wait when a machine has grown stale, which no message does.
func (v *View) Age(ctx context.Context) {
	for wasStale := 0; ctx.Err() == nil; pause.For(ctx, time.Second/2) {
		stale := 0
		v.lock.Lock()
		for _, h := range v.hosts {
			if h.stale() {
				stale++
			}
		}
		v.lock.Unlock()
		if stale != wasStale {
			v.change(func() {})
		}
		wasStale = stale
	}
}

// SetLocal gives this machine's own agents. After a fault they stay as they were, and are stale.
func (v *View) SetLocal(list api.Agents, fault error) {
	v.change(func() {
		if fault == nil {
			v.local = list
		}
		if v.localFault == nil || fault == nil {
			v.localSeen = time.Now()
		}
		v.localFault = fault
	})
}

func (v *View) change(do func()) {
	v.lock.Lock()
	defer v.lock.Unlock()
	if do(); v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

// Changed gives a channel that is closed when the list may have changed.
func (v *View) Changed() <-chan struct{} {
	v.lock.Lock()
	defer v.lock.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.changed
}

// withLink runs one exchange with the hub.
func (v *View) withLink(ctx context.Context, work func(context.Context, *fleet.Link) error) error {
	v.lock.Lock()
	link, err := v.link, v.fault
	v.lock.Unlock()
	if link != nil {
		err = link.Session(ctx, func(ctx context.Context) error { return work(ctx, link) })
	} else if err == nil {
		err = errors.New("the hub has not answered yet; try again in a moment")
	}
	if err != nil {
		return api.Failure(http.StatusServiceUnavailable, "%v", err)
	}
	return nil
}
