// Package config finds agentwatch's folders and reads its settings.
package config

import (
	"errors"
	"path/filepath"
)

// Dirs are the user's home and agentwatch's own folders. The layout is the same on Linux and macOS.
type Dirs struct {
	Home   string
	Config string // config.yaml, detectors/ and risk-rules/
	State  string // history that must survive
	Cache  string // what can be made again
}

// FindDirs derives the folders from HOME and the XDG variables.
func FindDirs(getenv func(string) string) (Dirs, error) {
	home := getenv("HOME")
	if home == "" {
		return Dirs{}, errors.New("HOME is not set; set it to your home folder")
	}
	if !filepath.IsAbs(home) {
		return Dirs{}, errors.New("HOME is not an absolute path; set it to your home folder")
	}
	under := func(variable, fallback string) string {
		// The XDG specification says to ignore a relative path.
		if base := getenv(variable); filepath.IsAbs(base) {
			return filepath.Join(base, "agentwatch")
		}
		return filepath.Join(home, fallback, "agentwatch")
	}
	return Dirs{
		Home:   home,
		Config: under("XDG_CONFIG_HOME", ".config"),
		State:  under("XDG_STATE_HOME", ".local/state"),
		Cache:  under("XDG_CACHE_HOME", ".cache"),
	}, nil
}

// Detectors is the folder of the user's screen detectors.
func (d Dirs) Detectors() string { return filepath.Join(d.Config, "detectors") }

// File is the path of config.yaml.
func (d Dirs) File() string { return filepath.Join(d.Config, "config.yaml") }

// HookReceipts is the folder of what is needed to undo `hooks install`.
func (d Dirs) HookReceipts() string { return filepath.Join(d.State, "hooks") }
