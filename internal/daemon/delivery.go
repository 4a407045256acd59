package daemon

import (
	"context"

	"agentwatch/internal/agent"
	"agentwatch/internal/daemon/journal"
	"agentwatch/internal/watch"
)

// Send is the way in for the API and for the daemon's own parts. One that acts for no process, such as the team
// watcher, gives a caller with only a Via.
func (d *daemon) Send(ctx context.Context, to *watch.Sighting, caller agent.Caller, message agent.Message) agent.Delivery {
	return d.courier().Send(ctx, to, caller, message)
}

// Answer is as Send.
func (d *daemon) Answer(ctx context.Context, to *watch.Sighting, caller agent.Caller, answer agent.Answer) agent.Delivery {
	return d.courier().Answer(ctx, to, caller, answer)
}

func (d *daemon) courier() watch.Courier {
	settings := d.settings.Load()
	return watch.Courier{Detectors: *d.detectors.Load(), Config: settings.config, Checks: settings.rules.Options, Record: func(event agent.Event) {
		if d.embedded {
			d.unrecorded.set(Record(d.Dirs.State, event))
		}
		d.journal.Append([]agent.Event{event})
	}}
}

// Record puts an event into the history from outside the daemon, whether or not one runs.
func Record(stateDir string, event agent.Event) error {
	return journal.Deposit(stateDir, event, func() bool {
		_, running, err := Running(stateDir)
		return running || err != nil
	})
}
