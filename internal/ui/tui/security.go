package tui

import (
	"context"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

// securityScan is a second link, whose verdicts take in the security checks and connections, and stand in for those
// of the first. Asking the daemon for them instead would change what it alerts on.
type securityScan struct {
	wanted bool
	stop   context.CancelFunc
	link   Link
	// health is by ref, and nil until the scan's first list.
	health map[string]agent.Health
}

func (m *model) securityOn() bool { return m.ChecksSecurity || m.security.wanted }

func (m *model) connectionsOn() bool {
	return !m.OnlyLog && (m.SamplesConnections || m.security.wanted)
}

// scanAdds reports whether the scan checks anything that the first link does not.
func (m *model) scanAdds() bool { return !m.ChecksSecurity || !m.SamplesConnections && !m.OnlyLog }

// securityBadge is for the header, in full and where room is short. The default setting has none.
func (m *model) securityBadge() (full, short line) {
	unchecked := func(a agent.Agent) bool { return a.Remote && a.Scores.SkipSecurity() }
	switch {
	case !m.securityOn():
		return warning.of("security not checked"), warning.of("security off")
	case slices.ContainsFunc(m.all.Agents, unchecked):
		return warning.of("security not checked on every machine"), warning.of("security partly off")
	case m.connectionsOn():
		return branch.of("◈ connections"), branch.of("◈")
	}
	return nil, nil
}

func (m *model) toggleSecurity() {
	switch {
	case !m.scanAdds():
		m.tell(plain, "All security checks are on already.")
	case m.security.wanted && m.ChecksSecurity:
		m.stopScan()
		m.tell(plain, "Connections are no longer sampled. The security checks still run on logs.")
		return
	case m.security.wanted:
		m.stopScan()
		m.tell(plain, "The security checks are off.")
		return
	default:
		m.security.wanted = true
		if m.connectionsOn() {
			m.tell(plain, "The security checks run on logs, and connections are sampled too.")
		}
	}
	m.openTab(findingsTab)
}

func (m *model) stopScan() {
	if m.security.stop != nil {
		m.security.stop()
	}
	m.security = securityScan{}
	m.relist()
}

func (m *model) startScanIfWanted() {
	if !m.security.wanted || !m.scanAdds() || m.security.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(m.ctx)
	m.security.stop = stop
	m.links.Go(func() {
		err := m.followScan(ctx)
		m.post(ctx, func() {
			m.stopScan()
			m.tell(danger, "The security checks have stopped: %v", err)
		})
	})
}

func (m *model) followScan(ctx context.Context) error {
	link, err := m.Scan(ctx)
	if err != nil {
		return err
	}
	defer link.Close()
	return link.Watch(ctx, func(list api.Agents) {
		health := make(map[string]agent.Health, len(list.Agents))
		for i := range list.Agents {
			if a := &list.Agents[i]; a.Verdict != nil {
				health[a.Ref()] = a.Health
			}
		}
		m.post(ctx, func() {
			m.security.link, m.security.health = link, health
			m.relist()
		})
	})
}

// applied gives the agent with the scan's verdict. The rest stays, as hooks tell the daemon more than a log does.
func (s *securityScan) applied(a *agent.Agent) *agent.Agent {
	health, scanned := s.health[a.Ref()]
	if !scanned {
		return a
	}
	both := *a
	both.Verdict, both.Scores, both.WorstCheck, both.OpenFindings = health.Verdict, health.Scores, health.WorstCheck, health.OpenFindings
	both.SecurityNotChecked = health.SecurityNotChecked
	return &both
}

// reviewer is the link that judges an agent.
func (m *model) reviewer(a *agent.Agent) Link {
	if _, scanned := m.security.health[a.Ref()]; scanned {
		return m.security.link
	}
	return m.link
}
