package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/reach"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

func newDaemonCommand(e *env) *cobra.Command {
	return group(&cobra.Command{
		Use:   "daemon",
		Short: "Watch all the time, keep history and send alerts",
		Long: "The daemon watches your agents all the time, keeps their history and alerts you.\n" +
			"Other commands ask it when it runs, and otherwise look for themselves.",
		Example: "  agentwatch daemon start\n  agentwatch daemon install",
	},
		e.daemonCommand("run", "Run the daemon in the foreground", e.runDaemon),
		e.daemonCommand("start", "Start the daemon in the background", e.startDaemon),
		e.daemonCommand("stop", "Stop the daemon", e.stopDaemon),
		newDaemonStatusCommand(e),
		newDaemonInstallCommand(e),
		e.daemonCommand("uninstall", "Stop the installed service, and remove it", e.uninstallDaemon),
	)
}

func (e *env) daemonCommand(name, short string, run func(context.Context, config.Dirs) error) *cobra.Command {
	return &cobra.Command{
		Use: name, Short: short, Example: "  agentwatch daemon " + name, Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dirs, err := e.dirs()
			if err != nil {
				return err
			}
			return run(cmd.Context(), dirs)
		},
	}
}

func (e *env) runDaemon(ctx context.Context, dirs config.Dirs) error {
	options := e.reach().DaemonOptions(dirs)
	options.Web = e.webForDaemon(dirs)
	if e.stderrIsTerminal {
		options.Echo = e.stderr
	}
	return daemon.Run(ctx, options)
}

func (e *env) startDaemon(ctx context.Context, dirs config.Dirs) error {
	status, isNew, err := daemon.Start(ctx, dirs, e.sockets())
	if err != nil {
		return err
	}
	verb := "is already running"
	if isNew {
		verb = "has started"
	}
	e.printf("The daemon %s as process %d. Agents: %s.\n", verb, status.PID, statesInWords(status.States))
	if !reach.SameSockets(status.TmuxSockets, e.sockets()) {
		e.remark("it watches other tmux servers than these; to change that, stop it first")
	}
	e.remarkOnDaemon(status)
	return nil
}

func (e *env) stopDaemon(ctx context.Context, dirs config.Dirs) error {
	pid, err := daemon.Stop(ctx, dirs.State)
	switch {
	case err != nil:
		return err
	case pid == 0:
		e.printf("The daemon is not running.\n")
	default:
		e.printf("The daemon has stopped.\n")
	}
	return nil
}

// daemonStatus is the JSON of `daemon status`.
type daemonStatus struct {
	Running bool   `json:"running"`
	Socket  string `json:"socket"`
	Log     string `json:"log"`
	*api.Status
}

func newDaemonStatusCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := e.daemonCommand("status", "Say whether the daemon runs",
		func(ctx context.Context, dirs config.Dirs) error { return e.showDaemon(ctx, dirs, asJSON) })
	cmd.Annotations = usage.Verdicts("It is not running, or does not answer")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) showDaemon(ctx context.Context, dirs config.Dirs, asJSON bool) error {
	pid, holdsLock, err := daemon.Running(dirs.State)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, reach.DaemonPatience)
	defer cancel()
	result := daemonStatus{Socket: api.SocketPath(dirs.State), Log: daemon.LogPath(dirs)}
	if status, err := api.NewClient(dirs.State).Status(ctx); err == nil {
		result.Running, result.Status = true, &status
	}
	switch {
	case asJSON:
		if err := e.printJSON(result); err != nil {
			return err
		}
	case result.Running:
		e.printDaemon(result)
	case holdsLock:
		e.printf("The daemon is process %d, but does not answer. Restart it: agentwatch daemon stop && agentwatch daemon start\n", pid)
	default:
		e.printf("The daemon is not running. Start it with 'agentwatch daemon start'.\n")
	}
	if !result.Running {
		return exitCode(1)
	}
	return nil
}

func (e *env) printDaemon(d daemonStatus) {
	e.printField("Daemon", fmt.Sprintf("running for %s as process %d", shortDuration(e.now().Sub(d.Started)), d.PID))
	e.printField("Version", d.Version)
	e.printField("Agents", statesInWords(d.States))
	e.printField("Tmux", text.OneLine(strings.Join(d.TmuxSockets, ", ")))
	e.printField("Socket", text.OneLine(e.tilde(d.Socket)))
	e.printField("Log", text.OneLine(e.tilde(d.Log)))
	e.remarkOnDaemon(*d.Status)
}

func (e *env) remarkOnDaemon(status api.Status) {
	e.reach().RemarkProblems(status.Problems)
	if status.Build != buildStamp() {
		e.remark("the daemon is another build of agentwatch than this one; restart it to run the same")
	}
}

func statesInWords(counts map[agent.State]int) string {
	var parts []string
	for _, state := range agent.States {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}
