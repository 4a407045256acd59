package account

import (
	"path/filepath"
	"slices"
	"time"

	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// Logs lists the logs of every account, newest first. A log that a link or a backup repeats is listed once.
func (f Finder) Logs() ([]transcript.Log, []error) {
	logs, problems := program.Transcripts.Find(f.Places)
	accounts := f.accounts()
	if len(accounts) == 0 {
		return logs, problems
	}
	all := newLogSet(logs)
	for _, account := range accounts {
		found, failures := program.Transcripts.Of(account.Program).Find(account.Places(f.Places))
		for _, log := range found {
			all.add(log)
		}
		for _, failure := range failures {
			if !slices.ContainsFunc(problems, func(known error) bool { return known.Error() == failure.Error() }) {
				problems = append(problems, failure)
			}
		}
	}
	slices.SortStableFunc(all.logs, func(a, b transcript.Log) int { return b.Modified.Compare(a.Modified) })
	return all.logs, transcript.Grouped(problems)
}

// logSet holds logs, none of which is a copy of another that was added.
type logSet struct {
	logs   []transcript.Log
	places map[string][]int // by name
}

func newLogSet(logs []transcript.Log) *logSet {
	set := &logSet{logs: logs, places: make(map[string][]int, len(logs))}
	for i, log := range logs {
		set.places[nameOf(log)] = append(set.places[nameOf(log)], i)
	}
	return set
}

// nameOf is what a log's copies have in common. Some programs name the folder after the session, and not the file.
func nameOf(log transcript.Log) string {
	name := filepath.Join(filepath.Base(filepath.Dir(log.Path)), filepath.Base(log.Path))
	return log.Format.Program + " " + name + "#" + log.Session
}

func (s *logSet) add(log transcript.Log) {
	for _, i := range s.places[nameOf(log)] {
		switch known := s.logs[i]; {
		case known.Key() == log.Key(), known.Contains(log):
			return
		case log.Contains(known):
			s.logs[i] = log
			return
		}
	}
	s.places[nameOf(log)] = append(s.places[nameOf(log)], len(s.logs))
	s.logs = append(s.logs, log)
}

// isCopyOf reports whether the logs were copied from the set, and none has been written since. A backup may also hold
// old logs that the original has deleted.
func (s *logSet) isCopyOf(original *logSet) bool {
	var shared, own time.Time
	for _, log := range s.logs {
		latest := &own
		contains := func(i int) bool { return original.logs[i].Contains(log) }
		if slices.ContainsFunc(original.places[nameOf(log)], contains) {
			latest = &shared
		}
		if log.Modified.After(*latest) {
			*latest = log.Modified
		}
	}
	return own.Before(shared)
}
