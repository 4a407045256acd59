package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// findLogs lists every agent's logs, newest first, and remarks on the places that could not be read.
// Logs that are kept in a project are looked for in the working folder and in those given.
func (e *env) findLogs(projects ...string) ([]transcript.Log, error) {
	dirs, err := e.dirs()
	if err != nil {
		return nil, err
	}
	places := transcript.Places{Home: dirs.Home, Getenv: e.getenv, Projects: projects}
	if dir, err := os.Getwd(); err == nil {
		places.Projects = append(places.Projects, dir)
	}
	logs, problems := program.Transcripts.Find(places)
	for _, problem := range problems {
		e.remark("%v", problem)
	}
	return logs, nil
}

// resolveLog turns the optional argument of steps and check into a log: a file, a running agent, a session's id,
// or by default the latest session.
func (e *env) resolveLog(ctx context.Context, name string) (transcript.Log, error) {
	if name != "" {
		if info, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) && !e.meansAgent(ctx, info, name) {
			return e.logInFile(ctx, name)
		}
	}
	logs, err := e.findLogs()
	if err != nil {
		return transcript.Log{}, err
	}
	if name != "" {
		return e.namedLog(ctx, logs, name)
	}
	if log, found := history.Latest(ctx, logs); found {
		return log, nil
	}
	return transcript.Log{}, errors.New("no session of any agent was found; run an agent first, or give the path of a log")
}

// meansAgent is true for a folder that shares its name with an agent, as the agent's own project does.
func (e *env) meansAgent(ctx context.Context, file fs.FileInfo, name string) bool {
	if file == nil || !file.IsDir() {
		return false
	}
	found, err := e.findAgent(ctx, name)
	return err == nil && found.Agent.IsAgent()
}

func (e *env) namedLog(ctx context.Context, logs []transcript.Log, name string) (transcript.Log, error) {
	found, err := e.findAgent(ctx, name)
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

func (e *env) logInFile(ctx context.Context, path string) (transcript.Log, error) {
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
	e.remark("%s holds %d sessions; this is the latest", path, len(logs))
	return log, nil
}

// remarkOnSkipped says what of a log could not be read.
func (e *env) remarkOnSkipped(summary history.Summary) {
	if summary.TooLong > 0 {
		e.remarkTooLong(summary.Transcript, summary.TooLong)
	}
	if others := summary.SkippedLines - summary.TooLong; others > 0 {
		e.remark("%s: skipped %s", summary.Transcript, counted(others, "torn or unknown line"))
	}
}

func (e *env) remarkTooLong(path string, lines int) {
	e.remark("warning: %s: skipped %s longer than the limit of %d MB", path, counted(lines, "line"), transcript.MaxLine>>20)
}

// takeSession lets a command run on one session, which is its argument or --log. The name is empty for the latest.
func takeSession(cmd *cobra.Command, run func(ctx context.Context, name string) error) {
	log := cmd.Flags().StringP("log", "l", "", "the transcript `file`, in place of the argument")
	checkFlag(cmd.Flags(), "log", notEmpty)
	cmd.Args = argCount(0, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return run(cmd.Context(), *log)
		case *log != "":
			return errors.New("--log and the argument both name a session; give one of them")
		}
		return run(cmd.Context(), args[0])
	}
}
