// Package daemon is the process that watches all the time. It wires the loop to the journal and the API.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon/alerting"
	"agentwatch/internal/daemon/journal"
	"agentwatch/internal/daemon/metrics"
	"agentwatch/internal/daemon/teams"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/watch"
	"agentwatch/internal/watch/tail"
)

// Options say what a daemon watches and where it keeps its files.
type Options struct {
	Dirs config.Dirs
	// Sockets restricts the tmux servers. The paths are absolute.
	Sockets []string
	Getenv  func(string) string
	// Build changes with the binary.
	Version, Build string
	// Security acts as `security: true`, whatever the config says.
	Security bool
	// Echo, if set, gets a copy of the log.
	Echo io.Writer
	// Web, if set, is run while the config asks for the dashboard.
	Web WebServer
}

type daemon struct {
	Options
	changes
	// embedded is set inside a dashboard, where nobody is alerted and no event is stored.
	embedded bool
	started  time.Time
	logFile  *logFile
	log      *slog.Logger
	settings atomic.Pointer[settings]
	monitor  *watch.Monitor
	tails    *tail.Tails
	journal  *journal.Journal
	alerter  *alerting.Alerter
	teams    *teams.Watcher
	fleet    fleetPart

	metrics *metrics.Metrics
	// stamp is that of the files from which the first settings were read. reloads tells of later ones.
	stamp   string
	reloads changes

	// reporting lets one report at a time read the logs.
	reporting sync.Mutex
	stalled   atomic.Bool
	detectors atomic.Pointer[screen.Catalog]
	// unrecorded is why an embedded watcher's last attempt to type is not in the history.
	unrecorded             fault
	webFault, metricsFault fault
}

const (
	// requestGrace is how long a request may go on once the daemon stops.
	requestGrace   = time.Second
	checkLockEvery = 2 * time.Second
)

var errLockLost = errors.New("the daemon's lock file was removed; start the daemon again")

func newDaemon(options Options) (*daemon, error) {
	d := &daemon{Options: options, started: time.Now(), stamp: filesStamp(options.Dirs), logFile: &logFile{}, log: slog.New(slog.DiscardHandler)}
	first, err := options.loadSettings()
	d.settings.Store(first)
	return d, err
}

// Run watches until the context ends.
func Run(ctx context.Context, options Options) error {
	d, err := newDaemon(options)
	if err != nil {
		return err
	}
	lock, err := takeLock(options.Dirs.State)
	if err != nil {
		return err
	}
	defer lock.release()

	d.logFile = openLog(options.Dirs, options.Echo)
	defer d.logFile.file.Close()
	d.log = d.logFile.logger()
	d.log.Info("started", "version", d.Version, "pid", os.Getpid())
	if err := d.run(ctx, lock); err != nil {
		d.log.Error("stopped", "error", err)
		return err
	}
	d.log.Info("stopped")
	return nil
}

func (d *daemon) run(outer context.Context, lock *instanceLock) error {
	listener, err := api.Listen(api.SocketPath(d.Dirs.State))
	if err != nil {
		return fmt.Errorf("cannot open the daemon's socket: %w", err)
	}
	ctx, stop := context.WithCancelCause(outer)
	defer stop(nil)

	d.assemble(ctx, journal.Open(ctx, d.Dirs.State, d.log))
	// These are the parts that only the one daemon runs, and no dashboard's own watcher.
	d.watch(ctx, stop,
		func() { stop(d.serve(ctx, listener)) },
		func() { d.keepMetrics(ctx) },
		func() { d.keepWeb(ctx) },
		func() { d.keepTeams(ctx) },
		func() {
			every(ctx, checkLockEvery, func() {
				if lock.lost() {
					listener.SetUnlinkOnClose(false) // the path may be another daemon's by now
					stop(errLockLost)
				}
			})
		},
	)
	if outer.Err() == nil {
		return context.Cause(ctx)
	}
	return nil
}

func (d *daemon) assemble(ctx context.Context, events *journal.Journal) {
	d.journal = events
	d.monitor = &watch.Monitor{
		Watcher: watch.Watcher{Sockets: d.Sockets, Getenv: d.Getenv, Now: time.Now},
		Log:     d.log, Publish: d.publish,
	}
	places := transcript.Places{Home: d.Dirs.Home, Getenv: d.Getenv}
	d.tails = tail.New(tail.Options{Loop: d.monitor, StateDir: d.Dirs.State, Places: places, Log: d.log, Onlooker: d.embedded}, d.settings.Load().config)
	d.monitor.Companion = d.tails
	d.alerter = d.newAlerter(ctx)
	d.teams = d.newTeamWatcher()
	d.metrics = d.newMetrics()
	d.fleet.ctx = ctx
	d.configure(d.settings.Load())
}

// watch runs the parts until the context ends, and stops them so that the last events are committed.
func (d *daemon) watch(ctx context.Context, stop context.CancelCauseFunc, moreParts ...func()) {
	var parts, writer sync.WaitGroup
	writing, stopWriting := context.WithCancel(context.WithoutCancel(ctx))
	writer.Go(func() { d.journal.Run(writing, d.released) })
	parts.Go(func() { stop(d.monitor.Run(ctx)) })
	parts.Go(func() { d.tails.Run(ctx) })
	parts.Go(func() { d.alerter.Run(ctx) })
	parts.Go(func() { d.reloadOnChange(ctx) })
	parts.Go(func() { every(ctx, askLoopEvery, func() { d.checkLoop(ctx, loopPatience) }) })
	for _, part := range moreParts {
		parts.Go(part)
	}
	parts.Wait()
	d.fleet.halt()
	stopWriting()
	writer.Wait()
}

// publish runs on the loop, and must not block.
func (d *daemon) publish(snapshot agent.Snapshot, events []agent.Event) {
	if !d.embedded {
		d.alerter.Observe(snapshot, events)
	}
	d.metrics.Observe(snapshot)
	d.journal.Append(events)
	d.announce()
}

// released gets the events once they are numbered and committed. It must not block either.
func (d *daemon) released(events []agent.Event) {
	d.alerter.Numbered(events)
	d.metrics.Count(events)
}

func (d *daemon) serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           api.NewHandler(d, d.journal),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       api.WithPeer,
		ErrorLog:          slog.NewLogLogger(d.log.Handler(), slog.LevelError),
		ReadHeaderTimeout: 10 * time.Second,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return fmt.Errorf("serving the API: %w", err)
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), requestGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close()
	}
	<-failed
	return nil
}
