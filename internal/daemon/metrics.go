package daemon

import (
	"context"
	"net/http"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/daemon/metrics"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/store"
)

func (d *daemon) newMetrics() *metrics.Metrics {
	tab := history.Tab{Opened: d.started}
	return metrics.New(metrics.Options{
		Version: d.Version, Started: d.started, Now: time.Now,
		Health: func() (bool, []agent.Problem) { return d.Look() != nil, d.Problems() },
		Prices: func() *cost.Table { return d.Rules().Prices },
		Spent: func(ctx context.Context, prices *cost.Table) (spent metrics.Spending, err error) {
			err = store.Briefly(ctx, d.Dirs.State, func(db *store.Store) (err error) {
				spent, err = tab.Sum(ctx, db, prices, time.Now())
				return err
			})
			return spent, err
		},
	})
}

// Metrics makes the daemon an api.Measured.
func (d *daemon) Metrics() http.Handler { return d.metrics }
