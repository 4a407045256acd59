package qwen

import (
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
)

func TestRecordedSession(t *testing.T) {
	content := logtest.Data(t, "tour.jsonl")
	logtest.Conform(t, Transcript, content)
	logtest.Expect(t, logtest.ReadText(t, Transcript, content), `
		read ok paths="cart.js" output="exports.total = (lines) => lines.reduce("
		edit ok paths="notes.txt" written="a note" output="Successfully created and wrote to new fi"
		edit ok paths="cart.js" replaced="l.cents" written="l.price" output="The file: /home/dev/shop/cart.js has bee"
		search ok query="total" output="Found 2 matches for pattern \"total\" in t"
		read failed paths="missing.js" output="File not found: /home/dev/shop/missing.j"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist" exit=1
		subagent ok query="Check the tests" output="The child is done."
		command refused command="rm -rf dist" output="This \"run_shell_command\" invocation was "
		prompt "Look around [tour]"
		reply "Done."
		turn end
		11 responses: 20700 in, 920 out, 34400 cache read, 0 cache write; 0 skipped`)
}

func TestSubagentIsPaidForInItsParent(t *testing.T) {
	root := t.TempDir()
	logtest.WriteAt(t, filepath.Join(root, "subagents/s1/agent-a.jsonl"), logtest.Data(t, "subagent.jsonl"))
	parent := logtest.WriteAt(t, filepath.Join(root, "chats/s1.jsonl"), logtest.Data(t, "tour.jsonl"))
	subagent := logtest.Collect(t, logtest.Open(t, Transcript, parent).Subagents()[0])
	if subagent.Session.Agent != "general-purpose-call_7" {
		t.Errorf("the session is %+v", subagent.Session)
	}
	logtest.Expect(t, subagent, `
		command failed command="node test.js" output="node:internal/assert/utils:146\n  throw e" exit=1
		prompt "Run them [child]"
		reply "The child is done."
		turn end
		0 responses: 0 in, 0 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestForkPaysOnlyForItsOwnWork(t *testing.T) {
	copied := strings.ReplaceAll(logtest.Data(t, "tour.jsonl"), `{"uuid":`, `{"forkedFrom":{"sessionId":"s0"},"uuid":`)
	fork := logtest.ReadText(t, Transcript, copied+`{"uuid":"own","type":"assistant","contextWindowSize":128000,"usageMetadata":{"promptTokenCount":9}}`)
	if len(fork.Responses) != 1 || fork.Responses[0].Window != 128000 {
		t.Errorf("the responses are %+v", fork.Responses)
	}
}

func TestNotesThoughtsAndRepeatedCallIDs(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Transcript, `
{"uuid":"1","sessionId":"s","type":"user","subtype":"notification","message":{"parts":[{"text":"A task ended"}]}}
{"uuid":"2","type":"assistant","message":{"parts":[{"text":"Hm","thought":true},{"functionCall":{"id":"c","name":"tool_call","args":{"name":"web_fetch","arguments":{"url":"https://example.com"}}}}]},"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,"thoughtsTokenCount":4,"totalTokenCount":110}}
{"uuid":"3","type":"tool_result","message":{"parts":[{"functionResponse":{"id":"c","response":{"error":"[Operation Cancelled] Reason: User did not allow tool call"}}}]},"toolCallResult":{"status":"cancelled"}}
{"uuid":"4","type":"assistant","message":{"parts":[{"functionCall":{"id":"c","name":"skill","args":{"skill":"review"}}}]},"usageMetadata":{"promptTokenCount":100,"candidatesTokenCount":10,"thoughtsTokenCount":4,"totalTokenCount":114}}
{"uuid":"5","type":"system","subtype":"chat_compression"}
{"uuid":"6","type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":{"event.name":"qwen-code.api_error","status_code":400,"error_message":"Bad request"}}}
`), `
		fetch refused url="https://example.com" output="[Operation Cancelled] Reason: User did n"
		skill pending skill="review"
		interrupted
		compaction
		API error 400 "Bad request"
		2 responses: 200 in, 24 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestFind(t *testing.T) {
	const project = ".qwen/projects/-shop/"
	logtest.Finds(t, Transcript, "", nil,
		[]string{project + "chats/a.jsonl", project + "chats/archive/b.jsonl", "+" + project + "subagents/a/agent-c.jsonl"},
		[]string{project + "chats/a.runtime.json", project + "chats/a.ledger.jsonl"})
	logtest.Finds(t, Transcript, "", map[string]string{"QWEN_HOME": "$HOME/q", "QWEN_RUNTIME_DIR": "~/run"},
		[]string{"q/projects/p/chats/a.jsonl", "run/projects/p/chats/b.jsonl"}, []string{project + "chats/a.jsonl"})
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript)
}

func TestASummaryIsPaidFor(t *testing.T) {
	const event = `{"sessionId":"s","type":"system","subtype":"ui_telemetry","systemPayload":{"uiEvent":` +
		`{"event.name":"qwen-code.api_response","input_token_count":101,"output_token_count":7,"prompt_id":`
	logtest.Expect(t, logtest.ReadText(t, Transcript, event+`"compress-1"}}}`+"\n"+event+`"s########1"}}}`+"\n"),
		"1 responses: 101 in, 7 out, 0 cache read, 0 cache write; 0 skipped")
}
