package doctor

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sys/unix"

	"agentwatch/internal/act/install"
)

func (x *exam) examineInstall(context.Context) []Result {
	results := []Result{fine("agentwatch %s for %s/%s, at %s", x.Version, runtime.GOOS, runtime.GOARCH, x.Binary)}
	switch first := x.onPath("agentwatch"); {
	case install.IsTemporary(x.Binary):
		return append(results, Result{Status: Note, Message: "'go run' deletes this binary, so hooks and a service cannot use it",
			Fix: "keep one with 'go install ./cmd/agentwatch'"})
	case first == "":
		return append(results, Result{Status: Note, Message: "agentwatch is not on PATH", Fix: "add " + filepath.Dir(x.Binary) + " to PATH"})
	case !sameFile(first, x.Binary):
		return append(results, Result{Status: Note, Message: "the command 'agentwatch' runs another file, " + first,
			Fix: "remove the one that you do not want, or change the order of PATH"})
	}
	return results
}

// onPath is the file that a command would run, or "".
func (x *exam) onPath(command string) string {
	for _, dir := range filepath.SplitList(x.Getenv("PATH")) {
		path := filepath.Join(dir, command)
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && unix.Access(path, unix.X_OK) == nil {
			return path
		}
	}
	return ""
}
