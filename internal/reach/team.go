package reach

import (
	"context"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/daemon/teams"
	"agentwatch/internal/history"
	"agentwatch/internal/watch"
)

// Teams asks the daemon, or else looks.
func (sc Scope) Teams(ctx context.Context, query teams.Query) (agent.Teams, error) {
	link, silence := sc.reachDaemon(ctx)
	if link != nil {
		return link.Teams(ctx, query.Dir, query.Verdicts)
	}
	if silence != nil {
		sc.Remark("%v", silence)
	}
	dirs, err := sc.dirs()
	if err != nil {
		return agent.Teams{}, err
	}
	settings, rules, err := sc.Rules()
	if err != nil {
		return agent.Teams{}, err
	}
	look, err := sc.lookWithHealth(ctx, false)
	if err != nil {
		return agent.Teams{}, err
	}
	sc.RemarkProblems(look.Problems)
	review := func(s *watch.Sighting) *history.Review { return reviewOpenFindings(ctx, s, rules) }
	return teams.Surveyor{Dirs: dirs, Review: review}.Show(ctx, look, settings.Team, query), nil
}

// reviewOpenFindings reads a log again only if its health, which knows what was acknowledged, has open findings.
func reviewOpenFindings(ctx context.Context, s *watch.Sighting, rules history.Rules) *history.Review {
	if len(s.Agent.OpenFindings) == 0 {
		return nil
	}
	review, err := history.ReviewLog(ctx, *s.Binding.Log, rules)
	if err != nil {
		return nil // the look has reported it
	}
	review.Findings = slices.DeleteFunc(review.Findings, func(f agent.Finding) bool { return !slices.Contains(s.Agent.OpenFindings, f.ID) })
	return review
}
