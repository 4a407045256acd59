package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
)

// running is an agent in the process tree.
type running struct {
	detector screen.Detector
	headless bool
	// processes are its launchers and, last, the agent itself.
	processes []*proc.Process
	// relay is set if it is known only by its screen. Its process is then the relay, or a script around that.
	relay *relay
}

func (r *running) launcher() *proc.Process { return r.processes[0] }
func (r *running) process() *proc.Process  { return r.processes[len(r.processes)-1] }

// key names the agent for as long as it runs, although pids are reused and a shell may exec another program.
func (r *running) key() string {
	return r.detector.Info().Program + " " + strconv.Itoa(r.launcher().PID) + " " + r.launcher().StartStamp
}

// hasOwnFiles reports whether its folder, its session file and its log are here to be read. If they are not, the
// watcher's own must not be taken for them.
func (r *running) hasOwnFiles() bool {
	return r.relay == nil && (r.process().UID == os.Getuid() || os.Getuid() == 0)
}

// hasScreen reports whether the agent is the one that draws on its terminal.
func (r *running) hasScreen() bool {
	return !r.headless && !r.process().Stopped && r.process().Foreground
}

type classified struct {
	detector screen.Detector
	role     screen.Role
}

func classify(p *proc.Process, detectors screen.Catalog) classified {
	paths, args := p.Runs()
	// A script is often started through a link whose name says less than its target.
	if p.Terminal != "" && filepath.IsAbs(paths[0]) {
		if target, err := filepath.EvalSymlinks(paths[0]); err == nil && target != paths[0] {
			paths = append(paths, target)
		}
	}
	detector, role := detectors.ForCommand(screen.Command{Paths: paths, Args: args})
	return classified{detector, role}
}

// findAgents lists the agents among the processes. What an agent starts is part of it, unless that has a terminal of
// its own.
func findAgents(table *proc.Table, detectors screen.Catalog) []*running {
	agents := detectors.Agents()
	classes := map[int]classified{}
	helpers := map[int]bool{}
	for _, p := range table.All() {
		switch c := classify(p, agents); c.role {
		case screen.RoleNone:
		case screen.RoleHelper:
			helpers[p.PID] = true
		default:
			classes[p.PID] = c
		}
	}
	var found []*running
	for _, p := range table.All() {
		c, isAgent := classes[p.PID]
		if !isAgent {
			continue
		}
		startedByAgent := slices.ContainsFunc(table.Lineage(p.Parent), func(ancestor *proc.Process) bool {
			_, isAgent := classes[ancestor.PID]
			return isAgent && (p.Terminal == "" || p.Terminal == ancestor.Terminal) || p.Terminal == "" && helpers[ancestor.PID]
		})
		if !startedByAgent {
			r := &running{detector: c.detector, headless: c.role == screen.RoleHeadless}
			r.processes = relaunches(table, classes, p)
			r.relay = r.wrappedRelay(table)
			found = append(found, r)
		}
	}
	return found
}

// relaunches follows a wrapper or a launcher down to the process that is the agent: the same program in the same job.
func relaunches(table *proc.Table, classes map[int]classified, launcher *proc.Process) []*proc.Process {
	chain := []*proc.Process{launcher}
	own := classes[launcher.PID]
	for queue := slices.Clone(table.Children(launcher.PID)); len(queue) > 0; queue = queue[1:] {
		child := queue[0]
		c, isAgent := classes[child.PID]
		switch {
		case child.Group != launcher.Group || child.Terminal != launcher.Terminal || slices.Contains(chain, child):
		case !isAgent: // such as env, npm or a shell, between the two
			queue = append(queue, table.Children(child.PID)...)
		case c == own:
			chain = append(chain, child)
			queue = append(queue[:1], table.Children(child.PID)...)
		}
	}
	return chain
}
