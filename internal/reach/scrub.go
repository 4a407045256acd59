package reach

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// IsAmongLogs reports whether a folder is one in which an agent keeps its logs, or lies within one.
func (sc Scope) IsAmongLogs(dir string) bool {
	dirs, err := sc.dirs()
	if err != nil {
		return false
	}
	places := transcript.Places{Home: dirs.Home, Getenv: sc.Getenv}
	dir = realPath(dir)
	var roots []string
	for _, home := range program.Homes {
		for _, logs := range home.Logs {
			if home.Dir(places) != dirs.Home || strings.HasPrefix(logs, ".") {
				roots = append(roots, filepath.Join(home.Dir(places), logs))
			}
			// Another account's folder, such as ~/.claude-work.
			for above := dir; above != filepath.Dir(above); above = filepath.Dir(above) {
				if strings.HasPrefix(filepath.Base(above), "."+home.Program) {
					roots = append(roots, filepath.Join(above, logs))
				}
			}
		}
	}
	logs, _ := program.Transcripts.Find(places) // what cannot be read is in one of those folders
	for _, log := range logs {
		// One that holds many sessions may be kept anywhere, such as in the home folder or a project.
		if log.Session == "" {
			roots = append(roots, filepath.Dir(log.Path))
		}
	}
	slices.Sort(roots)
	return slices.ContainsFunc(slices.Compact(roots),
		func(root string) bool { return strings.HasPrefix(dir+"/", realPath(root)+"/") })
}

func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// AgentWriting returns the running agent whose log is the file, or nil. Some open their log only to add to it.
func (sc Scope) AgentWriting(ctx context.Context, path string) *agent.Agent {
	file, err := os.Stat(path)
	if err != nil {
		return nil
	}
	list, _ := sc.OwnAgents(ctx) // without it, only open files tell
	for _, a := range list.Agents {
		if a.Transcript == nil {
			continue
		}
		if log, err := os.Stat(*a.Transcript); err == nil && os.SameFile(log, file) {
			return &a
		}
	}
	return nil
}
