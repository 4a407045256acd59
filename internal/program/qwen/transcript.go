// Package qwen knows Qwen Code, a fork of Gemini CLI with a log of its own.
package qwen

import (
	"cmp"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/program/gemini"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

var tools = gemini.Tools.With(transcript.Tools{
	"edit":               {Kind: agent.StepEdit, Paths: "file_path", Written: "new_string", Replaced: "old_string"},
	"notebook_edit":      {Kind: agent.StepEdit, Paths: "notebook_path", Written: "new_source"},
	"zoom_image":         {Kind: agent.StepRead, Paths: "file_path", Range: "x1 y1 x2 y2"},
	"lsp":                {Kind: agent.StepSearch, Query: "query operation", Paths: "filePath"},
	"web_search":         {Kind: agent.StepFetch, Query: "query"},
	"agent":              {Kind: agent.StepSubagent, Query: "description subagent_type"},
	"task":               {Kind: agent.StepSubagent, Query: "description subagent_type"},
	"create_sub_session": {Kind: agent.StepSubagent, Query: "name prompt"},
	"skill":              {Kind: agent.StepSkill, Skill: "skill"},
	"tool_call":          {Calls: "name", With: "arguments"},
	"monitor":            {Polls: true, Command: "command"},
	"list_agents":        {Polls: true},
	"task_list":          {Polls: true},
})

// record is one line of the log.
type record struct {
	rawjson.Value
	id     string // the same in a fork's copy of the line
	at     time.Time
	copied bool
}

type logParser struct {
	recorder *transcript.Recorder
	calls    transcript.CallIDs
	// answered is set if a request has completed since the last line of the conversation.
	answered bool
	// unrefused counts the calls of the latest response that the person has not refused.
	unrefused int
	// turnKey keeps the calls of one response from ending the turn more than once.
	turnKey string
}

func newLogParser(_ transcript.Log, recorder *transcript.Recorder) transcript.Parser {
	return &logParser{recorder: recorder, calls: transcript.CallIDs{}}
}

func (p *logParser) Line(raw []byte) bool {
	if p.recorder.Passes(raw, `okenCount"`) && p.recorder.Passes(raw, `_token_count"`) {
		return true
	}
	line := record{Value: raw}
	if !line.Complete() {
		return false
	}
	line.at, line.copied = line.Get("timestamp").Time(), line.Get("forkedFrom").Exists()
	line.id = cmp.Or(line.Get("uuid").String(), line.at.String())
	p.describe(line)
	switch line.Get("type").String() {
	case "user":
		p.user(line)
	case "assistant":
		p.assistant(line)
	case "tool_result":
		p.results(line)
	case "system":
		p.system(line)
	default:
		return false
	}
	return true
}

func (p *logParser) describe(line record) {
	info := agent.SessionInfo{ID: line.Get("sessionId").String(), Dir: line.Get("cwd").String(), Version: line.Get("version").String()}
	if p.recorder.Session().ID == "" && line.Get("isSidechain").Bool() {
		info.Agent = line.Get("agentId").String()
	}
	p.recorder.Describe(info)
}

func (p *logParser) user(line record) {
	// Other subtypes are notifications and schedules.
	if subtype := line.Get("subtype"); !subtype.Exists() || subtype.Is("mid_turn_user_message") || subtype.Is("realtime_message") {
		text := transcript.WithoutTagged(transcript.Text(line.Get("message", "parts")), "system-reminder", "task-notification")
		p.recorder.Say(line.id, agent.Prompt{Time: line.at, Text: text})
	}
}

// usage builds a count. Most providers have the thoughts in the output already; the total shows whether this one does.
func usage(prompt, cached, output, thoughts, total rawjson.Value) agent.Usage {
	count := agent.Usage{Input: prompt.Int(), CacheRead: cached.Int(), Output: output.Int()}
	if total.Int() >= count.Input+count.Output+thoughts.Int() {
		count.Output += thoughts.Int()
	}
	return transcript.SplitCached(count)
}

func (p *logParser) assistant(line record) {
	// A subagent's log names no model, so its usage is taken from the telemetry in its parent's.
	if counts := line.Get("usageMetadata"); p.recorder.Session().Agent == "" {
		p.recorder.Response(agent.Response{
			ID: line.id, Time: line.at, Echo: line.copied,
			Model: line.Get("model").String(), Window: line.Get("contextWindowSize").Int(),
			Usage: usage(counts.Get("promptTokenCount"), counts.Get("cachedContentTokenCount"),
				counts.Get("candidatesTokenCount"), counts.Get("thoughtsTokenCount"), counts.Get("totalTokenCount")),
		})
	}
	if !p.recorder.WantsSteps() {
		return
	}
	parts := line.Get("message", "parts")
	said := transcript.Text(parts)
	p.recorder.Say(line.id, agent.Reply{Time: line.at, Text: said})
	p.unrefused, p.turnKey = 0, line.id+" end"
	for part := range parts.Items() {
		call := part.Get("functionCall")
		if !call.Exists() {
			continue
		}
		step := gemini.ToolStep(tools, call.Get("name").String(), call.Get("args"))
		step.ID, step.ResponseID, step.Time = p.calls.Assign(line.id, call.Get("id").String()), line.id, line.at
		step.Dir = cmp.Or(step.Dir, line.Get("cwd").String())
		p.recorder.Start(step)
		p.unrefused++
	}
	// What had come of a response that was cut short is logged without its usage.
	isSubagent := p.recorder.Session().Agent != ""
	whole := p.answered || line.Get("usageMetadata").Exists() || isSubagent
	p.answered = false
	// A subagent's calls follow its response on a line of their own.
	if p.unrefused == 0 && (!isSubagent || strings.TrimSpace(said) != "") {
		p.recorder.Note(p.turnKey, agent.TurnEnd{Time: line.at, Interrupted: !whole})
	}
}

func (p *logParser) results(line record) {
	details := line.Get("toolCallResult")
	for part := range line.Get("message", "parts").Items() {
		response := part.Get("functionResponse")
		step := p.recorder.Pending(p.calls.Latest(response.Get("id").String()))
		if step == nil || !response.Exists() {
			continue
		}
		result := gemini.ToolResult(step, details.Get("status").String(), response.Get("response"))
		if details.Get("errorType").Is("execution_denied") {
			result.Outcome = agent.OutcomeRefused
		}
		result.Ended, result.Extra = line.at, p.recorder.Extra(details)
		p.recorder.End(step.ID, result)
		if details.Get("status").Is("cancelled") {
			p.cancelled(line, result.Outcome)
		}
	}
}

// cancelled ends the turn after Esc, and once the person has refused every call of a response.
func (p *logParser) cancelled(line record, outcome agent.Outcome) {
	p.unrefused--
	if p.unrefused <= 0 || outcome != agent.OutcomeRefused {
		p.recorder.Note(p.turnKey, agent.TurnEnd{Time: line.at, Interrupted: true})
	}
}

func (p *logParser) system(line record) {
	payload := line.Get("systemPayload")
	switch line.Get("subtype").String() {
	case "chat_compression":
		p.recorder.Note(line.id, agent.Compaction{Time: line.at})
	case "custom_title":
		p.recorder.Describe(agent.SessionInfo{Title: payload.Get("customTitle").String()})
	case "ui_telemetry":
		p.telemetry(line, payload.Get("uiEvent"))
	}
}

func (p *logParser) telemetry(line record, event rawjson.Value) {
	// A prompt's id is <session>########<n>, and a subagent's is <session>#<subagent>#<n>.
	var thread string
	if fields := strings.Split(event.Get("prompt_id").String(), "#"); len(fields) > 2 {
		thread = fields[1]
	}
	isSummary := strings.HasPrefix(event.Get("prompt_id").String(), "compress-")
	switch name := event.Get("event.name"); {
	case name.Is("qwen-code.api_error") && !strings.Contains(event.Get("error_type").String(), "Abort"):
		p.recorder.Note(line.id, agent.APIError{
			Thread: thread, Time: line.at, Status: int(event.Get("status_code").Int()), Message: event.Get("error_message").String(),
		})
	case !name.Is("qwen-code.api_response"):
	case thread == "" && !isSummary: // its assistant line repeats it
		p.answered = true
	default:
		p.recorder.Response(agent.Response{
			ID: line.id, Thread: thread, Time: line.at, Echo: line.copied, Side: isSummary,
			Model: event.Get("model").String(),
			Usage: usage(event.Get("input_token_count"), event.Get("cached_content_token_count"),
				event.Get("output_token_count"), event.Get("thoughts_token_count"), event.Get("total_token_count")),
		})
	}
}
