package watch

import (
	"slices"
	"strings"

	"agentwatch/internal/source/proc"
)

// A demo and the real world do not see each other: the user's daemon must not alert about a recording or count its
// cost, and a demo must not show or type into a real agent.
const (
	// DemoFlag starts the first argument of a demo's agent. The demo's folder follows.
	DemoFlag = "--agentwatch-demo="
	// DemoVariable has the folder of the demo that a watcher belongs to.
	DemoVariable = "AGENTWATCH_DEMO"
)

// agentsIn lists the agents that are this watcher's business.
func (w *Watcher) agentsIn(table *proc.Table) []*running {
	own := w.Getenv(DemoVariable)
	return slices.DeleteFunc(w.withHosted(table, findAgents(table, w.Detectors)), func(r *running) bool {
		return demoOf(r.launcher()) != own
	})
}

func demoOf(p *proc.Process) string {
	if len(p.Args) < 2 || !strings.HasPrefix(p.Args[1], DemoFlag) {
		return ""
	}
	return strings.TrimPrefix(p.Args[1], DemoFlag)
}
