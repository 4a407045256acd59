package install

import (
	"path/filepath"
	"slices"

	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/transcript"
)

// Target is the settings of one account with a program.
type Target struct {
	// Installer's Places lead to the account.
	Installer
	Dialect *hook.Dialect
	// Dir and Unused are those of the account's folder. They are empty for the one that our own environment leads to.
	Dir, Unused string
}

// Targets lists the settings that our own environment leads to, and those in the other folders. Accounts that share
// their settings through a link give them once.
func (in Installer) Targets(dialect *hook.Dialect, others []transcript.Folder) []Target {
	targets := []Target{{Installer: in, Dialect: dialect}}
	for _, folder := range others {
		next := Target{Installer: in, Dialect: dialect, Dir: folder.Dir, Unused: folder.Unused}
		next.Places = folder.Places
		shared := slices.ContainsFunc(targets, func(t Target) bool { return t.Unused == "" && t.file() == next.file() })
		if !shared && !missing(filepath.Dir(dialect.Settings.File(next.Places))) {
			targets = append(targets, next)
		}
	}
	return targets
}

func (t Target) file() string {
	path := t.Dialect.Settings.File(t.Places)
	if target, err := followLinks(path); err == nil {
		return target
	}
	return path
}

// IsLeftOut reports whether the folder seems unused, and was never given hooks. Those that a backup has copied stay.
func (t Target) IsLeftOut() bool { return t.Unused != "" && missing(receiptPath(t.Receipts, t.file())) }
