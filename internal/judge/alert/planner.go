// Package alert decides who is told what, and when. It reads no clock and sends nothing: snapshots, events, the
// results of deliveries and the time go in, and deliveries and the reasons for withholding come out.
package alert

import (
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

// Rule says which alerts a destination wants.
type Rule struct {
	On []agent.AlertKind
	// After is how long the matter must have held.
	After time.Duration
	// MinTurn is the length that a turn must exceed for its end to be told.
	MinTurn     time.Duration
	MinSeverity agent.Severity
}

// Route is a destination with all of its rules.
type Route struct {
	// Destination is an id that stays the same across restarts and reloads.
	Destination string
	Rules       []Rule
	// ShowsOne is set where a message replaces the one before, so that two alerts are already a burst.
	ShowsOne bool
}

// Withheld is an alert that is not sent, or not yet, and why.
type Withheld struct {
	Destination string // empty if no destination wants it
	Kind        agent.AlertKind
	Agent       string
	Reason      string
	// Held is set if it may yet be sent.
	Held bool
}

// Planner follows the agents and plans their alerts. It is not safe for concurrent use.
type Planner struct {
	routes  []Route
	lanes   map[string]*lane
	agents  map[string]*followed
	matters []*matter

	receipts map[string][]agent.Receipt // by agent id
	changed  map[string]bool            // the agents whose receipts have changed since TakeReceipts
	withheld []Withheld
}

// followed is an agent as it was last seen.
type followed struct {
	agent.Agent
	// known is its last state other than unknown: a screen that cannot be read for a moment ends nothing.
	known     agent.State
	turnBegan time.Time
	// replyAtDialog is its last reply before the call that it asked about.
	replyAtDialog string
	// standing is what its state calls for, if anything.
	standing *matter
	told     []toldFinding
}

// NewPlanner starts from the receipts of an earlier run, by agent id.
func NewPlanner(receipts map[string][]agent.Receipt) *Planner {
	p := &Planner{
		lanes: map[string]*lane{}, agents: map[string]*followed{},
		receipts: map[string][]agent.Receipt{}, changed: map[string]bool{},
	}
	for id, own := range receipts {
		p.receipts[id] = slices.Clone(own)
	}
	return p
}

// SetRoutes replaces the routes. A destination that stays is told nothing twice, and a new one is told who is blocked
// or has failed.
func (p *Planner) SetRoutes(routes []Route) {
	for _, old := range p.routes {
		at := slices.IndexFunc(routes, func(route Route) bool { return route.Destination == old.Destination })
		for _, m := range p.matters {
			if m.isOpen(old) && (at < 0 || !m.wantedBy(routes[at])) {
				p.withheld = append(p.withheld, Withheld{old.Destination, m.kind, m.event.Agent.Ref(), "the config no longer asks for it", false})
			}
		}
	}
	p.routes = routes
	for _, route := range routes {
		if p.lanes[route.Destination] == nil {
			p.lanes[route.Destination] = &lane{}
		}
	}
}

// Observe takes one look: its events, and the snapshot that they led to.
func (p *Planner) Observe(snapshot agent.Snapshot, events []agent.Event, now time.Time) {
	for _, event := range events {
		switch event.Type {
		case agent.EventState, agent.EventDialog:
			p.follow(event, now)
		case agent.EventGone:
			p.forget(event.Agent.Ref())
		case agent.EventFinding:
			p.raiseFinding(event, now)
		case agent.EventQuota:
			p.raise(&matter{kind: agent.AlertQuota, event: event}, now)
		case agent.EventTeam:
			p.raise(&matter{kind: agent.AlertTeam, event: event}, now)
		case agent.EventBudget:
			p.raise(&matter{kind: agent.AlertBudget, event: event}, now)
		case agent.EventStale:
			p.raise(&matter{kind: agent.AlertStale, event: event}, now)
		}
	}
	for _, m := range p.matters {
		if m.kind == agent.AlertStale && slices.ContainsFunc(snapshot.Hosts, func(h agent.Host) bool { return h.Name == m.event.Agent.Host && !h.Stale }) {
			m.ended = "it is heard again"
		}
	}
	for i := range snapshot.Agents {
		a := &snapshot.Agents[i]
		if f := p.see(a, now); a.State == agent.Blocked && f.known == agent.Blocked {
			p.followDialog(f, agent.Event{Time: now, Type: agent.EventDialog, Agent: *a}, now)
		}
	}
}

// Number gives the events that were observed their sequence numbers.
func (p *Planner) Number(events []agent.Event) {
	for _, m := range p.matters {
		for i := 0; i < len(events) && m.event.Seq == 0; i++ {
			if sameEvent(&events[i], &m.event) {
				m.event.Seq = events[i].Seq
			}
		}
	}
}

func sameEvent(a, b *agent.Event) bool {
	return a.Type == b.Type && a.Agent.Ref() == b.Agent.Ref() && a.Time.Equal(b.Time) && a.Finding == b.Finding && a.Message == b.Message
}

// Stop gives up all that waits.
func (p *Planner) Stop() {
	for _, route := range p.routes {
		for _, m := range p.matters {
			if m.isOpen(route) {
				p.drop(m, route.Destination, "the daemon is stopping")
			}
		}
	}
}

func (p *Planner) see(a *agent.Agent, now time.Time) *followed {
	f := p.agents[a.Ref()]
	if f == nil {
		f = &followed{known: agent.Unknown}
		p.agents[a.Ref()] = f
		p.dropReceipts(a.Ref(), func(r agent.Receipt) bool { return a.StartedAfter(r.Time) })
	}
	f.Agent = *a
	f.told = slices.DeleteFunc(f.told, func(told toldFinding) bool { return !slices.Contains(a.OpenFindings, told.ID) })
	if a.Watched && f.standing != nil {
		f.standing.seen = true
	}
	// The log may be late with the call that is asked about, and may have the next reply while the state is still blocked.
	askingAboutCall := a.State == agent.Blocked && a.Step != ""
	if askingAboutCall || a.State == agent.Blocked && f.known != agent.Blocked {
		f.replyAtDialog = a.Reply
	}
	if askingAboutCall || a.State == agent.Working { // a dialog at start-up is no part of a turn
		f.beginTurn(now)
	}
	return f
}

func (p *Planner) follow(event agent.Event, now time.Time) {
	a := &event.Agent
	f := p.see(a, now)
	before := f.known
	if a.State == agent.Blocked && before == agent.Blocked {
		p.followDialog(f, event, now)
	}
	if a.State == agent.Unknown || a.State == before {
		return
	}
	f.known = a.State
	p.endStanding(f, "the agent is now "+string(a.State))
	switch a.State {
	case agent.Blocked:
		f.standing = &matter{kind: agent.AlertBlocked, event: event, mark: fingerprint(a)}
	case agent.Error:
		f.standing, f.turnBegan = &matter{kind: agent.AlertError, event: event}, time.Time{}
	case agent.Idle:
		if !f.turnBegan.IsZero() {
			f.standing = &matter{kind: agent.AlertFinished, event: event, turn: now.Sub(f.turnBegan)}
			if before == agent.Blocked {
				f.standing.replyAtDialog = new(f.replyAtDialog)
			}
		}
		f.turnBegan = time.Time{}
	}
	p.raiseStanding(f, now)
}

// beginTurn does nothing within a turn. One that was under way when the agent was first seen began earlier.
func (f *followed) beginTurn(now time.Time) {
	if f.known == agent.Unknown && !f.Since.IsZero() {
		f.turnBegan = f.Since
	} else if f.turnBegan.IsZero() {
		f.turnBegan = now
	}
}

// followDialog tells a new dialog from the first reading of one that a hook has already announced.
func (p *Planner) followDialog(f *followed, event agent.Event, now time.Time) {
	switch mark := fingerprint(&event.Agent); {
	case mark == "" || mark == f.standing.mark:
	case f.standing.mark == "":
		f.standing.mark = mark
		for i, r := range p.receipts[f.Ref()] {
			if r.Kind == agent.AlertBlocked {
				p.receipts[f.Ref()][i].Mark, p.changed[f.Ref()] = mark, true
			}
		}
	default:
		p.endStanding(f, "the agent now asks something else")
		f.standing = &matter{kind: agent.AlertBlocked, event: event, mark: mark}
		p.raiseStanding(f, now)
	}
}

func fingerprint(a *agent.Agent) string {
	if a.Dialog == nil {
		return ""
	}
	return a.Dialog.Fingerprint
}

func (p *Planner) endStanding(f *followed, reason string) {
	if m := f.standing; m != nil {
		m.ended, f.standing = reason, nil
		p.dropReceipts(f.Ref(), m.isIn)
	}
}

// raiseStanding also drops the receipts of a state that ended while nobody was looking.
func (p *Planner) raiseStanding(f *followed, now time.Time) {
	m := f.standing
	p.dropReceipts(f.Ref(), func(r agent.Receipt) bool { return r.Kind != agent.AlertFinding && (m == nil || !m.isIn(r)) })
	if m == nil {
		return
	}
	if i := slices.IndexFunc(p.receipts[f.Ref()], m.isIn); i >= 0 && m.mark == "" {
		m.mark = p.receipts[f.Ref()][i].Mark
	}
	p.raise(m, now)
}

// raiseFinding keeps one matter for a finding that grows while its alert waits.
func (p *Planner) raiseFinding(event agent.Event, now time.Time) {
	if event.Finding == nil {
		return
	}
	// An id is unique only in its log, and an agent has a log for each conversation and subagent.
	mark := fmt.Sprintf("%s@%d", event.Finding.ID, event.Finding.Time.UnixMilli())
	for _, m := range p.matters {
		if m.kind == agent.AlertFinding && m.event.Agent.Ref() == event.Agent.Ref() && m.mark == mark {
			m.event = event
			return
		}
	}
	p.raise(&matter{kind: agent.AlertFinding, event: event, mark: mark}, now)
}

func (p *Planner) raise(m *matter, now time.Time) {
	m.raised, m.progress = now, map[string]*progress{}
	if !slices.ContainsFunc(p.routes, m.wantedBy) {
		p.withheld = append(p.withheld, Withheld{Kind: m.kind, Agent: m.event.Agent.Ref(), Reason: m.whyUnwanted()})
	}
	for _, r := range p.receipts[m.event.Agent.Ref()] {
		if m.isIn(r) {
			p.drop(m, r.Destination, "it has already been sent")
		}
	}
	p.matters = append(p.matters, m)
}

func (p *Planner) forget(id string) {
	if f := p.agents[id]; f != nil {
		p.endStanding(f, reasonGone)
	}
	delete(p.agents, id)
	p.dropReceipts(id, func(agent.Receipt) bool { return true })
}

func (p *Planner) dropReceipts(id string, stale func(agent.Receipt) bool) {
	if !slices.ContainsFunc(p.receipts[id], stale) {
		return
	}
	p.changed[id] = true
	if p.receipts[id] = slices.DeleteFunc(p.receipts[id], stale); len(p.receipts[id]) == 0 {
		delete(p.receipts, id)
	}
}

// TakeReceipts gives all the receipts of each agent whose receipts have changed since the last call.
func (p *Planner) TakeReceipts() map[string][]agent.Receipt {
	taken := map[string][]agent.Receipt{}
	for id := range p.changed {
		taken[id] = slices.Clone(p.receipts[id])
	}
	clear(p.changed)
	return taken
}

// TakeWithheld gives what has been withheld since the last call. A reason for holding is given once.
func (p *Planner) TakeWithheld() []Withheld {
	taken := p.withheld
	p.withheld = nil
	return taken
}
