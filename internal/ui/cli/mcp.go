package cli

import (
	"github.com/spf13/cobra"

	"agentwatch/internal/config"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/ui/mcp"
)

func newMCPCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Let an agent see the others, as an MCP server",
		Long: `Serve the Model Context Protocol on standard input and output. An agent can then list the others, read their
states, dialogs, findings, steps and cost, and wait for them. It can send and answer only if agents_may allows that.`,
		Example: "  claude mcp add agentwatch -- agentwatch mcp\n  codex mcp add agentwatch -- agentwatch mcp",
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if e.stdoutIsTerminal {
				e.remark("waiting for an MCP client on standard input; see 'agentwatch mcp --help'")
			}
			may := func() (config.AgentsMay, error) {
				settings, err := e.reach().Config()
				return settings.AgentsMay, err
			}
			options := mcp.Options{
				Version: version(), Connect: e.reach().Connect, May: may, Ancestors: proc.Ancestors(), TmuxSocket: tmux.OwnSocket(e.getenv),
			}
			return mcp.Serve(cmd.Context(), options, e.stdin, e.stdout)
		},
	}
}
