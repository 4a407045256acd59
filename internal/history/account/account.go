// Package account finds the folders of all of a person's accounts with each program, and the logs in them. A second
// account's folder is named by a variable that only its own agents have, so it is found by what it holds, from the
// environments of running agents, and from earlier searches.
package account

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/program"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/transcript"
)

// Account is a place, other than where our own environment leads, in which a program keeps logs.
type Account struct {
	Program string `json:"program"`
	// Variables are what leads the program there.
	Variables map[string]string `json:"variables"`

	origin origin
}

// origin is how an account was found, from the weakest evidence to the strongest.
type origin int

const (
	scanned origin = iota
	remembered
	running
)

func accountAt(home *transcript.Home, dir string) Account {
	return Account{Program: home.Program, Variables: map[string]string{home.Variable: dir}}
}

// Places leads to the account, and to the usual folders for all that it does not move.
func (a Account) Places(own transcript.Places) transcript.Places {
	return transcript.Places{
		Home: cmp.Or(a.Variables["HOME"], own.Home), Projects: own.Projects,
		Getenv: func(name string) string { return a.Variables[name] },
	}
}

// Agent is a running agent.
type Agent struct {
	Program string
	// Dir is its working folder, and Getenv reads its environment.
	Dir    string
	Getenv func(string) string
}

// AgentAt describes the agent that is a process.
func AgentAt(pid int, program, dir string) Agent {
	return Agent{Program: program, Dir: dir, Getenv: func(name string) string { return proc.Getenv(pid, name) }}
}

// Finder finds the accounts of one user.
type Finder struct {
	// Places is our own environment.
	Places transcript.Places
	// StateDir is where accounts are remembered.
	StateDir string
	Running  []Agent
	// ReadOnly keeps it from remembering what it finds.
	ReadOnly bool

	// stored are the accounts whose logs the history has read.
	stored []Account
}

// accounts lists the other accounts, each once.
func (f Finder) accounts() []Account {
	named := f.named()
	f.remember(named)
	all := slices.Concat(named, f.recall(), scan(f.Places), f.stored)
	// If our own environment moves a folder, the usual one is another account's.
	for _, home := range program.Homes {
		if len(variablesOf(home.Program, f.Places.Getenv)) > 0 {
			all = append(all, Account{Program: home.Program, origin: remembered})
		}
	}
	// Of two folders or logs that are alike, the first is taken.
	slices.SortStableFunc(all, func(a, b Account) int { return f.rank(a) - f.rank(b) })
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(a Account) bool {
		key := a.key()
		known := seen[key] || maps.Equal(a.Variables, variablesOf(a.Program, f.Places.Getenv))
		seen[key] = true
		return known
	})
}

// rank puts a folder that is in use before the others, then those that are no links, and backups last.
func (f Finder) rank(a Account) int {
	home := program.HomeOf(a.Program)
	if home == nil || a.origin == running {
		return 0
	}
	dir := home.Dir(a.Places(f.Places))
	if hasBackupName(dir, f.Places) {
		return 3
	}
	if _, err := os.Readlink(dir); err == nil {
		return 2
	}
	return 1
}

func (a Account) key() string {
	key := a.Program
	for _, name := range slices.Sorted(maps.Keys(a.Variables)) {
		key += "\x00" + name + "=" + a.Variables[name]
	}
	return key
}

// named lists the accounts that the environments of the running agents name, and our own.
func (f Finder) named() (accounts []Account) {
	for _, agent := range f.Running {
		// An agent with another home is another user's, or a test's.
		home := filepath.Clean(agent.Getenv("HOME"))
		if !isWithin(home, f.Places.Home) {
			continue
		}
		variables := variablesOf(agent.Program, agent.Getenv)
		if moved := program.HomeOf(agent.Program); moved != nil && variables[moved.Variable] != "" {
			dir := moved.Dir(transcript.Places{Home: home, Getenv: agent.Getenv})
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(agent.Dir, dir)
			}
			variables[moved.Variable] = dir
		}
		if home != filepath.Clean(f.Places.Home) && len(program.Transcripts.Of(agent.Program)) > 0 {
			variables["HOME"] = home
		}
		accounts = append(accounts, Account{Program: agent.Program, Variables: variables, origin: running})
	}
	for _, home := range program.Homes {
		own := variablesOf(home.Program, f.Places.Getenv)
		accounts = append(accounts, Account{Program: home.Program, Variables: own})
	}
	return slices.DeleteFunc(accounts, func(a Account) bool { return len(a.Variables) == 0 })
}

// variablesOf picks from an environment the variables that move a program's logs.
func variablesOf(name string, getenv func(string) string) map[string]string {
	variables := map[string]string{}
	for _, variable := range program.VariablesOf(name) {
		if value := getenv(variable); value != "" {
			variables[variable] = value
		}
	}
	return variables
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(filepath.Clean(folder), "/")+"/")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// resolved is the path without links, as far as it exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}
