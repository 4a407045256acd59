package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

// Ids of version 7, in the order of their times.
const (
	parentID   = "019d7d08-0000-7000-8000-000000000001"
	parentTurn = "019d7d09-0000-7000-8000-000000000002"
	childID    = "019d7d0a-0000-7000-8000-000000000003"
	childTurn  = "019d7d0b-0000-7000-8000-000000000004"
)

func rolloutLine(kind, payload string, args ...any) string {
	return fmt.Sprintf(`{"timestamp":"2026-04-11T15:00:00Z","type":%q,"payload":{%s}}`, kind, fmt.Sprintf(payload, args...))
}

func metaLine(id, more string) string {
	return rolloutLine("session_meta", `"id":%q,"cwd":"/shop"%s`, id, more)
}

func turnLine(id string) string {
	return rolloutLine("turn_context", `"turn_id":%q,"model":"gpt-5"`, id)
}

func callLine(id, tool, arguments string) string {
	return rolloutLine("response_item", `"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, tool, arguments)
}

func outputLine(id, output string) string {
	return rolloutLine("response_item", `"type":"function_call_output","call_id":%q,"output":%q`, id, output)
}

func countLine(total, last int) string {
	return rolloutLine("event_msg", `"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":%d}}`, total, last)
}

func readLines(t *testing.T, lines ...string) logtest.Collected {
	t.Helper()
	return logtest.Read(t, Transcript, logtest.Write(t, append([]string{metaLine(parentID, "")}, lines...)...))
}

func readRecording(t *testing.T, clock string) logtest.Collected {
	t.Helper()
	paths, _ := filepath.Glob("testdata/transcripts/*T" + clock + "*")
	return logtest.Read(t, Transcript, paths[0])
}

func TestRecordedResumeAndFork(t *testing.T) {
	parent, fork := readRecording(t, "04-04-35"), readRecording(t, "04-05-16")
	logtest.WantSteps(t, parent, "command npm test failed 1", "read cat cart.js ok", "edit /home/dev/shop/cart.js ok", "command npm test ok")
	if parent.Usage() != (agent.Usage{Input: 13095, CacheRead: 61312, Output: 548}) || parent.Skipped != 0 {
		t.Errorf("parent: %+v, %d skipped", parent.Usage(), parent.Skipped)
	}
	if fork.Usage() != (agent.Usage{Input: 13177, CacheRead: 12928, Output: 36}) {
		t.Errorf("fork: %+v", fork.Usage())
	}
	if paid := fork.Responses[0]; fork.Steps[0].ResponseID != paid.ID || paid.Window != 258400 {
		t.Errorf("step paid by %q; the response is %+v", fork.Steps[0].ResponseID, paid)
	}
	if output := parent.Steps[0].Output; !strings.Contains(output, "FAIL") || strings.Contains(output, "chunk_id") {
		t.Errorf("output = %q", output)
	}
}

func TestRecordedAPIError(t *testing.T) {
	if failures := logtest.Notes[agent.APIError](readRecording(t, "04-05-57")); len(failures) != 1 || !strings.Contains(failures[0].Message, "high demand") {
		t.Errorf("got %+v", failures)
	}
}

func TestFailuresAreReadFromTheOutput(t *testing.T) {
	for output, want := range map[string]string{
		`{"output":"no","metadata":{"exit_code":2}}`:                     "failed 2",
		"Exit code: 1\nWall time: 1 seconds\nOutput:\nno":                "failed 1",
		"Chunk ID: 1\nProcess exited with code 0\nOutput:\nExit code: 1": "ok",
		"Exit code: 0\nOutput:\nerror: rejected by user":                 "ok",
		"failed in sandbox MacosSeatbelt with execution error":           "failed",
		"exec command rejected by user":                                  "refused",
		"Wall time: 3 seconds\naborted by user":                          "cancelled",
	} {
		logtest.WantSteps(t, readLines(t, callLine("1", "shell", `{"command":["bash","-lc","make"]}`), outputLine("1", output)), "command make "+want)
	}
}

func TestACallIsRefusedOnlyIfNoneOfItRan(t *testing.T) {
	const aborted = "aborted by user after 1.7s"
	script := func(commands ...string) string {
		code := ""
		for _, command := range commands {
			code += fmt.Sprintf("text(await tools.exec_command({cmd:%q}));", command)
		}
		return rolloutLine("response_item", `"type":"custom_tool_call","call_id":"1","name":"exec","input":%q`, code)
	}
	item := func(command, status string) string {
		return rolloutLine("event_msg", `"type":"item_completed","item":{"type":"CommandExecution","id":"exec-%s",`+
			`"command":["/bin/bash","-lc",%[1]q],"status":%q}`, command, status)
	}
	for _, c := range []struct {
		want  string
		lines []string
	}{
		{"a refused", []string{script("a"), item("a", "declined"), outputLine("1", aborted)}},
		{"a cancelled", []string{script("a"), outputLine("1", aborted)}},
		{"a\nb cancelled", []string{script("a", "b"), item("b", "declined"), outputLine("1", aborted)}},
		{"a\nb cancelled", []string{script("a", "b"), item("a", "completed"), item("b", "declined"),
			outputLine("1", aborted)}},
		{"a\nb cancelled", []string{script("a", "b"), item("a", "completed"), item("b", "declined"),
			outputLine("1", "Script failed\nexec command rejected by user")}},
	} {
		logtest.WantSteps(t, readLines(t, c.lines...), "command "+c.want)
	}
}

func TestASlowCommandKeepsItsOwnFailure(t *testing.T) {
	const running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"
	log := readLines(t,
		callLine("1", "exec_command", `{"cmd":"make"}`), outputLine("1", running+"a"),
		callLine("2", "write_stdin", `{"session_id":7,"chars":""}`), outputLine("2", running+"b"),
		callLine("3", "write_stdin", `{"session_id":7}`), outputLine("3", "Chunk ID: 2\nProcess exited with code 2\nOutput:\nc"),
		callLine("4", "exec_command", `{"cmd":"serve"}`), outputLine("4", running),
		rolloutLine("event_msg", `"type":"task_complete"`),
		callLine("5", "exec_command", `{"cmd":"sleep 99"}`),
		rolloutLine("event_msg", `"type":"turn_aborted"`),
	)
	logtest.WantSteps(t, log, "command make failed 2", "other  ok", "other  ok", "command serve ok", "command sleep 99 cancelled")
	if log.Steps[0].Output != "abc" || !log.Steps[1].Polls {
		t.Errorf("got %+v and %+v", log.Steps[0], log.Steps[1])
	}
}

func TestACommandThatIsNeverPolledEndsWithItsEvent(t *testing.T) {
	log := readLines(t,
		callLine("1", "exec_command", `{"cmd":"make"}`), outputLine("1", "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"),
		rolloutLine("event_msg", `"type":"exec_command_end","call_id":"1","exit_code":2`),
	)
	logtest.WantSteps(t, log, "command make failed 2")
}

func TestCodeMode(t *testing.T) {
	const completed = "Script completed\nWall time 1 seconds\nOutput:\n"
	item := func(id, command string, exit int) string {
		const payload = `"type":"item_completed","item":{"type":"CommandExecution","id":%q,"command":["/bin/sh","-lc",%q],"exit_code":%d}`
		return rolloutLine("event_msg", payload, id, command, exit)
	}
	log := readLines(t,
		callLine("1", "exec", "// cmd: \"not this\"\nawait tools.exec_command({cmd:'echo \\'a\\''}); tools.exec_command({\"cmd\": `make`})"),
		item("i1", "echo 'a'", 0), item("i2", "make", 2), outputLine("1", completed),
		callLine("2", "exec", `for (const cmd of list) await tools.exec_command({cmd})`), item("i3", "rm x", 0), outputLine("2", completed),
		callLine("3", "exec", `const p = "*** Begin Patch\n*** Add File: a.go\n+new\n*** End Patch"; tools.apply_patch(p)`), outputLine("3", "Script failed"),
	)
	logtest.WantSteps(t, log, "command echo 'a'\nmake failed 2", "other exec_command ok", "command rm x ok", "edit /shop/a.go failed")
	if log.Steps[3].Written != "new\n" {
		t.Errorf("written = %q", log.Steps[3].Written)
	}
}

func TestLegacyRollout(t *testing.T) {
	message := func(said string) string {
		return fmt.Sprintf(`{"type":"message","role":"user","content":[{"type":"input_text","text":%q}]}`, said)
	}
	log := logtest.Read(t, Transcript, logtest.Write(t,
		`{"id":"old","timestamp":"2025-08-24T10:37:46Z","instructions":null}`, `{"record_type":"state"}`,
		message("<environment_context>\nCurrent working directory: /shop\n</environment_context>"), message("Fix it"),
		`{"type":"function_call","call_id":"1","name":"shell","arguments":"{\"command\":[\"apply_patch\",\"*** Begin Patch\\n*** Update File: a\\n-x\\n*** End Patch\"]}"}`,
		`{"type":"function_call_output","call_id":"1","output":"error: no such lines"}`,
	))
	logtest.WantSteps(t, log, "edit /shop/a failed")
	logtest.WantPrompts(t, log, "Fix it")
	if log.Session.ID != "old" || log.Skipped != 0 || len(log.Responses) != 0 {
		t.Errorf("got %+v", log)
	}
}

func TestRunningTotalsRepeatAndRestart(t *testing.T) {
	log := readLines(t, turnLine(parentTurn), countLine(10, 10), countLine(10, 10), countLine(30, 20), countLine(30, 999),
		rolloutLine("event_msg", `"type":"thread_settings_applied","thread_settings":{"service_tier":"priority"}`), countLine(5, 5))
	if log.Usage().Input != 35 || len(log.Responses) != 3 || log.Responses[1].Tier.Fast || !log.Responses[2].Tier.Fast {
		t.Errorf("got %+v", log.Responses)
	}
}

func TestTheProvidersQuotaIsPassedOnHoweverFewTheTokens(t *testing.T) {
	const limits = `"type":"token_count","info":null,"rate_limits":{"primary":{"used_percent":100.0,"window_minutes":300,"resets_at":1784572782}}`
	quotas := logtest.Notes[agent.Quota](readLines(t, countLine(1, 1), rolloutLine("event_msg", limits)))
	if len(quotas) != 1 || quotas[0].UsedPercent != 100 || quotas[0].Period != 5*time.Hour || quotas[0].Resets.Unix() != 1784572782 {
		t.Errorf("got %+v", quotas)
	}
}

func TestAForkCountsOnlyItsOwnWork(t *testing.T) {
	const undatedTurn = "ffffffff-0000-4000-8000-000000000002"
	for name, c := range map[string]struct {
		parentTurn, childTurn string
		withParent            bool
	}{
		"by the parent's turns": {undatedTurn, strings.Replace(undatedTurn, "f", "e", 1), true},
		"by the times in ids":   {parentTurn, childTurn, false},
		"by a pause":            {"", "", false},
	} {
		dir := t.TempDir()
		write := func(id string, lines ...string) transcript.Log {
			path := filepath.Join(dir, "rollout-"+id+".jsonl")
			if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600); err != nil {
				t.Fatal(err)
			}
			return transcript.Log{Format: Transcript, Path: path, Modified: time.Date(2026, time.April, 12, 0, 0, 0, 0, time.UTC)}
		}
		history := strings.Join([]string{metaLine(parentID, ""), turnLine(c.parentTurn), callLine("1", "shell_command", `{"command":"old"}`), countLine(100, 100)}, "\n")
		own := strings.Join([]string{turnLine(c.childTurn), countLine(100, 100), callLine("2", "shell_command", `{"command":"new"}`), countLine(130, 30)}, "\n")
		spawned := fmt.Sprintf(`,"forked_from_id":%[1]q,"source":{"subagent":{"thread_spawn":{"parent_thread_id":%[1]q}}}`, parentID)
		child := write(childID, metaLine(childID, spawned), history, strings.ReplaceAll(own, "15:00:00", "15:00:02"))
		if c.withParent {
			if children := write(parentID, history).Subagents(); len(children) != 1 || children[0].Path != child.Path {
				t.Errorf("subagents = %v", children)
			}
		}
		log := logtest.Read(t, Transcript, child.Path)
		logtest.WantSteps(t, log, "command new pending")
		if log.Usage().Input != 30 || log.Session.ID != childID || log.Session.Parent != parentID {
			t.Errorf("%s: %+v, %+v", name, log.Usage(), log.Session)
		}
	}
}

func TestResumingAtEveryLineCountsTheSame(t *testing.T) {
	paths, _ := filepath.Glob("testdata/transcripts/*")
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		var sofar []string
		var cursor transcript.Cursor
		var got []agent.Response
		for line := range strings.Lines(string(data)) {
			sofar = append(sofar, strings.TrimSpace(line))
			reader := transcript.Resume(transcript.Log{Format: Transcript, Path: logtest.Write(t, sofar...)}, transcript.UsageOnly, cursor)
			if err := reader.Read(t.Context(), func(entry agent.Entry) {
				if response, ok := entry.(agent.Response); ok {
					got = append(got, response)
				}
			}); err != nil {
				t.Fatal(err)
			}
			cursor = reader.Cursor()
		}
		if want := logtest.Read(t, Transcript, path).Responses; fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", path, got, want)
		}
	}
}

func TestThePlainRolloutIsPreferredToItsCompressedCopy(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	alone := isRollout(path + ".zst")
	if err := os.WriteFile(path, nil, 0o600); err != nil || !alone || isRollout(path+".zst") || !isRollout(path) {
		t.Error("the compressed file must count only while the plain one is gone", err)
	}
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, strings.Join([]string{
		metaLine(childID, `,"forked_from_id":"x"`), turnLine(childTurn), countLine(5, 5),
		callLine("1", "exec", `tools.exec_command({cmd:"ls"})`), outputLine("1", "Script running with cell ID 1\nOutput:\n"),
	}, "\n"))
}
