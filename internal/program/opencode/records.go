package opencode

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// record is a message of version 2, which has a type and holds its own parts.
type record struct {
	rawjson.Value
	id, kind string
	content  rawjson.Value
}

func (m record) isAnswer() bool { return m.kind == "assistant" }

// subagentPreamble is put before the task that a subagent is given.
const subagentPreamble = "You are a subagent spawned by another session.\n"

func (r *sessionReader) record(m record) {
	if !m.Complete() {
		r.recorder.Skip()
		return
	}
	at := createdAt(m.Value)
	switch m.kind {
	case "user":
		r.latest, r.userShell, r.ended = m.id, false, false
		text := strings.TrimPrefix(m.Get("text").String(), subagentPreamble)
		r.recorder.Say(m.id, agent.Prompt{Time: at, Text: strings.TrimSpace(text)})
	case "assistant":
		r.answer(m, at)
	case "compaction":
		r.recordUsage(m, at)
		if m.Get("status").Is("completed") {
			r.recorder.Note(m.id, agent.Compaction{Time: at})
		}
	case "idle":
		r.idle(m, at)
	case "synthetic":
		r.userShell = m.Get("text").Is(userShellNotice)
	case "system", "skill", "shell", "agent-switched", "model-switched":
	case "location-switched":
		r.dir = m.Get("location", "directory").String()
	default:
		r.recorder.SkipUnknown(m.Value)
	}
}

func (r *sessionReader) recordUsage(m record, at time.Time) {
	// A compaction that failed names no model.
	r.model = cmp.Or(m.Get("model", "id").String(), r.model)
	tokens := m.Get("tokens")
	usage := plainUsage(tokens)
	usage.Output += tokens.Get("reasoning").Int()
	r.spent(agent.Response{ID: m.id, Time: at, Model: r.model, Usage: usage, Side: !m.isAnswer()}, m.Value)
}

func (r *sessionReader) answer(m record, at time.Time) {
	r.recordUsage(m, at)
	if r.isUserShell(m.Value) || !r.recorder.WantsSteps() {
		return
	}
	if r.ended { // a notice from the background has set it to work
		r.recorder.Note(m.id+" start", agent.TurnStart{Time: at})
	}
	r.latest, r.ended = m.id, false
	completed, calls := m.Get("time", "completed").UnixMilli(), false
	streamed := !completed.IsZero() || m.Get("time", "streamed").Exists()
	var unsaid []agent.Reply
	position := 0
	for item := range m.content.Items() {
		switch kind := item.Get("type"); {
		case kind.Is("text"):
			unsaid = append(unsaid, agent.Reply{Time: at, Text: item.Get("text").String()})
		case !kind.Is("tool") && !kind.Is("reasoning"):
			r.recorder.SkipUnknown(item)
		}
		// A text is whole once the response has ended or a call follows it.
		isCall := item.Get("type").Is("tool")
		if isCall || streamed {
			for _, reply := range unsaid {
				position++
				r.recorder.Say(m.id+" "+strconv.Itoa(position), reply)
			}
			unsaid = nil
		}
		if isCall {
			calls = true
			r.call(m, item, at)
		}
	}
	switch ended, failure := cmp.Or(completed, at), m.Get("error"); {
	case failure.Get("type").Is("aborted"):
		r.endTurn(agent.TurnEnd{Time: ended, Interrupted: true})
	case failure.Exists():
		r.recorder.Note(m.id+" end", apiError(failure, ended))
	case !completed.IsZero() && !calls && isLastWord(m.Get("finish")):
		r.endTurn(agent.TurnEnd{Time: ended})
	}
}

func (r *sessionReader) call(m record, call rawjson.Value, at time.Time) {
	state := call.Get("state")
	if !state.Get("input").IsObject() { // its arguments are still streaming
		return
	}
	step := tools.Step(call.Get("name").String(), state.Get("input"))
	step.ID, step.ResponseID = r.calls.Assign(m.id, call.Get("id").String()), m.id
	step.Time, step.Dir = cmp.Or(createdAt(call), at), cmp.Or(step.Dir, r.dir)
	r.recorder.Start(step)
	if r.recorder.Pending(step.ID) != nil {
		result := callResult(state)
		result.Ended, result.Extra = call.Get("time", "completed").UnixMilli(), r.recorder.Extra(state.Get("metadata"))
		r.recorder.End(step.ID, result)
	}
}

// idle follows a run, unless a refusal ended it. It repeats what the last response says, if that says anything.
func (r *sessionReader) idle(m record, at time.Time) {
	if failure := m.Get("error"); failure.Exists() {
		r.recorder.Note(r.latest+" end", apiError(failure, at))
		return
	}
	r.endTurn(agent.TurnEnd{Time: at, Interrupted: m.Get("outcome").Is("interrupted")})
}

func apiError(failure rawjson.Value, at time.Time) agent.APIError {
	text := cmp.Or(failure.Get("message").String(), failure.Get("type").String())
	status := cmp.Or(int(failure.Get("status").Int()), transcript.StatusIn(text))
	return agent.APIError{Time: at, Status: status, Message: text}
}
