package reach

import (
	"context"
	"errors"

	"agentwatch/internal/api"
	"agentwatch/internal/daemon"
	"agentwatch/internal/fleet"
	"agentwatch/internal/text"
)

// Connect gives the API to a command that stays open: the daemon's, or else that of a watcher in this process.
func (sc Scope) Connect(ctx context.Context) (client *api.Client, stop func(), err error) {
	if sc.Fleet {
		return sc.aroundFleet(ctx, sc.connectHere)
	}
	return sc.connectHere(ctx)
}

func (sc Scope) connectHere(ctx context.Context) (client *api.Client, stop func(), err error) {
	link, silence := sc.reachDaemon(ctx)
	if link != nil {
		// A second watcher beside the daemon would serve a page whose mutes that does not hear of.
		const remedy = "set 'security: true' in config.yaml, which it takes up at once"
		if settings, _ := sc.Config(); sc.Security && !settings.ChecksSecurity() {
			return nil, nil, errors.New("the daemon runs without the security checks; " + remedy)
		} else if sc.Security && !settings.SamplesConnections() {
			sc.Remark("the daemon runs the security checks on logs, but samples no connections; " + remedy)
		}
		return link.Client, func() {}, nil
	}
	if silence != nil {
		sc.Remark("%s", text.OneLine(silence.Error()))
	}
	return sc.Embed(ctx)
}

// Embed watches in this process, whether or not a daemon runs.
func (sc Scope) Embed(ctx context.Context) (client *api.Client, stop func(), err error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, nil, err
	}
	handler, stop, err := daemon.Embed(ctx, sc.DaemonOptions(dirs))
	if err != nil {
		return nil, nil, err
	}
	return api.ClientOf(handler), stop, nil
}

// WithFleet gives the API of the whole fleet, in which own answers for this machine.
func (sc Scope) WithFleet(ctx context.Context, own *api.Client) (client *api.Client, stop func(), err error) {
	return sc.aroundFleet(ctx, func(context.Context) (*api.Client, func(), error) { return own, func() {}, nil })
}

// aroundFleet outlasts a hub that is away. A hub's machine that has not joined is left out, and connectOwn not called.
func (sc Scope) aroundFleet(
	ctx context.Context, connectOwn func(context.Context) (*api.Client, func(), error),
) (client *api.Client, stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	v, stopView, err := sc.viewFleet(ctx)
	if err != nil {
		cancel()
		return nil, nil, err
	}
	stop = func() { cancel(); stopView() }
	var own *api.Client
	if v.Self != fleet.Owner {
		var stopOwn func()
		if own, stopOwn, err = connectOwn(ctx); err != nil {
			stop()
			return nil, nil, err
		}
		stop = func() { cancel(); stopView(); stopOwn() }
		v.WatchHome(ctx, own)
	}
	if client, err = sc.fleetClient(v, own); err != nil {
		stop()
		return nil, nil, err
	}
	return client, stop, nil
}
