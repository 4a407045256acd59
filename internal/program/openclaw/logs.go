// Package openclaw knows OpenClaw, formerly Moltbot and Clawdbot. Its sessions are in pi's format.
package openclaw

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/program/pi"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Transcript is the session files of versions before 2026.8, and the archives that later ones still write.
var Transcript = &transcript.Format{
	Program:   "openclaw",
	Find:      findFiles,
	Recognise: recogniseFile,
	NewParser: func(_ transcript.Log, recorder *transcript.Recorder) transcript.Parser {
		return fileParser{pi.NewParser(recorder, dialect)}
	},
}

// fileParser also reads the archives of idle sessions, in which each line is a row of the database.
type fileParser struct{ *pi.Parser }

func (p fileParser) Line(line []byte) bool {
	if !bytes.HasPrefix(line, []byte(`{"kind":`)) {
		return p.Parser.Line(line)
	}
	if event := strings.TrimSpace(rawjson.Value(line).Get("row", "event_json").String()); event != "" {
		return p.Parser.Line([]byte(event))
	}
	return rawjson.Value(line).Complete()
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "openclaw", Variable: "OPENCLAW_STATE_DIR", Usual: ".openclaw",
	Logs: []string{"agents"},
	Own:  []string{"openclaw.json"},
}

var stateFolders = []string{".openclaw", ".moltbot", ".clawdbot"}

// inAgents gives the named paths in the folder of each agent, in every profile.
func inAgents(places transcript.Places, names ...string) []string {
	roots := []string{places.Expand(places.Getenv("OPENCLAW_STATE_DIR"))}
	if roots[0] == "" {
		roots = transcript.FilesIn(places.Expand(places.Dir("OPENCLAW_HOME")), func(path string) bool {
			name, _, _ := strings.Cut(filepath.Base(path), "-") // a profile's is .openclaw-<name>
			return slices.Contains(stateFolders, name)
		})
	}
	var paths, seen []string
	for _, root := range slices.Backward(roots) {
		// A renamed folder leaves a link under its old name.
		if target, err := filepath.EvalSymlinks(root); err == nil && !slices.Contains(seen, target) {
			seen = append(seen, target)
			paths = append(paths, transcript.InEach(filepath.Join(root, "agents"), names...)...)
		}
	}
	return paths
}

func findFiles(places transcript.Places) ([]transcript.Log, error) {
	roots := inAgents(places, "sessions", "session-sqlite-import-archive")
	return transcript.WalkLogs(roots, isSessionFile, isBesideSessions)
}

// isBesideSessions recognises the index of sessions, its caches, and the copies that are kept for debugging.
func isBesideSessions(path string) bool {
	marks := []string{"sessions.json", ".trajectory", ".checkpoint.", ".codex-app-server.", ".acp-stream."}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(filepath.Base(path), mark) })
}

func isSessionFile(path string) bool {
	stem, suffix, found := strings.Cut(filepath.Base(path), ".jsonl")
	if !found || strings.HasSuffix(stem, ".trajectory") || strings.Contains(stem, ".checkpoint.") {
		return false
	}
	return suffix == "" || suffix == ".zst" || transcript.OpensWith(suffix, ".reset.", ".deleted.", ".imported")
}

// recogniseFile tells OpenClaw's sessions from pi's by what only OpenClaw writes, or else by their folder.
func recogniseFile(sample transcript.Sample) bool {
	if first := sample.Document(); first.Get("kind").Is("header") && first.Get("generation").Exists() {
		return true
	}
	if !pi.Recognise(sample) {
		return false
	}
	for line := range sample.Lines() {
		message := line.Get("message")
		if transcript.OpensWith(line.Get("customType").String(), "model-snapshot", "openclaw") ||
			isSynthetic(message.Get("model").String()) || message.Get("__openclaw").Exists() ||
			inStateFolder(line.Get("cwd").String()) {
			return true
		}
	}
	return inStateFolder(sample.Path)
}

func inStateFolder(path string) bool {
	return slices.ContainsFunc(stateFolders, func(folder string) bool { return strings.Contains(path, folder) })
}
