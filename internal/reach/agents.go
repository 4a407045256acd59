package reach

import (
	"context"
	"net/http"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
)

// listAgents asks the daemon, or else looks.
func (sc Scope) listAgents(ctx context.Context, allPanes bool, lookWith looker) (api.Agents, error) {
	link, silence := sc.reachDaemon(ctx)
	if link == nil {
		return sc.listWithoutDaemon(ctx, allPanes, lookWith, silence)
	}
	list, err := patiently(ctx, link.Agents)
	if err != nil {
		return sc.listWithoutDaemon(ctx, allPanes, lookWith, err)
	}
	if !allPanes {
		return list, nil
	}
	// The daemon keeps no pane without an agent.
	look, err := sc.look(ctx, true)
	if err != nil {
		return list, err
	}
	all := look.Snapshot().Agents
	for i := range all {
		if known := slices.IndexFunc(list.Agents, func(a agent.Agent) bool { return a.ID == all[i].ID }); known >= 0 {
			all[i] = list.Agents[known]
		}
	}
	slices.SortStableFunc(all, func(a, b agent.Agent) int { return state.CompareNeed(&a, &b) })
	list.Agents = all
	return list, nil
}

// listWithoutDaemon looks. If a daemon has failed to answer, that is a problem: its user expects alerts.
func (sc Scope) listWithoutDaemon(ctx context.Context, allPanes bool, lookWith looker, silence error) (api.Agents, error) {
	look, err := lookWith(ctx, allPanes)
	if err != nil {
		return api.Agents{}, err
	}
	if silence != nil {
		look.AddProblem(api.SourceDaemon, silence)
	}
	return api.List(look), nil
}

// findAgent finds the agent or the pane that a user names.
func (sc Scope) findAgent(ctx context.Context, query string) (api.Detail, error) {
	return sc.findAgentWith(ctx, query, sc.look)
}

// findAgentWith also looks when the daemon knows no such agent, which may have only just started, or be a plain pane.
func (sc Scope) findAgentWith(ctx context.Context, query string, lookWith looker) (api.Detail, error) {
	link, silence := sc.reachDaemon(ctx)
	if silence != nil {
		sc.Remark("%s", text.OneLine(silence.Error()))
	}
	if link != nil {
		found, err := patiently(ctx, func(ctx context.Context) (api.Detail, error) {
			return link.Agent(ctx, query, tmux.OwnSocket(sc.Getenv))
		})
		if err == nil || api.HasStatus(err, http.StatusConflict) {
			sc.RemarkProblems(link.status.Problems)
			return found, err
		}
	}
	found, err := sc.sight(ctx, query, lookWith)
	if err != nil {
		return api.Detail{}, err
	}
	found.ReadSecrets(ctx)
	return api.Describe(found), nil
}

// Explain gives all that is known of an agent, on whichever machine it runs.
func (sc Scope) Explain(ctx context.Context, query string) (api.Detail, error) {
	far, query, err := sc.findFar(ctx, query)
	switch {
	case err != nil:
		return api.Detail{}, err
	case far != nil:
		defer far.stop()
		return far.view.Detail(ctx, far.Agent), nil
	}
	return sc.findAgentWith(ctx, query, sc.lookWithHealth)
}

// CountStates leaves out plain panes, and the agents of a stale machine.
func CountStates(agents []agent.Agent) map[agent.State]int {
	counts := map[agent.State]int{}
	for i := range agents {
		if agents[i].IsAgent() && !agents[i].Stale {
			counts[agents[i].State]++
		}
	}
	return counts
}

// CountAgents is for a status bar, which asks every few seconds. It takes only the counts from the daemon, and without
// one checks no transcript.
func (sc Scope) CountAgents(ctx context.Context) (states map[agent.State]int, problems int, err error) {
	link, silence := sc.reachDaemon(ctx)
	if link != nil {
		return link.status.States, len(link.status.Problems), nil
	}
	if _, err := sc.Config(); err != nil {
		return nil, 0, err
	}
	list, err := sc.listWithoutDaemon(ctx, false, sc.look, silence)
	return CountStates(list.Agents), len(list.Problems), err
}

// Status lists the agents with their health, and with allPanes the panes that run none.
func (sc Scope) Status(ctx context.Context, allPanes bool) (api.Agents, error) {
	if sc.Fleet {
		return sc.listFleet(ctx, allPanes)
	}
	return sc.listAgents(ctx, allPanes, sc.lookWithHealth)
}

// OwnAgents lists this machine's agents. It is quicker than Status, as their health may be left out.
func (sc Scope) OwnAgents(ctx context.Context) (api.Agents, error) {
	return sc.listAgents(ctx, false, sc.look)
}
