package history

import (
	"os"
	"path/filepath"
	"testing"

	"agentwatch/internal/config"
	"agentwatch/internal/program"
)

func TestACallThatHasNotReturnedIsNotSaidToHaveHappened(t *testing.T) {
	const (
		call   = `{"type":"assistant","sessionId":"s","message":{"id":"m","content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"git push -f origin main"}}]}}` + "\n"
		result = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"done"}]}}` + "\n"
	)
	for lines, want := range map[string]string{call: "Set out to force a push to main.", call + result: "Forced a push to main."} {
		path := filepath.Join(t.TempDir(), "s.jsonl")
		if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
			t.Fatal(err)
		}
		logs, err := program.Transcripts.Identify(path)
		if err != nil {
			t.Fatal(err)
		}
		review, err := ReviewLog(t.Context(), logs[0], NewRules(config.Config{}, "/home/dev"))
		if err != nil || len(review.Findings) != 1 || review.Findings[0].Message != want {
			t.Errorf("want %q, got %+v, %v", want, review, err)
		}
	}
}
