package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/tmux"
)

// serverLook is one tmux server's answer.
type serverLook struct {
	server tmux.Server
	panes  []tmux.Pane
	err    error
}

// sockets lists the servers to watch. One with a socket outside tmux's own folder is found by its process.
func (w *Watcher) sockets(ctx context.Context, processes *proc.Table) []string {
	if len(w.Sockets) > 0 {
		return tmux.Distinct(w.Sockets)
	}
	sockets := tmux.Sockets(w.Getenv)
	for _, p := range processes.All() {
		if p.UID == os.Getuid() && p.IsTmuxServer() {
			if socket := proc.ListeningSocket(ctx, p); socket != "" {
				sockets = append(sockets, socket)
			}
		}
	}
	return tmux.Distinct(sockets)
}

// lookAtServers asks all servers at once, so that a hung one delays no other.
func lookAtServers(ctx context.Context, sockets []string, want func(tmux.Pane) bool) []serverLook {
	looks := make([]serverLook, len(sockets))
	var group sync.WaitGroup
	for i, socket := range sockets {
		group.Go(func() {
			looks[i].server = tmux.Server{Socket: socket}
			looks[i].panes, looks[i].err = looks[i].server.Look(ctx, want)
		})
	}
	group.Wait()
	return looks
}

// findInPanes puts each agent in its pane, and adds the other panes if they are asked for.
func (w *Watcher) findInPanes(ctx context.Context, look *Look, processes *proc.Table, agents []*running) []*subject {
	// Any ancestor of an agent may turn out to be a pane's first process.
	hasAgent := map[int]bool{}
	for _, r := range agents {
		for _, p := range processes.Lineage(r.launcher().PID) {
			hasAgent[p.PID] = true
		}
	}
	servers := lookAtServers(ctx, w.sockets(ctx, processes), func(p tmux.Pane) bool {
		return w.AllPanes || hasAgent[p.PID] || relayIn(processes, p.PID) != nil
	})
	look.TmuxInstalled = tmux.Installed()
	subjects := w.place(look, processes, agents, servers)
	relays := relaysOf(processes, subjects, servers)
	return w.addRelayed(ctx, processes, subjects, servers, relays, func(pane *tmux.Pane) screen.Detector {
		return w.Detectors.Shown(parseRelayed(pane), nil)
	})
}

func (w *Watcher) place(look *Look, processes *proc.Table, agents []*running, servers []serverLook) []*subject {
	allAnswered := w.noteServers(look, servers)
	var panes []*subject
	byPID := map[int]*subject{}
	for _, s := range servers {
		for i := range s.panes {
			panes = append(panes, &subject{server: s.server, pane: &s.panes[i]})
			if !s.panes[i].Dead {
				byPID[s.panes[i].PID] = panes[len(panes)-1]
			}
		}
	}
	var subjects []*subject
	taken := map[*tmux.Pane]bool{}
	for _, r := range agents {
		lineage := processes.Lineage(r.launcher().PID)
		s, inTmux := placeOf(lineage, byPID)
		if s.pane != nil && runsUnderAnother(lineage, s.pane.PID, agents) {
			s, inTmux = subject{}, false
		}
		s.running, s.inTmux = r, inTmux
		unwatched := inTmux && len(w.Sockets) > 0 && allAnswered
		if s.pane == nil && (unwatched || r.process().UID != os.Getuid()) {
			continue
		}
		taken[s.pane] = true
		subjects = append(subjects, &s)
	}
	for i := range panes {
		if w.AllPanes && !taken[panes[i].pane] {
			subjects = append(subjects, panes[i])
		}
	}
	return subjects
}

// placeOf finds the pane of the nearest ancestor that has one. It stops at a tmux server, whose own ancestors' pane is
// not the agent's.
func placeOf(lineage []*proc.Process, panes map[int]*subject) (place subject, inTmux bool) {
	for _, p := range lineage {
		if pane := panes[p.PID]; pane != nil {
			return *pane, true
		}
		if p.IsTmuxServer() {
			return subject{}, true
		}
	}
	return subject{}, false
}

// runsUnderAnother reports whether an agent stands between the lineage's start and the pane. The pane then shows that
// one, and keys go to it: a background session has a terminal that nobody sees.
func runsUnderAnother(lineage []*proc.Process, panePID int, agents []*running) bool {
	top := slices.IndexFunc(lineage, func(p *proc.Process) bool { return p.PID == panePID })
	return slices.ContainsFunc(agents, func(r *running) bool { return slices.Contains(lineage[1:top+1], r.launcher()) })
}

// noteServers counts the panes and reports the servers that failed.
func (w *Watcher) noteServers(look *Look, servers []serverLook) (allAnswered bool) {
	allAnswered = true
	for _, s := range servers {
		look.Panes += len(s.panes)
		gone := errors.Is(s.err, tmux.ErrNoServer)
		allAnswered = allAnswered && (s.err == nil || gone)
		// A socket outlives its server, so a dead one is only news to a user who named it.
		if s.err != nil && (!gone || len(w.Sockets) > 0) {
			look.AddProblem("tmux", fmt.Errorf("tmux at %s: %w", s.server.Socket, s.err))
		}
	}
	return allAnswered
}
