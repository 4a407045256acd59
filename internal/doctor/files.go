package doctor

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"agentwatch/internal/text/shell"
)

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func size(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }

// openToOthers reports whether everyone has a right to a file, and may enter each folder above it.
func openToOthers(path string, right fs.FileMode) bool {
	path, err := filepath.EvalSymlinks(path)
	for ; err == nil; path, right = filepath.Dir(path), 0o001 {
		var info fs.FileInfo
		if info, err = os.Stat(path); err != nil || info.Mode().Perm()&right == 0 {
			break
		}
		if path == filepath.Dir(path) {
			return true
		}
	}
	return false
}

func chmod(mode, path string) string { return "run: " + shell.Join([]string{"chmod", mode, path}) }

func examineKeyFile(path string) []Result {
	if openToOthers(path, 0o004) {
		return []Result{{Status: Warning, Message: "other users can read the key in " + path, Fix: chmod("600", path)}}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
