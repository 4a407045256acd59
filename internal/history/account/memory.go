package account

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"agentwatch/internal/program"
	"agentwatch/internal/store"
)

// maxRemembered bounds the list for a tool that gives each run a folder of its own. The oldest go first.
const maxRemembered = 256

func (f Finder) memoryFile() string { return filepath.Join(f.StateDir, "accounts.json") }

// recall lists the accounts of earlier searches. One on a disk that is not mounted stays listed, and has no logs.
func (f Finder) recall() (accounts []Account) {
	data, err := os.ReadFile(f.memoryFile())
	if f.StateDir == "" || err != nil || json.Unmarshal(data, &accounts) != nil {
		return nil
	}
	for i := range accounts {
		accounts[i].origin = remembered
	}
	return accounts
}

// WithHistory makes the search take in every folder and project in which the store has read a log.
func (f Finder) WithHistory(ctx context.Context, db *store.Store) (Finder, error) {
	projects, err := db.ProjectsWithLogs(ctx)
	if err != nil {
		return f, err
	}
	f.Places.Projects = slices.Concat(f.Places.Projects, projects)
	folders, err := db.LogFolders(ctx)
	for _, home := range program.Homes {
		seen := map[string]bool{"": true, filepath.Join(f.Places.Home, home.Usual): true}
		for _, folder := range folders[home.Program] {
			if dir := home.DirOf(folder); !seen[dir] {
				seen[dir] = true
				f.stored = append(f.stored, accountAt(home, dir))
			}
		}
	}
	return f, err
}

// Remember notes the accounts of the running agents, so that their folders are found after they exit.
func (f Finder) Remember() { f.remember(f.named()) }

func (f Finder) remember(accounts []Account) {
	if f.ReadOnly || f.StateDir == "" || len(accounts) == 0 {
		return
	}
	all := f.recall()
	known := len(all)
	for _, a := range accounts {
		isSame := func(other Account) bool { return other.key() == a.key() }
		if f.isWorthRemembering(a) && !slices.ContainsFunc(all, isSame) {
			all = append(all, a)
		}
	}
	if len(all) == known {
		return
	}
	if len(all) > maxRemembered {
		all = slices.DeleteFunc(all, func(a Account) bool { return !f.isWorthRemembering(a) })
	}
	// Without the note a folder is still read while its agent runs, and what was counted stays.
	data, err := json.MarshalIndent(all[max(0, len(all)-maxRemembered):], "", "  ")
	if err == nil && os.MkdirAll(f.StateDir, 0o700) == nil {
		_ = renameio.WriteFile(f.memoryFile(), data, 0o600)
	}
}

// isWorthRemembering reports whether an account names a place that exists, and that is not simply the usual one.
func (f Finder) isWorthRemembering(a Account) bool {
	usual := map[string]string{"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share"}
	for name, value := range a.Variables {
		path := filepath.Clean(f.Places.Expand(value))
		if filepath.IsAbs(path) && exists(path) && path != filepath.Join(f.Places.Home, usual[name]) {
			return true
		}
	}
	return false
}
