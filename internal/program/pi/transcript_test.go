package pi

import (
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

func TestRecordedSession(t *testing.T) {
	content := logtest.Data(t, "tour.jsonl")
	logtest.Conform(t, Transcript, content)
	logtest.Expect(t, logtest.ReadText(t, Transcript, content), `
		read ok paths="cart.js" output="exports.total = (lines) => lines.reduce("
		edit ok paths="notes.txt" written="a note" output="Successfully wrote 6 bytes to /home/dev/"
		edit ok paths="cart.js" replaced="l.cents" written="l.price" output="Successfully replaced 1 block(s) in /hom"
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\nnotes.txt\nte"
		read failed paths="missing.js" output="ENOENT: no such file or directory, acces"
		command failed command="node migrate.js" output="Error: relation \"orders\" does not exist" exit=1
		search ok command="ls" output="build.js\ncart.js\nmigrate.js\nnotes.txt\nte"
		command ok command="rm -rf dist" output="(no output)"
		prompt "Look around [tour]"
		reply "Done."
		turn end
		9 responses: 15600 in, 810 out, 31200 cache read, 0 cache write; 0 skipped`)
}

func TestForkEchoesWhatItCopied(t *testing.T) {
	content := logtest.Data(t, "tour.jsonl")
	_, entries, _ := strings.Cut(content, "\n")
	fork := `{"type":"session","id":"f","timestamp":"2027-01-01T00:00:00Z","cwd":"/shop","parentSession":"a.jsonl"}` + "\n" + entries +
		`{"type":"message","id":"own","timestamp":"2027-01-01T00:01:00Z","message":{"role":"assistant","usage":{"input":9}}}` + "\n"
	logtest.Conform(t, Transcript, fork)
	if own := logtest.ReadText(t, Transcript, fork).Usage(); own != (agent.Usage{Input: 9}) {
		t.Errorf("the fork's own usage is %+v", own)
	}
	original := logtest.ReadText(t, Transcript, content).Responses[0]
	log := logtest.Open(t, Transcript, logtest.WriteAt(t, t.TempDir()+"/fork", fork))
	original.Echo = true
	if entries := logtest.Entries(t, transcript.NewReader(log, transcript.UsageOnly)); entries[1] != original {
		t.Errorf("the copy is %+v, want %+v", entries[1], original)
	}
}

// Early versions give entries no ids, and some providers use one call id again and again.
const early = `{"type":"session","id":"s","timestamp":"2025-11-20T10:00:00Z","cwd":"/shop"}
{"type":"message","timestamp":"2025-11-20T10:00:01Z","message":{"role":"assistant","model":"m","content":[{"type":"thinking","thinking":"Hm"},{"type":"toolCall","id":"c","name":"edit","arguments":{"path":"a.go","oldText":"x","newText":"y"}}],"usage":{"input":5,"output":1,"cacheWrite":7}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c","content":[{"type":"text","text":"Blocked by user"}],"isError":true}}
{"type":"message","timestamp":"2025-11-20T10:00:02Z","message":{"role":"assistant","model":"m","content":[{"type":"toolCall","id":"c","name":"bash","arguments":{"command":"make"}}],"usage":{"input":5,"output":1,"cacheWrite":7}}}
{"type":"message","message":{"role":"toolResult","toolCallId":"c","content":[{"type":"text","text":"cc\n\nCommand aborted"}],"isError":true}}
{"type":"message","timestamp":"2025-11-20T10:00:03Z","message":{"role":"assistant","model":"m","content":[{"type":"toolCall","id":"c","name":"write","arguments":{}}],"stopReason":"aborted"}}
{"type":"message","timestamp":"2025-11-20T10:00:04Z","message":{"role":"assistant","model":"m","stopReason":"error","errorMessage":"529 Overloaded"}}
{"type":"compaction","timestamp":"2025-11-20T10:00:05Z","summary":"So far","usage":{"input":100,"output":10}}
`

func TestEarlyFormatAndEndings(t *testing.T) {
	logtest.Conform(t, Transcript, early)
	logtest.Expect(t, logtest.ReadText(t, Transcript, early), `
		edit refused paths="a.go" replaced="x" written="y" output="Blocked by user"
		command cancelled command="make" output="cc\n\nCommand aborted"
		edit cancelled
		interrupted
		API error 529 "529 Overloaded"
		compaction
		3 responses: 110 in, 12 out, 0 cache read, 14 cache write; 0 skipped`)
}

func TestFind(t *testing.T) {
	const usual = ".pi/agent/sessions/--shop--/a.jsonl"
	logtest.Finds(t, Transcript, "", nil, []string{usual}, []string{".pi/agent/other.jsonl"})
	logtest.Finds(t, Transcript, "", map[string]string{"PI_CODING_AGENT_DIR": "~/p", "PI_CODING_AGENT_SESSION_DIR": "$HOME/s"},
		[]string{"p/sessions/--shop--/a.jsonl", "s/b.jsonl"}, []string{usual})
}

func FuzzTranscript(f *testing.F) {
	logtest.Fuzz(f, Transcript, early)
}

func TestUsageBesideTheMessages(t *testing.T) {
	session := logtest.ReadText(t, Transcript, `{"type":"session","version":3,"id":"s","cwd":"/shop"}
{"type":"message","id":"1","message":{"role":"system","content":""}}
{"type":"message","id":"2","message":{"role":"assistant","model":"big","stopReason":"deferred","usage":{"input":10,"output":1}}}
{"type":"message","id":"3","message":{"role":"toolResult","toolCallId":"c","usage":{"input":200,"output":20}}}
{"type":"usage","id":"4","kind":"cache_warm","model":"small","usage":{"cacheRead":5000}}
{"type":"context_edit","id":"5"}
`)
	logtest.Expect(t, session, "3 responses: 210 in, 21 out, 5000 cache read, 0 cache write; 0 skipped")
	if warming := session.Responses[2]; warming.Model != "small" || warming.ContextFill() != 0 {
		t.Errorf("warming the cache gives %+v", warming)
	}
}
