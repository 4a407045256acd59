package tui

import (
	"cmp"
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/pause"
	"agentwatch/internal/text/figure"
)

const mostRecentEvents = 80

// followEvents keeps the latest events. The list does not depend on them, so a failure only leaves them out.
func (m *model) followEvents(ctx context.Context, live Live) {
	status, err := live.Status(ctx)
	if err != nil {
		return
	}
	var recent []agent.Event
	arrived := make(chan agent.Event, mostRecentEvents)
	go func() {
		defer close(arrived)
		_ = live.Follow(ctx, max(status.Seq-mostRecentEvents, 0), func(event agent.Event) bool {
			arrived <- event
			return true
		})
	}()
	for event := range arrived {
		recent = withEvent(recent, event)
		for pause.For(ctx, settleTime); len(arrived) > 0; { // a burst is one frame
			recent = withEvent(recent, <-arrived)
		}
		shown := slices.Clone(recent)
		m.post(ctx, func() { m.recent = shown })
	}
}

// withEvent lets a dialog take the place of the entry for its hook, which came before the screen had it.
func withEvent(recent []agent.Event, event agent.Event) []agent.Event {
	for i := len(recent) - 1; i >= 0 && event.Type == agent.EventDialog; i-- {
		if last := &recent[i]; last.Agent.Ref() == event.Agent.Ref() && last.Type == agent.EventState {
			if last.Agent.State == agent.Blocked && last.Agent.Dialog == nil {
				last.Agent = event.Agent
				return recent
			}
			break
		}
	}
	return append(recent[max(len(recent)+1-mostRecentEvents, 0):], event)
}

// drawRecent has the latest event first.
func (m *model) drawRecent(place area) []line {
	p, inner := panel{title: bold.of("Recent")}, place.inner()
	nameWidth := min(max(m.widths.name, 8), inner.width/3)
	for _, event := range slices.Backward(m.recent) {
		if len(p.body) == inner.height {
			break
		}
		sign, said := describeEvent(&event)
		p.body = append(p.body, join(m.clockOf(event.Time), gap(1), sign.draw(), gap(1),
			plain.of(nameOf(&event.Agent).String()).fit(nameWidth), gap(columnGap), said))
	}
	if len(p.body) == 0 {
		p.body = []line{faint.of("Nothing has happened yet.")}
	}
	return p.draw(place)
}

// clockOf gives the day instead of the time, unless that is today.
func (m *model) clockOf(at time.Time) line {
	now := m.now()
	if at = at.In(now.Location()); at.Format(time.DateOnly) != now.Format(time.DateOnly) {
		return faint.of(at.Format("Jan02"))
	}
	return faint.of(at.Format("15:04"))
}

func describeEvent(event *agent.Event) (look, line) {
	a := &event.Agent
	switch {
	case event.Finding != nil:
		l := severityLook(event.Finding.Severity)
		return l, join(l.style.of(event.Finding.Check), faint.of(" "+event.Finding.Message))
	case event.Delivery != nil:
		d := event.Delivery
		from := " from " + string(d.Caller.Via)
		if d.Caller.Host != "" {
			from += " on " + d.Caller.Host
		}
		said := join(plain.of(string(event.Type)+" "+d.Sent), faint.of(from))
		if d.Result != agent.DeliveryProved {
			return look{"→", danger}, join(danger.of(string(d.Result)+": "), said)
		}
		return look{"→", accent}, said
	case event.Type == agent.EventGone:
		return look{"·", faint}, faint.of("ended")
	case event.Type != agent.EventState && event.Type != agent.EventDialog:
		return look{"!", warning}, plain.of(cmp.Or(event.Message, string(event.Type)))
	case a.State == agent.Idle && event.From == agent.Working:
		return unseenLook, faint.of("finished after " + figure.Duration(time.Duration(event.HeldSeconds*float64(time.Second))))
	case a.State == agent.Blocked || a.State == agent.Error:
		return stateLook(a.State), doing(a).restyled(dimmed)
	}
	return stateLook(a.State), faint.of(string(a.State))
}
