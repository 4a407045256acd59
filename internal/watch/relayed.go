package watch

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text/secret"
)

// relay is a process that may show an agent whose own process cannot be seen: ssh, docker exec and the like, or a
// script that may have loaded one. Such an agent is known by its screen alone, and no file here is taken for its own.
type relay struct {
	proc.Relay
	process *proc.Process
}

func (r *relay) key() string { return strconv.Itoa(r.process.PID) + " " + r.process.StartStamp }

// relayIn finds the relay that draws in the pane with this first process, or nil.
func relayIn(table *proc.Table, panePID int) *relay {
	first := table.Get(panePID)
	if first == nil {
		return nil
	}
	var found, script *relay
	for queue, seen := []*proc.Process{first}, map[int]bool{}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for _, child := range table.Children(p.PID) {
			// A terminal of its own, as sudo and script make, is on show only while its maker is in front.
			if !seen[child.PID] && child.Terminal != "" && (child.Terminal == p.Terminal || p.Foreground) {
				queue, seen[child.PID] = append(queue, child), true
			}
		}
		if !p.Foreground || p.Stopped {
			continue
		}
		switch r, isRelay := p.Relay(); {
		case isRelay && (found == nil || found.Destination == "" && r.Destination != ""): // as in "sudo docker exec"
			found = &relay{r, p}
		case p.IsJavaScript():
			script = &relay{proc.Relay{Name: scriptRunner(p)}, p}
		}
	}
	if found == nil {
		return script
	}
	return found
}

func scriptRunner(p *proc.Process) string {
	for _, name := range []string{"bun", "deno"} {
		if strings.HasPrefix(path.Base(p.Executable), name) {
			return name
		}
	}
	return "node"
}

// relaysOf finds the relay of each pane in which no agent's process draws, by the pane's first pid.
func relaysOf(table *proc.Table, subjects []*subject, servers []serverLook) map[int]*relay {
	taken := map[int]bool{}
	for _, s := range subjects {
		if s.running != nil && s.pane != nil && s.running.process().Foreground && !s.running.process().Stopped {
			taken[s.pane.PID] = true
		}
	}
	relays := map[int]*relay{}
	for _, server := range servers {
		for _, pane := range server.panes {
			if pane.Dead || taken[pane.PID] {
				continue
			}
			if r := relayIn(table, pane.PID); r != nil {
				relays[pane.PID] = r
			}
		}
	}
	return relays
}

// parseRelayed reads a pane's capture without what the far end has drawn around the agent.
func parseRelayed(pane *tmux.Pane) *screen.Screen {
	parsed := screen.Parse(pane.Capture)
	parsed.Title = pane.Title
	parsed.DropStatusBar()
	return parsed
}

// addRelayed adds the agents that the relays show. The function shown gives a pane's, or nil.
func (w *Watcher) addRelayed(
	ctx context.Context, table *proc.Table, subjects []*subject, servers []serverLook, relays map[int]*relay,
	shown func(*tmux.Pane) screen.Detector,
) []*subject {
	for _, server := range servers {
		for i := range server.panes {
			pane := &server.panes[i]
			r := relays[pane.PID]
			if r == nil {
				continue
			}
			own := slices.IndexFunc(subjects, func(s *subject) bool {
				return w.hasInherited(table, s, r, server.server, pane)
			})
			if own >= 0 {
				subjects[own].pane, subjects[own].server, subjects[own].inTmux = pane, server.server, true
			} else if detector := shown(pane); detector != nil {
				twin := slices.IndexFunc(subjects, func(s *subject) bool {
					return s.program() == detector.Info().Program && r.mayLeadTo(ctx, table, s)
				})
				if twin >= 0 {
					subjects = slices.Delete(subjects, twin, twin+1)
				}
				found := &running{detector: detector, processes: []*proc.Process{r.process}, relay: r}
				subjects = append(subjects, &subject{running: found, pane: pane, server: server.server, inTmux: true})
			} else {
				continue
			}
			subjects = slices.DeleteFunc(subjects, func(s *subject) bool { return s.running == nil && s.pane == pane })
		}
	}
	return subjects
}

// hasInherited reports whether an agent without a pane has this one in its environment. A relay that passes that on and
// shares this machine's pids, as distrobox does, leads to an ordinary agent, which is only not its descendant.
func (w *Watcher) hasInherited(table *proc.Table, s *subject, r *relay, server tmux.Server, pane *tmux.Pane) bool {
	if s.pane != nil || !r.Local || !s.running.hasScreen() {
		return false
	}
	p := s.running.launcher()
	getenv := func(name string) string { return proc.Getenv(p.PID, name) }
	if p.Started.Before(r.process.Started) || !proc.SharePIDs(p.PID, r.process.PID) ||
		getenv("TMUX_PANE") != pane.ID || !tmux.SameSocket(tmux.OwnSocket(getenv), server.Socket) {
		return false
	}
	// An agent's sessions in the background have the same environment, and so has a multiplexer's other window.
	return !slices.ContainsFunc(table.Lineage(p.Parent), func(above *proc.Process) bool {
		return classify(above, w.Detectors.Agents()).role != screen.RoleNone || isMultiplexer(above)
	})
}

func isMultiplexer(p *proc.Process) bool {
	return p.IsTmuxServer() || slices.Contains([]string{"screen", "zellij"}, strings.ToLower(p.Name))
}

// mayLeadTo reports whether an agent without a pane may be at the relay's far end, and so would be listed twice. The
// far end may be this very machine, and Linux lists a container's processes among its own.
func (r *relay) mayLeadTo(ctx context.Context, table *proc.Table, s *subject) bool {
	if s.pane != nil || !s.running.hasScreen() {
		return false
	}
	p := s.running.process()
	if r.Local {
		return !proc.SharePIDs(p.PID, r.process.PID)
	}
	// sshd tells a command the client's address and port, and then its own.
	ends := strings.Fields(proc.Getenv(p.PID, "SSH_CONNECTION"))
	if len(ends) < 2 {
		return false
	}
	pids := []int{r.process.PID}
	for _, child := range table.Children(r.process.PID) {
		pids = append(pids, child.PID)
	}
	return slices.ContainsFunc(proc.Connections(ctx, pids), func(c proc.Connection) bool {
		return c.Local.Addr().String() == ends[0] && strconv.Itoa(int(c.Local.Port())) == ends[1]
	})
}

// wrappedRelay finds the relay to another machine, if the agent is only a script with its name that has started one.
func (r *running) wrappedRelay(table *proc.Table) *relay {
	if !r.process().IsShell() {
		return nil
	}
	for _, child := range table.Children(r.process().PID) {
		if found, isRelay := child.Relay(); isRelay && !found.Local && child.Foreground {
			return &relay{found, child}
		}
	}
	return nil
}

func (r *relay) evidence(program string) agent.Evidence {
	return agent.Evidence{Source: agent.SourceProcess, Note: fmt.Sprintf(
		"no process of %s can be seen; it is listed from the screen that %s (%d) shows",
		program, r.Name, r.process.PID)}
}

// describe marks the agent as relayed. Its name is its destination, as it has no project here.
func (r *relay) describe(a *agent.Agent) {
	a.Via = r.Name
	if destination := secret.Line(r.Destination); destination != "" {
		a.Aliases = append(a.Aliases, destination)
		if a.Name == a.ID {
			a.Name = destination
		}
	}
}
