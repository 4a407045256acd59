package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/reach"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text"
	"agentwatch/internal/text/shell"
)

type jumpResult struct {
	Agent *agent.Agent `json:"agent"`
	// Attached is false if the pane was selected, but no client is there to show it.
	Attached bool `json:"attached"`
}

func newJumpCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "jump [AGENT]",
		Short: "Move tmux to the agent most in need; again for the next",
		Example: "  agentwatch jump\n  agentwatch jump shop\n" +
			"  tmux bind-key a run-shell 'agentwatch jump'",
		Args: argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return e.jump(cmd.Context(), cmp.Or(args...), asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) jump(ctx context.Context, query string, asJSON bool) error {
	target, err := e.reach().JumpTarget(ctx, query)
	if err != nil {
		return err
	}
	result := jumpResult{Agent: target}
	if target == nil {
		e.remark("no agent is running in tmux, so there is nowhere to jump")
	} else {
		if result.Attached, err = reach.MoveTo(ctx, target); err != nil {
			return err
		}
		if !asJSON {
			e.reportJump(target, result.Attached)
		}
	}
	if asJSON {
		return e.printJSON(result)
	}
	return nil
}

func attachCommand(a *agent.Agent) string {
	return shell.Join([]string{"tmux", "-S", text.OneLine(a.Socket), "attach", "-t", *a.Pane})
}

// reportJump is silent under a key binding that has worked: tmux would cover the pane with any output.
func (e *env) reportJump(a *agent.Agent, attached bool) {
	own := tmux.OwnSocket(e.getenv)
	switch {
	case !attached || own != "" && !tmux.SameSocket(own, a.Socket):
		e.printf("%s is %s in %s. To see it: %s\n", a.Name, a.State, text.OneLine(a.Address), attachCommand(a))
	case e.stdoutIsTerminal:
		e.printf("%s is %s in %s\n", a.Name, a.State, text.OneLine(a.Address))
	}
}
