//go:build darwin

package proc

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

var kernel = XNU{Sysctl: unix.SysctlRaw}

// The build fails here unless the offsets that XNU reads are those of x/sys, which takes them from Apple's headers.
func _() {
	var info unix.KinfoProc
	const eproc = unsafe.Offsetof(info.Eproc)
	var equal [1]struct{}
	_ = equal[kinfoSize-unix.SizeofKinfoProc]
	_ = equal[kinfoStart-unsafe.Offsetof(info.Proc.P_starttime)]
	_ = equal[kinfoState-unsafe.Offsetof(info.Proc.P_stat)]
	_ = equal[kinfoPID-unsafe.Offsetof(info.Proc.P_pid)]
	_ = equal[kinfoName-unsafe.Offsetof(info.Proc.P_comm)]
	_ = equal[kinfoUID-eproc-unsafe.Offsetof(info.Eproc.Ucred)-unsafe.Offsetof(info.Eproc.Ucred.Uid)]
	_ = equal[kinfoParent-eproc-unsafe.Offsetof(info.Eproc.Ppid)]
	_ = equal[kinfoGroup-eproc-unsafe.Offsetof(info.Eproc.Pgid)]
	_ = equal[kinfoTerminal-eproc-unsafe.Offsetof(info.Eproc.Tdev)]
	_ = equal[kinfoTerminalGroup-eproc-unsafe.Offsetof(info.Eproc.Tpgid)]
}

// Read lists the processes.
func Read(context.Context) (*Table, error) { return kernel.Read() }

// One reads a single process, or returns nil.
func One(_ context.Context, pid int) *Process { return kernel.One(pid) }

func reader() func(pid int) *Process { return kernel.One }

// Getenv reads one variable of the process's environment, and keeps none of the others.
func Getenv(pid int, name string) string { return kernel.Getenv(pid, name) }

// parentOf gives the pid of the process's parent, or 0.
func parentOf(pid int) int {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return 0
	}
	return int(info.Eproc.Ppid)
}

// newPIDs gives the pids of this user's processes that have started since the last call.
func (s *Starts) newPIDs() []int { return s.notListedBefore(kernel.PIDsOf(os.Getuid())) }

// isProcess is always true, as threads have no pids here.
func isProcess(int) bool { return true }

// SharePIDs is always true: containers run in a virtual machine, whose processes are not listed.
func SharePIDs(_, _ int) bool { return true }

// Files gives the working folder and the open files of each process that can be read.
func Files(ctx context.Context, pids []int) map[int]Open {
	return parseLsof(lsof(ctx, pids, "-F", "pfn"))
}

// Connections lists those of the processes that can be read.
func Connections(ctx context.Context, pids []int) []Connection {
	return outgoing(parseLsofSockets(lsof(ctx, pids, "-F", "pn", "-a", "-iTCP")))
}

const lsofTimeout = 3 * time.Second

// lsof stands in for libproc, which cannot be called without cgo.
func lsof(ctx context.Context, pids []int, args ...string) string {
	if len(pids) == 0 {
		return ""
	}
	list := make([]string, len(pids))
	for i, pid := range pids {
		list[i] = strconv.Itoa(pid)
	}
	ctx, cancel := context.WithTimeout(ctx, lsofTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/usr/sbin/lsof", append(args, "-nPw", "-p", strings.Join(list, ","))...)
	cmd.Env = []string{"LC_CTYPE=en_US.UTF-8"}
	output, _ := cmd.Output() // it fails when any one process has ended, but still lists the others
	return string(output)
}

// ListeningSocket gives the socket of a tmux server.
func ListeningSocket(ctx context.Context, p *Process) string {
	return absolute(ctx, p, kernel.TmuxSocket(p))
}
