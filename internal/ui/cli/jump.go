package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/state"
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
		RunE: func(cmd *cobra.Command, args []string) error { return e.jump(cmd.Context(), args, asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) jump(ctx context.Context, args []string, asJSON bool) error {
	target, err := e.jumpTarget(ctx, args)
	if err != nil {
		return err
	}
	result := jumpResult{Agent: target}
	if target == nil {
		e.remark("no agent is running in tmux, so there is nowhere to jump")
	} else {
		if result.Attached, err = moveTo(ctx, target); err != nil {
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

// moveTo selects the agent's pane, and reports whether a client shows it.
func moveTo(ctx context.Context, a *agent.Agent) (attached bool, err error) {
	pane := paneOf(ctx, a)
	if pane == nil {
		return false, fmt.Errorf("%s is in no tmux pane that can be reached; it is process %d", a.Name, a.PID)
	}
	if attached, err = (tmux.Server{Socket: a.Socket}).Show(ctx, *pane); err != nil {
		return false, fmt.Errorf("moving tmux to %s: %w", a.Name, err)
	}
	return attached, nil
}

func attachCommand(a *agent.Agent) string {
	return shell.Join([]string{"tmux", "-S", text.OneLine(a.Socket), "attach", "-t", *a.Pane})
}

func (e *env) jumpTarget(ctx context.Context, args []string) (*agent.Agent, error) {
	if len(args) == 0 {
		return e.nextInNeed(ctx)
	}
	found, err := e.findAgent(ctx, args[0])
	return &found.Agent, err
}

// paneOf asks tmux itself, as the daemon may not have seen the last jump yet. It is nil if there is no such pane.
func paneOf(ctx context.Context, a *agent.Agent) *tmux.Pane {
	if a.Pane == nil {
		return nil
	}
	panes, _ := tmux.Server{Socket: a.Socket}.Look(ctx, func(tmux.Pane) bool { return false })
	if i := slices.IndexFunc(panes, func(p tmux.Pane) bool { return p.ID == *a.Pane }); i >= 0 {
		return &panes[i]
	}
	return nil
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

// jumpRound is what `jump` remembers from one press to the next.
type jumpRound struct {
	Last    string   `json:"last"`
	Visited []string `json:"visited"`
}

// nextInNeed goes on with the round while the user is still where the last jump led, and otherwise starts a new one.
func (e *env) nextInNeed(ctx context.Context) (*agent.Agent, error) {
	dirs, err := e.dirs()
	if err != nil {
		return nil, err
	}
	list, err := e.listAgents(ctx, false, e.look)
	if err != nil {
		return nil, err
	}
	e.remarkProblems(list.Problems)
	path := filepath.Join(dirs.Cache, "jump.json")
	var round jumpRound
	data, _ := os.ReadFile(path)
	if json.Unmarshal(data, &round) != nil || !stillAt(ctx, list.Agents, round.Last) {
		round = jumpRound{}
	}
	next, visited := state.Next(list.Agents, round.Visited)
	if next == nil {
		return nil, nil
	}
	if err := saveRound(path, jumpRound{Last: next.ID, Visited: visited}); err != nil {
		e.remark("the next jump will start again from the top: %v", err)
	}
	return next, nil
}

func stillAt(ctx context.Context, agents []agent.Agent, id string) bool {
	i := slices.IndexFunc(agents, func(a agent.Agent) bool { return a.ID == id })
	if i < 0 {
		return false
	}
	pane := paneOf(ctx, &agents[i])
	return pane != nil && pane.Active && (pane.Watched || !pane.ServerHasClient)
}

func saveRound(path string, round jumpRound) error {
	data, err := json.Marshal(round)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
