package watch

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/source/proc"
	"agentwatch/internal/source/session"
	"agentwatch/internal/source/transcript"
)

// The timelines are the hooks and session files of real runs of Claude Code 2.1.358, cut down to the fields that are
// read. They have no screens, so without hooks an API error cannot be seen, and neither can work of under 0.3 s. The
// states are model-labelled from the keys that each run was sent: i idle, w working, b blocked, e error.
func TestRecordedTimelines(t *testing.T) {
	for name, want := range map[string]struct{ withHooks, without string }{
		"api-errors":                    {"i wi we i we wi we wi we i wi we", "i wi wi wi wi wi wi wi wi wi"},
		"background-and-menus":          {"i wi wi wi wi bi bi wi bi bi bi wi", ""},
		"dialogs":                       {"i wbwi wbi wbwi wbi wbwi wbwi wbwi", "i wbwi wbi wbwi wbi wbwi wbi wbwi"},
		"foreground-subagent":           {"i wi", ""},
		"hook-blocks":                   {"i wi wi wi wbwi wi wi wi", ""},
		"interrupts-and-denial":         {"i wi wi wi wi wi wbi", ""},
		"statusline":                    {"i wi wi wi wi", ""},
		"turns-queue-interrupt-compact": {"i wi wi wi wi wi", ""},
		"typing-at-a-dialog":            {"i wbwi wbi wbwi wbi", "i wbwi wbi wbwi bi"},
	} {
		if want.without == "" {
			want.without = want.withHooks
		}
		for hooks, want := range map[bool]string{true: want.withHooks, false: want.without} {
			if got := replay(t, name, hooks); got != strings.ReplaceAll(want, " ", "") {
				t.Errorf("%s, hooks %t:\n got %s\nwant %s", name, hooks, got, strings.ReplaceAll(want, " ", ""))
			}
		}
	}
}

type moment struct {
	Time    int64           `json:"t_ms"`
	Source  string          `json:"source"`
	Payload json.RawMessage `json:"payload"`
}

// replay judges as the loop does: at each hook and each change of the file, and when a new state is due.
func replay(t *testing.T, name string, hooks bool) string {
	data, err := os.ReadFile(filepath.Join("testdata/timelines", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	file := filepath.Join(home, ".claude/sessions/1.json")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		t.Fatal(err)
	}
	running := session.Running{
		Processes: []*proc.Process{{PID: 1}}, Places: transcript.Places{Home: home, Getenv: func(string) string { return "" }},
	}
	var tracker state.Tracker
	var states []byte
	judge := func(now time.Time) {
		report, err := claude.ReadSession(running)
		if err != nil {
			t.Fatal(err)
		}
		if change := tracker.Observe(state.Resolve(tracker.WithHook(report.Evidence, now)), now); change != nil && change.To != agent.Unknown {
			states = append(states, change.To[0])
		}
	}
	for line := range bytes.Lines(data) {
		var m moment
		if err := json.Unmarshal(line, &m); err != nil {
			t.Fatal(err)
		}
		now := time.UnixMilli(m.Time)
		if due := tracker.Due(); !due.IsZero() && due.Before(now) {
			judge(due)
		}
		switch {
		case string(m.Payload) == "null": // it has exited
			return string(states)
		case m.Source == "session":
			err = os.WriteFile(file, m.Payload, 0o600)
		case hooks:
			signal := claude.Hooks.Read("", m.Payload)
			signal.Time = now
			tracker.Hear(signal)
		}
		if err != nil {
			t.Fatal(err)
		}
		judge(now)
	}
	judge(tracker.Due())
	return string(states)
}
