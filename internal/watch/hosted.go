package watch

import (
	"slices"

	"agentwatch/internal/program"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/session"
)

// withHosted adds the scripts that have loaded an agent into their own process, as far as the agent's session file
// names that process. Any other is left to its screen, like a relay.
func (w *Watcher) withHosted(table *proc.Table, agents []*running) []*running {
	isAgent := map[*proc.Process]bool{}
	for _, r := range agents {
		for _, p := range r.processes {
			isAgent[p] = true
		}
	}
	for _, p := range table.All() {
		isItsAgent := func(above *proc.Process) bool { return isAgent[above] && above.Terminal == p.Terminal }
		if p.Terminal == "" || !p.IsJavaScript() || slices.ContainsFunc(table.Lineage(p.PID), isItsAgent) {
			continue
		}
		processes := []*proc.Process{p}
		script := session.Running{Processes: processes, Places: w.placesOf(p.PID), Now: w.Now()}
		for _, name := range program.NameTheirProcess {
			report, _ := program.Sessions[name](script) // a file that cannot be read names no process
			if detector := w.Detectors.Find(name); detector != nil && report.PID == p.PID {
				agents = append(agents, &running{detector: detector, processes: processes})
			}
		}
	}
	return agents
}
