package history

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/source/transcript"
)

// shortestID is how much of a session's id must be given. Less would match dates and other parts of a path.
const shortestID = 8

// ErrNoSuchSession starts the error for a name that fits nothing.
var ErrNoSuchSession = errors.New("no file, running agent or session")

// Named finds a log by its session's id, or the start of it. Agents name the file or its folder after that id.
func Named(logs []transcript.Log, id string) (transcript.Log, error) {
	var matches []transcript.Log
	for _, log := range logs {
		name := log.Session
		if name == "" {
			name = filepath.Base(filepath.Dir(log.Path)) + "/" + filepath.Base(log.Path)
		}
		if log.Key() == id || (!log.Subagent && len(id) >= shortestID && startsWord(name, id)) {
			matches = append(matches, log)
		}
	}
	switch len(matches) {
	case 0:
		return transcript.Log{}, fmt.Errorf("%w is called %s; check the path, or give no argument for the latest session", ErrNoSuchSession, id)
	case 1:
		return matches[0], nil
	}
	const listed = 3
	var keys []string
	for _, log := range matches[:min(len(matches), listed)] {
		keys = append(keys, log.Key())
	}
	return transcript.Log{}, fmt.Errorf("%s fits %d sessions; give more of the id, or a path such as %s", id, len(matches), strings.Join(keys, " or "))
}

func startsWord(name, id string) bool {
	return slices.ContainsFunc([]string{"/", "-", "_"}, func(separator string) bool {
		return strings.Contains("/"+name, separator+id)
	})
}
