package codex

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Transcript is Codex's rollout format, from the bare items of August 2025 on.
var Transcript = &transcript.Format{
	Program:     "codex",
	Find:        findRollouts,
	Recognise:   recogniseRollout,
	Subagents:   subagentRollouts,
	NewParser:   newRolloutParser,
	SilentStops: transcript.AfterReply, // before it logged the start and the end of each turn
	// The first rollouts name no version.
	OmitsUsage: func(session agent.SessionInfo) bool { return session.Version == "" },
}

// Home is the folder of one account.
var Home = &transcript.Home{
	Program: "codex", Variable: "CODEX_HOME", Usual: ".codex",
	Logs:   []string{"sessions", "archived_sessions"},
	Own:    []string{"session_index.jsonl"},
	Common: []string{"config.toml", "auth.json"},
}

const day = 24 * time.Hour

func findRollouts(places transcript.Places) ([]transcript.Log, error) {
	home := Home.Dir(places)
	roots := []string{filepath.Join(home, "sessions"), filepath.Join(home, "archived_sessions")}
	return transcript.WalkLogs(roots, isRollout, nil)
}

// isRollout prefers the plain file while it exists beside its compressed copy.
func isRollout(path string) bool {
	plain := transcript.Unpacked(path)
	if plain != path {
		if _, err := os.Stat(plain); err == nil {
			return false
		}
	}
	return strings.HasSuffix(plain, ".jsonl")
}

func recogniseRollout(sample transcript.Sample) bool {
	for line := range sample.Lines() {
		switch line.Get("type").String() {
		case "session_meta", "turn_context", "response_item", "event_msg":
			if line.Get("payload").IsObject() {
				return true
			}
		case "":
			if line.Get("record_type").Is("state") || isLegacyHeader(line) {
				return true
			}
		}
	}
	return false
}

func isLegacyHeader(line rawjson.Value) bool {
	return line.Get("id").IsString() && line.Get("timestamp").IsString() && line.Get("instructions") != nil
}

// spawner is the thread that started the subagent which a session_meta payload describes.
func spawner(meta rawjson.Value) string {
	return meta.Get("source", "subagent", "thread_spawn", "parent_thread_id").String()
}

func subagentRollouts(parent transcript.Log) []transcript.Log {
	id := transcript.FirstLine(parent.Path).Get("payload", "id").String()
	started, ok := idTime(id)
	if !ok {
		return nil
	}
	var logs []transcript.Log
	for _, path := range rolloutsAround(parent.Path, started, parent.Modified) {
		if born, ok := idTime(idInName(path)); ok && (born.Before(started) || born.After(parent.Modified.Add(day))) {
			continue
		}
		if spawner(transcript.FirstLine(path).Get("payload")) != id {
			continue
		}
		if log, err := transcript.FileLog(path); err == nil {
			log.Subagent = true
			logs = append(logs, log)
		}
	}
	return logs
}

// rolloutsAround lists the rollouts beside path, the archived ones, and those begun between two times.
func rolloutsAround(path string, from, to time.Time) []string {
	dir := filepath.Dir(path)
	dirs := []string{dir}
	home := filepath.Dir(dir)
	if filepath.Base(dir) != "archived_sessions" {
		home = filepath.Join(dir, "..", "..", "..", "..")
	}
	dirs = append(dirs, filepath.Join(home, "archived_sessions"))
	// The folders are named in local time, and the zone may have changed since.
	for at := from.Add(-day); at.Before(to.Add(2 * day)); at = at.Add(day) {
		dirs = append(dirs, filepath.Join(home, "sessions", at.UTC().Format("2006/01/02")))
	}
	slices.Sort(dirs)
	var paths []string
	for _, dir := range slices.Compact(dirs) {
		paths = append(paths, transcript.FilesIn(dir, isRollout)...)
	}
	return paths
}

const uuidLength = 36

func idInName(path string) string {
	stem := strings.TrimSuffix(transcript.Unpacked(path), ".jsonl")
	return stem[max(len(stem)-uuidLength, 0):]
}

// idTime is the time in a version 7 UUID.
func idTime(id string) (time.Time, bool) {
	if len(id) != uuidLength || id[14] != '7' {
		return time.Time{}, false
	}
	milliseconds, err := strconv.ParseInt(id[:8]+id[9:13], 16, 64)
	return time.UnixMilli(milliseconds), err == nil
}

// turnsOf lists the turns of another thread, whose rollout is looked for around path. It is nil if that is gone.
func turnsOf(thread, path string) map[string]bool {
	started, _ := idTime(thread)
	paths := rolloutsAround(path, started, started)
	found := slices.IndexFunc(paths, func(other string) bool { return idInName(other) == thread && other != path })
	if found < 0 {
		return nil
	}
	turns := map[string]bool{}
	err := transcript.EachLine(context.Background(), paths[found], new(transcript.Recorder), func(line []byte) {
		if bytes.Contains(line, []byte(`_started"`)) || bytes.Contains(line, []byte(`_context"`)) {
			turns[rawjson.Value(line).Get("payload", "turn_id").String()] = true
		}
	})
	if err != nil {
		return nil
	}
	return turns
}
