package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"agentwatch/internal/config"
	"agentwatch/internal/demo"
	"agentwatch/internal/ui/web"
)

const demoNotice = "This is a demo. The agents are recordings, and nothing that they show is run."

type demoOptions struct {
	web, cli, json bool
	listen         string
}

func newDemoCommand(e *env) *cobra.Command {
	var options demoOptions
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try agentwatch on six recorded agents",
		Long: `Open the dashboard on six recorded agents that work, ask, loop and take your answers. They live in a private tmux
and a scratch folder, and run none of the commands that they show. Your own agents and files are left alone, and nothing
stays behind. Without a terminal it prints their status and ends.`,
		Example: "  agentwatch demo\n  agentwatch demo --web",
		Args:    argCount(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return e.demo(cmd.Context(), options) },
	}
	cmd.Flags().BoolVar(&options.web, "web", false, "serve the dashboard for browsers instead")
	cmd.Flags().StringVar(&options.listen, "listen", "", "with --web, the loopback `address` to listen on: PORT or HOST:PORT (default a free port)")
	cmd.Flags().BoolVar(&options.cli, "cli", false, "keep the demo running for other commands, and say how to point them at it")
	cmd.Flags().BoolVar(&options.json, "json", false, "print the agents' status as JSON, and end")
	return cmd
}

func (e *env) demo(ctx context.Context, options demoOptions) error {
	switch {
	case len(e.tmuxSockets) > 0:
		return errors.New("the demo has a tmux of its own; leave out --tmux-socket")
	case options.web && options.cli || options.json && (options.web || options.cli):
		return errors.New("--web, --cli and --json are different ways to see the demo; give one of them")
	case options.listen != "" && !options.web:
		return errors.New("--listen is for the page; add --web")
	}
	// The usual port may be the real dashboard's.
	page := web.Settings{Listen: config.WithHost(cmp.Or(options.listen, "0"), config.DefaultWebAddress), Control: true}
	if page.Check() != nil {
		return fmt.Errorf("--listen %q: the demo is served only on this machine; give a port, such as 8080", options.listen)
	}
	staged, err := demo.Start(ctx, version(), buildStamp())
	if err != nil && ctx.Err() != nil {
		return nil
	} else if err != nil {
		return err
	}
	defer staged.Close()

	switch {
	case options.json:
		return e.status(ctx, statusOptions{json: true, format: "table"})
	case options.web:
		return e.serveWeb(ctx, page, func(link string, _ bool) {
			e.printf("%s\n", link)
			e.remark("%s Open that link in a browser; Ctrl-C ends it.", demoNotice)
		})
	case !options.cli && e.canShowDashboard():
		return e.dashboard(ctx, dashboardOptions{banner: "DEMO: recorded agents"})
	}
	e.printSentence(bold, demoNotice)
	if err := e.status(ctx, statusOptions{format: "table"}); err != nil || !options.cli {
		return err
	}
	e.printf("\nIn another terminal, with any command in place of status:\n  %s status\nCtrl-C ends the demo.\n", staged.Command())
	<-ctx.Done()
	return nil
}

// playDemoAgent returns the exit code of one of the demo's panes.
func (e *env) playDemoAgent(play func() error) int {
	if err := play(); err != nil {
		e.remark("%v", err)
		return exitCouldNotRun
	}
	return 0
}
