package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/screen"
)

// runAt runs a command with this home and standard input.
func runAt(t *testing.T, home, stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	e := &env{stdin: strings.NewReader(stdin), stdout: &out, stderr: &errOut, getenv: func(name string) string {
		return map[string]string{"HOME": home}[name]
	}}
	return run(t.Context(), e, args), out.String(), errOut.String()
}

func writeUnder(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func askingToRun(command string) string {
	dashes := strings.Repeat("╌", 80)
	return strings.Repeat("─", 80) + "\n Bash command\n" + dashes + "\n " + command + "\n" + dashes +
		"\n Do you want to proceed?\n ❯ 1. Yes\n   2. No\n\n tab to amend · esc to cancel\n"
}

func detected(t *testing.T, capture string) screen.Reading {
	t.Helper()
	code, stdout, stderr := runAt(t, t.TempDir(), capture, "detect", "-", "--json")
	var reading screen.Reading
	if err := json.Unmarshal([]byte(stdout), &reading); err != nil || code != 0 {
		t.Fatalf("exit %d, %v: %s", code, err, stderr)
	}
	return reading
}

func TestDetectReadsACaptureHoweverItWasSaved(t *testing.T) {
	capture := askingToRun("make clean")
	want := detected(t, capture)
	if want.Program != "claude" || want.State != agent.Blocked || want.Dialog.Subject != "make clean" {
		t.Fatalf("got %+v", want)
	}
	for name, variant := range map[string]string{
		"BOM and CRLF":     "\uFEFF" + strings.ReplaceAll(capture, "\n", "\r\n"),
		"invalid UTF-8":    "● \xff\xfe\xc3 \x00\n\n" + capture,
		"trailing spaces":  strings.ReplaceAll(capture, "\n", "   \n") + strings.Repeat("\n", 5000),
		"a huge history":   strings.Repeat("● an earlier line of the history\n", 400_000) + capture,
		"a huge line":      strings.Repeat("x", 10<<20) + "\n" + capture,
		"a link, a cursor": "\x1b]8;;https://example.com\x1b\\see\x1b]8;;\x1b\\\x1b[?25l\n" + capture,
	} {
		if got := detected(t, variant); got.Dialog == nil || got.Dialog.Fingerprint != want.Dialog.Fingerprint {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got := detected(t, ""); got.State != agent.Unknown || got.Program != agent.Other || got.Detail != "Empty screen" {
		t.Errorf("an empty capture: got %+v", got)
	}
}

func TestDetectMasksASecretButTellsTwoApart(t *testing.T) {
	withToken := func(part string) *agent.Dialog {
		return detected(t, askingToRun("X_HEADERS='Authorization=Bearer "+strings.Repeat(part, 2)+"' up")).Dialog
	}
	first, second := withToken("9f2c41d07b3e65a8"), withToken("8a56e3b70d14c2f9")
	if strings.Contains(first.Subject, "9f2c") || !strings.HasSuffix(first.Subject, "' up") || first.Fingerprint == second.Fingerprint {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestDetectorCommands(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	writeUnder(t, home, "wrong/a.screen", askingToRun("ls"))
	writeUnder(t, home, "wrong/a.yaml", "agent: claude\nexpect: {state: IDLE}")
	writeUnder(t, home, "unlabelled/a.screen", "")
	writeUnder(t, home, ".config/agentwatch/detectors/bad.yaml", "format: 1\nprogram: claude\ncolour: red")
	for _, c := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"detect wrong/a.screen --explain", 0, "proceed_prompt", "bad.yaml:3"},
		{"detect wrong/a.screen --explain --json", 0, `"line": 6`, ""},
		{"detect wrong/a.screen --program newcomer --json", 0, `"state": "blocked"`, "generic"},
		{"detect missing", 3, "", "no such file"},
		{"detect wrong", 3, "", "is a directory"},
		{"detect", 3, "", "detect FILE"},
		{"detectors list", 0, "Claude Code", "bad.yaml:3"},
		{"detectors test wrong", 1, `screen: got "PERMISSION", want "IDLE"`, ""},
		{"detectors test unlabelled", 1, "has no label", ""},
		{"detectors test .config", 3, "", "no .screen file"},
		{"detectors lost", 3, "", "did you mean list or test?"},
	} {
		code, stdout, stderr := runAt(t, home, "", strings.Fields(c.args)...)
		if code != c.code || !strings.Contains(stdout, c.stdout) || !strings.Contains(stderr, c.stderr) {
			t.Errorf("%s: exit %d\nstdout: %s\nstderr: %s", c.args, code, stdout, stderr)
		}
	}
}

func TestTheGuideToWritingDetectorsWorks(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/writing-detectors.md")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	t.Chdir(home)
	for _, file := range regexp.MustCompile("(?ms)^`(\\S+)`\n```\\w+\n(.*?)^```").FindAllStringSubmatch(string(guide), -1) {
		writeUnder(t, home, file[1], file[2])
	}
	session := regexp.MustCompile("(?ms)^\\$ agentwatch (.*?)\n(.*?)^```").FindStringSubmatch(string(guide))
	if code, stdout, stderr := runAt(t, home, "", strings.Fields(session[1])...); code != 0 || stdout != session[2] || stderr != "" {
		t.Errorf("exit %d\nstdout: %s\nstderr: %s", code, stdout, stderr)
	}
}
