package scrub

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentwatch/internal/pause"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/text"
)

// requireNotOpen fails if another process holds the file open. Once the file is replaced, what that process writes
// would be lost.
func requireNotOpen(ctx context.Context, path string) error {
	const passing = 200 * time.Millisecond // the daemon opens a log for a moment
	holder, err := findHolder(ctx, path)
	if holder != nil && pause.For(ctx, passing) {
		holder, err = findHolder(ctx, path)
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot tell whether %s is in use, so it is left as it is: %w", path, err)
	case holder != nil:
		return fmt.Errorf("%s (pid %d) has %s open, so it is left as it is; stop that process, or scrub to a new copy",
			text.OneLine(holder.Name), holder.PID, path)
	}
	return nil
}

func findHolder(ctx context.Context, path string) (*proc.Process, error) {
	file, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	processes, err := proc.Read(ctx)
	if err != nil {
		return nil, err
	}
	var pids []int
	for _, p := range processes.All() {
		if p.PID != os.Getpid() {
			pids = append(pids, p.PID)
		}
	}
	name := filepath.Base(resolve(path))
	isSame := func(open string) bool {
		if filepath.Base(open) != name {
			return false
		}
		info, err := os.Stat(open)
		return err == nil && os.SameFile(info, file)
	}
	for pid, open := range proc.Files(ctx, pids) {
		if slices.ContainsFunc(open.Files, isSame) {
			return processes.Get(pid), nil
		}
	}
	return nil, nil
}
