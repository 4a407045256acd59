package copilot

import (
	"fmt"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
)

const start = `{"type":"session.start","id":"0","data":{"sessionId":"s","context":{"cwd":"/shop"}}}` + "\n"

func TestRecordedSession(t *testing.T) {
	content := logtest.Data(t, "tour.jsonl")
	logtest.Conform(t, Transcript, content)
	session := logtest.ReadText(t, Transcript, content)
	logtest.Expect(t, session, `
		read ok paths="cart.js" output="exports.total = (lines) => lines.reduce("
		edit ok paths="notes.txt" written="a note" output="Created file /home/dev/shop/notes.txt wi"
		edit ok paths="cart.js" replaced="l.cents" written="l.price" output="File /home/dev/shop/cart.js updated with"
		search ok query="total" output="./cart.js\n./test.js"
		read failed paths="missing.js" output="Path does not exist"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist" exit=1
		subagent ok query="Check the tests" output="The child is done."
		[6e6846f0-a55a-4] command failed command="node test.js" output="node:internal/assert/utils:146\n  throw e" exit=1
		command refused command="rm -rf dist" output="Permission to run this tool was denied d"
		prompt "Look around [tour]"
		[6e6846f0-a55a-4] prompt "Run them [child]"
		[6e6846f0-a55a-4] reply "The child is done."
		[6e6846f0-a55a-4] turn end
		reply "Done."
		turn end
		prompt "Again [hello]"
		reply "This is a small shop. `+"`"+`cart.js`+"`"+` adds up "
		turn end
		12 responses: 24700 in, 970 out, 34400 cache read, 0 cache write; 0 skipped`)
	if first := session.Responses[0]; first.Window != 128000 || first.ID != session.Steps[0].ResponseID {
		t.Errorf("the first response is %+v, and its step %+v", first, session.Steps[0])
	}
}

// run is one run of a version that logs usage only when it ends.
func run(id string, written, totalInput, totalOutput int) string {
	return fmt.Sprintf(`{"type":"assistant.message","id":"m%[1]s","data":{"outputTokens":%d,"toolRequests":[{"toolCallId":"c","name":"glob"}]}}
{"type":"session.shutdown","id":"s%[1]s","data":{"modelMetrics":{"m":{"usage":{"inputTokens":%[3]d,"outputTokens":%d,"cacheReadTokens":30,"cacheWriteTokens":20}}}}}
`, id, written, totalInput, totalOutput)
}

func TestShutdownTotalsAfterAResume(t *testing.T) {
	for name, test := range map[string]struct {
		second string
		want   agent.Usage
	}{
		"from the session's start": {run("2", 40, 300, 50), agent.Usage{Input: 250, Output: 50, CacheRead: 30, CacheWrite: 20}},
		"from zero, and larger":    {run("2", 40, 300, 40), agent.Usage{Input: 300, Output: 50, CacheRead: 60, CacheWrite: 40}},
		"from zero, and smaller":   {run("2", 5, 60, 5), agent.Usage{Input: 60, Output: 15, CacheRead: 60, CacheWrite: 40}},
		"with no new work":         {run("2", 0, 100, 10), agent.Usage{Input: 50, Output: 10, CacheRead: 30, CacheWrite: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			content := start + run("1", 10, 100, 10) + test.second
			logtest.Conform(t, Transcript, content)
			session := logtest.ReadText(t, Transcript, content)
			if session.Usage() != test.want || session.Responses[0].ContextFill() != 0 {
				t.Errorf("got %+v, want %+v and no context fill", session.Responses, test.want)
			}
		})
	}
}

func TestOlderToolsAndNotes(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Transcript, start+`
{"type":"user.message","id":"1","data":{"content":"A skill's text","source":"skill-review"}}
{"type":"tool.execution_start","id":"2","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"make"}}}
{"type":"tool.execution_complete","id":"3","data":{"toolCallId":"a","success":true,"result":{"content":"no rule\n<exited with exit code 2>"}}}
{"type":"tool.execution_start","id":"4","data":{"toolCallId":"b","toolName":"str_replace_editor","arguments":{"command":"view","path":"a.go","view_range":[1, 9]}}}
{"type":"tool.execution_complete","id":"5","data":{"toolCallId":"b","success":false,"error":{"message":"The user rejected this tool call.","code":"rejected"}}}
{"type":"tool.execution_start","id":"6","data":{"toolCallId":"c","toolName":"apply_patch","arguments":"*** Begin Patch\n*** Update File: a.go\n-old\n+new\n*** End Patch"}}
{"type":"abort","id":"7","data":{}}
{"type":"session.compaction_complete","id":"8","data":{"success":true}}
{"type":"session.error","id":"9","data":{"message":"Too many","statusCode":429}}
`), `
		command failed command="make" output="no rule" exit=2
		read refused paths="a.go" range="view_range [1,9]" output="The user rejected this tool call."
		edit cancelled paths="a.go" replaced="old\n" written="new\n"
		interrupted
		compaction
		API error 429 "Too many"
		0 responses: 0 in, 0 out, 0 cache read, 0 cache write; 0 skipped`)
}

func TestFind(t *testing.T) {
	const state = ".copilot/session-state/"
	logtest.Finds(t, Transcript, "", nil, []string{state + "a/events.jsonl", state + "b.jsonl"}, []string{state + "a/files/data.jsonl"})
	logtest.Finds(t, Transcript, "", map[string]string{"COPILOT_HOME": "$HOME/c"},
		[]string{"c/session-state/a/events.jsonl"}, []string{state + "a/events.jsonl"})
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, start+run("1", 10, 100, 10)+run("2", 5, 60, 5))
}

func TestASummaryIsPaidForAndAutopilotEndsByACall(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Transcript, `{"type":"session.start","id":"0","data":{"sessionId":"s"}}
{"type":"session.usage_record","id":"1","data":{"usage":{"inputTokens":4000,"outputTokens":50}}}
{"type":"session.compaction_complete","id":"2","data":{"success":true,"compactionTokensUsed":{"inputTokens":101,"outputTokens":7}}}
{"type":"session.task_complete","id":"3","data":{}}
{"type":"assistant.turn_end","id":"4","data":{}}
`), `
		compaction
		turn end
		2 responses: 4101 in, 57 out, 0 cache read, 0 cache write; 0 skipped`)
}
