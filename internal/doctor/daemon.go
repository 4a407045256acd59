package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon"
	"agentwatch/internal/daemon/service"
	"agentwatch/internal/fleet/view"
	"agentwatch/internal/history"
)

func (x *exam) askDaemon(ctx context.Context) (api.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	return api.NewClient(x.dirs.State).Status(ctx)
}

// serviceFile is the path of the installed service, or "".
func (x *exam) serviceFile() string {
	if unit, err := service.New(runtime.GOOS, x.dirs, []string{x.Binary}, x.Getenv); err == nil && exists(unit.Path) {
		return unit.Path
	}
	return ""
}

// restart is the fix that leaves a service running this binary, too.
func (x *exam) restart() string {
	if x.serviceFile() != "" {
		return "run 'agentwatch daemon install' again"
	}
	return "run 'agentwatch daemon stop && agentwatch daemon start'"
}

func (x *exam) examineDaemon(context.Context) []Result {
	status, err := x.daemon()
	if err != nil {
		return []Result{x.withoutDaemon(err)}
	}
	results := []Result{fine("running as process %d since %s", status.PID, status.Started.Local().Format("2 Jan 15:04"))}
	if status.Build != x.Build {
		results[0] = Result{Status: Warning, Fix: x.restart(),
			Message: fmt.Sprintf("process %d runs another build of agentwatch (%s) than this one", status.PID, status.Version)}
	}
	if len(status.TmuxSockets) > 0 && len(x.Sockets) == 0 {
		results = append(results, Result{Status: Note, Message: "it watches only " + strings.Join(status.TmuxSockets, ", "),
			Fix: "to watch every tmux server, " + x.restart()})
	}
	for _, p := range status.Problems {
		switch {
		case p.Source == api.SourceDaemon:
			results = append(results, problem(Failed, p.Message, x.restart()))
		case !x.toldElsewhere(p):
			results = append(results, problem(Warning, "it reports: "+p.Message, "see "+daemon.LogPath(x.dirs)+", mend the cause, then "+x.restart()))
		}
	}
	return results
}

func (x *exam) withoutDaemon(silence error) Result {
	pid, running, err := daemon.Running(x.dirs.State)
	switch {
	case running:
		return problem(Failed, fmt.Sprintf("process %d holds the daemon's lock, but does not answer%s", pid, reason(silence)), x.restart())
	case err != nil && exists(x.dirs.State+"/run"):
		return problem(Failed, err.Error(), x.restart())
	case !errors.Is(silence, api.ErrNotRunning) && exists(x.dirs.State+"/run"):
		return problem(Failed, "it cannot start"+reason(silence), x.restart())
	case x.serviceFile() != "":
		return Result{Status: Failed, Message: "it is installed as " + x.serviceFile() + ", but is not running, so nobody is alerted",
			Fix: x.restart() + "; if it stops again, 'agentwatch daemon run' shows why"}
	}
	// A daemon that is stopped takes its socket away.
	if _, err := os.Lstat(api.SocketPath(x.dirs.State)); err == nil {
		return Result{Status: Warning, Message: "it ended without being stopped, by a crash, a kill or a restart of the machine, so nobody is alerted",
			Fix: "run 'agentwatch daemon start', or 'agentwatch daemon install' to have it restarted; a crash is in " + daemon.ErrorPath(x.dirs)}
	}
	return Result{Status: Note, Message: "not running, so nobody is alerted and no event is kept",
		Fix: "run 'agentwatch daemon start', or 'agentwatch daemon install' to start it at every login"}
}

// reason is the cause inside a client's error, after a colon, or "" if it says nothing new.
func reason(silence error) string {
	if cause := errors.Unwrap(silence); cause != nil && !errors.Is(cause, context.DeadlineExceeded) {
		return ": " + cause.Error()
	}
	return ""
}

// toldElsewhere reports whether another area gives one of the daemon's problems.
func (x *exam) toldElsewhere(p agent.Problem) bool {
	switch p.Source {
	case sourceAlerts, sourceWeb, view.Source, "detector", history.RiskRulesSource:
		return true
	case "config":
		_, err := x.config()
		return err != nil
	}
	look, _ := x.look()
	return look != nil && slices.Contains(look.Problems, p)
}

// daemonReports gives the daemon's problems with one of its parts.
func (x *exam) daemonReports(source, usualFix string) (results []Result) {
	status, _ := x.daemon() // one that is silent has none to tell
	for _, p := range status.Problems {
		if p.Source == source {
			results = append(results, problem(Failed, "the daemon reports: "+p.Message, usualFix))
		}
	}
	return results
}

// needsDaemon is a warning if no daemon runs, which a setting then waits for in vain.
func (x *exam) needsDaemon(setting string) []Result {
	if _, err := x.daemon(); errors.Is(err, api.ErrNotRunning) {
		return []Result{{Status: Warning, Message: setting + ", but that needs the daemon, which is not running", Fix: "run 'agentwatch daemon start'"}}
	}
	return nil
}
