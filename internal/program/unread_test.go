package program

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

// recordedLogs says where each program would keep its recorded log.
var recordedLogs = map[string]struct{ sample, path string }{
	"claude": {"d0c4dfe5-4270-4324-9071-0d5db9f71201.jsonl", ".claude/projects/p/a.jsonl"},
	"codex": {
		"rollout-2026-12-25T04-04-35-01a2ab5f-3f25-7973-b07a-46b0970f4883.jsonl",
		".codex/sessions/2026/12/25/rollout-a.jsonl",
	},
	"gemini":   {"compaction.jsonl", ".gemini/tmp/p/chats/session-a.jsonl"},
	"qwen":     {"tour.jsonl", ".qwen/projects/p/chats/a.jsonl"},
	"copilot":  {"tour.jsonl", ".copilot/session-state/a/events.jsonl"},
	"pi":       {"tour.jsonl", ".pi/agent/sessions/p/a.jsonl"},
	"openclaw": {"tour.jsonl", ".openclaw/agents/main/sessions/a.jsonl"},
	"cline":    {"tour.messages.json", ".cline/data/sessions/a/a.messages.json"},
}

// causesFor puts a file into an empty home, and gives the number of logs found and all that is said against them.
func causesFor(t *testing.T, path, content string) (logs int, causes []string) {
	t.Helper()
	home := t.TempDir()
	logtest.WriteAt(t, filepath.Join(home, path), content)
	found, problems := Transcripts.Find(transcript.Places{Home: home, Getenv: func(string) string { return "" }})
	for _, log := range found {
		unread, err := transcript.Examine(t.Context(), log)
		if unread != nil {
			err = unread
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	for _, problem := range problems {
		if unread, ok := errors.AsType[*transcript.FormatError](problem); ok {
			causes = append(causes, unread.Program+": "+unread.Cause)
		} else {
			t.Errorf("%s: no cause is named: %v", path, problem)
		}
	}
	return len(found), causes
}

func replacing(pattern, with string) func(string) string {
	return func(log string) string { return regexp.MustCompile(pattern).ReplaceAllString(log, with) }
}

func packed(log string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write([]byte(log))
	_ = writer.Close()
	return buffer.String()
}

func TestEveryReaderReportsAChangeOfFormat(t *testing.T) {
	same := func(log string) string { return log }
	scrambled := func(log string) string { return "\xfd7zXZ\x00" + packed(log) }
	for name, recorded := range recordedLogs {
		data, err := os.ReadFile(filepath.Join(name, "testdata", "transcripts", recorded.sample))
		if err != nil {
			t.Fatal(err)
		}
		stem := strings.TrimSuffix(recorded.path, filepath.Ext(recorded.path))
		for change, c := range map[string]struct {
			path   string
			mutate func(string) string
			// reported is whether one cause is wanted, or none.
			reported bool
		}{
			"none":              {recorded.path, same, false},
			"gzip":              {recorded.path + ".gz", packed, false},
			"notes beside it":   {stem + ".md", same, false},
			"a backup":          {recorded.path + ".bak", same, false},
			"every key":         {recorded.path, replacing(`"(\w+)":`, `"x$1":`), true},
			"every type":        {recorded.path, replacing(`"(type|role)": ?"`, `"$1":"v2_`), true},
			"the usage":         {recorded.path, replacing(`"(\w*(?i:token|usage|metrics)\w*)":`, `"x$1":`), true},
			"another packing":   {recorded.path + ".xz", scrambled, true},
			"packed in place":   {recorded.path, scrambled, true},
			"a new ending":      {stem + ".ndjson", same, true},
			"a new kind of log": {stem + ".pb", scrambled, true},
		} {
			logs, causes := causesFor(t, c.path, c.mutate(string(data)))
			once := len(causes) == 1 && strings.HasPrefix(causes[0], name+": ")
			if c.reported && !once || !c.reported && len(causes) > 0 {
				t.Errorf("%s, %s: got %q", name, change, causes)
			}
			if change == "gzip" && logs != 1 {
				t.Errorf("%s: a packed log is not read", name)
			}
		}
	}
}

func TestANewerVersionOfAFormatIsReported(t *testing.T) {
	for _, name := range []string{"pi", "openclaw", "copilot", "cline"} {
		data, err := os.ReadFile(filepath.Join(name, "testdata", "transcripts", recordedLogs[name].sample))
		if err != nil {
			t.Fatal(err)
		}
		_, causes := causesFor(t, recordedLogs[name].path, replacing(`"version": ?\d+`, `"version":9`)(string(data)))
		if len(causes) != 1 || !strings.Contains(causes[0], "version 9") {
			t.Errorf("%s: got %q", name, causes)
		}
	}
}

func TestQuietSessionsRaiseNoAlarm(t *testing.T) {
	const claude, codex = ".claude/projects/p/a.jsonl", ".codex/sessions/rollout-a.jsonl"
	const prompt = `{"type":"user","cwd":"/shop","version":"2.1.0","message":{"content":"Go"}}` + "\n"
	const meta = `{"type":"session_meta","payload":{"id":"a","cli_version":"0.177.3"}}` + "\n" +
		`{"type":"event_msg","payload":{"type":"task_started"}}` + "\n"
	const reply = `{"type":"response_item","payload":{"type":"message","role":"assistant","content":"Hi"}}` + "\n"
	for name, c := range map[string][2]string{
		"only bookkeeping":      {claude, strings.Repeat(`{"type":"mode"}`+"\n", 2) + `{"type":"new-note"}`},
		"an empty file":         {claude, ""},
		"no reply yet":          {claude, prompt},
		"a half-written line":   {claude, prompt + `{"type":"assistant","message":{"usage":{"output_tokens":5`},
		"only an error":         {claude, prompt + `{"type":"assistant","isApiErrorMessage":true}`},
		"a plugin's log":        {".claude/projects/p/plugin/calls.jsonl", `{"event":"start"}` + "\n"},
		"a tool's picture":      {".claude/projects/p/a/tool-results/x.bin", "\x00\x01\x02\x03\x04\x05"},
		"usage not yet logged":  {codex, meta + reply},
		"a reply that is cut":   {codex, meta + reply + `{"type":"event_msg","payload":{"type":"turn_aborted"}}`},
		"a session never used":  {".copilot/session-state/a/workspace.yaml", "id: a\n"},
		"the Finder's own file": {".pi/agent/sessions/.DS_Store", "\x00\x00\x00\x01Bud1\x00\x00"},
	} {
		if _, causes := causesFor(t, c[0], c[1]); len(causes) > 0 {
			t.Errorf("%s: got %q", name, causes)
		}
	}
}

// The history reads a growing log a few lines at a time, each time with a new reader.
func TestUnknownUsageAfterAnUpgradeIsReported(t *testing.T) {
	content := `{"type":"assistant","cwd":"/shop","message":{"id":"a","usage":{"output_tokens":5}}}` + "\n"
	log := transcript.Log{Format: Transcripts.Of("claude")[0], Path: filepath.Join(t.TempDir(), "log")}
	var cursor transcript.Cursor
	for _, wanted := range []bool{false, false, true} {
		logtest.WriteAt(t, log.Path, content)
		reader := transcript.Resume(log, transcript.UsageOnly, cursor)
		logtest.Entries(t, reader)
		if unread := reader.Unread(); (unread != nil) != wanted {
			t.Errorf("after %d lines: got %v", strings.Count(content, "\n"), unread)
		}
		cursor, content = reader.Cursor(), content+`{"type":"response","usage":{"output_tokens":7}}`+"\n"
	}
}
