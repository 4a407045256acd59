package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"agentwatch/internal/config"
)

// leastRoom is above what the database's write-ahead log may take between two checkpoints.
const leastRoom = 50 << 20

func (x *exam) examineFolders(context.Context) []Result {
	if _, err := config.FindDirs(x.Getenv); err != nil {
		return []Result{problem(Failed, err.Error(), "")}
	}
	results := append(examineFolder(x.dirs.State, "XDG_STATE_HOME"), examineFolder(x.dirs.Cache, "XDG_CACHE_HOME")...)
	if len(results) == 0 {
		results = append(results, fine("%s and %s can be written", x.dirs.State, x.dirs.Cache))
	}
	for _, variable := range []string{"XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"} {
		if value := x.Getenv(variable); value != "" && !filepath.IsAbs(value) {
			results = append(results, Result{Status: Warning, Message: variable + " is ignored, as it is not an absolute path", Fix: "give it one, or unset it"})
		}
	}
	return results
}

// examineFolder gives the problems of a folder that agentwatch writes to, or would make.
func examineFolder(dir, variable string) (results []Result) {
	existing := dir
	for !exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	elsewhere := ", or set " + variable
	if info, err := os.Stat(existing); err != nil || !info.IsDir() {
		return []Result{{Status: Failed, Message: existing + " is not a folder", Fix: "move it away" + elsewhere}}
	}
	if err := unix.Access(existing, unix.R_OK|unix.W_OK|unix.X_OK); err != nil {
		return []Result{{Status: Failed, Message: fmt.Sprintf("%s cannot be written: %v", existing, err), Fix: "make it yours and writable" + elsewhere}}
	}
	var disk unix.Statfs_t
	if unix.Statfs(existing, &disk) == nil && disk.Blocks > 0 {
		if room := int64(disk.Bavail) * int64(disk.Bsize); room < leastRoom { //nolint:unconvert // the types differ by system
			results = append(results, Result{Status: Warning, Message: fmt.Sprintf("the disk of %s has only %s left", dir, size(room)), Fix: "make room" + elsewhere})
		}
	}
	if existing == dir && openToOthers(dir, 0o002) {
		results = append(results, Result{Status: Warning, Message: dir + " can be written by other users", Fix: chmod("700", dir)})
	}
	return results
}
