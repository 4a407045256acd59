// Package gemini knows Gemini CLI.
package gemini

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

type chatParser struct {
	path     string
	recorder *transcript.Recorder
	calls    transcript.CallIDs
	// logsCallsEarly is set once the log shows that its version writes a call before it runs. Older ones write it
	// afterwards, so that a reply without calls need not be the last.
	logsCallsEarly bool
	// compacted is the time of the latest summary, after which the messages that are kept are written again.
	compacted time.Time
}

// copyTime is longer than it takes to write the messages that a summary keeps, and shorter than it takes to type.
const copyTime = 100 * time.Millisecond

func newChatParser(log transcript.Log, recorder *transcript.Recorder) *chatParser {
	return &chatParser{path: log.Path, recorder: recorder, calls: transcript.CallIDs{}}
}

func (p *chatParser) Line(raw []byte) bool {
	line := rawjson.Value(raw)
	var first string
	if !line.Object(func(key []byte, _ rawjson.Value) { first = cmp.Or(first, string(key)) }) {
		return false
	}
	switch {
	case first == "$patch", first == "$rewindTo": // what they take back was still done and paid for
	case first == "$set":
		p.update(line.Get("$set"))
	case line.Get("type").Exists():
		// Older versions put the context that opens a session into a $set.
		if line.Get("type").Is("user") && p.recorder.WantsSteps() && !p.logsCallsEarly {
			p.logsCallsEarly = strings.HasPrefix(transcript.Text(line.Get("content")), "<session_context>")
		}
		return p.message(line)
	case line.Get("sessionId").IsString():
		p.header(line)
	default:
		return false
	}
	return true
}

func (p *chatParser) header(header rawjson.Value) {
	info := agent.SessionInfo{ID: header.Get("sessionId").String(), Dir: projectDir(p.path, header.Get("projectHash").String())}
	if header.Get("kind").Is("subagent") {
		info.Agent = info.ID
		if isSubagentLog(p.path) {
			info.Parent = filepath.Base(filepath.Dir(p.path))
		}
	}
	p.recorder.Describe(info)
	p.update(header)
}

func (p *chatParser) update(fields rawjson.Value) {
	p.recorder.Describe(agent.SessionInfo{Title: fields.Get("summary").String()})
	for message := range fields.Get("messages").Items() {
		if !p.message(message) {
			p.recorder.SkipUnknown(message)
		}
	}
}

func (p *chatParser) message(message rawjson.Value) bool {
	at := message.Get("timestamp").Time()
	id := cmp.Or(message.Get("id").String(), at.String())
	switch message.Get("type").String() {
	case "gemini":
		p.answer(message, id, at)
	case "user":
		p.user(message, id, at)
	case "error":
		if text := transcript.Text(message.Get("content")); strings.Contains(text, "API Error") {
			p.recorder.Note(id, agent.APIError{Time: at, Status: transcript.StatusIn(text), Message: text})
		}
	case "info", "warning":
		p.notice(transcript.Text(message.Get("content")), id, at)
	default:
		return false
	}
	return true
}

// halts are the notices with which the program itself ends a turn.
var halts = []string{
	"A potential loop was detected", "Agent execution stopped", "The session has reached the maximum number of turns",
	"Sending this message (",
}

func (p *chatParser) notice(text, id string, at time.Time) {
	byUser := transcript.OpensWith(text, "Request cancelled", "User cancelled")
	if byUser || transcript.OpensWith(text, halts...) {
		p.recorder.CancelPending("", at)
		p.recorder.Note(id, agent.TurnEnd{Time: at, Interrupted: byUser})
	}
}

func (p *chatParser) user(message rawjson.Value, id string, at time.Time) {
	if !p.recorder.WantsSteps() && p.recorder.Session().Dir != "" {
		return
	}
	content := message.Get("content")
	text := transcript.Text(content)
	results := false
	for part := range content.Items() {
		if response := part.Get("functionResponse"); response.Exists() {
			results = true
			p.result(response, at)
		}
	}
	switch {
	case results:
	case strings.HasPrefix(text, "<session_context>"):
		p.recorder.Describe(agent.SessionInfo{Dir: workspaceIn(text)})
	case strings.Contains(text, "<state_snapshot>"):
		p.recorder.Note(id, agent.Compaction{Time: at})
		p.compacted = at
	case at.Sub(p.compacted) < copyTime && !p.compacted.IsZero():
	case !transcript.OpensWith(text, "System: ", "I ran the following shell command:"):
		// displayContent is what was typed, before the files that it mentions were put in.
		text = cmp.Or(transcript.Text(message.Get("displayContent")), text)
		p.recorder.Say(id, agent.Prompt{Time: at, Text: transcript.WithoutTagged(text, "hook_context")})
	}
}

// result ends a call whose own record was not brought up to date.
func (p *chatParser) result(response rawjson.Value, at time.Time) {
	if step := p.recorder.Pending(p.calls.Latest(response.Get("id").String())); step != nil {
		result := ToolResult(step, "", response.Get("response"))
		result.Ended = at
		p.recorder.End(step.ID, result)
	}
}

// workspaceIn reads the first folder from the context that opens a session.
func workspaceIn(context string) string {
	_, list, _ := strings.Cut(context, "**Workspace Directories:**\n")
	first, _, _ := strings.Cut(list, "\n")
	return strings.TrimPrefix(strings.TrimSpace(first), "- ")
}

func (p *chatParser) answer(message rawjson.Value, id string, at time.Time) {
	tokens, model := message.Get("tokens"), message.Get("model")
	usage := agent.Usage{
		Input:     tokens.Get("input").Int() + tokens.Get("tool").Int(),
		Output:    tokens.Get("output").Int() + tokens.Get("thoughts").Int(),
		CacheRead: tokens.Get("cached").Int(),
	}
	p.recorder.Response(agent.Response{ID: id, Time: at, Model: model.String(), Usage: transcript.SplitCached(usage)})
	if !p.recorder.WantsSteps() {
		return
	}
	// The program itself writes a reply to its summary, as a list of parts and with no model.
	var said string
	if content := message.Get("content"); model.Exists() || !content.IsArray() {
		said = transcript.Text(content)
		p.recorder.Say(id, agent.Reply{Time: at, Text: said})
	}
	position := 0
	for call := range message.Get("toolCalls").Items() {
		position++
		step := ToolStep(Tools, call.Get("name").String(), call.Get("args"))
		step.ID = p.calls.Assign(id, cmp.Or(call.Get("id").String(), strconv.Itoa(position)))
		step.ResponseID, step.Time = id, at
		p.recorder.Start(step)
		status := call.Get("status").String()
		p.logsCallsEarly = p.logsCallsEarly || status == "scheduled"
		if ended := status == "success" || status == "error" || status == "cancelled"; ended && p.recorder.Pending(step.ID) != nil {
			result := ToolResult(&step, status, responseIn(call.Get("result")))
			result.Ended, result.Extra = call.Get("timestamp").Time(), p.recorder.Extra(call.Get("resultDisplay"))
			p.recorder.End(step.ID, result)
		}
	}
	// If the response has calls after all, it is written again at once, and they open the turn again.
	if p.logsCallsEarly && position == 0 && strings.TrimSpace(said) != "" {
		p.recorder.Note(id+" end", agent.TurnEnd{Time: at})
	}
}

func responseIn(parts rawjson.Value) rawjson.Value {
	for part := range parts.Items() {
		if response := part.Get("functionResponse", "response"); response.Exists() {
			return response
		}
	}
	return parts
}
