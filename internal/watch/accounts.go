package watch

import (
	"context"

	"agentwatch/internal/history/account"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
)

// RunningAgents lists the agents in the process table, with their environments. It reads no pane and no log.
func RunningAgents(ctx context.Context, detectors screen.Catalog) ([]account.Agent, error) {
	table, err := proc.Read(ctx)
	if err != nil {
		return nil, err
	}
	var agents []account.Agent
	for _, found := range findAgents(table, detectors) {
		pid := found.process().PID
		dir := proc.Files(ctx, []int{pid})[pid].Dir
		agents = append(agents, account.AgentAt(pid, found.detector.Info().Program, dir))
	}
	return agents, nil
}
