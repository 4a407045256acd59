package program

import (
	"path/filepath"
	"strings"
)

// AccountOf names the account that a log belongs to by the program's folder that holds it, as in ~/.claude-work.
// It is empty for the usual folder, and for a log outside any.
func AccountOf(name, log, userHome string) string {
	home := HomeOf(name)
	if home == nil {
		return ""
	}
	for _, logs := range home.Logs {
		end := strings.LastIndex(log, "/"+logs+"/")
		if end < 0 {
			continue
		}
		dir := resolved(log[:end])
		if dir == resolved(filepath.Join(userHome, home.Usual)) {
			return ""
		}
		if rest, below := strings.CutPrefix(dir, resolved(userHome)+"/"); below {
			return "~/" + rest
		}
		return dir
	}
	return ""
}

// resolved follows links, as a process's open file is known by its real path and a hook's by the one that was typed.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
