package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"agentwatch/internal/history"
)

func TestSteps(t *testing.T) {
	h := newLogHome(t)
	h.wantRefusal("no session of any agent", "steps")
	h.wantRefusal("is not a transcript", "steps", h.write("notes.jsonl", `{"hello": 1}`))
	h.wantRefusal("gone.jsonl", "steps", "gone.jsonl")

	token := strings.Repeat("9f2c41d07b3e65a8", 4)
	const envelope = `{"sessionId":"12345678-abcd","cwd":"/shop","timestamp":"2026-03-30T10:00:00Z",`
	path := h.write(".claude/projects/p/12345678-abcd.jsonl",
		envelope+`"type":"user","message":{"content":"Deploy \u001b]0;it\u0007with API_TOKEN=`+token+`"}}`,
		envelope+`"type":"assistant","message":{"id":"m","model":"claude-haiku-4-5","usage":{"input_tokens":1000000},"content":[`+
			`{"type":"tool_use","id":"1","name":"Bash","input":{"command":"X_HEADERS='Authorization=Bearer `+token+`' deploy"}},`+
			`{"type":"tool_use","id":"2","name":"Read","input":{"file_path":"/shop/cart.js"}}]}}`,
		`{"type":"us`,
		envelope+`"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","is_error":true,`+
			`"content":"Exit code 7\nconnecting\nerror: bad API_TOKEN=`+token+`\nbye"}]}}`,
	)
	h.spend("12345678-abcd/subagents/agent-1", "/shop", 30, 2e6)

	shown := h.wantOutput("steps", "❯ Deploy", "10:00:00  1 ✗ command", "exit 7", "└ error: bad", "2 … read      cart.js  pending",
		"2 steps · 1 failed · 1 pending · $3.00 API-equivalent estimate with 1 subagent")
	asJSON := h.wantOutput("steps --json 12345678")
	if strings.Contains(shown+asJSON, token[:16]) {
		t.Errorf("the token is shown in\n%s%s", shown, asJSON)
	}
	var got history.Timeline
	if err := json.Unmarshal([]byte(asJSON), &got); err != nil {
		t.Fatal(err)
	}
	if got.Transcript != path || got.Steps != 2 || got.SkippedLines != 1 || got.Tokens.Input != 1e6 || *got.CostUSD != 3 ||
		len(got.Subagents) != 1 || *got.Items[0].ExitCode != 7 {
		t.Errorf("got %s", asJSON)
	}
	h.wantToFitEveryWidth("steps")
}

func TestAnAttemptThatWasRetriedIsNoError(t *testing.T) {
	const failed = `{"type":"message","message":{"role":"assistant","content":[],"stopReason":"error","errorMessage":"%s"}}`
	h := newLogHome(t)
	path := h.write("pi.jsonl",
		`{"type":"session","version":3,"id":"s","timestamp":"2026-03-30T10:00:00Z","cwd":"/shop"}`,
		`{"type":"message","message":{"role":"user","content":"Go"}}`,
		fmt.Sprintf(failed, "429 first"), fmt.Sprintf(failed, "429 second"),
		`{"type":"message","message":{"role":"assistant","content":[{"type":"text","text":"Done."}],"stopReason":"stop"}}`,
		`{"type":"message","message":{"role":"user","content":"More"}}`,
		fmt.Sprintf(failed, "400 last"),
	)
	h.wantOutput("steps "+path, "retried after 429 first", "retried after 429 second", "! 400 last")
	h.wantRefusal("decompressing", "steps", h.write("old.gz", "\x1f\x8b\x08"))
}
