package transcript

import (
	"os"
	"path/filepath"
	"strings"
)

// Home describes the folder in which a program keeps one account's login, settings and logs.
type Home struct {
	Program string
	// Variable moves the folder. Usual is where it is without that, below the user's home.
	Variable, Usual string
	// Logs are the paths in the folder under which its logs are.
	Logs []string
	// Own are paths in the folder that no other program makes. Common are those that others may make too.
	Own, Common []string
}

// Dir is the folder to which the places lead.
func (h *Home) Dir(places Places) string {
	return filepath.Clean(places.Expand(places.Dir(h.Variable, h.Usual)))
}

// DirOf is the folder that holds a log, or "" if the log's path does not fit.
func (h *Home) DirOf(log string) string {
	for _, logs := range h.Logs {
		if end := strings.LastIndex(log, "/"+logs+"/"); end >= 0 {
			return log[:end]
		}
	}
	return ""
}

// Folder is the folder of one of a program's accounts.
type Folder struct {
	Dir string
	// Places leads the program's readers and hooks there.
	Places Places
	// Unused says why the program does not seem to run with this folder, or is empty.
	Unused string
}

// Contains reports whether a shorter log is the start of another, as its backup is.
func (l Log) Contains(shorter Log) bool {
	if l.Session != shorter.Session || l.Size < shorter.Size {
		return false
	}
	if l.Session != "" {
		return !l.Modified.Before(shorter.Modified)
	}
	var sums []uint64
	for _, path := range []string{l.Path, shorter.Path} {
		raw, err := os.Open(path)
		if err != nil {
			return false
		}
		sums = append(sums, (&file{raw: raw}).fingerprint(shorter.Size))
		_ = raw.Close() // it was only read
	}
	return sums[0] == sums[1]
}
