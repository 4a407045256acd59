package history

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

func describeTurn(turn *Turn) string {
	switch {
	case turn.Failure != nil:
		return "failed"
	case turn.Interrupted:
		return "interrupted"
	case turn.Ended:
		return "ended"
	case turn.MayHaveStopped():
		return "may have stopped"
	case turn.Open():
		return "open"
	}
	return "none"
}

// turnChecker reads a changing log's turn in both ways: by following it, and afresh.
type turnChecker struct {
	*testing.T
	log      transcript.Log
	followed *Turn
}

func newTurnChecker(t *testing.T, name, path string) *turnChecker {
	return &turnChecker{T: t, log: transcript.Log{Format: program.Transcripts.Of(name)[0], Path: path}}
}

func (c *turnChecker) want(state, moment string) {
	c.Helper()
	fresh, err := ReadTurn(c.Context(), c.log)
	if c.followed == nil {
		c.followed = fresh
	}
	if err != nil || c.followed.Update(c.Context()) != nil {
		c.Fatal(err)
	}
	if describeTurn(fresh) != state || describeTurn(c.followed) != state {
		c.Errorf("%s: got %s afresh and %s by following, want %s",
			moment, describeTurn(fresh), describeTurn(c.followed), state)
	}
}

// Each file is the shortened log of a real agent. A line "# STATE: MOMENT" says what was true when it had come so far.
func TestTurnsOfRealAgents(t *testing.T) {
	for _, name := range []string{"claude", "codex", "copilot", "gemini", "pi", "qwen"} {
		t.Run(name, func(t *testing.T) {
			recorded, err := os.ReadFile(filepath.Join("testdata", "turns", name+".txt"))
			if err != nil {
				t.Fatal(err)
			}
			c := newTurnChecker(t, name, filepath.Join(t.TempDir(), "log"))
			var logged strings.Builder
			for line := range strings.Lines(string(recorded)) {
				if label, isLabel := strings.CutPrefix(line, "# "); isLabel {
					state, moment, _ := strings.Cut(strings.TrimSpace(label), ": ")
					logtest.WriteAt(t, c.log.Path, logged.String())
					c.want(state, moment)
				} else {
					logged.WriteString(line)
				}
			}
		})
	}
}

func TestAReplyShowsNothingWhereNoEndIsLogged(t *testing.T) {
	for name, log := range map[string]string{
		"claude": `{"type":"assistant","message":{"content":"Done"}}`,
		"codex":  `{"type":"response_item","payload":{"type":"message","role":"assistant","content":"Done"}}`,
		"gemini": `{"id":"1","type":"gemini","content":"I will build it"}`,
	} {
		c := newTurnChecker(t, name, logtest.Write(t, log))
		c.want("none", name)
	}
}

func TestClinesTurnFollowsItsManifest(t *testing.T) {
	const prompt, reply = `{"role":"user","content":"Go"}`, `{"role":"assistant","content":"Done"}`
	const call = `{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"run_commands"}]}`
	stem := filepath.Join(t.TempDir(), "s", "s")
	c := newTurnChecker(t, "cline", stem+".messages.json")
	var messages []string
	for _, stage := range []struct {
		moment, status, want string
		added                []string
	}{
		{"a reply", "idle", "ended", []string{prompt, reply}},
		{"a prompt that is not logged yet", "running", "open", nil},
		{"work that left no message", "idle", "ended", nil},
		{"a call", "running", "open", []string{prompt, call}},
		{"Esc", "idle", "interrupted", nil},
	} {
		if stage.added != nil {
			messages = append(messages, stage.added...)
			logtest.WriteAt(t, c.log.Path, `{"version":1,"messages":[`+strings.Join(messages, ",")+`]}`)
		}
		logtest.WriteAt(t, stem+".json", `{"session_id":"s","workspace_root":"/shop","status":"`+stage.status+`"}`)
		c.want(stage.want, stage.moment)
	}
}
