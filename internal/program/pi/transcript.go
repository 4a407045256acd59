// Package pi knows the pi coding agent, whose session format other programs use too.
package pi

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Dialect is how a program's use of the format differs from another's.
type Dialect struct {
	Tools transcript.Tools
	// NewestVersion is the newest version of the format that the program is known to write.
	NewestVersion int64
	// The functions may be nil.
	Synthetic func(model string) bool                                       // the message is a notice that no model wrote
	Typed     func(prompt string) string                                    // removes what the program added
	Amend     func(result agent.Result, details rawjson.Value) agent.Result // reads a result's further fields
}

// Parser reads the entries of one session.
type Parser struct {
	recorder *transcript.Recorder
	dialect  Dialect
	calls    transcript.CallIDs
	state    struct {
		Model  string    `json:"model,omitempty"`
		Forked time.Time `json:"forked,omitzero"` // earlier entries are copies from another session
	}
}

// NewParser starts a session.
func NewParser(recorder *transcript.Recorder, dialect Dialect) *Parser {
	return &Parser{recorder: recorder, dialect: dialect, calls: transcript.CallIDs{}}
}

// State implements transcript.Resumable.
func (p *Parser) State() any { return &p.state }

// Line implements transcript.Parser.
func (p *Parser) Line(raw []byte) bool {
	if p.recorder.Passes(raw, `"usage"`) {
		return true
	}
	entry := rawjson.Value(raw)
	if !entry.Complete() {
		return false
	}
	at := cmp.Or(entry.Get("timestamp").Time(), entry.Get("timestamp").UnixMilli())
	// Early versions give entries no id.
	key := entry.Get("id").String()
	switch entry.Get("type").String() {
	case "session":
		p.recorder.FormatVersion(entry.Get("version"), p.dialect.NewestVersion)
		p.recorder.Describe(agent.SessionInfo{ID: key, Dir: entry.Get("cwd").String()})
		if entry.Get("parentSession").Exists() || entry.Get("branchedFrom").Exists() {
			p.state.Forked = at
		}
	case "session_info":
		p.recorder.Describe(agent.SessionInfo{Title: entry.Get("name").String()})
	case "message":
		return p.message(entry.Get("message"), key, at)
	case "compaction":
		p.sideUsage(entry, at)
		p.recorder.Note(key, agent.Compaction{Time: at})
	case "branch_summary":
		p.sideUsage(entry, at)
	case "usage": // such as keeping the cache warm
		p.sideUsage(entry, at)
	case "model_change", "thinking_level_change", "custom", "custom_message", "label", "leaf", "reset", "context_edit":
	default:
		return false
	}
	return true
}

func (p *Parser) message(message rawjson.Value, key string, at time.Time) (known bool) {
	at = cmp.Or(at, message.Get("timestamp").UnixMilli())
	switch message.Get("role").String() {
	case "assistant":
		p.assistant(message, key, at)
	case "user":
		text := transcript.Text(message.Get("content"))
		if p.dialect.Typed != nil {
			text = p.dialect.Typed(text)
		}
		p.recorder.Say(key, agent.Prompt{Time: at, Text: text})
	case "toolResult":
		p.sideUsage(message, at) // a tool may ask models of its own
		p.result(message, at)
	default: // extensions add roles
		return !message.Get("usage").Exists() && message.Get("role").IsString()
	}
	return true
}

func (p *Parser) result(message rawjson.Value, at time.Time) {
	step := p.recorder.Pending(p.calls.Latest(message.Get("toolCallId").String()))
	if step == nil {
		return
	}
	result, details := toolResult(step, message), message.Get("details")
	if p.dialect.Amend != nil {
		result = p.dialect.Amend(result, details)
	}
	result.Ended, result.Extra = at, p.recorder.Extra(details)
	p.recorder.End(step.ID, result)
}

// response names a response by its time and counts. An entry's id is short, missing in early versions, and new in
// some copies.
func (p *Parser) response(holder rawjson.Value, at time.Time) agent.Response {
	counts := holder.Get("usage")
	usage := agent.Usage{
		Input:          counts.Get("input").Int(),
		Output:         counts.Get("output").Int(),
		CacheRead:      counts.Get("cacheRead").Int(),
		CacheWrite:     counts.Get("cacheWrite").Int(),
		CacheWriteHour: counts.Get("cacheWrite1h").Int(),
	}
	asked := cmp.Or(holder.Get("timestamp").UnixMilli(), at)
	id := fmt.Sprintf("%d-%d-%d-%s", asked.UnixMilli(), usage.Prompt(), usage.Output, holder.Get("responseId").String())
	return agent.Response{
		ID: id, Time: at, Model: p.state.Model, Usage: usage, Echo: at.Before(p.state.Forked),
		LoggedUSD: counts.Get("cost", "total").Float(),
	}
}

// sideUsage records what was spent beside the conversation, by the session's model unless the holder names one.
func (p *Parser) sideUsage(holder rawjson.Value, at time.Time) {
	if !holder.Get("usage").Exists() {
		return
	}
	response := p.response(holder, at)
	response.Model, response.Aggregate = cmp.Or(holder.Get("model").String(), response.Model), true
	p.recorder.Response(response)
}

func (p *Parser) assistant(message rawjson.Value, key string, at time.Time) {
	model := message.Get("model").String()
	if p.dialect.Synthetic != nil && p.dialect.Synthetic(model) {
		return
	}
	p.state.Model = model
	response := p.response(message, at)
	p.recorder.Response(response)
	if !p.recorder.WantsSteps() {
		return
	}
	content := message.Get("content")
	p.recorder.Say(key, agent.Reply{Time: at, Text: transcript.Text(content)})
	calls := 0
	for block := range content.Items() {
		if block.Get("type").Is("toolCall") {
			calls++
			step := p.dialect.Tools.Step(block.Get("name").String(), block.Get("arguments"))
			step.ID, step.ResponseID, step.Time = p.calls.Assign(response.ID, block.Get("id").String()), response.ID, at
			p.recorder.Start(step)
		}
	}
	if key != "" {
		key += " end"
	}
	// The calls of a response that was cut short are never run.
	switch reason := message.Get("stopReason"); {
	case reason.Is("aborted"):
		p.recorder.CancelPending("", at)
		p.recorder.Note(key, agent.TurnEnd{Time: at, Interrupted: true})
	case reason.Is("error"):
		p.recorder.CancelPending("", at)
		text := strings.TrimSpace(message.Get("errorMessage").String())
		p.recorder.Note(key, agent.APIError{Time: at, Status: transcript.StatusIn(text), Message: text})
	case calls == 0 && !reason.Is("pending") && !reason.Is("deferred"):
		p.recorder.Note(key, agent.TurnEnd{Time: at})
	}
}
