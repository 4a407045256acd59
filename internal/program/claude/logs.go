package claude

import (
	"path/filepath"
	"strings"

	"agentwatch/internal/source/transcript"
)

// Transcript is Claude Code's log format, from version 1.0 on.
var Transcript = &transcript.Format{
	Program:    "claude",
	Find:       findLogs,
	Recognise:  recogniseLog,
	Subagents:  subagentLogs,
	NewParser:  newLogParser,
	MayBeOther: isInSubfolder,
	// Esc before the first word takes the prompt back. Older versions log no end after a reply.
	SilentStops: transcript.AfterPrompt | transcript.AfterReply,
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "claude", Variable: "CLAUDE_CONFIG_DIR", Usual: ".claude",
	Logs:   []string{"projects"},
	Own:    []string{".claude.json"},
	Common: []string{"settings.json", ".credentials.json"},
}

// projectRoots are the folders that hold a folder of logs for each project.
func projectRoots(places transcript.Places) []string {
	if dir := places.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return []string{filepath.Join(dir, "projects")}
	}
	return []string{
		filepath.Join(places.Home, ".claude", "projects"),
		filepath.Join(places.Dir("XDG_CONFIG_HOME", ".config"), "claude", "projects"),
	}
}

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	logs, err := transcript.WalkLogs(projectRoots(places), transcript.Suffix(".jsonl"), func(path string) bool {
		return isInSubfolder(path) || transcript.Suffix(".meta.json", "/sessions-index.json")(path)
	})
	return transcript.MarkSubagents(logs, func(path string) bool { return isSubagentLog(path) || strings.Contains(path, "/subagents/") }), err
}

// isInSubfolder reports whether a file is one of those that tools, memory and plugins keep below a project's logs.
func isInSubfolder(path string) bool {
	inProject := filepath.Base(filepath.Dir(filepath.Dir(path))) == "projects"
	return !inProject && !strings.HasPrefix(filepath.Base(path), "agent-")
}

func isSubagentLog(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "agent-") && strings.HasSuffix(transcript.Unpacked(path), ".jsonl")
}

func subagentLogs(parent transcript.Log) []transcript.Log {
	if isSubagentLog(parent.Path) {
		return nil
	}
	stem := strings.TrimSuffix(transcript.Unpacked(parent.Path), ".jsonl")
	logs, _ := transcript.Walk(filepath.Join(stem, "subagents"), isSubagentLog) // what can be read is listed
	// Some 2.0 versions put them beside the session, where only their lines say whose they are.
	for _, path := range transcript.FilesIn(filepath.Dir(parent.Path), isSubagentLog) {
		if transcript.FirstLine(path).Get("sessionId").Is(filepath.Base(stem)) {
			if log, err := transcript.FileLog(path); err == nil {
				logs = append(logs, log)
			}
		}
	}
	for i := range logs {
		logs[i].Subagent = true
	}
	return logs
}

func recogniseLog(sample transcript.Sample) bool {
	for line := range sample.Lines() {
		switch line.Get("type").String() {
		case "user", "assistant":
			// Qwen Code has the same envelope, with message.parts.
			if line.Get("message", "content").Exists() {
				return true
			}
		case "file-history-snapshot", "permission-mode", "queue-operation":
			return true
		case "summary":
			if line.Get("leafUuid").Exists() {
				return true
			}
		case "progress", "attachment":
			if line.Get("sessionId").Exists() {
				return true
			}
		}
	}
	return false
}
