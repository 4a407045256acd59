package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/reach"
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

const securityFlagHelp = "also check agents' connections, which asks your DNS resolver; overrides 'security: false'"

func addSecurityFlag(cmd *cobra.Command, options *dashboardOptions) {
	cmd.Flags().BoolVarP(&options.security, "security", "s", false, securityFlagHelp)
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
			return errors.New("--security is for the dashboard; the status follows 'security' in config.yaml")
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
		Example: "  agentwatch watch shop\n  agentwatch watch session.jsonl",
	}
	takeSession(cmd, func(ctx context.Context, name string) error {
		session, err := e.reach().FindSession(ctx, name)
		if err != nil {
			return err
		}
		if options.log = session.Log; session.Agent != nil {
			options.only, e.fleet = session.Agent.Ref(), e.fleet || session.Agent.Remote
		}
		return e.dashboard(ctx, options)
	})
	addSecurityFlag(cmd, &options)
	return cmd
}

func (e *env) canShowDashboard() bool {
	return e.stdoutIsTerminal && isTerminal(e.stdin) && e.getenv("TERM") != "dumb"
}

// dashboard runs until the user quits it.
func (e *env) dashboard(ctx context.Context, options dashboardOptions) error {
	if !e.canShowDashboard() {
		return errors.New("the dashboard needs a terminal; in a script, use 'agentwatch status', 'check' or 'events --follow'")
	}
	settings, rules, err := e.reach().Rules()
	if err != nil {
		return err
	}
	theme := e.chosenTheme(settings)
	quiet := *e // a remark would be written across the dashboard
	quiet.stderr = io.Discard
	shown := tui.Options{
		Connect: quiet.linkToAgents, Scan: quiet.linkWithSecurity, Jump: quiet.showPane,
		ScoreWord: theme.Word, SecurityWord: score.SecurityWord, Getenv: e.getenv,
		Only: options.only, Security: options.security, ChecksSecurity: rules.Security, Banner: options.banner,
		SamplesConnections: rules.Connections, Popup: e.getenv("TMUX") != "" && e.getenv("TMUX_PANE") == "",
	}
	if options.log != nil {
		secure := rules
		secure.Security = true
		shown.Only, shown.Connect, shown.Scan = logRef, linkToLog(*options.log, rules), linkToLog(*options.log, secure)
		shown.OnlyLog = true
	}
	return tui.Run(ctx, shown)
}

func (e *env) linkToAgents(ctx context.Context) (tui.Link, error) {
	daemonRuns := e.reach().DaemonRuns
	ranBefore := daemonRuns(ctx)
	client, stop, err := e.reach().Connect(ctx)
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
	scope := e.reach()
	scope.Security = true
	client, stop, err := scope.Embed(ctx)
	if err != nil {
		return tui.Link{}, err
	}
	return tui.Link{Reviews: client, Live: client, Close: stop}, nil
}

// showPane is the dashboard's jump.
func (e *env) showPane(ctx context.Context, a *agent.Agent) (advice string, err error) {
	attached, err := reach.MoveTo(ctx, a)
	if own := tmux.OwnSocket(e.getenv); err != nil || attached && own != "" && tmux.SameSocket(own, a.Socket) {
		return "", err
	}
	return fmt.Sprintf("%s is selected in its tmux. To see it: %s", a.Name, attachCommand(a)), nil
}
