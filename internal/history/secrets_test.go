package history

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/act/opinion"
	"agentwatch/internal/config"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/text/secret"
)

const (
	secretSession = "11111111-1111-4111-8111-111111111111"
	plainPassword = "tulip" + "bed42"
)

// claudeLines makes a log of failing commands, and then of a prompt.
func claudeLines(agentID, prompt string, commands ...string) string {
	var log strings.Builder
	add := func(kind string, message any) {
		line, _ := json.Marshal(map[string]any{
			"sessionId": secretSession, "agentId": agentID, "isSidechain": agentID != "", "cwd": "/home/dev/shop",
			"version":   "2.1.80",
			"timestamp": "2026-01-01T10:00:00Z", "type": kind, "uuid": fmt.Sprint(log.Len()), "message": message,
		})
		log.WriteString(string(line) + "\n")
	}
	for i, command := range commands {
		id := fmt.Sprint("t", i)
		call := map[string]any{"type": "tool_use", "id": id, "name": "Bash",
			"input": map[string]string{"command": command}}
		add("assistant", map[string]any{"id": "m" + id, "role": "assistant", "model": "claude-sonnet-4-5",
			"content": []any{call}})
		result := map[string]any{"type": "tool_result", "tool_use_id": id, "content": "error: no " + plainPassword,
			"is_error": true}
		add("user", map[string]any{"role": "user", "content": []any{result}})
	}
	add("user", map[string]any{"role": "user", "content": prompt})
	return log.String()
}

func TestAValueIsMaskedBeforeAndBeyondTheLogThatGivesItAway(t *testing.T) {
	told, command := "The password is "+plainPassword, "./enter.sh bob "+plainPassword
	loop := []string{command, command, command, command, command, command}
	for name, logs := range map[string][2]string{
		"later in the log": {claudeLines("", told, loop...), claudeLines("a1", "Look")},
		"in a subagent":    {claudeLines("", "Go on", loop...), claudeLines("a1", told)},
		"in the parent":    {claudeLines("", told), claudeLines("a1", "Look", loop...)},
	} {
		dir := t.TempDir()
		path := logtest.WriteAt(t, filepath.Join(dir, secretSession+".jsonl"), logs[0])
		subagent := logtest.WriteAt(t, filepath.Join(dir, secretSession, "subagents", "agent-a1.jsonl"), logs[1])
		if name == "in the parent" {
			path = subagent
		}
		log := logtest.Open(t, claude.Transcript, path)
		timeline, err := ReadTimeline(t.Context(), log, Prices(nil), nil)
		if err != nil {
			t.Fatal(err)
		}
		review, err := ReviewLog(t.Context(), log, NewRules(config.Default(config.Dirs{}), "/home/dev"))
		if err != nil {
			t.Fatal(err)
		}
		request := opinion.Request{Goal: command, Actions: []string{command},
			Findings: []opinion.Finding{{Excerpts: []string{command}}}}
		maskRequest(&request, review.secrets)
		for what, shown := range map[string]any{"steps": timeline, "findings": review, "opinion": request} {
			encoded, _ := json.Marshal(shown)
			if text := string(encoded); strings.Contains(text, plainPassword) ||
				!strings.Contains(text, "bob [REDACTED:password]") {
				t.Errorf("%s, %s: %s", name, what, text)
			}
		}
	}
}

func TestASecretReaderGoesOnWhereItStopped(t *testing.T) {
	first := claudeLines("", "Go on", "ls")
	path := logtest.WriteAt(t, filepath.Join(t.TempDir(), secretSession+".jsonl"), first)
	known := &secret.Known{}
	reader := NewSecretReader(logtest.Open(t, claude.Transcript, path), known)
	for _, stage := range []struct{ added, want string }{{"", plainPassword},
		{claudeLines("", "The password is "+plainPassword), "[REDACTED:password]"}} {
		logtest.WriteAt(t, path, first+stage.added)
		if err := reader.Read(t.Context(), true); err != nil || known.MaskKnown(plainPassword) != stage.want {
			t.Errorf("got %s, %v; want %s", known.MaskKnown(plainPassword), err, stage.want)
		}
	}
}
