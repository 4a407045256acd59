package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/lab"
)

func runScrubCommand(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	e := &env{stdin: strings.NewReader(stdin), stdout: &out, stderr: &errOut, getenv: os.Getenv, now: time.Now}
	code = run(t.Context(), e, append([]string{"scrub"}, args...))
	return code, out.String(), errOut.String()
}

func TestScrubCommand(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	password := "tulip" + "42x"
	content, scrubbed := "DB_PASSWORD="+password+"\n", "DB_PASSWORD=[REDACTED:password:1]\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.log", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		args           string
		code           int
		stdout, stderr string
	}{
		{"--dry-run a.log", 1, "Replace these credentials: password.", ""},
		{"a.log", 0, "Wrote a.scrubbed.log", ""},
		{"a.log", 3, "", "--force"},
		{"--dry-run --json a.scrubbed.log", 0, `"found": []`, ""},
		{"-", 0, scrubbed, "Replace these credentials"},
		{"- --json", 3, "", "-o FILE"},
		{"- --in-place", 3, "", "not a file"},
		{"a.log --in-place -o b", 3, "", "give one"},
		{"missing.log", 3, "", "no such file"},
		{".", 3, "", "folder"},
		{"0123abcd", 3, "", "no such file, running agent or session"},
		{"a.log --in-place", 0, "a.log.bak", ""},
		{"a.log --in-place", 0, "Found nothing", ""},
	} {
		code, stdout, stderr := runScrubCommand(t, content, strings.Fields(step.args)...)
		if code != step.code || !strings.Contains(stdout, step.stdout) || !strings.Contains(stderr, step.stderr) || strings.Contains(stdout+stderr, password) {
			t.Errorf("scrub %s: exit %d\nstdout: %s\nstderr: %s", step.args, code, stdout, stderr)
		}
		if strings.Contains(step.args, "--json") && code == 0 && !json.Valid([]byte(stdout)) {
			t.Errorf("scrub %s: not JSON: %s", step.args, stdout)
		}
	}
	if files, _ := filepath.Glob("*"); strings.Join(files, " ") != "a.log a.log.bak a.scrubbed.log" {
		t.Errorf("files left: %v", files)
	}
}
