package reach

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/history/account"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/watch"
)

// Accounts gives the search for every account's folders and logs. Logs that are kept in a project are looked for in the
// working folder.
func (sc Scope) Accounts(ctx context.Context) (account.Finder, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return account.Finder{}, err
	}
	finder := account.Finder{Places: transcript.Places{Home: dirs.Home, Getenv: sc.Getenv}, StateDir: dirs.State}
	if dir, err := os.Getwd(); err == nil {
		finder.Places.Projects = []string{dir}
	}
	// Other commands report a broken detector or process list, and the folders are also found without them.
	detectors, _ := sc.Detectors()
	finder.Running, _ = watch.RunningAgents(ctx, detectors)
	return finder, nil
}

// findLogs lists every agent's logs, newest first, and remarks on the places that could not be read.
func (sc Scope) findLogs(ctx context.Context) ([]transcript.Log, error) {
	accounts, err := sc.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	logs, problems := accounts.Logs()
	for _, problem := range problems {
		sc.Remark("%v", problem)
	}
	return logs, nil
}

// ResolveLog turns the optional argument of steps and check into a log: a file, a running agent, a session's id,
// or by default the latest session.
func (sc Scope) ResolveLog(ctx context.Context, name string) (transcript.Log, error) {
	if name != "" {
		if info, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) && !sc.meansAgent(ctx, info, name) {
			return sc.logInFile(ctx, name)
		}
	}
	logs, err := sc.findLogs(ctx)
	if err != nil {
		return transcript.Log{}, err
	}
	if name != "" {
		return sc.namedLog(ctx, logs, name)
	}
	if log, found := history.Latest(ctx, logs); found {
		return log, nil
	}
	return transcript.Log{}, errors.New("no session of any agent was found; run an agent first, or give the path of a log")
}

// meansAgent is true for a folder that shares its name with an agent, as the agent's own project does.
func (sc Scope) meansAgent(ctx context.Context, file fs.FileInfo, name string) bool {
	if file == nil || !file.IsDir() {
		return false
	}
	found, err := sc.findAgent(ctx, name)
	return err == nil && found.Agent.IsAgent()
}

func (sc Scope) namedLog(ctx context.Context, logs []transcript.Log, name string) (transcript.Log, error) {
	found, err := sc.findAgent(ctx, name)
	switch {
	case errors.Is(err, agent.ErrNoSuchAgent), err == nil && !found.Agent.IsAgent():
		return history.Named(logs, name)
	case err != nil:
		return transcript.Log{}, err
	case found.Log == "":
		return transcript.Log{}, fmt.Errorf("%s has no known transcript: %s; give the path of a log", found.Agent.Name, found.LogNote)
	}
	// The agent may keep its logs where this command's environment does not lead.
	if path := found.Agent.Transcript; path != nil {
		if inFile, err := program.Transcripts.Identify(*path); err == nil {
			logs = append(logs, inFile...)
		}
	}
	if i := slices.IndexFunc(logs, func(log transcript.Log) bool { return log.Key() == found.Log }); i >= 0 {
		return logs[i], nil
	}
	return transcript.Log{}, fmt.Errorf("the transcript of %s, %s, cannot be read; give the path of a log", found.Agent.Name, found.Log)
}

func (sc Scope) logInFile(ctx context.Context, path string) (transcript.Log, error) {
	logs, err := program.Transcripts.Identify(path)
	if errors.Is(err, transcript.ErrNotTranscript) {
		return transcript.Log{}, fmt.Errorf("%w; give a session's log, or no argument for the latest session", err)
	}
	if err != nil {
		return transcript.Log{}, err
	}
	if len(logs) == 1 {
		return logs[0], nil
	}
	log, found := history.Latest(ctx, logs)
	if !found {
		log = logs[0]
	}
	sc.Remark("%s holds %d sessions; this is the latest", path, len(logs))
	return log, nil
}

// Session is what `watch` shows: a running agent, or else a log.
type Session struct {
	Agent *agent.Agent
	Log   *transcript.Log
}

// FindSession prefers a running agent to its log, unless the user names the file. An empty name means the latest.
func (sc Scope) FindSession(ctx context.Context, name string) (Session, error) {
	if info, err := os.Stat(name); name != "" && (errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir()) {
		far, query, err := sc.findFar(ctx, name)
		if err != nil {
			return Session{}, err
		}
		if far != nil {
			far.stop()
			return Session{Agent: far.Agent}, nil
		}
		found, err := sc.findAgent(ctx, query)
		if err == nil && found.Agent.IsAgent() {
			return Session{Agent: &found.Agent}, nil
		} else if err != nil && !errors.Is(err, agent.ErrNoSuchAgent) {
			return Session{}, err
		}
	}
	log, err := sc.ResolveLog(ctx, name)
	if err != nil {
		return Session{}, err
	}
	if name == "" {
		list, _ := sc.OwnAgents(ctx) // without one there is still the log
		for _, a := range list.Agents {
			if a.Transcript != nil && *a.Transcript == log.Path && (log.Session == "" || a.SessionID != nil && *a.SessionID == log.Session) {
				return Session{Agent: &a}, nil
			}
		}
	}
	return Session{Log: &log}, nil
}
