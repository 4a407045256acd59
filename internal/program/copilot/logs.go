package copilot

import (
	"path/filepath"

	"agentwatch/internal/source/transcript"
)

// Transcript is the event log of GitHub Copilot CLI.
var Transcript = &transcript.Format{
	Program:    "copilot",
	Find:       findLogs,
	Recognise:  recogniseLog,
	NewParser:  newEventParser,
	OmitsUsage: transcript.OlderThan("1.0.102"), // which may log usage only at exit
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "copilot", Variable: "COPILOT_HOME", Usual: ".copilot",
	Logs:   []string{"session-state"},
	Common: []string{"config.json"},
}

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	root := filepath.Join(places.Dir("COPILOT_HOME", ".copilot"), "session-state")
	// Early versions wrote <id>.jsonl, with no folder for the session.
	paths := transcript.FilesIn(root, func(string) bool { return true })
	// A session's folder also holds its plans, checkpoints and files.
	for _, folder := range transcript.InEach(root, ".") {
		if events := filepath.Join(folder, "events.jsonl"); len(transcript.FileLogs([]string{events})) > 0 {
			paths = append(paths, events)
		} else {
			mayBeLog := func(path string) bool { return filepath.Base(path) != "session.db" } // which holds to-dos
			paths = append(paths, transcript.FilesIn(folder, mayBeLog)...)
		}
	}
	return transcript.PickLogs(paths, transcript.Suffix(".jsonl"))
}

func recogniseLog(sample transcript.Sample) bool {
	for line := range sample.Lines() {
		switch line.Get("type").String() {
		case "session.start", "user.message", "assistant.message", "tool.execution_start":
			if line.Get("data").IsObject() {
				return true
			}
		}
	}
	return false
}
