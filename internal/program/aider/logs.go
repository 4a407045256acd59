package aider

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/git"
	"agentwatch/internal/source/transcript"
)

// Transcript is Aider's chat history: Markdown in the project's folder, with one session after another.
var Transcript = &transcript.Format{
	Program:    "aider",
	Find:       findLogs,
	Recognise:  recogniseLog,
	Sessions:   listSessions,
	Load:       loadSession,
	OmitsUsage: transcript.OlderThan("0.60.0"), // which logs none for some ways of streaming
	// It logs no end of a turn.
	SilentStops: transcript.AfterPrompt | transcript.AfterReply | transcript.AfterCall | transcript.AfterResult,
}

const (
	historyName   = ".aider.chat.history.md"
	sessionHeader = "# aider chat started at "
)

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	paths := []string{filepath.Join(places.Home, historyName)}
	if named := places.Getenv("AIDER_CHAT_HISTORY_FILE"); named != "" {
		paths = append(paths, places.Expand(named))
	}
	for _, project := range places.Projects {
		paths = append(paths, filepath.Join(project, historyName), filepath.Join(cmp.Or(git.Root(project), project), historyName))
	}
	return transcript.SessionsIn(paths, listSessions)
}

func recogniseLog(sample transcript.Sample) bool {
	for line := range bytes.Lines(sample.Head) {
		if _, opens := sessionStart(bytes.TrimSpace(line)); opens {
			return true
		}
	}
	return false
}

// sessionStart reads the line that opens a session. Its time is local, and the only one that Aider logs.
func sessionStart(line []byte) (time.Time, bool) {
	stamp, found := bytes.CutPrefix(line, []byte(sessionHeader))
	if !found {
		return time.Time{}, false
	}
	started, err := time.ParseInLocation(time.DateTime, strings.TrimSpace(string(stamp)), time.Local)
	return started, err == nil
}

// namer names sessions after their start, and numbers those that began in the same second.
type namer map[string]int

func (n namer) name(started time.Time) string {
	name := started.Format("2006-01-02T15:04:05")
	if n[name]++; n[name] > 1 {
		return name + "." + strconv.Itoa(n[name])
	}
	return name
}

func listSessions(path string) ([]transcript.Log, error) {
	file, err := transcript.FileLog(path)
	if err != nil {
		return nil, err
	}
	var logs []transcript.Log
	names, asked := namer{}, false
	err = transcript.EachLineFrom(context.Background(), path, 0, new(transcript.Recorder), func(line []byte, offset int64) {
		asked = asked || bytes.HasPrefix(line, []byte("#### "))
		if started, opens := sessionStart(line); opens {
			logs = append(logs, transcript.Log{Path: path, Session: names.name(started), Offset: offset, Modified: started})
		}
		if len(logs) > 0 {
			logs[len(logs)-1].Size += int64(len(line))
		}
	})
	if len(logs) == 0 && err == nil && asked {
		return nil, transcript.NotUnderstood(file, "the history has prompts, but no line that starts a session")
	}
	if last := len(logs) - 1; last >= 0 && file.Modified.After(logs[last].Modified) {
		logs[last].Modified = file.Modified
	}
	return logs, err
}

func loadSession(ctx context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	path, err := filepath.Abs(log.Path)
	if err != nil {
		return err
	}
	recorder.Describe(agent.SessionInfo{ID: log.Session, Dir: filepath.Dir(path)})
	found, err := readSession(ctx, log, recorder)
	if !found && err == nil && log.Offset > 0 { // the file was edited after it was listed
		log.Offset = 0
		_, err = readSession(ctx, log, recorder)
	}
	return err
}

func readSession(ctx context.Context, log transcript.Log, recorder *transcript.Recorder) (found bool, err error) {
	reading, stop := context.WithCancel(ctx)
	defer stop()
	var chat *chatReader
	names, ended := namer{}, false
	isWanted := func(started time.Time, offset int64) bool {
		if log.Offset > 0 { // earlier sessions of the same second were not counted
			return offset == log.Offset && strings.HasPrefix(log.Session, names.name(started))
		}
		return names.name(started) == log.Session
	}
	err = transcript.EachLineFrom(reading, log.Path, log.Offset, recorder, func(line []byte, offset int64) {
		if ended {
			return
		}
		switch started, opens := sessionStart(line); {
		case opens && chat != nil:
			ended = true
			stop()
		case opens && isWanted(started, offset):
			chat = &chatReader{session: &session{recorder: recorder, started: started}}
		case chat != nil:
			chat.line(string(line))
		}
	})
	if err != nil && (!ended || !errors.Is(err, context.Canceled)) {
		return false, err
	}
	if chat != nil {
		chat.finishBlock()
	}
	return chat != nil, nil
}
