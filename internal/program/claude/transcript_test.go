package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

func callLine(id, tool, input string) string {
	const format = `{"type":"assistant","cwd":"/shop","message":{"id":"m%[1]s","content":[{"type":"tool_use","id":%[1]q,"name":%q,"input":%s}]}}`
	return fmt.Sprintf(format, id, tool, input)
}

func errorLine(id, content string) string {
	const format = `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":true,"content":%q}]},"toolUseResult":{"more":1}}`
	return fmt.Sprintf(format, id, content)
}

func userLine(said string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`, said)
}

func TestRecordedSessionWithASubagent(t *testing.T) {
	const path = "testdata/transcripts/e1226189-935d-4b7d-997e-ddcce3941873.jsonl"
	parent := logtest.Read(t, Transcript, path)
	logtest.WantSteps(t, parent, "subagent Survey the cart code ok")
	logtest.WantPrompts(t, parent, "Have an agent survey the code.")
	if parent.Skipped != 0 || parent.Session.Title != "Shop cart work" || parent.Steps[0].ResponseID != parent.Responses[0].ID {
		t.Errorf("got %+v", parent)
	}
	children := transcript.Log{Format: Transcript, Path: path}.Subagents()
	if len(children) != 1 {
		t.Fatalf("subagents: %v", children)
	}
	child := logtest.Read(t, Transcript, children[0].Path)
	logtest.WantSteps(t, child, "search ls ok", "read /home/dev/shop/cart.js ok")
	if child.Session.ID != parent.Session.ID || child.Session.Agent == "" || child.Steps[0].Thread != "" {
		t.Errorf("got %+v", child.Session)
	}
	billed := agent.Usage{Input: 25, Output: 260, CacheRead: 42135, CacheWrite: 22142}
	if got := parent.Usage().Plus(child.Usage()); got != billed {
		t.Errorf("usage = %+v", got)
	}
}

func TestRecordedAPIErrorsAreNoResponses(t *testing.T) {
	log := logtest.Read(t, Transcript, "testdata/transcripts/d0c4dfe5-4270-4324-9071-0d5db9f71201.jsonl")
	failures := logtest.Notes[agent.APIError](log)
	if len(failures) != 3 || failures[0].Status != 500 || failures[1].Status != 429 {
		t.Errorf("got %+v", failures)
	}
	for _, response := range log.Responses {
		if response.Model != "claude-opus-5-6" {
			t.Errorf("got %+v", response)
		}
	}
}

func TestOnlyTheAgentsOwnErrorsAreFailures(t *testing.T) {
	for content, want := range map[string]string{
		"Exit code 2\nThe user doesn't want to proceed": "failed 2",
		"make: not found": "failed",
		"The user doesn't want to proceed with this tool use.":              "refused",
		"Permission to use Bash with command make has been denied.":         "refused",
		"PreToolUse:Bash hook error: stop":                                  "refused",
		"[Request interrupted by user for tool use]":                        "cancelled",
		"Exit code 137\n[Request interrupted by user for tool use]":         "cancelled 137",
		"<tool_use_error>Sibling tool call errored</tool_use_error>":        "cancelled",
		"<tool_use_error>Cancelled: parallel tool call ls</tool_use_error>": "cancelled",
	} {
		log := logtest.Read(t, Transcript, logtest.Write(t, callLine("1", "Bash", `{"command":"make"}`), errorLine("1", content)))
		logtest.WantSteps(t, log, "command make "+want)
		if log.Steps[0].Extra != `{"more":1}` {
			t.Errorf("extra = %q", log.Steps[0].Extra)
		}
	}
}

func TestAResultMayBeLoggedBeforeItsCall(t *testing.T) {
	log := logtest.Read(t, Transcript, logtest.Write(t, errorLine("1", "Exit code 2"), callLine("1", "Bash", `{"command":"make"}`)))
	logtest.WantSteps(t, log, "command make failed 2")
}

func TestToolsAndBadLines(t *testing.T) {
	edit := callLine("1", "MultiEdit", `{"file_path":"a.go","edits":[{"old_string":"a","new_string":"b"},{"old_string":"c","new_string":"d"}]}`)
	log := logtest.Read(t, Transcript, logtest.Write(t,
		edit[:60], edit, edit, `{"type":"from-the-future"}`, "[]",
		callLine("2", "WebFetch", `{"url":"https://example.com"}`),
		callLine("3", "Skill", `{"skill":"deploy"}`),
		callLine("4", "BashOutput", `"of another type"`),
	))
	logtest.WantSteps(t, log, "edit /shop/a.go pending", "fetch https://example.com pending", "skill deploy pending", "other  pending")
	if log.Skipped != 3 || log.Steps[0].Written != "b\nd" || log.Steps[0].Replaced != "a\nc" || !log.Steps[3].Polls {
		t.Errorf("skipped %d; steps %+v", log.Skipped, log.Steps)
	}
}

func TestInjectedTextIsNoPrompt(t *testing.T) {
	log := logtest.Read(t, Transcript, logtest.Write(t,
		userLine("<ide_opened_file>a.go</ide_opened_file>\nFix <b>this</b>"),
		userLine("<command-name>/model</command-name>"),
		userLine("<local-command-stdout>Set</local-command-stdout>"),
		userLine("<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>"),
		userLine("<task-notification>done</task-notification>"),
		userLine("[Request interrupted by user]"),
		`{"type":"system","subtype":"compact_boundary"}`,
		`{"type":"user","isCompactSummary":true,"message":{"content":"A summary"}}`,
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"And that"}}`,
	))
	logtest.WantPrompts(t, log, "Fix <b>this</b>", "/review 12", "And that")
	if ends := logtest.Notes[agent.TurnEnd](log); len(ends) != 1 || !ends[0].Interrupted || len(logtest.Notes[agent.Compaction](log)) != 1 {
		t.Errorf("notes = %+v", log.Notes)
	}
}

func TestTheChosenModelTellsTheWindow(t *testing.T) {
	const (
		chosen   = `{"type":"attachment","attachment":{"type":"model","identity":{"modelId":%q}}}`
		response = `{"type":"assistant","message":{"id":"a","model":"claude-sonnet-4-6","usage":{"input_tokens":9}}}`
	)
	for model, want := range map[string]int64{"claude-sonnet-4-6": 200_000, "claude-sonnet-4-6[1m]": 1_000_000, "claude-opus-4-6[1m]": 0} {
		log := logtest.Read(t, Transcript, logtest.Write(t, userLine("Go"), fmt.Sprintf(chosen, model), response))
		if got := log.Responses[0].Window; got != want {
			t.Errorf("with %s chosen, the window is %d, want %d", model, got, want)
		}
	}
}

func TestUsageTiersAndEchoes(t *testing.T) {
	const line = `{"type":"assistant","message":{"id":%q,"usage":{"output_tokens":%d,"cache_creation_input_tokens":9,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":4},"speed":"fast","inference_geo":"us"}}}`
	log := logtest.Read(t, Transcript, logtest.Write(t, userLine("Go"),
		fmt.Sprintf(line, "a", 1), fmt.Sprintf(line, "a", 50), fmt.Sprintf(line, "a", 2),
		`{"type":"progress","data":{"message":`+fmt.Sprintf(line, "echo", 700)+`}}`,
	))
	want := agent.Usage{Output: 50, CacheWrite: 9, CacheWriteHour: 4}
	if log.Usage() != want || log.Responses[0].Tier != (agent.Tier{Fast: true, Regional: true}) {
		t.Errorf("got %+v", log.Responses)
	}
}

func TestInlineSubagentsOfVersionOneKeepTheirThreads(t *testing.T) {
	side := func(uuid, parent, line string) string {
		return fmt.Sprintf(`{"isSidechain":true,"uuid":%q,"parentUuid":%q,%s`, uuid, parent, line[1:])
	}
	log := logtest.Read(t, Transcript, logtest.Write(t, callLine("0", "Task", "{}"),
		side("a1", "", userLine("First")), side("b1", "", userLine("Second")),
		side("b2", "b1", callLine("1", "LS", "{}")), side("a2", "a1", callLine("2", "LS", "{}")),
	))
	if got := fmt.Sprintf("%q %q %q", log.Steps[0].Thread, log.Steps[1].Thread, log.Steps[2].Thread); got != `"" "subagent-2" "subagent-1"` {
		t.Errorf("threads = %s", got)
	}
}

func TestSubagentsBesideTheSessionAreToldByTheirLines(t *testing.T) {
	dir := t.TempDir()
	for name, session := range map[string]string{"agent-1.jsonl": "mine", "agent-2.jsonl": "other"} {
		if err := os.WriteFile(filepath.Join(dir, name), fmt.Appendf(nil, `{"sessionId":%q}`, session), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if logs := subagentLogs(transcript.Log{Path: dir + "/mine.jsonl"}); len(logs) != 1 || filepath.Base(logs[0].Path) != "agent-1.jsonl" {
		t.Errorf("got %v", logs)
	}
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, callLine("1", "Bash", `{"command":"cat a | head"}`)+"\n"+errorLine("1", "Exit code 1\nno"))
}
