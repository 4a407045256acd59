package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/ui/tui"
)

// dashboardOptions say what a dashboard shows. The zero value is every agent.
type dashboardOptions struct {
	security bool
	// banner stays in the header. Where room is short, only its part before ": " does.
	banner string
	// only is an agent's ref. With log instead, no agent is watched.
	only string
	log  *transcript.Log
}

func addSecurityFlag(cmd *cobra.Command, options *dashboardOptions) {
	cmd.Flags().BoolVarP(&options.security, "security", "s", false, "open the dashboard with the security checks on")
}

// addDashboardAsDefault leaves the status for pipes, and for anyone who gives one of its flags.
func addDashboardAsDefault(e *env, root *cobra.Command) {
	var options dashboardOptions
	addSecurityFlag(root, &options)
	status := root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		wantsStatus := slices.ContainsFunc([]string{"all", "json", "format"}, cmd.Flags().Changed)
		switch {
		case wantsStatus && options.security:
			return errors.New("--security is for the dashboard; to have it in the status, set 'security: true' in config.yaml")
		case wantsStatus, !e.canShowDashboard() && !options.security:
			return status(cmd, args)
		}
		return e.dashboard(cmd.Context(), options)
	}
}

func newWatchAllCommand(e *env) *cobra.Command {
	var options dashboardOptions
	cmd := &cobra.Command{
		Use:     "watch-all",
		Short:   "Open the dashboard of all your agents",
		Long:    "Open the dashboard of all your agents, the one most in need first. Press ? in it for the keys.",
		Example: "  agentwatch watch-all --security\n  tmux bind-key w display-popup -E -w 90% -h 90% agentwatch watch-all",
		Args:    argCount(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return e.dashboard(cmd.Context(), options) },
	}
	addSecurityFlag(cmd, &options)
	return cmd
}

func newWatchCommand(e *env) *cobra.Command {
	var options dashboardOptions
	cmd := &cobra.Command{
		Use:   "watch [AGENT|LOG]",
		Short: "Open the dashboard of one agent, or follow one log",
		Long: `Open the dashboard of one running agent, or follow a transcript as it grows.
LOG is a file or a session's id. Without an argument, the latest session is shown.`,
		Example: "  agentwatch watch shop\n  agentwatch watch --security session.jsonl",
	}
	takeSession(cmd, func(ctx context.Context, name string) error {
		if err := e.chooseSession(ctx, name, &options); err != nil {
			return err
		}
		return e.dashboard(ctx, options)
	})
	addSecurityFlag(cmd, &options)
	return cmd
}

// chooseSession prefers a running agent to its log, unless the user names the file.
func (e *env) chooseSession(ctx context.Context, name string, options *dashboardOptions) error {
	if name != "" {
		if info, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			far, query, err := e.findFar(ctx, name)
			if err != nil {
				return err
			}
			if far != nil {
				far.stop()
				e.fleet, options.only = true, far.Ref()
				return nil
			}
			found, err := e.findAgent(ctx, query)
			if err == nil && found.Agent.IsAgent() {
				options.only = found.Agent.Ref()
				return nil
			} else if err != nil && !errors.Is(err, agent.ErrNoSuchAgent) {
				return err
			}
		}
	}
	log, err := e.resolveLog(ctx, name)
	if err != nil {
		return err
	}
	if name == "" {
		list, _ := e.listAgents(ctx, false, e.look) // without one there is still the log
		for _, a := range list.Agents {
			if a.Transcript != nil && *a.Transcript == log.Path && (log.Session == "" || a.SessionID != nil && *a.SessionID == log.Session) {
				options.only = a.Ref()
				return nil
			}
		}
	}
	options.log = &log
	return nil
}

func (e *env) canShowDashboard() bool {
	return e.stdoutIsTerminal && isTerminal(e.stdin) && e.getenv("TERM") != "dumb"
}

// dashboard runs until the user quits it.
func (e *env) dashboard(ctx context.Context, options dashboardOptions) error {
	if !e.canShowDashboard() {
		return errors.New("the dashboard needs a terminal; in a script, use 'agentwatch status', 'check' or 'events --follow'")
	}
	settings, rules, err := e.rules()
	if err != nil {
		return err
	}
	theme := e.chosenTheme(settings)
	quiet := *e // a remark would be written across the dashboard
	quiet.stderr = io.Discard
	shown := tui.Options{
		Connect: quiet.linkToAgents, Scan: quiet.linkWithSecurity, Jump: quiet.showPane,
		ScoreWord: theme.Word, SecurityWord: score.SecurityWord, Getenv: e.getenv,
		Only: options.only, Security: options.security, AlwaysSecurity: rules.Security, Banner: options.banner,
		Popup: e.getenv("TMUX") != "" && e.getenv("TMUX_PANE") == "",
	}
	if options.log != nil {
		secure := rules
		secure.Security = true
		shown.Only, shown.Connect, shown.Scan = logRef, linkToLog(*options.log, rules), linkToLog(*options.log, secure)
	}
	return tui.Run(ctx, shown)
}

func (e *env) linkToAgents(ctx context.Context) (tui.Link, error) {
	daemonRuns := func(ctx context.Context) bool {
		found, _ := e.reachDaemon(ctx)
		return found != nil
	}
	ranBefore := daemonRuns(ctx)
	client, stop, err := e.connect(ctx)
	if err != nil {
		return tui.Link{}, err
	}
	link := tui.Link{Reviews: client, Live: client, Close: stop}
	// A fleet's client is in this process with or without a daemon.
	if client.InProcess() && (!ranBefore || !daemonRuns(ctx)) {
		link.DaemonRuns = daemonRuns
	}
	return link, nil
}

func (e *env) linkWithSecurity(ctx context.Context) (tui.Link, error) {
	dirs, err := e.dirs()
	if err != nil {
		return tui.Link{}, err
	}
	options := e.daemonOptions(dirs)
	options.Security = true
	handler, stop, err := daemon.Embed(ctx, options)
	if err != nil {
		return tui.Link{}, err
	}
	client := api.ClientOf(handler)
	return tui.Link{Reviews: client, Live: client, Close: stop}, nil
}

// showPane is the dashboard's jump.
func (e *env) showPane(ctx context.Context, a *agent.Agent) (advice string, err error) {
	attached, err := moveTo(ctx, a)
	if own := tmux.OwnSocket(e.getenv); err != nil || attached && own != "" && tmux.SameSocket(own, a.Socket) {
		return "", err
	}
	return fmt.Sprintf("%s is selected in its tmux. To see it: %s", a.Name, attachCommand(a)), nil
}
