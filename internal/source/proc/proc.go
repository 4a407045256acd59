// Package proc is the only code that reads this machine's processes.
package proc

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"syscall"
	"time"
)

// Process is one running process. Its texts are untrusted.
type Process struct {
	PID, Parent, Group int
	UID                int
	// Name is the kernel's short name for it, and Executable the file that it runs, where that can be read.
	Name, Executable string
	Args             []string
	// Terminal identifies its controlling terminal, and is empty without one.
	Terminal string
	// Foreground is set while it may read from its terminal.
	Foreground bool
	Stopped    bool
	Started    time.Time
	// StartStamp is its start as the system writes it: ticks since boot on Linux, a date in UTC on macOS. With the
	// pid it names a process for good, as pids are reused.
	StartStamp string
}

// Table is the processes at one moment.
type Table struct {
	all      []*Process
	byPID    map[int]*Process
	children map[int][]*Process
}

// NewTable indexes the processes.
func NewTable(processes []*Process) *Table {
	t := &Table{all: processes, byPID: make(map[int]*Process, len(processes)), children: map[int][]*Process{}}
	slices.SortFunc(t.all, func(a, b *Process) int { return a.PID - b.PID })
	for _, p := range t.all {
		t.byPID[p.PID] = p
		if p.Parent != p.PID {
			t.children[p.Parent] = append(t.children[p.Parent], p)
		}
	}
	return t
}

// With gives a copy of the table in which these processes and their ancestors are as they are now.
func (t *Table) With(pids []int) *Table {
	byPID, read, isFresh := maps.Clone(t.byPID), reader(), map[int]bool{}
	for _, pid := range pids {
		for pid > 0 && !isFresh[pid] {
			isFresh[pid] = true
			p := read(pid)
			if p == nil {
				delete(byPID, pid)
				break
			}
			byPID[pid], pid = p, p.Parent
		}
	}
	return NewTable(slices.Collect(maps.Values(byPID)))
}

// All lists the processes by pid.
func (t *Table) All() []*Process { return t.all }

// Get returns the process, or nil.
func (t *Table) Get(pid int) *Process { return t.byPID[pid] }

// Children lists the processes that this one started.
func (t *Table) Children(pid int) []*Process { return t.children[pid] }

// Lineage is the process, its parent, and so on up.
func (t *Table) Lineage(pid int) []*Process {
	var lineage []*Process
	// The table is not read in an instant, so reused pids could form a ring.
	for p := t.Get(pid); p != nil && !slices.Contains(lineage, p); p = t.Get(p.Parent) {
		lineage = append(lineage, p)
	}
	return lineage
}

// Exists reports whether some process has the pid. It sends no signal.
func Exists(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// IsTmuxServer reports whether the process is a tmux server, which has left its terminal.
func (p *Process) IsTmuxServer() bool {
	return p.Name == "tmux: server" || path.Base(p.Name) == "tmux" && p.Terminal == "" && p.Parent == 1
}

// Open is the places that a process has open.
type Open struct {
	Dir   string
	Files []string
}

// absolute resolves a path that the process gave against its working folder.
func absolute(ctx context.Context, p *Process, file string) string {
	if file == "" || path.IsAbs(file) {
		return file
	}
	return path.Join(Files(ctx, []int{p.PID})[p.PID].Dir, file)
}

// SharedServer is a process that runs the commands of many of a program's agents.
type SharedServer struct {
	Program string
	Is      func(*Process) bool
	// SessionVariable names, in a command's environment, the session that it runs for. Without one its folder tells.
	SessionVariable string
}
