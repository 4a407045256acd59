package transcript

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Expand replaces a leading "~", as programs do in the folders that their environment variables name.
func (p Places) Expand(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(p.Home, path[1:])
	}
	return path
}

// WalkAll is Walk over several roots. It leaves out empty roots and lists no path twice.
func WalkAll(roots []string, wanted func(path string) bool) ([]Log, error) {
	var all []Log
	var problems []error
	for _, root := range roots {
		if root != "" {
			logs, err := Walk(root, wanted)
			all, problems = append(all, logs...), append(problems, err)
		}
	}
	slices.SortFunc(all, func(a, b Log) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b Log) bool { return a.Path == b.Path }), errors.Join(problems...)
}

// InEach gives the named paths inside each folder of dir, whether or not they exist.
func InEach(dir string, names ...string) []string {
	var paths []string
	for _, folder := range FilesIn(dir, isFolder) {
		for _, name := range names {
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// FileLogs describes those of the paths that are files.
func FileLogs(paths []string) []Log {
	var logs []Log
	for _, path := range paths {
		if log, err := FileLog(path); err == nil {
			logs = append(logs, log)
		}
	}
	return logs
}

// Suffix makes a filter for paths that end in one of the suffixes.
func Suffix(suffixes ...string) func(path string) bool {
	return func(path string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(path, suffix) })
	}
}

// MarkSubagents sets Subagent on the logs whose path says so.
func MarkSubagents(logs []Log, isSubagent func(path string) bool) []Log {
	for i := range logs {
		logs[i].Subagent = isSubagent(logs[i].Path)
	}
	return logs
}

// SessionsIn lists the sessions of several files that each hold many. A file that does not exist is no error.
func SessionsIn(paths []string, sessions func(path string) ([]Log, error)) ([]Log, error) {
	var all []Log
	var problems []error
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		if _, err := FileLog(path); err == nil {
			logs, err := sessions(path)
			all = append(all, logs...)
			if _, ok := errors.AsType[*FormatError](err); ok {
				problems = append(problems, err)
			} else if err != nil {
				problems = append(problems, fmt.Errorf("reading %s: %w", path, err))
			}
		}
	}
	return all, errors.Join(problems...)
}
