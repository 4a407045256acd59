// Package team decides what a team's lead is told, and when. It reads no clock and sends nothing: the team, what is
// remembered of it and the time go in, and at most one notice, the verdicts and the new memory come out.
package team

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/secret"
)

const (
	// rest follows each attempt. The lead's turn shows within it, and a refusal is not tried again at once.
	rest = 5 * time.Second
	// patience is how long a lead may be unreadable, or refuse notices, before they go to a person.
	patience = time.Minute
)

// Rules are a team's times.
type Rules struct {
	Grace, NudgeEvery, IdleThreshold time.Duration
}

// Team is a lineup as it is at one moment.
type Team struct {
	Lineup
	Rules Rules
	// PausedBy is the file that silences it, or "".
	PausedBy string
	// Keyless is set if the lead can be reached without keys, and so without a pane.
	Keyless bool
}

// Memory is what must be known of a team's past. Its JSON is what outlives a restart.
type Memory struct {
	Episodes []Episode `json:"episodes"`
	Nudges   Nudges    `json:"nudges,omitzero"`

	// Trouble is why the lead is not getting its notices.
	Trouble string `json:"-"`
	// refusedSince is when attempts began to fail, and attempted when the last one ended.
	refusedSince, attempted time.Time
	checked                 time.Time
	// held are the holds that have been logged and still apply.
	held []string
}

// Notice is one message to the lead.
type Notice struct {
	Text string
	// Alerts are the same for a person, should the lead be out of reach.
	Alerts []agent.Event

	what     string
	episodes []Episode
	nudges   *Nudges
}

// Step is what follows from a look or from an attempt.
type Step struct {
	Memory Memory
	// Notice is to be delivered now. Nothing else is decided until Conclude has its result.
	Notice *Notice
	// Alerts are to be published.
	Alerts   []agent.Event
	Verdicts []string
}

// Decide judges a team whose lead runs. Nothing is queued: a notice is made when it can be delivered, from what is
// true then.
func Decide(t *Team, memory Memory, now time.Time) Step {
	s := Step{Memory: memory}
	var dropped []Episode
	s.Memory.Episodes, dropped = follow(t.Members, memory.Episodes, now)
	for _, e := range dropped {
		if memory.wasHeld(e) {
			s.say("dropped: %s is no longer true", e.label())
		}
	}
	idle, set := idlers(t.Members, memory.Nudges, t.Rules.IdleThreshold, now)
	if len(set) == 0 {
		s.Memory.Nudges = Nudges{}
	}

	hold, unreachable := t.leadHold(now)
	notice := s.dueNotice(t, hold, now)
	resting := now.Sub(memory.attempted).Abs() < rest
	if notice == nil && !resting && now.Sub(memory.checked).Abs() >= t.Rules.NudgeEvery {
		s.Memory.checked = now
		notice = s.dueNudge(t, idle, set, hold, now)
	}
	switch {
	case resting:
	case notice == nil && len(s.Memory.held) == 0 && !memory.refusedSince.IsZero():
		s.Memory.refusedSince, s.Memory.Trouble = time.Time{}, "" // what was refused no longer matters
	case notice != nil && unreachable != "":
		s.alert(notice, unreachable, now)
	default:
		s.Notice = notice
	}
	return s
}

// Conclude takes the result of delivering a notice.
func Conclude(memory Memory, notice *Notice, delivery agent.Delivery, now time.Time) Step {
	s := Step{Memory: memory}
	m := &s.Memory
	m.attempted = now
	switch delivery.Result {
	case agent.DeliveryProved:
		m.refusedSince, m.Trouble = time.Time{}, ""
		m.noteTold(notice, now)
		s.say("sent %s", notice.what)
	case agent.DeliveryUnproved: // it may have arrived, or be in the box, so it is never sent again
		m.refusedSince, m.Trouble = time.Time{}, "the last notice may not have reached the lead: "+delivery.Reason
		s.alert(notice, m.Trouble, now)
	default:
		m.refusedSince = cmp.Or(m.refusedSince, now)
		m.Trouble = "the lead takes no notice: " + delivery.Reason
		if now.Sub(m.refusedSince) >= patience {
			s.alert(notice, m.Trouble, now)
			m.refusedSince = time.Time{}
			break
		}
		if m.Trouble != memory.Trouble {
			s.say("hold: %s; %s", m.Trouble, notice.what)
		}
		if notice.nudges != nil {
			m.checked = time.Time{}
		}
	}
	return s
}

func (s *Step) say(format string, args ...any) {
	s.Verdicts = append(s.Verdicts, secret.Line(fmt.Sprintf(format, args...)))
}

func (s *Step) alert(notice *Notice, why string, now time.Time) {
	s.Memory.noteTold(notice, now)
	s.Alerts = notice.Alerts
	s.say("alerted %s; %s", notice.what, why)
}

func (m *Memory) noteTold(notice *Notice, now time.Time) {
	m.Episodes = slices.Clone(m.Episodes)
	for i, e := range m.Episodes {
		m.Episodes[i].Told = e.Told || slices.ContainsFunc(notice.episodes, e.is)
	}
	if notice.nudges != nil {
		m.Nudges = *notice.nudges
		m.Nudges.Last = now
	}
}

func (e Episode) label() string { return fmt.Sprintf("%s (%s)", word(e.Name), e.Concern) }

func (m *Memory) wasHeld(e Episode) bool {
	return !m.refusedSince.IsZero() || slices.ContainsFunc(m.held, func(hold string) bool { return strings.HasSuffix(hold, "; "+e.label()) })
}

// outOfReach says why no notice can get to a lead that runs, or is "".
func (t *Team) outOfReach(now time.Time) string {
	switch lead := t.Lead.Agent; {
	case lead == nil:
	case lead.Pane == nil && !t.Keyless:
		return "the lead is outside tmux and cannot be reached, so its notices become alerts; start it in tmux"
	case lead.State == agent.Unknown && now.Sub(lead.Since) >= patience:
		return "the lead's state cannot be read, so its notices become alerts; see 'agentwatch explain " + lead.ID + "'"
	}
	return ""
}

// leadHold says why nothing is to be sent now, or else why it has to go to a person.
func (t *Team) leadHold(now time.Time) (hold, unreachable string) {
	switch lead := t.Lead.Agent; {
	case t.PausedBy != "":
		return "the team is paused", ""
	case t.outOfReach(now) != "":
		return "", "the lead cannot be reached"
	case lead.State == agent.Unknown:
		return "the lead's state cannot be read", ""
	case lead.State == agent.Blocked:
		return "the lead waits for an answer itself", ""
	case lead.State == agent.Working, lead.Screen == agent.ScreenBusy: // an error may be that of a turn which hangs
		return "the lead is mid-turn", ""
	case lead.BoxText != "" && !t.Keyless:
		return "the lead has a draft in its box", ""
	}
	return "", ""
}

// dueNotice gathers the episodes that are due into one notice, and logs each hold once.
func (s *Step) dueNotice(t *Team, hold string, now time.Time) *Notice {
	notice, logged := &Notice{}, s.Memory.held
	var lines []string
	s.Memory.held = nil
	for _, e := range s.Memory.Episodes {
		if !e.isDue(t.Rules, now) {
			continue
		}
		m := &t.Members[slices.IndexFunc(t.Members, func(m Member) bool { return m.Name == e.Name })]
		why := hold
		if m.muted() {
			why = "the teammate is muted"
		}
		if why != "" {
			verdict := why + "; " + e.label()
			if s.Memory.held = append(s.Memory.held, verdict); !slices.Contains(logged, verdict) {
				s.say("hold: %s", verdict)
			}
			continue
		}
		line := m.line(e.Concern)
		lines, notice.episodes = append(lines, line), append(notice.episodes, e)
		notice.Alerts = append(notice.Alerts, t.alertAbout(cmp.Or(m.Agent, t.Lead.Agent), stateOf(e.Concern), line))
	}
	if lines == nil {
		return nil
	}
	all := strings.Join(lines, "; ")
	notice.Text, notice.what = noticeText(all), "notice: "+all
	return notice
}

func (s *Step) dueNudge(t *Team, idle []idler, set map[string]time.Time, hold string, now time.Time) *Notice {
	threshold := t.Rules.IdleThreshold
	if len(idle) == 0 {
		s.say("hold: no teammate idle for %s or more", span(threshold))
		return nil
	}
	who := describeIdle(idle, now)
	nudges, bound := s.Memory.Nudges.next(set, threshold, now)
	if hold = cmp.Or(hold, bound); hold != "" {
		s.say("hold: %s; idle: %s", hold, who)
		return nil
	}
	about, state := t.Lead.Agent, agent.State("")
	if a := idle[0].Agent; len(idle) == 1 && a != nil && a.State == agent.Idle {
		about, state = a, agent.Idle
	}
	return &Notice{
		Text: nudgeText(nudges.Count, who, threshold), Alerts: []agent.Event{t.alertAbout(about, state, who)},
		what: fmt.Sprintf("nudge %d of %d; idle: %s", nudges.Count, mostNudges, who), nudges: &nudges,
	}
}

func (t *Team) alertAbout(a *agent.Agent, state agent.State, line string) agent.Event {
	return agent.Event{Type: agent.EventTeam, Agent: *a, To: state, Message: fmt.Sprintf("For %s: %s", word(t.Lead.Name), line)}
}
