package reach

import (
	"context"
	"errors"
	"time"

	"agentwatch/internal/act/notify"
	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon/alerting"
)

// TestAlerts leaves it to the daemon if there is one, since its environment may not be this one.
func (sc Scope) TestAlerts(ctx context.Context) (api.AlertTest, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return api.AlertTest{}, err
	}
	settings, err := sc.Config()
	if err != nil {
		return api.AlertTest{}, err
	}
	asking, cancel := context.WithTimeout(ctx, notify.Timeout+5*time.Second)
	defer cancel()
	result, err := api.NewClient(dirs.State).TestAlerts(asking)
	if !errors.Is(err, api.ErrNotRunning) {
		return result, err
	}
	sc.Remark("only the daemon sends real alerts, and it is not running; start it with 'agentwatch daemon start'")
	around := alerting.Surroundings{Getenv: sc.Getenv, Sockets: sc.Sockets, Agents: func() []agent.Agent {
		look, err := sc.look(ctx, false)
		if err != nil {
			return nil // the servers in the usual place are still told
		}
		return look.Snapshot().Agents
	}}
	return api.AlertTest{Destinations: around.Test(ctx, settings)}, nil
}
