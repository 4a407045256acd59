package mcp

import (
	"net/http"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/history"
)

func TestAnAgentOfASilentMachineIsNeitherIdleNorAsking(t *testing.T) {
	client := api.ClientOf(api.Relay(nil, api.Gives(func(*http.Request) (list api.Agents, _ error) {
		list.Agents = []agent.Agent{
			{ID: "here", State: agent.Idle},
			{ID: "a", Host: "box", Remote: true, Stale: true, State: agent.Idle},
			{ID: "b", Host: "box", Remote: true, Stale: true, State: agent.Blocked, Dialog: &agent.Dialog{}},
		}
		return list, nil
	})))
	for state, want := range map[agent.State]int{agent.Idle: 1, agent.Blocked: 0, agent.Unknown: 2} {
		list, err := new(server).listAgents(t.Context(), client, listInput{States: []string{string(state)}})
		if err != nil || len(list.Agents) != want {
			t.Errorf("%s: %+v, %v", state, list, err)
		}
		for _, a := range list.Agents {
			if a.State != state || a.Dialog != nil {
				t.Errorf("%s: %+v", state, a)
			}
		}
	}
}

func TestCostByHostNamesTheHost(t *testing.T) {
	client := api.ClientOf(api.Relay(nil, api.Gives(func(*http.Request) (api.Report, error) {
		return api.Report{Rows: []api.ReportRow{{Key: history.Key{Host: "box"}}}}, nil
	})))
	report, err := new(server).getCost(t.Context(), client, costInput{By: []string{"host"}})
	if err != nil || len(report.Rows) != 1 || report.Rows[0].Untrusted.Group != "box" {
		t.Errorf("got %+v, %v", report, err)
	}
}
