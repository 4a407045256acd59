package view

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
)

const (
	// These bound what one machine can make every viewer hold.
	mostAgents   = 1000
	mostProblems = 20
	// leastSkew is the smallest difference of clocks that is told from the network's delay.
	leastSkew = 2 * time.Second
)

// host is another machine.
type host struct {
	// agents are by key, with times on their own clock. None is ever changed.
	agents map[string]*agent.Agent
	// beat is nil until there has been one.
	beat *fleet.Beat
	seen time.Time
	// skew turns its times into this machine's.
	skew  time.Duration
	newer bool
}

func (h *host) stale() bool { return h.beat == nil || fleet.Age(h.seen) > fleet.StaleAfter }

// update is one message of the bucket, read before any lock is taken.
type update struct {
	host, key string
	seen      time.Time
	// At most one of these is set. With none, it could not be read.
	deletes, newer bool
	agent          *agent.Agent
	beat           *fleet.Beat
	skew           time.Duration
}

func readUpdate(stored *fleet.Stored, seen time.Time, ahead time.Duration) update {
	u := update{host: stored.Host, key: stored.Subject, seen: seen, deletes: stored.Deletes()}
	var err error
	switch {
	case u.deletes, !config.IsMachineName(u.host):
	case u.key == fleet.BeatKey(u.host):
		var beat fleet.Beat
		if beat, err = fleet.Decode[fleet.Beat](stored.Data); err == nil {
			beat.Problems = beat.Problems[:min(len(beat.Problems), mostProblems)]
			u.beat, u.skew = &beat, stored.Time.Add(ahead).Sub(beat.Sent)
		}
	default:
		var state fleet.AgentState
		if state, err = fleet.Decode[fleet.AgentState](stored.Data); err == nil && isWord(state.Agent.ID) && u.key == fleet.AgentKey(u.host, state.Agent.ID) {
			u.agent = &state.Agent
			adopt(u.agent, u.host)
		}
	}
	u.newer = errors.Is(err, fleet.ErrNewer)
	return u
}

func (u update) apply(hosts map[string]*host) {
	h := hosts[u.host]
	if h == nil {
		h = &host{agents: map[string]*agent.Agent{}, seen: u.seen}
		hosts[u.host] = h
	}
	switch {
	case u.beat != nil:
		h.beat, h.seen, h.newer = u.beat, u.seen, false
		if (u.skew - h.skew).Abs() >= leastSkew {
			h.skew = u.skew.Round(time.Second)
		}
	case u.agent != nil && (len(h.agents) < mostAgents || h.agents[u.key] != nil):
		h.agents[u.key] = u.agent
	case u.newer, u.deletes:
		delete(h.agents, u.key)
		if u.key == fleet.BeatKey(u.host) {
			h.beat, h.seen, h.newer = nil, u.seen, u.newer
		}
	}
	if h.beat == nil && len(h.agents) == 0 && !h.newer {
		delete(hosts, u.host)
	}
}

// adopt overrules what an agent's own machine says of where it is, and leaves no value that a face cannot show.
func adopt(a *agent.Agent, hostName string) {
	a.Host, a.Remote, a.Stale = hostName, true, false
	if !slices.Contains(agent.States, a.State) {
		a.State = agent.Unknown
	}
	// The faces take these for agentwatch's own words, and do not mark them as untrusted.
	keepWord(&a.ID)
	keepWord(&a.Program)
	keepWord(&a.WorstCheck)
	if a.Verdict != nil {
		keepWord(a.Verdict)
	}
	if d := a.Dialog; d != nil {
		keepWord(&d.Kind)
		keepWord(&d.Fingerprint)
		if d.Options = append([]agent.Option{}, d.Options...); d.Risk != nil && !isWord(string(d.Risk.Level)) {
			d.Risk.Level = agent.RiskUnknown
		}
	}
	if p := a.Pulse; p != nil && (len(p.Counts) > agent.PulseMinutes || slices.ContainsFunc(p.Counts, func(n int) bool { return n < 0 })) {
		a.Pulse = nil
	}
	if a.ContextUsed != nil {
		a.ContextUsed = new(min(max(*a.ContextUsed, 0), 1))
	}
}

func isWord(s string) bool {
	const longest = 80
	return s != "" && len(s) <= longest && !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.+", r)
	})
}

func keepWord[S ~string](s *S) {
	if !isWord(string(*s)) {
		*s = ""
	}
}

// shown is one of its agents as it is listed.
func (h *host) shown(a *agent.Agent) agent.Agent {
	shown := shifted(*a, h.skew)
	shown.Stale = h.stale()
	return shown
}

// shifted moves an agent's times to another clock.
func shifted(a agent.Agent, skew time.Duration) agent.Agent {
	if skew == 0 {
		return a
	}
	a.Since, a.Started = shiftedTime(a.Since, skew), shiftedTime(a.Started, skew)
	if a.Pulse != nil {
		a.Pulse = &agent.Pulse{Minute: shiftedTime(a.Pulse.Minute, skew.Round(time.Minute)), Counts: a.Pulse.Counts}
	}
	a.Muted = shiftedMute(a.Muted, skew)
	return a
}

// shiftedTime keeps a time that is not known as it is.
func shiftedTime(t time.Time, skew time.Duration) time.Time {
	if t.IsZero() {
		return t
	}
	return t.Add(skew)
}

func shiftedMute(mute *agent.Mute, skew time.Duration) *agent.Mute {
	if mute == nil {
		return nil
	}
	moved := &agent.Mute{Since: shiftedTime(mute.Since, skew)}
	if mute.Until != nil {
		moved.Until = new(shiftedTime(*mute.Until, skew))
	}
	return moved
}
