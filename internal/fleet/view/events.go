package view

import (
	"context"
	"net/http"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
	"agentwatch/internal/pause"
)

// eventReader turns the stream's messages into events. They keep the order in which the hub took them.
type eventReader struct {
	self  string
	ahead time.Duration
	// last has each machine's latest event, as it was sent.
	last map[string]fleet.Happening
}

func (v *View) newEventReader() *eventReader {
	v.lock.Lock()
	defer v.lock.Unlock()
	return &eventReader{self: v.Self, ahead: v.ahead, last: map[string]fleet.Happening{}}
}

func (r *eventReader) read(stored *fleet.Stored) (event agent.Event, isNew bool) {
	told, err := fleet.Decode[fleet.Happening](stored.Data)
	// Numbers start again in a new database, and a clock can be set back, but a copy is no later by either.
	last, known := r.last[stored.Host]
	if err != nil || !config.IsMachineName(stored.Host) || known && told.Event.Seq <= last.Event.Seq && !told.Sent.After(last.Sent) {
		return event, false
	}
	r.last[stored.Host], event = told, told.Event
	event.Seq, event.HostSeq = int64(stored.Seq), event.Seq
	adopt(&event.Agent, stored.Host)
	event.Agent.Remote = stored.Host != r.self
	if skew := stored.Time.Add(r.ahead).Sub(told.Sent); skew.Abs() >= leastSkew {
		skew = skew.Round(time.Second)
		event.Time, event.Agent = shiftedTime(event.Time, skew), shifted(event.Agent, skew)
	}
	return event, true
}

// LastSeq is the hub's number for the fleet's latest event.
func (v *View) LastSeq(ctx context.Context) (last int64, err error) {
	err = v.withLink(ctx, func(ctx context.Context, link *fleet.Link) error {
		stream, err := link.Stream(ctx, fleet.EventsStream)
		if err == nil {
			last = int64(stream.CachedInfo().State.LastSeq)
		}
		return err
	})
	return last, err
}

// Events hands visit those after one of the hub's numbers, until it returns false.
func (v *View) Events(ctx context.Context, after int64, visit func(agent.Event) bool) error {
	return v.readEvents(ctx, fleet.Reading{After: uint64(after)}, v.newEventReader(), visit)
}

func (v *View) readEvents(ctx context.Context, reading fleet.Reading, reader *eventReader, visit func(agent.Event) bool) error {
	reading.Stream = fleet.EventsStream
	return v.withLink(ctx, func(ctx context.Context, link *fleet.Link) error {
		return link.Read(ctx, reading, func(stored *fleet.Stored) bool {
			event, isNew := reader.read(stored)
			return !isNew || visit(event)
		})
	})
}

// Follow is Events that goes on with new ones, through every outage, of which it tells interrupted once.
func (v *View) Follow(ctx context.Context, after int64, visit func(agent.Event) bool, interrupted func(error)) error {
	reader := v.newEventReader()
	for told := false; ; pause.For(ctx, time.Second/2) {
		last, err := v.LastSeq(ctx)
		if err == nil && after > last {
			return api.Failure(http.StatusConflict, "the hub has no event %d, as its latest is %d; resume from that or an earlier one", after, last)
		}
		if err == nil {
			reading := fleet.Reading{After: uint64(after), CaughtUp: func() { told = false }}
			err = v.readEvents(ctx, reading, reader, func(event agent.Event) bool {
				after = event.Seq
				return visit(event)
			})
		}
		if err == nil || ctx.Err() != nil {
			return ctx.Err()
		}
		if !told {
			told = true
			interrupted(err)
		}
	}
}

// mostSince bounds the memory of one answer. The latest events are the ones kept.
const mostSince = 20_000

// othersSince lists the other machines' events that reached the hub from a time on.
func (v *View) othersSince(ctx context.Context, start time.Time) (events []agent.Event, err error) {
	reader := v.newEventReader()
	err = v.readEvents(ctx, fleet.Reading{Since: start.Add(-reader.ahead)}, reader, func(event agent.Event) bool {
		if event.Agent.Remote {
			events = append(events[max(len(events)+1-mostSince, 0):], event)
		}
		return true
	})
	return events, err
}
