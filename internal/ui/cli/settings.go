package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"agentwatch/internal/config"
	"agentwatch/internal/daemon/alerting"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/program"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/store"
)

// config loads the user's settings.
func (e *env) config() (config.Config, error) {
	dirs, err := e.dirs()
	if err != nil {
		return config.Config{}, err
	}
	return config.Load(dirs, history.KnownChecksAndTheme, alerting.KnownServices)
}

// rules loads the config, and from it the way in which logs are reviewed.
func (e *env) rules() (config.Config, history.Rules, error) {
	settings, err := e.config()
	return settings, history.NewRules(settings, e.getenv("HOME")), err
}

// chosenTheme is that of --theme, or else that of the config. Both have been checked.
func (e *env) chosenTheme(settings config.Config) score.Theme {
	theme, _ := score.ThemeNamed(cmp.Or(e.theme, settings.Theme))
	return theme
}

// sockets are the tmux servers to which the user has restricted this command, as absolute paths.
func (e *env) sockets() []string {
	given := e.tmuxSockets
	if len(given) == 0 {
		given = filepath.SplitList(e.getenv("AGENTWATCH_TMUX_SOCKET"))
	}
	var sockets []string
	for _, socket := range given {
		if absolute, err := filepath.Abs(socket); err == nil {
			socket = absolute
		}
		sockets = append(sockets, socket)
	}
	return sockets
}

// detectors loads the built-in detectors and the user's. Without a home folder there are only the former.
func (e *env) detectors() (screen.Catalog, []error) {
	userDir := ""
	if dirs, err := e.dirs(); err == nil {
		userDir = dirs.Detectors()
	}
	return program.Detectors(userDir)
}

// detectorsOrRemark is for commands whose output has no place for problems.
func (e *env) detectorsOrRemark() screen.Catalog {
	detectors, problems := e.detectors()
	e.remarkSkipped(problems)
	return detectors
}

func (e *env) remarkSkipped(problems []error) {
	for _, problem := range problems {
		e.remark("skipped a detector: %v", problem)
	}
}

func (e *env) openStore(ctx context.Context) (*store.Store, error) {
	dirs, err := e.dirs()
	if err != nil {
		return nil, err
	}
	return store.Open(ctx, dirs.State)
}
