package daemon

import (
	"context"
	"fmt"
	"sync"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/pause"
)

// WebServer serves the dashboard for browsers until the context ends.
type WebServer func(context.Context, config.Web, *api.Client) error

const (
	// retryAfter is the wait for a port to come free, or for a VPN to bring up its address.
	retryAfter = 3 * time.Second
	// startsWithin is how long a part must last to be no problem any more. A start that fails does so at once.
	startsWithin = time.Second
)

// optional is a part that runs only while its setting asks for it, and is started anew when that changes.
type optional[Setting comparable] struct {
	setting func(config.Config) (_ Setting, wanted bool)
	// run returns nil once its context has ended.
	run   func(context.Context, Setting) error
	fault *fault
}

func (o optional[Setting]) keep(ctx context.Context, d *daemon) {
	for ctx.Err() == nil {
		reloaded := d.reloads.Changed()
		setting, wanted := o.setting(d.settings.Load().config)
		current, end := context.WithCancel(ctx)
		var running sync.WaitGroup
		if wanted {
			running.Go(func() { o.retry(current, d, setting) })
		}
		for latest := setting; latest == setting && ctx.Err() == nil; latest, _ = o.setting(d.settings.Load().config) {
			select {
			case <-ctx.Done():
			case <-reloaded:
				reloaded = d.reloads.Changed()
			}
		}
		end()
		running.Wait()
		o.fault.set(nil)
	}
}

func (o optional[Setting]) retry(ctx context.Context, d *daemon, setting Setting) {
	for {
		started := time.AfterFunc(startsWithin, func() { o.fault.set(nil) })
		err := o.run(ctx, setting)
		if started.Stop(); err == nil {
			return
		}
		if o.fault.get() == nil {
			d.log.Error("a part cannot start", "error", err)
		}
		if o.fault.set(err); !pause.For(ctx, retryAfter) {
			return
		}
	}
}

func (d *daemon) keepWeb(ctx context.Context) {
	optional[config.Web]{
		setting: func(c config.Config) (config.Web, bool) { return c.Web, c.Web.Enabled && d.Web != nil },
		run: func(ctx context.Context, settings config.Web) error {
			if err := d.Web(ctx, settings, api.ClientOf(api.NewHandler(d, d.journal))); err != nil {
				return fmt.Errorf("the web dashboard is not served: %w", err)
			}
			return nil
		},
		fault: &d.webFault,
	}.keep(ctx, d)
}

func (d *daemon) keepMetrics(ctx context.Context) {
	optional[string]{
		setting: func(c config.Config) (string, bool) { return string(c.Metrics.Listen), c.Metrics.Listen != "" },
		run:     d.metrics.Serve,
		fault:   &d.metricsFault,
	}.keep(ctx, d)
}

func (d *daemon) keepTeams(ctx context.Context) {
	optional[bool]{
		setting: func(c config.Config) (bool, bool) { return c.Team.Enabled, c.Team.Enabled },
		run:     func(ctx context.Context, _ bool) error { d.teams.Run(ctx); return nil },
		fault:   new(fault),
	}.keep(ctx, d)
}
