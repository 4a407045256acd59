package gemini

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Transcript is Gemini CLI's change log, in which a message is written again whenever it changes.
var Transcript = &transcript.Format{
	Program: "gemini",
	Find: func(places transcript.Places) ([]transcript.Log, error) {
		return findLogs(places, isChangeLog, transcript.Suffix(".json", ".json.gz", ".json.zst"))
	},
	Recognise:   recogniseChangeLog,
	Subagents:   subagentLogs,
	SilentStops: transcript.AfterReply, // see chatParser.logsCallsEarly
	NewParser: func(log transcript.Log, recorder *transcript.Recorder) transcript.Parser {
		return newChatParser(log, recorder)
	},
}

// Document is the older form: one JSON document with all messages.
var Document = &transcript.Format{
	Program: "gemini",
	Find: func(places transcript.Places) ([]transcript.Log, error) {
		return findLogs(places, isCurrentDocument, func(string) bool { return true }) // Transcript reports the others
	},
	Recognise:   recogniseDocument,
	SilentStops: transcript.AfterReply,
	Load: func(_ context.Context, log transcript.Log, recorder *transcript.Recorder) error {
		document, err := transcript.ReadDocument(log.Path)
		if err == nil {
			newChatParser(log, recorder).header(document)
		}
		return err
	},
}

// Home is the folder of one account. It stands in for the user's home, and so holds a .gemini.
var Home = &transcript.Home{
	Program: "gemini", Variable: "GEMINI_CLI_HOME",
	Logs:   []string{".gemini/tmp", ".cache/.gemini/tmp", "tmp"},
	Own:    []string{".gemini/installation_id", ".gemini/oauth_creds.json"},
	Common: []string{".gemini/settings.json"},
}

var isChangeLog = transcript.Suffix(".jsonl")

// isCurrentDocument leaves out a document that was copied into a change log when its session was resumed.
func isCurrentDocument(path string) bool {
	if !strings.HasSuffix(path, ".json") {
		return false
	}
	_, err := os.Stat(path + "l")
	return err != nil
}

func findLogs(places transcript.Places, wanted, expected func(path string) bool) ([]transcript.Log, error) {
	home := places.Dir("GEMINI_CLI_HOME")
	// The second is used inside the macOS sandbox.
	chats := slices.Concat(
		transcript.InEach(filepath.Join(home, ".gemini", "tmp"), "chats"),
		transcript.InEach(filepath.Join(home, ".cache", ".gemini", "tmp"), "chats"))
	if home != places.Home { // a .gemini that was renamed
		chats = append(chats, transcript.InEach(filepath.Join(home, "tmp"), "chats")...)
	}
	logs, err := transcript.WalkLogs(chats, wanted, expected)
	return transcript.MarkSubagents(logs, isSubagentLog), err
}

// isSubagentLog recognises chats/<parent's id>/<id>.jsonl.
func isSubagentLog(path string) bool {
	return filepath.Base(filepath.Dir(filepath.Dir(path))) == "chats" && !strings.HasPrefix(filepath.Base(path), "session-")
}

func chatsFolder(path string) string {
	if isSubagentLog(path) {
		path = filepath.Dir(path)
	}
	return filepath.Dir(path)
}

func subagentLogs(parent transcript.Log) []transcript.Log {
	id := transcript.FirstLine(parent.Path).Get("sessionId").String()
	if !filepath.IsLocal(id) || id == "." {
		return nil
	}
	logs, _ := transcript.Walk(filepath.Join(chatsFolder(parent.Path), id), isChangeLog) // what can be read is listed
	return transcript.MarkSubagents(logs, isSubagentLog)
}

func isHeader(record rawjson.Value) bool {
	return record.Get("sessionId").IsString() && record.Get("projectHash").IsString()
}

func recogniseChangeLog(sample transcript.Sample) bool {
	if recogniseDocument(sample) {
		return false
	}
	for line := range sample.Lines() {
		if isHeader(line) || (line.Get("type").Is("gemini") && line.Get("id").IsString()) {
			return true
		}
	}
	return false
}

func recogniseDocument(sample transcript.Sample) bool {
	first, _, _ := bytes.Cut(sample.Document(), []byte("\n"))
	return isHeader(sample.Document()) && (len(bytes.TrimSpace(first)) == 1 || bytes.Contains(first, []byte(`"messages":`)))
}

// projectDir finds the folder that a log is about, which the log itself gives only as a hash.
func projectDir(path, hash string) string {
	project := filepath.Dir(chatsFolder(path))
	if root, err := os.ReadFile(filepath.Join(project, ".project_root")); err == nil {
		return strings.TrimSpace(string(root))
	}
	var registry struct {
		Projects map[string]string `json:"projects"`
	}
	data, err := os.ReadFile(filepath.Join(project, "..", "..", "projects.json"))
	if err != nil || json.Unmarshal(data, &registry) != nil {
		return ""
	}
	for dir := range registry.Projects {
		if sum := sha256.Sum256([]byte(dir)); hex.EncodeToString(sum[:]) == hash {
			return dir
		}
	}
	return ""
}
