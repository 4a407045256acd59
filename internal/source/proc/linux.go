//go:build linux

package proc

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// ticksPerSecond is USER_HZ, which is 100 on every architecture that Go supports.
const ticksPerSecond = 100

// Read lists the processes. One that ends while it is being read is left out.
func Read(context.Context) (*Table, error) { return ReadProcfs(procfs.DefaultMountPoint) }

// ReadProcfs is Read for the /proc that is mounted at root.
func ReadProcfs(root string) (*Table, error) {
	fs, err := procfs.NewFS(root)
	if err != nil {
		return nil, fmt.Errorf("reading the processes: %w", err)
	}
	listed, err := fs.AllProcs()
	if err != nil {
		return nil, fmt.Errorf("reading the processes: %w", err)
	}
	system, err := fs.Stat()
	if err != nil {
		return nil, fmt.Errorf("reading the time of boot: %w", err)
	}
	boot := time.Unix(int64(system.BootTime), 0)
	var processes []*Process
	for _, entry := range listed {
		if p := readProcess(root, entry, boot); p != nil {
			processes = append(processes, p)
		}
	}
	return NewTable(processes), nil
}

// One reads a single process, without its time of start, or returns nil.
func One(_ context.Context, pid int) *Process { return readPID(pid, time.Time{}) }

// reader gives a function like One that has the time of start too.
func reader() func(pid int) *Process {
	var system procfs.Stat
	if fs, err := procfs.NewDefaultFS(); err == nil {
		system, _ = fs.Stat() // the next whole reading reports a failure
	}
	return func(pid int) *Process { return readPID(pid, time.Unix(int64(system.BootTime), 0)) }
}

func readPID(pid int, boot time.Time) *Process {
	entry, err := procfs.NewProc(pid)
	if err != nil {
		return nil
	}
	return readProcess(procfs.DefaultMountPoint, entry, boot)
}

func readProcess(root string, entry procfs.Proc, boot time.Time) *Process {
	stat, err := entry.Stat()
	const kernelThread = 0x00200000
	if err != nil || stat.State == "Z" || stat.State == "X" || stat.Flags&kernelThread != 0 {
		return nil
	}
	var owner syscall.Stat_t
	if syscall.Stat(root+"/"+strconv.Itoa(entry.PID), &owner) != nil {
		return nil
	}
	p := &Process{
		PID: entry.PID, Parent: stat.PPID, Group: stat.PGRP, UID: int(owner.Uid), Name: stat.Comm,
		Foreground: stat.TTY != 0 && stat.TPGID == stat.PGRP,
		Stopped:    stat.State == "T",
		Started:    boot.Add(time.Duration(stat.Starttime) * (time.Second / ticksPerSecond)),
		StartStamp: strconv.FormatUint(stat.Starttime, 10),
	}
	if stat.TTY != 0 {
		p.Terminal = strconv.Itoa(stat.TTY)
	}
	// Both are hidden for some processes; the name is then all there is.
	p.Args, _ = entry.CmdLine()
	executable, _ := entry.Executable()
	p.Executable = strings.TrimSuffix(executable, " (deleted)")
	return p
}

func procPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// Files gives the working folder and the open files of each process that can be read.
func Files(_ context.Context, pids []int) map[int]Open {
	files := map[int]Open{}
	for _, pid := range pids {
		entry, err := procfs.NewProc(pid)
		if err != nil {
			continue
		}
		dir, _ := entry.Cwd()
		targets, _ := entry.FileDescriptorTargets()
		open := Open{Dir: strings.TrimSuffix(dir, " (deleted)")}
		for _, target := range targets {
			if strings.HasPrefix(target, "/") {
				open.Files = append(open.Files, target)
			}
		}
		files[pid] = open
	}
	return files
}

// ListeningSocket gives the path of the Unix socket on which the process accepts connections, or "".
func ListeningSocket(ctx context.Context, p *Process) string {
	entry, err := procfs.NewProc(p.PID)
	if err != nil {
		return ""
	}
	targets, _ := entry.FileDescriptorTargets()
	table, _ := os.ReadFile(procPath(p.PID, "net/unix"))
	// procfs cuts a path at its first space, so the table is read here.
	for row := range strings.Lines(string(table)) {
		const accepting, flags, inode, path = "00010000", 3, 6, 7
		fields := strings.Fields(row)
		if len(fields) > path && fields[flags] == accepting && slices.Contains(targets, "socket:["+fields[inode]+"]") {
			_, socket, _ := strings.Cut(strings.TrimSuffix(row, "\n"), " "+fields[inode]+" ")
			return absolute(ctx, p, socket)
		}
	}
	return ""
}

// Getenv reads one variable of the process's environment, and keeps none of the others.
func Getenv(pid int, name string) string {
	environment, _ := os.ReadFile(procPath(pid, "environ"))
	return lookup(environment, name)
}

// parentOf gives the pid of the process's parent, or 0.
func parentOf(pid int) int {
	stat, _ := os.ReadFile(procPath(pid, "stat"))
	// The name, in brackets, may hold anything. The state and the parent follow it.
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}

// SharePIDs is false if the two processes are known to be in different PID namespaces, as one in a container is.
func SharePIDs(a, b int) bool {
	first, firstErr := os.Readlink(procPath(a, "ns/pid"))
	second, secondErr := os.Readlink(procPath(b, "ns/pid"))
	return firstErr != nil || secondErr != nil || first == second
}

// Connections lists those of the processes that can be read, in this process's network namespace.
func Connections(_ context.Context, pids []int) []Connection {
	holders := map[string]int{}
	for _, pid := range pids {
		entry, err := procfs.NewProc(pid)
		if err != nil {
			continue
		}
		targets, _ := entry.FileDescriptorTargets()
		for _, target := range targets {
			if inode, isSocket := strings.CutPrefix(target, "socket:["); isSocket {
				holders[strings.TrimSuffix(inode, "]")] = pid
			}
		}
	}
	if len(holders) == 0 {
		return nil
	}
	var sockets []socket
	for _, name := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		table, _ := os.ReadFile(name) // the second is missing without IPv6
		sockets = append(sockets, parseTCPTable(string(table), holders)...)
	}
	return outgoing(sockets)
}
