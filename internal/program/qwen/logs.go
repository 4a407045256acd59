package qwen

import (
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
)

// Transcript is Qwen Code's log format.
var Transcript = &transcript.Format{
	Program:   "qwen",
	Find:      findLogs,
	Recognise: recogniseLog,
	Subagents: subagentLogs,
	NewParser: newLogParser,
	// Neither Esc during a request that has given no word yet nor the guard against loops is logged.
	SilentStops: transcript.AfterPrompt | transcript.AfterResult,
	// A subagent's usage is in its parent's log.
	OmitsUsage: func(session agent.SessionInfo) bool { return session.Agent != "" },
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "qwen", Variable: "QWEN_HOME", Usual: ".qwen",
	Logs:   []string{"projects"},
	Common: []string{"settings.json"},
}

var isLog = transcript.Suffix(".jsonl")

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	var folders []string
	for _, root := range []string{places.Dir("QWEN_HOME", ".qwen"), places.Getenv("QWEN_RUNTIME_DIR")} {
		if root != "" {
			projects := filepath.Join(places.Expand(root), "projects")
			folders = slices.Concat(folders, transcript.InEach(projects, "chats", "subagents"))
		}
	}
	// Files such as <id>.ledger.jsonl lie beside the sessions.
	logs, err := transcript.WalkLogs(folders, func(path string) bool {
		return isLog(path) && strings.Count(filepath.Base(path), ".") == 1
	}, transcript.Suffix(".ledger.jsonl", ".meta.json", ".runtime.json"))
	return transcript.MarkSubagents(logs, isSubagentLog), err
}

func isSubagentLog(path string) bool { return strings.HasPrefix(filepath.Base(path), "agent-") }

func subagentLogs(parent transcript.Log) []transcript.Log {
	chats := strings.TrimSuffix(filepath.Dir(parent.Path), "/archive")
	id := strings.TrimSuffix(filepath.Base(parent.Path), ".jsonl")
	logs, _ := transcript.Walk(filepath.Join(chats, "..", "subagents", id), isLog) // what can be read is listed
	return transcript.MarkSubagents(logs, isSubagentLog)
}

func recogniseLog(sample transcript.Sample) bool {
	for line := range sample.Lines() {
		if line.Get("sessionId").Exists() && (line.Get("message", "parts").IsArray() || line.Get("systemPayload").Exists()) {
			return true
		}
	}
	return false
}
