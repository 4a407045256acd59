package claude

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

// logWriter writes a conversation whose lines follow each other, a second apart.
type logWriter struct {
	lines []string
	// id, request and ref go on each assistant line.
	id, request, ref string
}

type object = map[string]any

func (w *logWriter) add(kind string, message, more object) *logWriter {
	n := len(w.lines)
	line := object{
		"type": kind, "cwd": "/shop", "uuid": fmt.Sprint("u", n), "parentUuid": fmt.Sprint("u", n-1),
		"message":   message,
		"timestamp": time.Date(2026, 12, 20, 10, 0, n, 0, time.UTC),
	}
	for key, value := range more {
		if value != "" {
			line[key] = value
		}
	}
	encoded, _ := json.Marshal(line)
	w.lines = append(w.lines, string(encoded))
	return w
}

func (w *logWriter) ask() *logWriter { return w.add("user", object{"content": "Go on"}, nil) }

func (w *logWriter) result(call string) *logWriter {
	return w.add("user", object{"content": []object{{"type": "tool_result", "tool_use_id": call}}}, nil)
}

func (w *logWriter) block(block object, input, output int) *logWriter {
	usage := object{"input_tokens": input, "output_tokens": output}
	message := object{"id": w.id, "content": []object{block}, "usage": usage}
	return w.add("assistant", message, object{"requestId": w.request, "requestRef": w.ref})
}

func (w *logWriter) say(input, output int) *logWriter {
	return w.block(object{"type": "text", "text": "Done."}, input, output)
}

func (w *logWriter) call(id string, input, output int) *logWriter {
	return w.block(object{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": "make"}}, input,
		output)
}

func (w *logWriter) read(t *testing.T) logtest.Collected {
	return logtest.Read(t, Transcript, logtest.Write(t, w.lines...))
}

const randomID = "msg_01AbCdEfGhJkMnPqRsTuVwXy"

func TestResponsesThatShareAnIDAreToldApart(t *testing.T) {
	for name, c := range map[string]struct {
		write func(*logWriter)
		want  string
	}{
		"turns": {func(w *logWriter) { w.say(10, 1).ask().say(20, 1).ask().say(30, 1) },
			"10/1 20/1 30/1"},
		"turns of the same size": {func(w *logWriter) { w.say(10, 1).ask().say(10, 1).ask().say(10, 1) },
			"10/1 10/1 10/1"},
		"a tool loop": {func(w *logWriter) {
			w.call("a", 10, 1).result("a").call("b", 20,
				2).result("b")
		}, "10/1 20/2"},
		"streamed parts":        {func(w *logWriter) { w.say(10, 1).call("a", 10, 1).call("b", 10, 7) }, "10/7"},
		"results between calls": {func(w *logWriter) { w.call("a", 10, 1).result("a").call("b", 10, 7) }, "10/7"},
		"usage only at the end": {func(w *logWriter) { w.say(0, 0).call("a", 0, 0).result("a").call("b", 10, 7) },
			"10/7"},
		"an estimate at first": {func(w *logWriter) { w.say(9, 1).call("a", 10, 7).result("a").say(20, 1) },
			"10/7 20/1"},
		"a history written again": {func(w *logWriter) {
			w.lines = slices.Repeat(w.say(10, 1).ask().say(10, 2).lines,
				2)
		}, "10/1 10/2"},
	} {
		for _, ids := range [][2]string{{"relay", ""}, {"relay", "req_1"}, {randomID, ""}} {
			w := &logWriter{id: ids[0], request: ids[1]}
			c.write(w.ask())
			var got []string
			for _, response := range w.read(t).Responses {
				got = append(got, fmt.Sprintf("%d/%d", response.Usage.Input, response.Usage.Output))
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%s with ids %q: got %v, want %s", name, ids, got, c.want)
			}
		}
	}
}

func TestARequestsOwnIDSettlesIt(t *testing.T) {
	byRef, byID := &logWriter{id: "relay"}, &logWriter{id: "relay"}
	for _, request := range []string{"a", "a", "b"} {
		byRef.ref, byID.request = request, request
		byRef.call("call", 10, 1).result("call")
		byID.call("call", 10, 1).result("call")
	}
	for _, w := range []*logWriter{byRef, byID} {
		if got := w.read(t).Usage().Input; got != 20 {
			t.Errorf("input = %d in %q", got, w.lines)
		}
	}
}

func TestAGatewaysLogReadsTheSameInPieces(t *testing.T) {
	w := &logWriter{id: "relay"}
	w.ask().say(10, 1).call("call_0", 10, 5).result("call_0").say(10, 1).call("call_0", 10, 6).result("call_0")
	w.say(30, 1).ask().say(30, 1)
	logtest.Conform(t, Transcript, strings.Join(w.lines, "\n")+"\n")
	log := w.read(t)
	logtest.WantSteps(t, log, "command make ok", "command make ok")
	if len(log.Responses) != 4 || log.Steps[1].ResponseID != log.Responses[1].ID {
		t.Errorf("got %+v", log.Responses)
	}
}

func TestAResultBeforeItsCallFindsItUnderARepeatedID(t *testing.T) {
	w := &logWriter{id: "relay"}
	w.ask().call("call_0", 10, 5).result("call_0").say(20, 1).result("call_0").call("call_0", 20, 6)
	logtest.WantSteps(t, w.read(t), "command make ok", "command make ok")
}

func TestAnEchoOfALaterLineCountsOnlyIfTheSubagentsLogIsGone(t *testing.T) {
	w, dir := &logWriter{id: "relay"}, t.TempDir()
	w.say(10, 1).call("a", 10, 5)
	echo := `{"type":"progress","sessionId":"s","data":{"agentId":"x","message":` + w.lines[1] + "}}\n"
	log := logtest.Open(t, Transcript, logtest.WriteAt(t, filepath.Join(dir, "s.jsonl"), echo))
	echoes := func() int {
		return len(slices.DeleteFunc(logtest.Entries(t, transcript.NewReader(log, transcript.UsageOnly)),
			func(e agent.Entry) bool {
				response, ok := e.(agent.Response)
				return !ok || !response.Echo
			}))
	}
	if got := echoes(); got != 1 {
		t.Errorf("%d echoes without the subagent's log", got)
	}
	logtest.WriteAt(t, filepath.Join(dir, "s", "subagents", "agent-x.jsonl"), strings.Join(w.lines, "\n"))
	if got := echoes(); got != 0 {
		t.Errorf("%d echoes beside the subagent's log", got)
	}
}

func TestTheCallThatAForkedSubagentBeginsWithIsItsParents(t *testing.T) {
	for _, id := range []string{"relay", randomID} {
		w := &logWriter{id: id, lines: []string{`{"type":"fork-context-ref","agentId":"a1"}`}}
		w.call("fork", 10, 1).result("fork").say(20, 2)
		logtest.Conform(t, Transcript, strings.Join(w.lines, "\n")+"\n")
		if got := w.read(t).Usage(); got != (agent.Usage{Input: 20, Output: 2}) {
			t.Errorf("%s: got %+v", id, got)
		}
	}
}

func TestPassesOfOneResponse(t *testing.T) {
	pass := func(kind, model string, input, output int) object {
		fields := object{"type": kind, "input_tokens": input, "output_tokens": output}
		if model != "" {
			fields["model"] = model
		}
		return fields
	}
	for name, c := range map[string]struct {
		input, output int
		passes        []object
		want          string
	}{
		"one": {90, 5, []object{pass("message", "", 90, 5)}, "main 90/5 fills 90"},
		"an advisor": {181, 9, []object{pass("message", "", 90, 4), pass("advisor_message", "wise", 100, 8),
			pass("message", "", 91, 5)},
			"main 181/9 fills 91, wise 100/8 fills 0"},
		"a compaction": {20, 5, []object{pass("compaction", "", 180, 3), pass("message", "", 20, 5)},
			"main 20/5 fills 20, main 180/3 fills 0"},
		"a refusal at once": {90, 5, []object{pass("message", "shy", 90, 0), pass("fallback_message", "main", 90, 5)},
			"main 90/5 fills 90"},
		"a refusal midway": {92, 5, []object{pass("message", "shy", 90, 2), pass("fallback_message", "main", 92, 5)},
			"main 92/5 fills 92, shy 90/2 fills 0"},
	} {
		w := new(logWriter).ask()
		usage := object{"input_tokens": c.input, "output_tokens": c.output, "iterations": c.passes}
		for range 2 {
			w.add("assistant", object{"id": randomID, "model": "main", "usage": usage}, nil)
		}
		var got []string
		for _, r := range w.read(t).Responses {
			got = append(got, fmt.Sprintf("%s %d/%d fills %d", r.Model, r.Usage.Input, r.Usage.Output, r.ContextFill()))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAGuessedCostIsNotTaken(t *testing.T) {
	const line = `{"type":"cost-state","modelUsage":{"next[1m]":{"inputTokens":7,"outputTokens":3,"costUSD":0.5}},` +
		`"hasUnknownModelCost":%t}`
	log := logtest.Read(t, Transcript,
		logtest.Write(t, userLine("Go"), fmt.Sprintf(line, true), fmt.Sprintf(line, false)))
	if got := logtest.Notes[agent.SessionCost](log); !slices.Equal(got,
		[]agent.SessionCost{{Model: "next", Tokens: 10, USD: 0.5}}) {
		t.Errorf("got %+v", got)
	}
}
