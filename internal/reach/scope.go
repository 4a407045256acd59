// Package reach gets a command to the agents by the best way that there is: the daemon, the fleet's hub, or a look of
// its own. It prints nothing.
package reach

import (
	"context"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon/alerting"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/store"
)

// Scope says whose agents a command means.
type Scope struct {
	Getenv func(string) string
	Now    func() time.Time
	// Sockets restricts the tmux servers.
	Sockets []string
	// Fleet takes in the other machines. Security makes a watcher in this process act as with `security: true`.
	Fleet, Security bool
	// Version and Build are those of this process.
	Version, Build string
	// Remark tells the user what does not stop the command. Its arguments may be untrusted.
	Remark func(format string, args ...any)
}

func (sc Scope) dirs() (config.Dirs, error) { return config.FindDirs(sc.Getenv) }

// Config loads the user's settings.
func (sc Scope) Config() (config.Config, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(dirs, history.KnownChecksAndTheme, alerting.KnownServices)
}

// Rules loads the config, and from it the way in which logs are reviewed.
func (sc Scope) Rules() (config.Config, history.Rules, error) {
	settings, err := sc.Config()
	return settings, history.NewRules(settings, sc.Getenv("HOME")), err
}

// Detectors loads the built-in detectors and the user's. Without a home folder there are only the former.
func (sc Scope) Detectors() (screen.Catalog, []error) {
	userDir := ""
	if dirs, err := sc.dirs(); err == nil {
		userDir = dirs.Detectors()
	}
	return program.Detectors(userDir)
}

// DetectorsOrRemark is for commands whose output has no place for problems.
func (sc Scope) DetectorsOrRemark() screen.Catalog {
	detectors, problems := sc.Detectors()
	sc.RemarkSkipped(problems)
	return detectors
}

// RemarkSkipped tells of the detector files that did not load.
func (sc Scope) RemarkSkipped(problems []error) {
	for _, problem := range problems {
		sc.Remark("skipped a detector: %v", problem)
	}
}

// OpenStore opens the database, and makes it if there is none.
func (sc Scope) OpenStore(ctx context.Context) (*store.Store, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, dirs.State)
}

// RemarkProblems tells of the sources that are broken.
func (sc Scope) RemarkProblems(problems []agent.Problem) {
	for _, problem := range problems {
		sc.Remark("%s", problem.Message)
	}
}
