package alert

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/score"
)

// toldFinding is a finding that a destination has been sent, while it is open.
type toldFinding struct {
	agent.Finding
	destination string
}

// speaksFor reports whether an alert on one finding makes that on another needless. A loop trips several health checks.
// Each security finding has its own remedy, and is told.
func speaksFor(lead, other agent.Finding) bool {
	return lead.Kind == agent.KindHealth && lead.ID != other.ID && lead.Thread == other.Thread && lead.Severity >= other.Severity &&
		len(score.Problems([]agent.Finding{lead, other})) == 1
}

// onePerProblem drops the findings whose problem the destination has been told of, and holds back those that another
// ready one says better.
func (p *Planner) onePerProblem(ready []*matter, destination string) []*matter {
	var kept []*matter
	for i, m := range ready {
		f := p.agents[m.event.Agent.Ref()]
		if m.kind != agent.AlertFinding || f == nil {
			kept = append(kept, m)
			continue
		}
		finding := *m.event.Finding
		isTold := func(told toldFinding) bool {
			return told.destination == destination && speaksFor(told.Finding, finding)
		}
		leads := func(other *matter) bool {
			if other.kind != agent.AlertFinding || other.event.Agent.Ref() != f.Ref() || !speaksFor(*other.event.Finding, finding) {
				return false
			}
			order := score.ByUrgency(*other.event.Finding, finding)
			return order < 0 || order == 0 && slices.Contains(ready[:i], other)
		}
		if slices.ContainsFunc(f.told, isTold) {
			p.drop(m, destination, "another finding on the same steps has been sent")
		} else if !slices.ContainsFunc(ready, leads) {
			kept = append(kept, m)
		}
	}
	return kept
}
