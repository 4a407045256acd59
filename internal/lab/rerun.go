package lab

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/lab/sandbox"
)

const insideVariable = "AGENTWATCH_TEST_IN_LAB"

// Inside is for a test or benchmark that starts programs from its own process: tmux, and any others that it names.
// Outside a lab it runs the test again in one, takes over its result, and reports false.
//
//	if !lab.Inside(t) {
//		return
//	}
func Inside(t testing.TB, programs ...string) bool {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		return true
	}
	l := New(t)
	if slices.Contains(programs, product) {
		l.InstallAgentwatch()
	}
	l.Require(append(programs, "tmux")...)
	path, err := os.Executable()
	l.check(err)
	binary, err := os.ReadFile(path)
	l.check(err)
	l.check(l.box.WriteFile(sandbox.File{Path: Bin + "/test", Data: binary, Mode: 0o755}))

	name := "^" + regexp.QuoteMeta(t.Name()) + "$"
	args := []string{Bin + "/test", "-test.v", "-test.run", name}
	b, isBenchmark := t.(*testing.B)
	if isBenchmark {
		args = []string{Bin + "/test", "-test.run", "^$", "-test.bench", name}
	}
	result, err := l.box.Run(sandbox.Command{Args: args, Env: append(l.env, insideVariable+"=1"), Dir: Home, Timeout: 8 * time.Minute})
	l.check(err)
	switch output := result.Stdout + result.Stderr; {
	case result.Code != 0 || result.TimedOut:
		t.Fatalf("in the lab:\n%s", output)
	case isBenchmark:
		for _, metric := range regexp.MustCompile(`\t *([\d.]+) (\S+)`).FindAllStringSubmatch(output, -1) {
			value, _ := strconv.ParseFloat(metric[1], 64) // the expression has checked it
			b.ReportMetric(value, metric[2])
		}
	case !strings.Contains(output, "--- PASS: "+t.Name()):
		t.Fatalf("the test did not run in the lab:\n%s", output)
	default:
		t.Log(output)
	}
	return false
}
