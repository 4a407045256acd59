package alert

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

const (
	// Settle is the least that an alert waits: for its dialog to be read, and for the rest of a burst.
	Settle = time.Second
	// riskPatience is how long the alert of a dialog waits for the call to be known, since no second one will tell its risk.
	riskPatience = 3 * time.Second
	// A destination gets at most mostSingly messages within burstWindow. More alerts than that become one summary.
	mostSingly  = 3
	burstWindow = 5 * time.Second

	firstRetry   = 2 * time.Second
	slowestRetry = 5 * time.Minute
	mostAttempts = 12
)

// lane is the traffic to one destination.
type lane struct {
	busy bool
	// recent are the times of its last messages, oldest first.
	recent []time.Time
}

// room is how many more messages the destination may get now.
func (l *lane) room(now time.Time) int {
	l.recent = slices.DeleteFunc(l.recent, func(sent time.Time) bool { return now.Sub(sent) >= burstWindow })
	return mostSingly - len(l.recent)
}

// Delivery is a message to send now. Its destination gets no other until Delivered, Failed or Abandoned is called.
type Delivery struct {
	Destination string
	Alert       agent.Alert
	matters     []*matter
}

// Due checks each waiting alert again, and gives those to send. While it reports that some still wait, it must be
// called again as time passes.
func (p *Planner) Due(mutes agent.Mutes, now time.Time) (deliveries []Delivery, waiting bool) {
	for _, route := range p.routes {
		ready := p.onePerProblem(p.ready(route, mutes, now), route.Destination)
		if chosen := p.choose(route, ready, now); len(chosen) > 0 {
			deliveries = append(deliveries, p.begin(route.Destination, chosen))
		}
	}
	p.matters = slices.DeleteFunc(p.matters, func(m *matter) bool {
		open := slices.ContainsFunc(p.routes, m.isOpen)
		waiting = waiting || open
		return !open && (m.ended != "" || !m.lasts())
	})
	return deliveries, waiting
}

func (m *matter) isOpen(route Route) bool {
	return m.wantedBy(route) && !m.towards(route.Destination).closed
}

// ready lists the matters that nothing keeps from a destination, oldest first.
func (p *Planner) ready(route Route, mutes agent.Mutes, now time.Time) []*matter {
	var ready []*matter
	for _, m := range p.matters {
		progress := m.towards(route.Destination)
		if !m.isOpen(route) || progress.sending {
			continue
		}
		if m.ended != "" {
			p.drop(m, route.Destination, m.ended)
			continue
		}
		age := now.Sub(m.raised)
		if age < m.delay(route) || now.Before(progress.retryAt) || age < riskPatience && m.awaitsRisk(p.agents[m.event.Agent.Ref()]) {
			continue
		}
		switch reason, hold := m.recheck(p.agents[m.event.Agent.Ref()], mutes, now); {
		case reason == "":
			ready = append(ready, m)
		case age < Settle: // a finding's event may be ahead of the agent's health
		case !hold:
			p.drop(m, route.Destination, reason)
		case reason != progress.heldFor:
			progress.heldFor = reason
			p.withheld = append(p.withheld, Withheld{route.Destination, m.kind, m.event.Agent.Ref(), reason, true})
		}
	}
	return ready
}

// choose picks the matters of the next message: the oldest alone, or all if there is no room for one message each.
func (p *Planner) choose(route Route, ready []*matter, now time.Time) []*matter {
	lane := p.lanes[route.Destination]
	room := lane.room(now)
	if lane.busy || room <= 0 || len(ready) == 0 || now.Sub(ready[0].raised) < Settle {
		return nil
	}
	if len(ready) > room || route.ShowsOne {
		return ready
	}
	return ready[:1]
}

func (p *Planner) begin(destination string, matters []*matter) Delivery {
	p.lanes[destination].busy = true
	alerts := make([]agent.Alert, len(matters))
	for i, m := range matters {
		m.towards(destination).sending = true
		alerts[i] = m.word(m.agent(p.agents[m.event.Agent.Ref()]))
	}
	slices.SortStableFunc(alerts, func(a, b agent.Alert) int {
		return cmp.Compare(slices.Index(agent.AlertKinds, a.Kind), slices.Index(agent.AlertKinds, b.Kind))
	})
	return Delivery{Destination: destination, Alert: summarise(alerts), matters: matters}
}

func (p *Planner) drop(m *matter, destination, reason string) {
	m.towards(destination).closed = true
	p.withheld = append(p.withheld, Withheld{Destination: destination, Kind: m.kind, Agent: m.event.Agent.Ref(), Reason: reason})
}

func (p *Planner) finish(d Delivery) {
	p.lanes[d.Destination].busy = false
	for _, m := range d.matters {
		m.towards(d.Destination).sending = false
	}
}

// Delivered records that the destination has taken the message.
func (p *Planner) Delivered(d Delivery, now time.Time) {
	p.finish(d)
	lane := p.lanes[d.Destination]
	lane.recent = append(lane.recent, now)
	for _, m := range d.matters {
		m.towards(d.Destination).closed = true
		id := m.event.Agent.Ref()
		if m.ended == "" && p.agents[id] != nil && (m.lasts() || m.kind == agent.AlertFinding) {
			p.receipts[id] = append(p.receipts[id], agent.Receipt{Destination: d.Destination, Kind: m.kind, Mark: m.mark, Time: now})
			p.changed[id] = true
			if m.kind == agent.AlertFinding {
				p.agents[id].told = append(p.agents[id].told, toldFinding{*m.event.Finding, d.Destination})
			}
		}
	}
}

// Failed plans another attempt, each after twice the wait of the one before.
func (p *Planner) Failed(d Delivery, now time.Time) {
	p.finish(d)
	for _, m := range d.matters {
		progress := m.towards(d.Destination)
		progress.retryAt = now.Add(min(firstRetry<<progress.failures, slowestRetry))
		if progress.failures++; progress.failures >= mostAttempts {
			p.drop(m, d.Destination, fmt.Sprintf("the destination failed %d times", mostAttempts))
		}
	}
}

// Abandoned ends a delivery that is not worth another attempt.
func (p *Planner) Abandoned(d Delivery) {
	p.finish(d)
	for _, m := range d.matters {
		m.towards(d.Destination).closed = true
	}
}
