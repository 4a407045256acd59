package cli

import (
	"context"
	"errors"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/fleet"
	"agentwatch/internal/text"
)

// connect gives the API to a command that stays open: the daemon's, or else that of a watcher in this process.
func (e *env) connect(ctx context.Context) (client *api.Client, stop func(), err error) {
	if e.fleet {
		return e.connectFleet(ctx)
	}
	return e.connectHere(ctx)
}

func (e *env) connectHere(ctx context.Context) (client *api.Client, stop func(), err error) {
	link, silence := e.reachDaemon(ctx)
	if link != nil {
		// A second watcher beside the daemon would serve a page whose mutes that does not hear of.
		if settings, _ := e.config(); e.security && !settings.Security {
			return nil, nil, errors.New("the daemon runs without the security checks; set 'security: true' in config.yaml, which it takes up at once")
		}
		return link.Client, func() {}, nil
	}
	if silence != nil {
		e.remark("%s", text.OneLine(silence.Error()))
	}
	dirs, err := e.dirs()
	if err != nil {
		return nil, nil, err
	}
	handler, stop, err := daemon.Embed(ctx, e.daemonOptions(dirs))
	if err != nil {
		return nil, nil, err
	}
	return api.ClientOf(handler), stop, nil
}

func (e *env) daemonOptions(dirs config.Dirs) daemon.Options {
	return daemon.Options{Dirs: dirs, Sockets: e.sockets(), Getenv: e.getenv, Version: version(), Build: buildStamp(), Security: e.security}
}

// connectFleet is connect under --fleet. It outlasts a hub that is away.
func (e *env) connectFleet(ctx context.Context) (client *api.Client, stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	stopView, stopOwn := func() {}, func() {}
	stop = func() { cancel(); stopView(); stopOwn() }
	v, stopViewing, err := e.viewFleet(ctx)
	if err != nil {
		cancel()
		return nil, nil, err
	}
	stopView = stopViewing
	var own *api.Client
	if v.Self != fleet.Owner {
		var stopWatching func()
		if own, stopWatching, err = e.connectHere(ctx); err == nil {
			stopOwn = stopWatching
			v.WatchHome(ctx, own)
		}
	}
	if err == nil {
		client, err = e.fleetClient(v, own)
	}
	if err != nil {
		stop()
		return nil, nil, err
	}
	return client, stop, nil
}
