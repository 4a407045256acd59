package cline

import (
	"bytes"
	"path/filepath"
	"strings"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Transcript is the document in which Cline 3 keeps a session's messages. The manifest beside it is recognised too.
var Transcript = &transcript.Format{
	Program:   "cline",
	Find:      findLogs,
	Recognise: recogniseLog,
	Sessions:  messagesOf,
	Subagents: subagentLogs,
	Load:      loadMessages,
	Companion: manifestPath,
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "cline", Variable: "CLINE_DIR", Usual: ".cline",
	Logs: []string{"data/sessions", "data/tasks"},
}

const messagesSuffix = ".messages.json"

func dataFolder(places transcript.Places) string {
	if dir := places.Getenv("CLINE_DATA_DIR"); dir != "" {
		return dir
	}
	return filepath.Join(places.Dir("CLINE_DIR", ".cline"), "data")
}

func findLogs(places transcript.Places) ([]transcript.Log, error) {
	roots := []string{filepath.Join(dataFolder(places), "sessions"), places.Getenv("CLINE_SESSION_DATA_DIR")}
	logs, err := transcript.WalkLogs(roots, transcript.Suffix(messagesSuffix), isBesideLog)
	return transcript.MarkSubagents(logs, isSubagentLog), err
}

// isBesideLog recognises a session's manifest, and the other documents that go with its messages.
func isBesideLog(path string) bool {
	return filepath.Base(path) == filepath.Base(filepath.Dir(path))+".json" ||
		transcript.Suffix(".compaction.json", ".hooks.jsonl", "/sessions.index.json", "/sessions.db")(path)
}

// isSubagentLog recognises the documents in a session's folder that are not named after it.
func isSubagentLog(path string) bool {
	id, isMessages := strings.CutSuffix(filepath.Base(path), messagesSuffix)
	return isMessages && id != filepath.Base(filepath.Dir(path))
}

func subagentLogs(parent transcript.Log) []transcript.Log {
	if !strings.HasSuffix(parent.Path, messagesSuffix) || isSubagentLog(parent.Path) {
		return nil
	}
	logs, _ := transcript.Walk(filepath.Dir(parent.Path), isSubagentLog) // what can be read is listed
	return transcript.MarkSubagents(logs, isSubagentLog)
}

func isManifest(document rawjson.Value) bool {
	return document.Get("session_id").IsString() && document.Get("workspace_root").IsString()
}

func recogniseLog(sample transcript.Sample) bool {
	document := sample.Document()
	return isManifest(document) ||
		(document.Get("version").Exists() && document.Get("updated_at").IsString() && bytes.Contains(document, []byte(`"messages"`)))
}

func messagesOf(path string) ([]transcript.Log, error) {
	if document, err := transcript.ReadDocument(path); err == nil && isManifest(document) {
		path = filepath.Join(filepath.Dir(path), filepath.Base(document.Get("session_id").String())+messagesSuffix)
	}
	log, err := transcript.FileLog(path)
	return []transcript.Log{log}, err
}

func manifestPath(log transcript.Log) string {
	return strings.TrimSuffix(log.Path, messagesSuffix) + ".json"
}

// manifestFor reads the manifest of the session that a log belongs to. It is empty if there is none.
func manifestFor(path string) rawjson.Value {
	folder := filepath.Dir(path)
	for _, name := range []string{strings.TrimSuffix(filepath.Base(path), messagesSuffix), filepath.Base(folder)} {
		if manifest, err := transcript.ReadDocument(filepath.Join(folder, name+".json")); err == nil && isManifest(manifest) {
			return manifest
		}
	}
	return nil
}
