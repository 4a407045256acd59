package account

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

const (
	// maxDepth is how far below the home an account is looked for, as in ~/.switcher/profiles/work.
	maxDepth = 3
	// maxEntries bounds the search in a folder that is named like a collection of accounts, but is something else.
	maxEntries = 64
	// scanTimeout keeps a network mount that hangs from holding up the search.
	scanTimeout = 5 * time.Second
)

// protected are the folders for which macOS asks the user before a program may look inside.
var protected = []string{"Desktop", "Documents", "Downloads", "Library", "Movies", "Music", "Pictures", ".Trash"}

var collections = []string{"accounts", "profiles", "instances", "homes"}

// scan finds accounts by what their folders hold.
func scan(own transcript.Places) (accounts []Account) {
	var tops []string
	parents := []string{own.Home, own.Dir("XDG_CONFIG_HOME", ".config"), own.Dir("XDG_DATA_HOME", ".local", "share")}
	for _, parent := range append(parents, filepath.Join(own.Home, ".local")) {
		tops = append(tops, subfolders(parent)...)
	}
	tops = slices.DeleteFunc(tops, func(dir string) bool {
		return runtime.GOOS == "darwin" && slices.Contains(protected, filepath.Base(dir))
	})
	results := make(chan []Account, len(tops))
	for _, dir := range tops {
		go func() { results <- scanFolder(own, dir, 1) }()
	}
	timeout := time.After(scanTimeout)
collecting:
	for range tops {
		select {
		case found := <-results:
			accounts = append(accounts, found...)
		case <-timeout:
			break collecting
		}
	}
	slices.SortFunc(accounts, func(a, b Account) int { return strings.Compare(a.key(), b.key()) })
	return accounts
}

func subfolders(parent string) (dirs []string) {
	entries, _ := os.ReadDir(parent) // what can be read is listed
	for _, entry := range entries {
		if entry.IsDir() || entry.Type()&os.ModeSymlink != 0 {
			dirs = append(dirs, filepath.Join(parent, entry.Name()))
		}
	}
	return dirs
}

func scanFolder(own transcript.Places, dir string, depth int) (accounts []Account) {
	name := words(filepath.Base(dir))
	if len(name) == 0 || slices.Contains(program.Forks, name[0]) && strings.HasPrefix(filepath.Base(dir), ".") {
		return nil
	}
	isCollection := slices.ContainsFunc(name, func(word string) bool { return slices.Contains(collections, word) })
	isAccount, mayHold := false, peek(dir)
	for _, home := range program.Homes {
		isCollection = isCollection || slices.Contains(name, home.Program)
		// The folder itself, or one that stands in for a home, as in ~/work/.claude and ~/.pi-work/agent.
		for _, path := range slices.Compact([]string{".", home.Usual, filepath.Base(home.Usual)}) {
			needs := []string{path}
			if path == "." {
				needs = slices.Concat(home.Logs, home.Own, home.Common)
			}
			switch candidate := filepath.Join(dir, path); {
			case candidate == filepath.Join(own.Home, home.Usual):
				isAccount = true
			case slices.ContainsFunc(needs, mayHold) && holdsAccount(home, candidate, own):
				accounts, isAccount = append(accounts, accountAt(home, candidate)), true
			}
		}
	}
	if depth == maxDepth {
		return accounts
	}
	var below []string
	if isCollection && !isAccount {
		below = subfolders(dir)
	} else {
		for _, collection := range collections {
			if path := filepath.Join(dir, collection); mayHold(collection) && exists(path) {
				below = append(below, path)
			}
		}
	}
	for _, path := range below[:min(len(below), maxEntries)] {
		accounts = append(accounts, scanFolder(own, path, depth+1)...)
	}
	return accounts
}

// peek reads a small folder once, which spares asking for each path that may be in it.
func peek(dir string) (mayHold func(path string) bool) {
	const maxPeeked = 256
	// A link may lead to a pipe, and opening that would block.
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return func(string) bool { return false }
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(maxPeeked) // an empty folder gives io.EOF
	return func(path string) bool {
		first, _, _ := strings.Cut(path, "/")
		return len(names) == maxPeeked || slices.Contains(names, first)
	}
}

var word = regexp.MustCompile(`[a-z]+`)

func words(name string) []string { return word.FindAllString(strings.ToLower(name), -1) }

// isNamedAfter reports whether a folder's path, below the user's home, has a program's name.
func isNamedAfter(name, dir string, own transcript.Places) bool {
	return slices.Contains(words(strings.TrimPrefix(dir, own.Home)), name)
}

func holdsAny(dir string, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return exists(filepath.Join(dir, path)) })
}

// holdsAccount reports whether a folder has the program's logs or, before its first session, its own files.
func holdsAccount(home *transcript.Home, dir string, own transcript.Places) bool {
	if holdsAny(dir, home.Logs) && holdsLog(home, dir) {
		return true
	}
	// A folder with the usual one inside is a home. A repository's settings are a project's.
	if home.Usual != "" && exists(filepath.Join(dir, home.Usual)) || exists(filepath.Join(dir, ".git")) {
		return false
	}
	hidden := strings.HasPrefix(dir, filepath.Clean(own.Home)+"/.") && filepath.Base(dir) != home.Usual
	return holdsAny(dir, home.Own) || hidden && holdsAny(dir, home.Common) && isAccountName(home, filepath.Base(dir))
}

// isAccountName recognises a name such as .claude-work, but not that of a tool such as .claude-code-router.
func isAccountName(home *transcript.Home, base string) bool {
	name := words(base)
	return slices.Contains(name, home.Program) && len(name) <= 2 &&
		!slices.ContainsFunc(name, func(word string) bool { return slices.Contains(tools, word) })
}

// tools are words in the names of programs that are built around an agent, and keep settings of their own.
var tools = strings.Fields(`mem flow monitor squad router hud swarm switch switcher proxy sync plugin plugins
	hooks skills mcp usage trace server ui code desktop manager templates`)

// Limits of the search for one log in a folder that may be anything, such as ~/work/projects.
const (
	maxVisited    = 400
	maxIdentified = 8
	maxLogDepth   = 4
)

// holdsLog searches a little of a folder for a file that is the program's log.
func holdsLog(home *transcript.Home, dir string) bool {
	visited, identified := 0, 0
	var search func(folder string, depth int) bool
	search = func(folder string, depth int) bool {
		entries, _ := os.ReadDir(folder) // what cannot be read holds no log of ours
		if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == ".git" }) && depth > 0 {
			return false
		}
		// Files come first, and the latest dates.
		slices.Reverse(entries)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); mayBeLog(path) && identified < maxIdentified {
				identified++
				if program.Transcripts.ProgramOf(path) == home.Program {
					return true
				}
			}
		}
		return depth < maxLogDepth && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			isFolder := entry.IsDir() || entry.Type()&os.ModeSymlink != 0
			if isFolder {
				visited++
			}
			return isFolder && visited < maxVisited && search(filepath.Join(folder, entry.Name()), depth+1)
		})
	}
	return slices.ContainsFunc(home.Logs, func(logs string) bool { return search(filepath.Join(dir, logs), 0) })
}

func mayBeLog(path string) bool {
	name := filepath.Base(transcript.Unpacked(path))
	return transcript.Suffix(".jsonl", ".db", ".sqlite", ".messages.json", "_history.json")(name) ||
		strings.HasPrefix(name, "session-") && strings.HasSuffix(name, ".json")
}
