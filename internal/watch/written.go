package watch

import (
	"os"
	"time"

	"agentwatch/internal/judge/check/security"
)

// writtenSince reads the scripts that an agent may have written: those that have changed since it started. A dialog is
// judged without the steps before it, so the disk stands in for them.
func writtenSince(started time.Time) func(name string) string {
	return func(name string) string {
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() || info.Size() > security.MaxScript || info.ModTime().Before(started) {
			return ""
		}
		text, _ := os.ReadFile(name) // one that cannot be read cannot be run
		return string(text)
	}
}
