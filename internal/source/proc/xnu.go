package proc

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"agentwatch/internal/text"
	"agentwatch/internal/text/argv"
)

// XNU reads the processes from the kernel of macOS. It is built everywhere, so that it is tested everywhere.
type XNU struct {
	// Sysctl is unix.SysctlRaw.
	Sysctl func(name string, args ...int) ([]byte, error)
}

// Offsets in struct kinfo_proc of bsd/sys/sysctl.h, which is the same on amd64 and arm64.
const (
	kinfoStart         = 0 // seconds in 8 bytes, then microseconds in 4
	kinfoState         = 36
	kinfoPID           = 40
	kinfoName          = 243
	kinfoUID           = 420
	kinfoParent        = 560
	kinfoGroup         = 564
	kinfoTerminal      = 572
	kinfoTerminalGroup = 576
	kinfoSize          = 648
)

const (
	maxNameBytes = 16 // MAXCOMLEN
	stateStopped = 4  // SSTOP
	stateZombie  = 5  // SZOMB
	noDevice     = -1 // NODEV
)

// Read lists the processes.
func (x XNU) Read() (*Table, error) {
	records, err := x.records("kern.proc.all")
	if err != nil {
		return nil, fmt.Errorf("reading the processes: %w", err)
	}
	var processes []*Process
	for record := range slices.Chunk(records, kinfoSize) {
		if p := x.process(record); p != nil {
			processes = append(processes, p)
		}
	}
	return NewTable(processes), nil
}

// One reads a single process, or returns nil.
func (x XNU) One(pid int) *Process {
	record, err := x.records("kern.proc.pid", pid)
	if err != nil || len(record) == 0 {
		return nil
	}
	return x.process(record)
}

// PIDsOf lists a user's processes without reading their arguments.
func (x XNU) PIDsOf(uid int) (pids []int) {
	records, _ := x.records("kern.proc.uid", uid) // the next whole reading reports a failure
	for record := range slices.Chunk(records, kinfoSize) {
		pids = append(pids, int32At(record, kinfoPID))
	}
	return pids
}

func (x XNU) records(name string, args ...int) ([]byte, error) {
	// The size is asked for first, and more processes may have started by the time that they are copied.
	const maxTries = 10
	records, err := x.Sysctl(name, args...)
	for try := 1; errors.Is(err, syscall.ENOMEM) && try < maxTries; try++ {
		records, err = x.Sysctl(name, args...)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(records)%kinfoSize != 0 {
		return nil, fmt.Errorf("%s gives %d bytes, which are not whole records of %d", name, len(records), kinfoSize)
	}
	return records, nil
}

func int32At(data []byte, offset int) int {
	return int(int32(binary.LittleEndian.Uint32(data[offset:])))
}

func (x XNU) process(record []byte) *Process {
	pid := int32At(record, kinfoPID)
	if pid == 0 || record[kinfoState] == stateZombie { // 0 is the kernel
		return nil
	}
	name, _, _ := bytes.Cut(record[kinfoName:][:maxNameBytes], []byte{0})
	seconds, micros := binary.LittleEndian.Uint64(record[kinfoStart:]), int32At(record, kinfoStart+8)
	started := time.Unix(int64(seconds), int64(micros)*int64(time.Microsecond))
	p := &Process{
		PID: pid, Parent: int32At(record, kinfoParent), Group: int32At(record, kinfoGroup),
		UID: int32At(record, kinfoUID), Name: string(name), Stopped: record[kinfoState] == stateStopped,
		// Claude Code's session file has the start as ps prints it.
		Started: started, StartStamp: started.UTC().Format(time.ANSIC),
	}
	if device := int32At(record, kinfoTerminal); device != noDevice {
		p.Terminal, p.Foreground = strconv.Itoa(device), int32At(record, kinfoTerminalGroup) == p.Group
	}
	// Another user's arguments are hidden; the name is then all there is.
	buffer, _ := x.Sysctl("kern.procargs2", pid)
	p.Executable, p.Args, _ = parseProcArgs(buffer)
	// Unlike Linux, it gives the path that was started and not the file behind it.
	if p.Terminal != "" && path.IsAbs(p.Executable) {
		if target, err := filepath.EvalSymlinks(p.Executable); err == nil {
			p.Executable = target
		}
	}
	return p
}

// Getenv reads one variable of the process's environment. macOS hides that of its own restricted programs.
func (x XNU) Getenv(pid int, name string) string {
	buffer, _ := x.Sysctl("kern.procargs2", pid)
	_, _, environment := parseProcArgs(buffer)
	return lookup(environment, name)
}

// lookup finds a variable among entries that each end in a NUL.
func lookup(environment []byte, name string) string {
	prefix := []byte(name + "=")
	for entry := range bytes.SplitSeq(environment, []byte{0}) {
		if value, found := bytes.CutPrefix(entry, prefix); found {
			return string(value)
		}
	}
	return ""
}

var variable = text.LazyRegexp(`^[A-Za-z_]\w*=`)

// parseProcArgs reads kern.procargs2: the number of arguments, the executable's path padded with NULs to a multiple
// of 8 bytes, the arguments, and then the environment.
func parseProcArgs(buffer []byte) (executable string, args []string, environment []byte) {
	const countSize, alignment = 4, 8
	if len(buffer) < countSize {
		return "", nil, nil
	}
	count := int32At(buffer, 0)
	file, rest, _ := bytes.Cut(buffer[countSize:], []byte{0})
	for end := len(file) + 1; end%alignment != 0; end++ {
		rest = bytes.TrimPrefix(rest, []byte{0})
	}
	for len(args) < count && len(rest) > 0 {
		arg, after, _ := bytes.Cut(rest, []byte{0})
		// A process that writes a title over its arguments can leave fewer than were counted.
		if len(args) > 1 && args[1] == "" && variable().Match(arg) {
			break
		}
		args, rest = append(args, string(arg)), after
	}
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	return string(file), args, rest
}

var tmuxSyntax = argv.Syntax{Switches: strings.Fields("-2 -C -D -l -N -q -u -v")}

// TmuxSocket works out the socket of a tmux server as tmux did, from its arguments and its environment.
func (x XNU) TmuxSocket(p *Process) string {
	given := map[string]string{}
	flags, _ := tmuxSyntax.Leading(p.Args[min(1, len(p.Args)):])
	for _, flag := range flags {
		given[flag.Name] = flag.Value
	}
	if given["-S"] != "" {
		return given["-S"]
	}
	if outer, _, _ := strings.Cut(x.Getenv(p.PID, "TMUX"), ","); outer != "" && given["-L"] == "" {
		return outer
	}
	folder := cmp.Or(x.Getenv(p.PID, "TMUX_TMPDIR"), "/tmp")
	return path.Join(folder, "tmux-"+strconv.Itoa(p.UID), cmp.Or(given["-L"], "default"))
}
