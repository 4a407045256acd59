package cline

import (
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
)

const sessionID = "1798178551042_knn91"

// writeSession lays out the recorded session and gives the path of its manifest.
func writeSession(t *testing.T, manifest string) string {
	folder := filepath.Join(t.TempDir(), sessionID)
	logtest.WriteAt(t, filepath.Join(folder, sessionID+messagesSuffix), logtest.Data(t, "tour.messages.json"))
	logtest.WriteAt(t, filepath.Join(folder, "agent_1"+messagesSuffix), logtest.Data(t, "subagent.messages.json"))
	return logtest.WriteAt(t, filepath.Join(folder, sessionID+".json"), manifest)
}

func TestRecordedSession(t *testing.T) {
	logtest.Conform(t, Transcript, logtest.Data(t, "tour.messages.json"))
	log := logtest.Open(t, Transcript, writeSession(t, logtest.Data(t, "tour.json")))
	logtest.Expect(t, logtest.Collect(t, log), `
		read ok paths="cart.js" output="1 | exports.total = (lines) => lines.red"
		edit ok paths="notes.txt" written="a note" output="File created successfully at: /home/dev/"
		edit ok paths="cart.js" replaced="l.cents" written="l.price" output="Edited /home/dev/shop/cart.js\n`+"```"+`diff\n-1"
		search ok query="total" output="Found 2 results for pattern: total\nSearc"
		read failed paths="missing.js" output="Error reading file: ENOENT: no such file"
		command failed command="node migrate.js" output="[stderr]\nError: relation \"orders\" does n" exit=1
		subagent ok query="Run them [child]" output="{\"text\":\"The child is done.\",\"iterations"
		command ok command="rm -rf dist"
		prompt "Look around [tour]"
		reply "Done."
		turn end
		turn end
		9 responses: 15600 in, 810 out, 31200 cache read, 0 cache write; 0 skipped`)
	want := agent.SessionInfo{Program: "cline", ID: sessionID, Agent: "agent_1", Dir: "/home/dev/shop", Version: "3.0.76"}
	if got := logtest.Collect(t, log.Subagents()[0]).Session; got != want {
		t.Errorf("the subagent is %+v, want %+v", got, want)
	}
}

func TestForkDoesNotPayForWhatItCopied(t *testing.T) {
	manifest := strings.Replace(logtest.Data(t, "tour.json"), `"metadata":{`, `"metadata":{"fork":{"forkedAt":"2027-01-01T00:00:00Z"},`, 1)
	if fork := logtest.Collect(t, logtest.Open(t, Transcript, writeSession(t, manifest))); len(fork.Responses) > 0 {
		t.Errorf("its own responses are %+v", fork.Responses)
	}
}

var messages = []string{
	`{"id":"1","role":"user","content":"[SYSTEM] Go on","metadata":{"userRunSpan":0}}`,
	`{"id":"2","role":"assistant","metrics":{"inputTokens":100,"outputTokens":1,"cacheReadTokens":30,"cacheWriteTokens":20},"content":[
		{"type":"tool_use","id":"a","name":"run_commands","input":{"commands":["make",{"command":"git","args":["add","a b"]}]}},
		{"type":"tool_use","id":"b","name":"read_files","input":{"files":["/a",{"path":"/b","start_line":3}]}},
		{"type":"tool_use","id":"c","name":"fetch_web_content","input":{"requests":[{"url":"https://example.com"}]}}]}`,
	`{"id":"3","role":"user","content":[
		{"type":"tool_result","tool_use_id":"a","content":[{"result":"[Command exited with code 2]\nno rule","error":"Command exited with code 2","success":false},{"result":"added","success":true}]},
		{"type":"tool_result","tool_use_id":"b","content":[{"result":"","error":"File read was aborted","success":false}]},
		{"type":"tool_result","tool_use_id":"c","is_error":true,"content":"{\"error\":\"This tool call was rejected by the user\"}"}]}`,
	`{"id":"4","role":"user","content":"So far","metadata":{"kind":"compaction_summary"}}`,
	`{"id":"5","role":"assistant","content":[{"type":"text","text":"HTTP 401"}],"metadata":{"displayOnly":true,"displayRole":"error"}}`,
}

func documentOf(messages []string) string {
	return `{"version":1,"updated_at":"2026-12-25T00:00:00Z","messages":[` + strings.Join(messages, ",") + "]}"
}

func TestBatchesAndEndings(t *testing.T) {
	logtest.Expect(t, logtest.ReadText(t, Transcript, documentOf(messages)), `
		command failed command="make\ngit add 'a b'" output="no rule\nadded" exit=2
		read cancelled paths="/a /b" range="start_line 3" output="File read was aborted"
		fetch refused url="https://example.com" output="This tool call was rejected by the user"
		compaction
		API error 401 "HTTP 401"
		1 responses: 50 in, 1 out, 30 cache read, 20 cache write; 0 skipped`)
	var stages []string
	for count := range len(messages) + 1 {
		stages = append(stages, documentOf(messages[:count]))
	}
	logtest.Follow(t, Transcript, stages)
}

func TestFind(t *testing.T) {
	const usual = ".cline/data/sessions/a/"
	logtest.Finds(t, Transcript, "", nil, []string{usual + "a.messages.json", "+" + usual + "agent_1.messages.json"}, []string{usual + "a.json"})
	for variable, value := range map[string]string{"CLINE_DIR": "$HOME/c", "CLINE_DATA_DIR": "$HOME/c/data", "CLINE_SESSION_DATA_DIR": "$HOME/c/data/sessions"} {
		logtest.Finds(t, Transcript, "", map[string]string{variable: value}, []string{"c/data/sessions/a/a.messages.json"}, nil)
	}
}

func TestRecordedTask(t *testing.T) {
	folder := t.TempDir()
	logtest.WriteAt(t, filepath.Join(folder, conversationName), logtest.Data(t, "conversation.json"))
	shown := logtest.WriteAt(t, filepath.Join(folder, "ui_messages.json"), logtest.Data(t, "shown.json"))
	task := logtest.Collect(t, logtest.Open(t, Task, shown))
	logtest.Expect(t, task, `
		read ok paths="cart.js" output="1 | exports.total = (lines) => lines.red"
		edit ok paths="notes.txt" written="a note" output="The content was successfully saved to no"
		edit failed paths="cart.js" replaced="nothing like this\n" written="exports.total = () => 0;\n" output="The SEARCH block:\nnothing like this\n...d"
		edit ok paths="cart.js" replaced="exports.total = (lines) => lines.reduce(" written="exports.total = () => 0;\n" output="The content was successfully saved to ca"
		read failed paths="missing.js" output="Error reading file: File not found: /hom"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist" exit=1
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\nnotes.txt\nte" exit=0
		prompt "Look around [xml]"
		reply "I will read it."
		reply "I will read it."
		reply "Done."
		turn end
		8 responses: 13800 in, 680 out, 26600 cache read, 0 cache write; 0 skipped`)
	if second := task.Responses[1]; second.Model != "lab-model" || second.ID != task.Steps[1].ResponseID {
		t.Errorf("the second response is %+v, and its step %+v", second, task.Steps[1])
	}
}

const nativeCalls = `[{"role":"user","content":[{"type":"text","text":"<task>\nBuild\n</task>"}]},
{"role":"assistant","content":[{"type":"tool_use","id":"a","name":"execute_command","input":{"command":"make"}}]},
{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","content":"[execute_command for 'make'] Result:\nThe user denied this operation."}]},
{"role":"assistant","content":[{"type":"text","text":"<thinking>Hm</thinking>Use <b>this</b>.<list_files><path>/src</path></list_files>"}]},
{"role":"user","content":[{"type":"text","text":"[list_files for '/src'] Result:"},{"type":"text","text":"a.go"}]}]`

func TestEarlierTask(t *testing.T) {
	folder := t.TempDir()
	logtest.WriteAt(t, filepath.Join(folder, "task_metadata.json"), `{"model_usage":[{"ts":5,"model_id":"first"},{"ts":20,"model_id":"second"}]}`)
	logtest.WriteAt(t, filepath.Join(folder, "ui_messages.json"), `[
		{"ts":10,"say":"api_req_started","text":"{\"tokensIn\":50,\"cacheReads\":30}"},
		{"ts":30,"say":"api_req_started","text":"{}"}, {"ts":31,"ask":"api_req_failed","text":"429 Too many"}]`)
	task := logtest.Collect(t, logtest.Open(t, Task, logtest.WriteAt(t, filepath.Join(folder, "log"), nativeCalls)))
	logtest.Expect(t, task, `
		command refused command="make" output="The user denied this operation."
		search ok paths="/src" output="a.go"
		API error 429 "429 Too many"
		prompt "Build"
		reply "Use <b>this</b>."
		1 responses: 50 in, 0 out, 30 cache read, 0 cache write; 0 skipped`)
	if model := task.Responses[0].Model; model != "first" {
		t.Errorf("the model is %q", model)
	}
	logtest.Follow(t, Task, []string{nativeCalls[:strings.LastIndex(nativeCalls, ",\n")] + "]", nativeCalls})
}

func TestFindTasks(t *testing.T) {
	const inEditor = "/User/globalStorage/saoudrizwan.claude-dev/tasks/1/" + conversationName
	logtest.Finds(t, Task, "", nil,
		[]string{".cline/data/tasks/1/" + conversationName, ".config/Code" + inEditor, "Library/Application Support/Cursor" + inEditor},
		[]string{".cline/data/tasks/1/ui_messages.json"})
}

func FuzzTask(f *testing.F) {
	logtest.Fuzz(f, Task, logtest.Data(f, "conversation.json"), logtest.Data(f, "shown.json"), nativeCalls)
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, logtest.Data(f, "tour.messages.json"), documentOf(messages))
}
