package config

import (
	"reflect"
	"strings"
	"testing"
	"time"
)

var testDirs = Dirs{Home: "/home/dev", Config: "/home/dev/.config/agentwatch", Cache: "/home/dev/.cache/agentwatch"}

const fullConfig = `security: true   # a comment
theme: agent
service:
  debug: {enabled: false, capture_dir: ~/captures, log_state_changes: true, log_detections: false}
alerts:
  - on: [blocked, error, finished, finding]
    after: 5s
    command: [notify-me, --loud]
agents_may: {send: false, answer: true}
team: {enabled: false, grace: 30s}
`

func TestParseReadsEveryKeyHoweverTheFileWasSaved(t *testing.T) {
	utf16 := []byte{0xFF, 0xFE}
	for _, char := range []byte(fullConfig) {
		utf16 = append(utf16, char, 0)
	}
	for _, data := range []string{fullConfig, "\uFEFF" + strings.ReplaceAll(fullConfig, "\n", "\r\n"), string(utf16), "---\n" + fullConfig} {
		got, err := Parse(testDirs, []byte(data))
		if err != nil {
			t.Fatal(err)
		}
		if !got.SamplesConnections() || !got.AgentsMay.Answer || got.Service.Debug.CaptureDir != "/home/dev/captures" ||
			got.Team.Grace != 30*time.Second || got.Team.NudgeEvery != 5*time.Minute ||
			len(got.Alerts) != 1 || got.Alerts[0].After != 5*time.Second || got.Alerts[0].Command[1] != "--loud" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestEmptyValuesKeepTheirDefaults(t *testing.T) {
	for _, data := range []string{"", "# no\u00a0thing\n", "---\n", "team:\nservice:\n  debug:\n"} {
		got, err := Parse(testDirs, []byte(data))
		if err != nil || !reflect.DeepEqual(got, Default(testDirs)) {
			t.Errorf("%q: got %+v, %v", data, got, err)
		}
	}
}

func TestErrorsNameFileLineAndKey(t *testing.T) {
	for data, want := range map[string]string{
		"theme: agent\nsecurty: true":                          "config.yaml:2: securty: unknown key; the keys here are security, ",
		"team:\n  grace: 25":                                   "config.yaml:2: team.grace: expected a length of time",
		"team:\n  grace: -5s":                                  "config.yaml:2: team.grace: expected a length of time",
		"security: maybe":                                      "config.yaml:1: security: expected true or false",
		"alerts:\n  - on: [error]\n    command: ls -l":         "config.yaml:3: alerts[0].command: expected a list",
		"theme: agent\nallow:\n  commands: [make\u00a0deploy]": "config.yaml:3: a no-break space",
		"fleet:\n  credentials: |\n    two\n    lines":         "config.yaml:2: fleet.credentials: expected a path",
		"web: {tls_cert: a, tls_key: -----BEGIN it}":           "config.yaml:1: web.tls_key: expected a path",
		"team: 3":                 "config.yaml:1: team: expected keys",
		"theme: a\ntheme: b":      "config.yaml:2: not valid YAML",
		"theme: [a":               "config.yaml:1: not valid YAML",
		"theme: a\n---\ntheme: b": "config.yaml:3: a second document",
		"team: &a\n  <<: *a":      "too many values",
	} {
		if _, err := Parse(testDirs, []byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func TestASectionsOwnKeysWinOverAMerge(t *testing.T) {
	got, err := Parse(testDirs, []byte("alerts:\n  - &first {after: 5s, min_turn: 1m, tmux: true}\n  - after: 9s\n    <<: *first\n"))
	if err != nil || got.Alerts[1].After != 9*time.Second || got.Alerts[1].MinTurn != time.Minute {
		t.Errorf("got %+v, %v", got.Alerts, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullConfig))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := Parse(testDirs, data); err != nil && !strings.HasPrefix(err.Error(), testDirs.File()) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
