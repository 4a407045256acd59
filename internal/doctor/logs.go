package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/history/account"
	"agentwatch/internal/program"
	"agentwatch/internal/source/screen"
	"agentwatch/internal/source/transcript"
)

func (x *exam) findAccounts(ctx context.Context) account.Finder {
	finder, _ := x.Accounts(ctx) // the folders' area reports a missing home
	finder.ReadOnly = true
	return finder
}

func (x *exam) findLogs() ([]transcript.Log, []error) {
	if x.dirs.Home == "" {
		return nil, nil
	}
	return x.accounts().Logs()
}

// logsOf lists a program's sessions that are not empty, newest first.
func (x *exam) logsOf(name string) []transcript.Log {
	logs, _ := x.logs()
	return slices.DeleteFunc(slices.Clone(logs), func(log transcript.Log) bool {
		return log.Format.Program != name || log.Subagent || log.Size == 0 && log.Session == ""
	})
}

const makeReadable = "give yourself the right to read it, as with 'chmod -R u+rX', or its sessions and costs are left out"

func (x *exam) examineLogs(ctx context.Context) []Result {
	var results []Result
	var programs []string
	for _, format := range program.Transcripts {
		if !slices.Contains(programs, format.Program) {
			programs = append(programs, format.Program)
		}
	}
	_, problems := x.logs()
	problems = slices.Clone(problems)
	for _, name := range programs {
		for _, logs := range x.byAccount(x.logsOf(name)) {
			found := fmt.Sprintf("%s: %s in %s", name, counted(len(logs), "session"), commonFolder(logs))
			unread, err := examineNewest(ctx, logs)
			problems = append(problems, unread...)
			switch {
			case err != nil:
				found += ", but the newest cannot be read: " + err.Error()
				results = append(results, problem(Warning, found, makeReadable))
			case len(unread) < len(logs):
				results = append(results, fine("%s", found))
			}
		}
		results = append(results, x.examineVariables(name)...)
	}
	unread, others := transcript.ByCause(problems, time.Time{})
	for _, err := range unread {
		fix := "upgrade agentwatch, as the agent may have changed its format"
		if err.Cause == transcript.CauseNoUsage {
			fix = "have the model's server or gateway report usage; if it does, " + fix
		}
		results = append(results, Result{Status: Warning, Message: err.Error(), Fix: fix})
	}
	for _, err := range others {
		results = append(results, Result{Status: Warning, Message: err.Error(), Fix: makeReadable})
	}
	if len(results) == 0 {
		return []Result{{Status: Note, Message: "no agent has written a log yet",
			Fix: "run an agent; if one has run with a folder outside your home, set the variable that names it"}}
	}
	return results
}

// byAccount groups a program's logs by the folder of their account, the usual one first.
func (x *exam) byAccount(logs []transcript.Log) (groups [][]transcript.Log) {
	accounts, byFolder := map[string]string{}, map[string][]transcript.Log{}
	for _, log := range logs {
		dir := filepath.Dir(log.Path)
		if _, known := accounts[dir]; !known {
			accounts[dir] = program.AccountOf(log.Format.Program, log.Path, x.dirs.Home)
		}
		byFolder[accounts[dir]] = append(byFolder[accounts[dir]], log)
	}
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		groups = append(groups, byFolder[folder])
	}
	return groups
}

// These bound the reading of an account's newest logs, where a change of format shows first.
const (
	maxExamined      = 20
	maxExaminedBytes = 16 << 20
)

// examineNewest gives the reasons why the newest logs are not understood. It fails if the very newest cannot be read.
func examineNewest(ctx context.Context, logs []transcript.Log) (unread []error, err error) {
	var size int64
	for i, log := range logs[:min(len(logs), maxExamined)] {
		var cause *transcript.FormatError
		size += log.Size
		if size <= maxExaminedBytes {
			cause, err = transcript.Examine(ctx, log)
		} else if i == 0 {
			var turn *history.Turn
			turn, err = history.ReadTurn(ctx, log)
			cause = turn.Unread()
		}
		if err != nil && i == 0 {
			return nil, err
		}
		if cause != nil {
			unread = append(unread, cause)
		}
	}
	return unread, nil
}

func commonFolder(logs []transcript.Log) string {
	folder := filepath.Dir(logs[0].Path)
	for _, log := range logs {
		for folder != filepath.Dir(folder) && !strings.HasPrefix(log.Path, folder+"/") {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// examineVariables finds the variables that send the search for a program's logs to a folder that is not there.
func (x *exam) examineVariables(name string) (results []Result) {
	for _, variable := range program.VariablesOf(name) {
		// The XDG folders are for all programs, and need not exist.
		folder := x.accounts().Places.Expand(x.Getenv(variable))
		if _, err := os.Stat(folder); filepath.IsAbs(folder) && !strings.HasPrefix(variable, "XDG_") && err != nil {
			results = append(results, Result{Status: Warning, Message: fmt.Sprintf("%s: %s is %s: %v", name, variable, folder, errors.Unwrap(err)),
				Fix: "correct " + variable + ", or unset it"})
		}
	}
	return results
}

// loggedVersion is the version that wrote a program's newest log, or "".
func (x *exam) loggedVersion(ctx context.Context, name string) (version screen.Release) {
	if logs := x.logsOf(name); len(logs) > 0 {
		version, _ = readVersion(ctx, logs[0]) // the logs' area reports a failure
	}
	return version
}

func readVersion(ctx context.Context, log transcript.Log) (version screen.Release, err error) {
	const end = 256 << 10
	_, _, err = transcript.ReadEnd(ctx, log, end, func(entry agent.Entry) {
		if session, ok := entry.(agent.SessionInfo); ok {
			version = cmp.Or(screen.Release(session.Version), version)
		}
	})
	return version, err
}
