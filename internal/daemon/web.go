package daemon

import (
	"context"
	"fmt"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/pause"
)

// WebServer serves the dashboard for browsers until the context ends.
type WebServer func(context.Context, config.Web, *api.Client) error

// retryWebAfter is the wait for a port to come free, or for a VPN to bring up its address.
const retryWebAfter = 5 * time.Second

// keepWeb serves the dashboard as the config says, and starts it anew when that changes.
func (d *daemon) keepWeb(ctx context.Context) {
	for ctx.Err() == nil {
		wanted := d.settings.Load().config.Web
		current, end := context.WithCancel(ctx)
		go every(current, reloadEvery, func() {
			if d.settings.Load().config.Web != wanted {
				end()
			}
		})
		if wanted.Enabled && d.Web != nil {
			d.serveWeb(current, wanted)
		}
		<-current.Done()
		end()
		d.webFault.Store(nil)
	}
}

func (d *daemon) serveWeb(ctx context.Context, settings config.Web) {
	client := api.ClientOf(api.NewHandler(d, d.journal))
	for {
		// A start that fails does so at once, so one that has lasted is no longer a problem.
		recovered := time.AfterFunc(time.Second, func() { d.webFault.Store(nil) })
		err := d.Web(ctx, settings, client)
		if recovered.Stop(); err == nil {
			return
		}
		err = fmt.Errorf("the web dashboard is not served: %w", err)
		if d.webFault.Swap(&err) == nil {
			d.log.Error("web", "error", err)
		}
		if !pause.For(ctx, retryWebAfter) {
			return
		}
	}
}
