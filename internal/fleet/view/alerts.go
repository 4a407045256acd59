package view

import (
	"context"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/fleet"
	"agentwatch/internal/judge/check/catalog"
	"agentwatch/internal/pause"
)

const (
	alertGap = 200 * time.Millisecond
	listLag  = time.Second
	// oldNews is the age from which an event that has only now reached the hub is not worth an alert.
	oldNews = 15 * time.Minute
)

// FeedAlerts tells observe of the other machines as a daemon's loop tells of its own, until the context ends.
//
// States come from the list and not from the events, so that a machine that catches up after an outage raises only
// what still holds.
func (v *View) FeedAlerts(ctx context.Context, observe func(agent.Snapshot, []agent.Event)) {
	notable := make(chan agent.Event, 256)
	go v.followNotable(ctx, notable)
	feed := alertFeed{agents: map[string]agent.Agent{}, fresh: map[string]bool{}, hubHeard: time.Now()}
	defer func() { observe(agent.Snapshot{}, feed.agentEvents(nil, time.Now())) }()
	for ; ctx.Err() == nil; pause.For(ctx, alertGap) {
		changed := v.Changed()
		v.lock.Lock()
		heardSince, fault := v.heardSince, v.fault
		v.lock.Unlock()
		snapshot, now := v.List().Snapshot, time.Now()
		events := append(feed.agentEvents(snapshot.Agents, now), feed.hostEvents(&snapshot, v.Self, heardSince, fault, now)...)
		observe(snapshot, append(events, feed.ripe(notable, now)...))
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(time.Second):
		}
	}
}

// followNotable passes on the new events that no list shows.
func (v *View) followNotable(ctx context.Context, notable chan<- agent.Event) {
	for ; ctx.Err() == nil; pause.For(ctx, time.Second/2) {
		last, err := v.LastSeq(ctx)
		if err != nil {
			continue
		}
		_ = v.Follow(ctx, last, func(event agent.Event) bool { // it fails if the hub's numbers start again
			isNotable := slices.Contains([]agent.EventType{agent.EventFinding, agent.EventQuota, agent.EventBudget, agent.EventTeam}, event.Type)
			if isNotable && event.Agent.Remote && time.Since(event.Time) < oldNews {
				select {
				case notable <- worded(event):
				case <-ctx.Done():
				}
			}
			return true
		}, func(error) {})
	}
}

// worded stands in for the texts that stay on an event's machine, as they may quote a transcript.
func worded(event agent.Event) agent.Event {
	if event.Type == agent.EventTeam {
		event.Message = "Run 'agentwatch team' on " + event.Agent.Host + " to see who waits."
	}
	if f := event.Finding; f != nil {
		for _, known := range catalog.All() {
			if known.Name == f.Check {
				f.Message, f.Advice = known.Description, known.Advice
			}
		}
	}
	return event
}

// alertFeed is what the planner was last told.
type alertFeed struct {
	agents map[string]agent.Agent // by ref
	// fresh has the machines that have been heard since their last alert.
	fresh    map[string]bool
	hubHeard time.Time
	hubLost  bool
	held     []heldEvent
}

type heldEvent struct {
	agent.Event
	until time.Time
}

// ripe holds each event until the list, which comes by another way, has caught up. A finding that is not among its
// agent's open ones would be dropped as past.
func (f *alertFeed) ripe(arrived <-chan agent.Event, now time.Time) (events []agent.Event) {
	for len(arrived) > 0 {
		f.held = append(f.held, heldEvent{<-arrived, now.Add(listLag)})
	}
	for ; len(f.held) > 0 && !now.Before(f.held[0].until); f.held = f.held[1:] {
		events = append(events, f.held[0].Event)
	}
	return events
}

func (f *alertFeed) agentEvents(agents []agent.Agent, now time.Time) (events []agent.Event) {
	before := f.agents
	f.agents = make(map[string]agent.Agent, len(agents))
	for _, a := range agents {
		was, known := before[a.Ref()]
		if !known {
			was.State = agent.Unknown
		}
		if delete(before, a.Ref()); !known || was.State != a.State {
			events = append(events, agent.Event{Time: now, Type: agent.EventState, Agent: a, From: was.State, To: a.State})
		}
		f.agents[a.Ref()] = a
	}
	for _, gone := range before {
		events = append(events, agent.Event{Time: now, Type: agent.EventGone, Agent: gone, From: gone.State})
	}
	return events
}

// hostEvents gives one event for a machine that falls silent. If it is the hub that cannot be heard, there is one for
// that, in this machine's name, and the others get time to come back after it does.
func (f *alertFeed) hostEvents(snapshot *agent.Snapshot, self string, heardSince time.Time, fault error, now time.Time) (events []agent.Event) {
	silent := func(hostName, format string, args ...any) {
		about := agent.Agent{Host: hostName, Name: hostName, Remote: hostName != self, Stale: true, State: agent.Unknown, Screen: agent.ScreenUnknown}
		events = append(events, agent.Event{Time: now, Type: agent.EventStale, Agent: about, Message: fmt.Sprintf(format, args...)})
	}
	if fault == nil {
		f.hubHeard, f.hubLost = now, false
	} else if !f.hubLost && now.Sub(f.hubHeard) > fleet.StaleAfter {
		f.hubLost = true
		silent(self, "%v", fault)
	}
	settled := !heardSince.IsZero() && now.Sub(heardSince) > fleet.StaleAfter
	for i, h := range snapshot.Hosts {
		switch {
		case h.Name == self:
			snapshot.Hosts[i].Stale = f.hubLost
		case !h.Stale:
			f.fresh[h.Name] = true
		case f.fresh[h.Name] && settled:
			delete(f.fresh, h.Name)
			silent(h.Name, "Last seen at %s, with %s", h.LastSeen.Format(time.TimeOnly), tally(snapshot.Agents, h.Name))
		}
	}
	return events
}

func tally(agents []agent.Agent, hostName string) string {
	var all, blocked int
	for i := range agents {
		if a := &agents[i]; a.Host == hostName {
			if all++; a.State == agent.Blocked {
				blocked++
			}
		}
	}
	if all == 1 {
		return fmt.Sprintf("1 agent (%d blocked)", blocked)
	}
	return fmt.Sprintf("%d agents (%d blocked)", all, blocked)
}
