package watch

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
)

// Identify finds the agent, if any, for which a caller's process acts. A caller on another machine, or with no process,
// is taken as it is. Every agent on this machine counts, whichever tmux servers are watched.
func Identify(ctx context.Context, detectors screen.Catalog, caller agent.Caller) agent.Caller {
	if caller.Host != "" || caller.PID == 0 || caller.Agent != "" {
		return caller
	}
	processes, err := proc.Read(ctx)
	if err != nil || processes.Get(caller.PID) == nil {
		caller.Unknown = true
		return caller
	}
	caller.Agent = agentBehind(processes, detectors, caller.PID, proc.Getenv)
	return caller
}

// agentBehind gives the agent's id or, where only its program is known, that.
func agentBehind(processes *proc.Table, detectors screen.Catalog, pid int, getenv func(pid int, name string) string) string {
	watcher := &Watcher{Detectors: detectors, Getenv: os.Getenv, Now: time.Now}
	agents, lineage := watcher.withHosted(processes, findAgents(processes, detectors)), processes.Lineage(pid)
	id := func(r *running) string { return fmt.Sprintf("%s-%d", r.detector.Info().Program, r.launcher().PID) }
	for _, p := range lineage {
		for _, r := range agents {
			// A child that has lost its parent stays in the agent's job.
			leadsJob := r.launcher().Group == r.launcher().PID
			if slices.Contains(r.processes, p) || leadsJob && p.Group == r.launcher().Group {
				return id(r)
			}
		}
		// A shared server, such as Codex's, outlives its first parent and runs the commands of many agents.
		if c := classify(p, detectors.Agents()); c.role == screen.RoleHelper {
			return c.detector.Info().Program
		}
	}
	for _, r := range agents {
		for _, mark := range r.detector.Info().Marks {
			if isStray(lineage, r, func(p *proc.Process) bool { return getenv(p.PID, mark) != "" }) {
				return r.detector.Info().Program
			}
		}
	}
	return ""
}

// isStray reports whether the lineage starts with a child that has left the agent's job too, but still has its mark.
// People's own shells inherit marks as well: from an editor's terminal, or a tmux server that an agent once started.
func isStray(lineage []*proc.Process, of *running, marked func(*proc.Process) bool) bool {
	for _, oldest := range slices.Backward(lineage) {
		if marked(oldest) {
			return oldest.Terminal == "" && !oldest.IsTmuxServer() && !oldest.Started.Before(of.launcher().Started)
		}
	}
	return false
}
