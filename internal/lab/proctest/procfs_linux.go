package proctest

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"agentwatch/internal/source/proc"
)

func init() { readers["Linux"] = readProcfs }

// readProcfs writes the processes into a folder as /proc has them, and reads that.
func readProcfs(t testing.TB, processes []Process) (*proc.Table, error) {
	root := t.TempDir()
	err := os.WriteFile(filepath.Join(root, "stat"), []byte("btime 0\n"), 0o600)
	for _, p := range processes {
		dir := filepath.Join(root, strconv.Itoa(p.PID))
		err = errors.Join(err, os.Mkdir(dir, 0o700), os.Symlink(p.Executable, filepath.Join(dir, "exe")),
			os.WriteFile(filepath.Join(dir, "stat"), []byte(p.stat()), 0o600),
			os.WriteFile(filepath.Join(dir, "cmdline"), p.argumentArea(), 0o600))
	}
	if err != nil {
		return nil, err
	}
	return proc.ReadProcfs(root)
}

func (p *Process) stat() string {
	name, state := cmp.Or(p.Title, p.Name), "S"
	if p.Stopped {
		state = "T"
	} else if p.Zombie {
		state = "Z"
	}
	return fmt.Sprintf("%d (%.15s) %s %d %d 0 %d %d %s%d%s\n", p.PID, name, state, p.Parent, p.Group, p.Terminal,
		p.TerminalGroup, strings.Repeat("0 ", 13), p.Started*100, strings.Repeat(" 0", 30))
}
