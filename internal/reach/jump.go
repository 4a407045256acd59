package reach

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/source/tmux"
)

// MoveTo selects the agent's pane, and reports whether a client shows it.
func MoveTo(ctx context.Context, a *agent.Agent) (attached bool, err error) {
	pane := paneOf(ctx, a)
	if pane == nil {
		return false, fmt.Errorf("%s is in no tmux pane that can be reached; it is process %d", a.Name, a.PID)
	}
	if attached, err = (tmux.Server{Socket: a.Socket}).Show(ctx, *pane); err != nil {
		return false, fmt.Errorf("moving tmux to %s: %w", a.Name, err)
	}
	return attached, nil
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

// jumpRound is what `jump` remembers from one press to the next.
type jumpRound struct {
	Last    string   `json:"last"`
	Visited []string `json:"visited"`
}

// nextInNeed goes on with the round while the user is still where the last jump led, and otherwise starts a new one.
func (sc Scope) nextInNeed(ctx context.Context) (*agent.Agent, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, err
	}
	list, err := sc.listAgents(ctx, false, sc.look)
	if err != nil {
		return nil, err
	}
	sc.RemarkProblems(list.Problems)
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
		sc.Remark("the next jump will start again from the top: %v", err)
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

// JumpTarget is the agent that a user names or, for an empty query, the next in need. It is nil if there is none.
func (sc Scope) JumpTarget(ctx context.Context, query string) (*agent.Agent, error) {
	if query == "" {
		return sc.nextInNeed(ctx)
	}
	far, query, err := sc.findFar(ctx, query)
	if err != nil {
		return nil, err
	}
	if far != nil {
		far.stop()
		return nil, fmt.Errorf("%s runs on another machine, whose tmux cannot be moved from here; use 'agentwatch watch %s'", far.FullName(), far.Ref())
	}
	found, err := sc.findAgent(ctx, query)
	return &found.Agent, err
}
