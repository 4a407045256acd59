package gemini

import (
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
)

const header = `{"sessionId":"s1","projectHash":"e828acfc792e3bbcd2a6c6c35323cb44b7b438741c168c8ec59aefe347f193bb","kind":"main"}` + "\n"

func TestRecordedSession(t *testing.T) {
	content := logtest.Data(t, "compaction.jsonl")
	logtest.Conform(t, Transcript, content)
	logtest.Expect(t, logtest.ReadText(t, Transcript, content), `
		command failed command="npm test" output="\n> shop@1.0.0 test\n> node test.js\n\nFAIL " exit=1
		read ok command="cat cart.js" paths="cart.js" output="exports.total = (items) => {\n  let sum ="
		edit ok paths="cart.js" replaced="  for (const item of items) sum += item." written="  for (const item of items) sum += item." output="Successfully modified file: /home/dev/sh"
		command ok command="npm test" output="\n> shop@1.0.0 test\n> node test.js\n\nPASS "
		prompt "Explain the cart. lab:long"
		reply "1. The cart adds up each line item and r"
		turn end
		prompt "Fix the failing cart test. lab:healthy"
		reply "I will run the tests first."
		turn end
		reply "Fixed: the total ignored quantities. The"
		turn end
		compaction
		prompt "lab:hello"
		reply "Hello. The shop project has one module, "
		turn end
		7 responses: 27595 in, 1256 out, 68480 cache read, 0 cache write; 0 skipped`)
}

func call(name, args, status, response string) string {
	return `{"id":"c","name":"` + name + `","args":` + args + `,"status":"` + status + `","result":[{"functionResponse":{"response":` + response + `}}]}`
}

func TestToolsAndOutcomes(t *testing.T) {
	shell := func(status, response string) string {
		return call("run_shell_command", `{"command":"make"}`, status, response)
	}
	content := header
	for i, call := range []string{
		shell("success", `{"output":"Output: Exit Code: 3\nfine\nProcess Group PGID: 1"}`),
		shell("success", `{"output":"Command: make\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 1"}`),
		shell("success", `{"output":"Output: (empty)\nSignal: 9\nProcess Group PGID: 1"}`),
		shell("success", `{"output":"Command was automatically cancelled because it exceeded the timeout"}`),
		shell("cancelled", `{"error":"[Operation Cancelled] Reason: User denied execution."}`),
		shell("cancelled", `{"error":"[Operation Cancelled] Reason: Operation cancelled"}`),
		shell("error", `{"error":"Tool execution denied by policy."}`),
		call("run_shell_command", `{"command":"cat a.go","dir_path":"/src"}`, "success", `{"output":"Output: User denied"}`),
		call("read_file", `{"absolute_path":"/a","offset":5}`, "error", `{"error":"File not found"}`),
		call("read_many_files", `{"include":["/a","/b"]}`, "success", `{}`),
		call("search_file_content", `{"pattern":"x","path":"/src"}`, "success", `{}`),
		call("web_fetch", `{"prompt":"Read https://example.com/a."}`, "success", `{}`),
		call("activate_skill", `{"name":"review"}`, "success", `{}`),
		call("invoke_agent", `{"agent_name":"generalist","prompt":"Look"}`, "success", `{}`),
		call("mcp_docs_find", `{}`, "scheduled", `{}`),
	} {
		content += `{"id":"m` + strings.Repeat("1", i) + `","type":"gemini","toolCalls":[` + call + "]}\n"
	}
	content += `{"id":"i","type":"info","content":"Request cancelled."}
{"id":"u","type":"user","content":[{"text":"See @a"},{"text":"all of a"}],"displayContent":[{"text":"See @a"}]}
{"id":"e","type":"error","content":"[API Error: {\"error\":{\"code\":429}}]"}
{"$rewindTo":"u"}`
	logtest.Expect(t, logtest.ReadText(t, Transcript, content), `
		command ok command="make" output="Exit Code: 3\nfine"
		command failed command="make" output="no rule" exit=2
		command failed command="make"
		command failed command="make" output="Command was automatically cancelled beca"
		command refused command="make" output="[Operation Cancelled] Reason: User denie"
		command cancelled command="make" output="[Operation Cancelled] Reason: Operation "
		command refused command="make" output="Tool execution denied by policy."
		read ok command="cat a.go" paths="/src/a.go" output="User denied"
		read failed paths="/a" range="offset 5" output="File not found"
		read ok paths="/a /b"
		search ok paths="/src" query="x"
		fetch ok url="https://example.com/a" query="Read https://example.com/a."
		skill ok skill="review"
		subagent ok query="Look"
		other cancelled
		interrupted
		prompt "See @a"
		API error 429 "[API Error: {\"error\":{\"code\":429}}]"
		0 responses: 0 in, 0 out, 0 cache read, 0 cache write; 0 skipped`)
}

const document = `{
  "sessionId": "s1",
  "projectHash": "e828acfc792e3bbcd2a6c6c35323cb44b7b438741c168c8ec59aefe347f193bb",
  "messages": [
    {"id": "u", "type": "user", "content": "List it"},
    {"id": "m", "type": "gemini", "content": "Here.", "model": "gemini-2.5-pro",
     "tokens": {"input": 100, "output": 5, "cached": 40, "thoughts": 7, "tool": 3},
     "toolCalls": [{"id": "c", "name": "list_directory", "args": {"path": "/src"}, "status": "success"}]}
  ]
}
`

func TestDocument(t *testing.T) {
	for _, content := range []string{document, strings.ReplaceAll(document, "\n", "")} {
		logtest.Conform(t, Document, content)
		logtest.Expect(t, logtest.ReadText(t, Document, content), `
			search ok paths="/src"
			prompt "List it"
			reply "Here."
			1 responses: 63 in, 12 out, 40 cache read, 0 cache write; 0 skipped`)
	}
}

func TestFind(t *testing.T) {
	const chats = ".gemini/tmp/shop/chats/"
	logtest.Finds(t, Transcript, header, nil,
		[]string{chats + "session-1.jsonl", "+" + chats + "s1/s2.jsonl"}, []string{".gemini/tmp/shop/logs/session-1.jsonl"})
	logtest.Finds(t, Transcript, header, map[string]string{"GEMINI_CLI_HOME": "$HOME/other"},
		[]string{"other/" + chats + "session-1.jsonl"}, []string{chats + "session-1.jsonl"})
	logtest.Finds(t, Document, document, nil,
		[]string{chats + "session-1.json"}, []string{chats + "session-2.json", chats + "session-2.jsonl"})
}

func TestSubagentAndFolder(t *testing.T) {
	for name, content := range map[string]string{
		"tmp/shop/.project_root": "/home/dev/shop\n",
		"projects.json":          `{"projects":{"/home/dev":"dev","/home/dev/shop":"shop"}}`,
	} {
		root := t.TempDir()
		logtest.WriteAt(t, filepath.Join(root, name), content)
		logtest.WriteAt(t, filepath.Join(root, "tmp/shop/chats/s1/s2.jsonl"), strings.NewReplacer("s1", "s2", "main", "subagent").Replace(header))
		parent := logtest.Open(t, Transcript, logtest.WriteAt(t, filepath.Join(root, "tmp/shop/chats/session-1.jsonl"), header))
		want := agent.SessionInfo{Program: "gemini", ID: "s2", Parent: "s1", Agent: "s2", Dir: "/home/dev/shop"}
		if got := logtest.Collect(t, parent.Subagents()[0]).Session; got != want {
			t.Errorf("with %s: got %+v, want %+v", name, got, want)
		}
	}
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript)
}

func FuzzDocument(f *testing.F) { logtest.Fuzz(f, Document, document) }
