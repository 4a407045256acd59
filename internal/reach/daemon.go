package reach

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/source/tmux"
)

// DaemonPatience is how long a command waits for one answer before it looks for itself.
const DaemonPatience = time.Second

// daemonLink is a daemon that has just answered.
type daemonLink struct {
	*api.Client
	status api.Status
}

// reachDaemon is nil unless a daemon is ready and watches what this command would. The error is for one that should
// have answered.
func (sc Scope) reachDaemon(ctx context.Context) (*daemonLink, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, nil //nolint:nilerr // with no home there is no daemon
	}
	client := api.NewClient(dirs.State)
	status, err := patiently(ctx, client.Status)
	switch {
	case errors.Is(err, api.ErrNotRunning):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("%w; see 'agentwatch daemon status'", err)
	case !status.Ready:
		if i := slices.IndexFunc(status.Problems, func(p agent.Problem) bool { return p.Source == api.SourceDaemon }); i >= 0 {
			return nil, errors.New(status.Problems[i].Message)
		}
		return nil, nil
	case !SameSockets(status.TmuxSockets, sc.Sockets):
		return nil, nil
	}
	return &daemonLink{client, status}, nil
}

func patiently[T any](ctx context.Context, ask func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, DaemonPatience)
	defer cancel()
	return ask(ctx)
}

// SameSockets reports whether two lists name the same tmux servers.
func SameSockets(a, b []string) bool {
	both := len(tmux.Distinct(slices.Concat(a, b)))
	return both == len(tmux.Distinct(a)) && both == len(tmux.Distinct(b))
}

// DaemonOptions are those of a daemon that watches this scope.
func (sc Scope) DaemonOptions(dirs config.Dirs) daemon.Options {
	return daemon.Options{Dirs: dirs, Sockets: sc.Sockets, Getenv: sc.Getenv, Version: sc.Version, Build: sc.Build, Security: sc.Security}
}

// DaemonRuns reports whether Connect would use a daemon now.
func (sc Scope) DaemonRuns(ctx context.Context) bool {
	link, _ := sc.reachDaemon(ctx)
	return link != nil
}
