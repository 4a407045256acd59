// Package opencode knows opencode and Kilo, its fork.
package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// message and part are the same in every store of version 1.
type message struct {
	id    string
	info  rawjson.Value
	parts []part
}

type part struct {
	rawjson.Value
	id string
}

func (p part) is(kind string) bool { return p.Get("type").Is(kind) }

// said is the text of a part, unless the program put it there.
func (p part) said() string {
	if !p.is("text") || p.Get("synthetic").Bool() || p.Get("ignored").Bool() {
		return ""
	}
	return p.Get("text").String()
}

type sessionReader struct {
	recorder *transcript.Recorder
	created  time.Time
	calls    transcript.CallIDs
	// latest is the id of the latest prompt or response.
	latest     string
	model, dir string
	// ended is set if the turn has ended since then.
	ended bool
	// userShell is set after the notice that the person ran a command.
	userShell bool
}

// userShellNotice comes before a response that no model wrote, which holds a command that the person ran with "!".
const userShellNotice = "The following tool was executed by the user"

func (r *sessionReader) isUserShell(response rawjson.Value) bool {
	follows := r.userShell
	r.userShell = false
	return follows && !response.Get("finish").Exists() && !response.Get("error").Exists()
}

func createdAt(value rawjson.Value) time.Time { return value.Get("time", "created").UnixMilli() }

// isLastWord reports whether the reason for which a response without calls finished also ends the turn.
func isLastWord(finish rawjson.Value) bool {
	return finish.String() != "" && !finish.Is("tool-calls") && !finish.Is("unknown")
}

// endTurn records one end after each prompt or response.
func (r *sessionReader) endTurn(end agent.TurnEnd) {
	r.ended = true
	r.recorder.Note(r.latest+" end", end)
}

// spent records usage with the cost that its holder logs, unless it is a copy. A fork copies messages under new ids,
// and only their times, from before the session began, give them away.
func (r *sessionReader) spent(response agent.Response, holder rawjson.Value) {
	response.LoggedUSD = holder.Get("cost").Float()
	if response.Time.IsZero() || !response.Time.Before(r.created) {
		r.recorder.Response(response)
	} else {
		r.recorder.Inherits()
	}
}

func newSessionReader(recorder *transcript.Recorder, info agent.SessionInfo, created time.Time) *sessionReader {
	if info.Parent != "" {
		info.Agent = info.ID
	}
	recorder.Describe(info)
	return &sessionReader{recorder: recorder, created: created, calls: transcript.CallIDs{}}
}

func (r *sessionReader) message(m message) {
	m.parts = slices.DeleteFunc(m.parts, func(p part) bool {
		torn := !p.Complete()
		if torn {
			r.recorder.Skip()
		}
		return torn
	})
	at := createdAt(m.info)
	switch role := m.info.Get("role"); {
	case role.Is("user"):
		r.userShell = slices.ContainsFunc(m.parts, func(p part) bool {
			return p.Get("synthetic").Bool() && p.Get("text").Is(userShellNotice)
		})
		var texts []string
		for _, p := range m.parts {
			texts = append(texts, p.said())
		}
		r.recorder.Say(m.id, agent.Prompt{Time: at, Text: strings.TrimSpace(strings.Join(texts, "\n"))})
	case !role.Is("assistant"):
		r.recorder.SkipUnknown(m.info)
	case !r.isUserShell(m.info):
		r.latest = m.id
		r.assistant(m, at)
	}
}

func (r *sessionReader) assistant(m message, at time.Time) {
	completed, isSummary := m.info.Get("time", "completed").UnixMilli(), m.info.Get("summary").Bool()
	// Older versions make several requests for one message, whose own count is then only the last one's.
	requests := 0
	for _, p := range m.parts {
		switch {
		case p.is("step-finish"):
			r.response(m, requests, p.Value, at)
			requests++
		case !r.recorder.WantsSteps():
		case p.is("tool"):
			r.tool(m, p, responseID(m, requests), at)
		case !isSummary && (!completed.IsZero() || p.Get("time", "end").Exists()): // the text is whole
			r.recorder.Say(p.id, agent.Reply{Time: cmp.Or(p.Get("time", "start").UnixMilli(), at), Text: p.said()})
		}
	}
	if requests == 0 {
		r.response(m, 0, m.info, at)
	}
	ended := cmp.Or(completed, at)
	switch failure, finish := m.info.Get("error"), m.info.Get("finish"); {
	case failure.Get("name").Is("MessageAbortedError"):
		r.endTurn(agent.TurnEnd{Time: ended, Interrupted: true})
	case failure.Exists():
		text := cmp.Or(failure.Get("data", "message").String(), failure.Get("name").String())
		r.recorder.Note(m.id, agent.APIError{Time: ended, Status: int(failure.Get("data", "statusCode").Int()), Message: text})
	case completed.IsZero():
	case isSummary:
		r.recorder.Note(m.id, agent.Compaction{Time: ended})
	case slices.ContainsFunc(m.parts, stopsTurn), !finish.Exists() && !slices.ContainsFunc(m.parts, isOutput):
		r.endTurn(agent.TurnEnd{Time: ended, Interrupted: true})
	case isLastWord(finish) && !slices.ContainsFunc(m.parts, isTool):
		r.endTurn(agent.TurnEnd{Time: ended})
	}
}

func isTool(p part) bool { return p.is("tool") }

// isOutput is false for every part of a response that Esc ended between two attempts.
func isOutput(p part) bool { return !p.is("step-start") && !p.is("retry") }

// stopsTurn reports whether the person refused a call without saying what to do instead.
func stopsTurn(p part) bool {
	message := strings.TrimPrefix(p.Get("state", "error").String(), "Error: ")
	refused := transcript.OpensWith(message, "The user rejected", "The user dismissed")
	return refused && !strings.Contains(message, "feedback")
}

func responseID(m message, request int) string {
	if request == 0 {
		return m.id
	}
	return m.id + "#" + strconv.Itoa(request)
}

func (r *sessionReader) response(m message, request int, holder rawjson.Value, at time.Time) {
	r.model = m.info.Get("modelID").String()
	usage := readUsage(holder.Get("tokens"), r.model)
	r.spent(agent.Response{ID: responseID(m, request), Time: at, Model: r.model, Usage: usage}, holder)
}

// plainUsage leaves out the count of reasoning.
func plainUsage(tokens rawjson.Value) agent.Usage {
	return agent.Usage{
		Input:      tokens.Get("input").Int(),
		Output:     tokens.Get("output").Int(),
		CacheRead:  tokens.Get("cache", "read").Int(),
		CacheWrite: tokens.Get("cache", "write").Int(),
	}
}

func readUsage(tokens rawjson.Value, model string) agent.Usage {
	usage := plainUsage(tokens)
	// Newer versions keep reasoning apart, which the total shows. Older ones log no total, and pass on the
	// provider's count: only Google's leaves reasoning out.
	reasoning, total := tokens.Get("reasoning").Int(), tokens.Get("total").Int()
	if total > usage.Total() || reasoning > usage.Output || (total == 0 && strings.Contains(model, "gemini")) {
		usage.Output += reasoning
	}
	return usage
}

func (r *sessionReader) tool(m message, p part, responseID string, at time.Time) {
	state := p.Get("state")
	if state.Get("status").Is("pending") { // its arguments are still streaming
		return
	}
	step := tools.Step(p.Get("tool").String(), state.Get("input"))
	step.ID, step.ResponseID = r.calls.Assign(p.id, p.Get("callID").String()), responseID
	step.Time = cmp.Or(state.Get("time", "start").UnixMilli(), at)
	step.Dir = cmp.Or(step.Dir, m.info.Get("path", "cwd").String())
	r.recorder.Start(step)
	if r.recorder.Pending(step.ID) != nil {
		result := toolResult(state)
		result.Extra = r.recorder.Extra(state.Get("metadata"))
		r.recorder.End(step.ID, result)
	}
}
