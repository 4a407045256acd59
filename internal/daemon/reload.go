package daemon

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"agentwatch/internal/config"
	"agentwatch/internal/daemon/alerting"
	"agentwatch/internal/fleet"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
)

// reloadEvery is how often the settings' files are looked at. Unlike file events, that also follows a symlink into
// someone's dotfiles, and a folder that is made later.
const reloadEvery = time.Second

// settings is the last good config.
type settings struct {
	config config.Config
	rules  history.Rules
	// fault is why the file as it is now was refused.
	fault error
}

func (o Options) loadSettings() (*settings, error) {
	loaded, err := config.Load(o.Dirs, history.KnownChecksAndTheme, alerting.KnownServices)
	if err != nil {
		return nil, err
	}
	if o.Security {
		loaded.Security = new(true)
	}
	return &settings{config: loaded, rules: history.NewRules(loaded, o.Dirs.Home)}, nil
}

// filesStamp changes whenever the config, a detector, a file of risk rules or the membership of a fleet does.
func filesStamp(dirs config.Dirs) string {
	paths := []string{dirs.File(), fleet.MembershipFile(dirs)}
	for _, folder := range []string{dirs.Detectors(), dirs.RiskRules()} {
		entries, _ := os.ReadDir(folder) // loading reports what is wrong with it
		for _, entry := range entries {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	var stamp []byte
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp = fmt.Appendln(stamp, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
		}
	}
	return string(stamp)
}

// reloadOnChange waits for a change to settle: a file that an editor has only emptied so far is a valid config.
func (d *daemon) reloadOnChange(ctx context.Context) {
	loaded, previous := d.stamp, d.stamp
	every(ctx, reloadEvery, func() {
		current := filesStamp(d.Dirs)
		if current == previous && current != loaded {
			loaded = current
			d.reload()
		}
		previous = current
	})
}

func (d *daemon) reload() {
	next, err := d.loadSettings()
	if err != nil {
		next = new(*d.settings.Load())
		next.fault = err
		d.log.Error("the config is refused, and the last good one stays", "error", err)
	}
	d.settings.Store(next)
	d.configure(next)
	d.reloads.announce()
	if err == nil {
		d.log.Info("config and detectors reloaded")
	}
}

// configure hands the settings to each part, at the start and after each change.
func (d *daemon) configure(s *settings) {
	detectors, problems := program.Detectors(d.Dirs.Detectors())
	debug := s.config.Service.Debug
	debug.Enabled = debug.Enabled && !d.embedded
	d.detectors.Store(&detectors)
	d.monitor.Configure(detectors, problems, debug)
	d.journal.SetRetention(s.config.Retention)
	d.monitor.SetChecks(s.rules.Options)
	d.tails.Configure(s.config)
	d.configureFleet(s.config.Fleet)
	d.configureAlerts()
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}
