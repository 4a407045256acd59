package reach

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"agentwatch/internal/api"
	"agentwatch/internal/history"
)

// Ack goes through any daemon that knows the agent, whichever servers it watches, so that it stops alerting.
func (sc Scope) Ack(ctx context.Context, query string, request api.Ack) (api.Acked, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return api.Acked{}, err
	}
	far, query, err := sc.findFar(ctx, query)
	if err != nil {
		return api.Acked{}, err
	}
	if far != nil {
		defer far.stop()
		return far.view.Ack(ctx, far.Agent, request)
	}
	found, err := sc.findAgent(ctx, query)
	if err != nil {
		return api.Acked{}, err
	}
	acked, err := api.NewClient(dirs.State).Ack(ctx, found.Agent.ID, request)
	if errors.Is(err, api.ErrNotRunning) || api.HasStatus(err, http.StatusNotFound) || api.HasStatus(err, http.StatusServiceUnavailable) {
		return sc.ackWithoutDaemon(ctx, found.Agent.ID, request)
	}
	return acked, err
}

func (sc Scope) ackWithoutDaemon(ctx context.Context, agentID string, request api.Ack) (acked api.Acked, err error) {
	_, rules, err := sc.Rules()
	if err != nil {
		return acked, err
	}
	look, err := sc.look(ctx, true)
	if err != nil {
		return acked, err
	}
	found, err := look.Select(agentID)
	if err != nil {
		return acked, err
	}
	if !found.Agent.IsAgent() {
		return acked, fmt.Errorf("no agent runs in %s; 'agentwatch status' lists the agents", found.Agent.Address)
	}
	if found.Binding.Log == nil {
		return acked, fmt.Errorf("%s has no findings, because it has no known transcript: %s", found.Agent.Name, found.Binding.Why)
	}
	review, err := history.ReviewLog(ctx, *found.Binding.Log, rules)
	if err != nil {
		return acked, err
	}
	db, err := sc.OpenStore(ctx)
	if err != nil {
		return acked, err
	}
	defer db.Close()
	if acked.Findings, err = review.Acknowledge(ctx, db, request.Check); err != nil {
		return acked, err
	}
	acks, err := db.Acks(ctx, review.Log.Key())
	review.ApplyAcks(acks)
	acked.Agent = found.Agent
	acked.Agent.Health = review.Health()
	return acked, err
}
