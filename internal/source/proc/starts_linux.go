package proc

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxTriedPIDs is where listing /proc becomes cheaper than trying each new pid.
const maxTriedPIDs = 2000

// newPIDs gives the pids that were handed out since the last call. Linux hands them out in order.
func (s *Starts) newPIDs() (pids []int) {
	before, now := s.lastPID, lastPID()
	s.lastPID = now
	switch {
	case now == 0: // some sandboxes do not tell
		return s.notListedBefore(listPIDs())
	case before == 0:
		return nil
	case now < before: // they have started over
		return slices.DeleteFunc(listPIDs(), func(pid int) bool { return pid > now && pid <= before })
	case now-before > maxTriedPIDs:
		return slices.DeleteFunc(listPIDs(), func(pid int) bool { return pid > now || pid <= before })
	}
	for pid := before + 1; pid <= now; pid++ {
		pids = append(pids, pid)
	}
	return pids
}

// lastPID is the newest pid, which ends /proc/loadavg, or 0.
func lastPID() int {
	// This runs several times a second, and os.ReadFile makes three times as many system calls.
	file, err := unix.Open("/proc/loadavg", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = unix.Close(file) }()
	var buffer [128]byte
	n, _ := unix.Read(file, buffer[:])
	line := strings.TrimSpace(string(buffer[:max(n, 0)]))
	pid, _ := strconv.Atoi(line[strings.LastIndexByte(line, ' ')+1:])
	return pid
}

func listPIDs() (pids []int) {
	entries, _ := os.ReadDir("/proc") // the next whole reading reports a failure
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// isProcess is false for a pid that has ended or is a thread's. It sends no signal.
func isProcess(pid int) bool { return !errors.Is(unix.Tgkill(pid, pid, 0), unix.ESRCH) }
