// Package copilot knows GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// families are the known first words of event types. Most events in them tell nothing of steps or usage.
var families = []string{
	"assistant", "command", "elicitation", "exit_plan_mode", "external_tool", "hook", "mcp", "model", "permission",
	"session", "skill", "subagent", "system", "tool", "user", "user_input",
}

// newestVersion is the newest version of the format that is known.
const newestVersion = 1

type event struct {
	kind, id, thread string
	at               time.Time
	data             rawjson.Value
}

// threadState is what a thread's latest model call left.
type threadState struct {
	responseID string
	finished   bool // it called no tool
}

type eventParser struct {
	recorder *transcript.Recorder
	calls    transcript.CallIDs
	threads  map[string]threadState
	dir      string
	ledger   ledger
}

func newEventParser(_ transcript.Log, recorder *transcript.Recorder) transcript.Parser {
	return &eventParser{recorder: recorder, calls: transcript.CallIDs{}, threads: map[string]threadState{}}
}

func (p *eventParser) State() any { return &p.ledger }

func (p *eventParser) Line(raw []byte) bool {
	if p.recorder.Passes(raw, `Tokens"`) {
		return true
	}
	var e event
	whole := rawjson.Value(raw).Object(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "type":
			e.kind = value.String()
		case "id":
			e.id = value.String()
		case "agentId":
			e.thread = value.String()
		case "timestamp":
			e.at = value.Time()
		case "data":
			e.data = value
		}
	})
	if !whole {
		return false
	}
	e.thread = cmp.Or(e.thread, e.data.Get("parentToolCallId").String())
	e.id = cmp.Or(e.id, e.kind+" "+e.at.String())
	return p.event(e)
}

func (p *eventParser) event(e event) bool {
	switch e.kind {
	case "session.start", "session.resume":
		p.recorder.FormatVersion(e.data.Get("version"), newestVersion)
		p.dir = e.data.Get("context", "cwd").String()
		p.recorder.Describe(agent.SessionInfo{ID: e.data.Get("sessionId").String(), Dir: p.dir, Version: e.data.Get("copilotVersion").String()})
	case "session.context_changed":
		p.dir = e.data.Get("cwd").String()
	case "session.usage_record":
		p.usageRecord(e)
	case "session.shutdown":
		p.shutdown(e)
	case "user.message":
		p.prompt(e)
	case "assistant.message":
		p.answer(e)
	case "assistant.turn_end": // it follows every model call
		if p.threads[e.thread].finished {
			p.recorder.Note(e.id, agent.TurnEnd{Thread: e.thread, Time: e.at})
		}
		delete(p.threads, e.thread)
	case "session.task_complete": // in autopilot, a call ends the turn
		p.threads[e.thread] = threadState{finished: true}
	case "tool.execution_start":
		if p.recorder.Pending(p.calls.Latest(e.data.Get("toolCallId").String())) == nil {
			p.start(e, e.data, e.data.Get("toolName"))
		}
	case "tool.execution_complete":
		if step := p.recorder.Pending(p.calls.Latest(e.data.Get("toolCallId").String())); step != nil {
			result := toolResult(step, e.data)
			result.Ended, result.Extra = e.at, p.recorder.Extra(e.data.Get("result", "detailedContent"))
			p.recorder.End(step.ID, result)
		}
	case "abort":
		p.recorder.CancelPending(e.thread, e.at)
		p.recorder.Note(e.id, agent.TurnEnd{Thread: e.thread, Time: e.at, Interrupted: true})
	case "session.error":
		message := e.data.Get("message").String()
		status := cmp.Or(int(e.data.Get("statusCode").Int()), transcript.StatusIn(message))
		p.recorder.Note(e.id, agent.APIError{Thread: e.thread, Time: e.at, Status: status, Message: message})
	case "session.compaction_complete":
		p.compactionUsage(e)
		if e.data.Get("success").Bool() {
			p.recorder.Note(e.id, agent.Compaction{Thread: e.thread, Time: e.at})
		}
	default:
		family, _, dotted := strings.Cut(e.kind, ".")
		return dotted && slices.Contains(families, family)
	}
	return true
}

func (p *eventParser) prompt(e event) {
	// A source names what injected the message: a skill, a notification, or a subagent's parent.
	if source := e.data.Get("source"); !source.Exists() || source.Is("user") || e.thread != "" {
		text := transcript.WithoutTagged(e.data.Get("content").String(), "system_notification", "system_reminder")
		p.recorder.Say(e.id, agent.Prompt{Thread: e.thread, Time: e.at, Text: text})
	}
}

func (p *eventParser) answer(e event) {
	p.ledger.RunOutput += e.data.Get("outputTokens").Int()
	if !p.recorder.WantsSteps() {
		return
	}
	p.recorder.Say(e.id, agent.Reply{Thread: e.thread, Time: e.at, Text: e.data.Get("content").String()})
	state := p.threads[e.thread]
	state.finished = true
	for request := range e.data.Get("toolRequests").Items() {
		state.finished = false
		p.start(e, request, request.Get("name"))
	}
	p.threads[e.thread] = state
}

func (p *eventParser) start(e event, call, name rawjson.Value) {
	step := toolStep(name.String(), call.Get("arguments"))
	step.ID, step.ResponseID = p.calls.Assign(e.id, call.Get("toolCallId").String()), p.threads[e.thread].responseID
	step.Thread, step.Time, step.Dir = e.thread, e.at, p.dir
	p.recorder.Start(step)
}
