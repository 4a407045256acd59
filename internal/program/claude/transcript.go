package claude

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// usageMark is in every line with usage. It starts with a rare byte, which makes the search fast.
var usageMark = []byte(`_tokens"`)

// costMark is near the start of the line with a session's cost, and userMark is in every line of the user's.
var costMark, userMark = []byte(`"cost-state"`), []byte(`"user"`)

// bookkeeping are the known line types that tell nothing. Several repeat prompts and tool input.
var bookkeeping = map[string]bool{
	"agent-color": true, "agent-name": true, "agent-setting": true, "api-request": true, "api-request-blob": true,
	"api-request-route": true, "api-request-shape": true, "atis-latch": true, "attribution-snapshot": true,
	"bridge-session": true, "call-started": true, "content-replacement": true,
	"declined-call": true, "file-history-delta": true, "file-history-snapshot": true, "last-prompt": true,
	"mode": true, "permission-mode": true, "pr-link": true, "queue-operation": true, "summary": true, "tag": true,
	"task-summary": true, "tools-used": true, "worktree-state": true,
}

// logLine holds the members of a line that matter, undecoded.
type logLine struct {
	kind, subtype, uuid, parentUUID, timestamp rawjson.Value
	sessionID, agentID, cwd, version, title    rawjson.Value
	data, attachment, requestID, requestRef    rawjson.Value
	toolUseResult, denial, origin, errorStatus rawjson.Value

	message                       logMessage
	sidechain, injected, apiError bool
}

// read reports whether raw is one whole line.
func (l *logLine) read(raw rawjson.Value) bool {
	return raw.ObjectWithin("message", l.message.set, l.set)
}

func (l *logLine) set(key []byte, value rawjson.Value) {
	switch string(key) {
	case "type":
		l.kind = value
	case "subtype":
		l.subtype = value
	case "uuid":
		l.uuid = value
	case "parentUuid":
		l.parentUUID = value
	case "timestamp":
		l.timestamp = value
	case "sessionId":
		l.sessionID = value
	case "agentId":
		l.agentID = value
	case "cwd":
		l.cwd = value
	case "version":
		l.version = value
	case "aiTitle", "customTitle":
		l.title = value
	case "data":
		l.data = value
	case "attachment":
		l.attachment = value
	case "requestId":
		l.requestID = value
	case "requestRef":
		l.requestRef = value
	case "toolUseResult":
		l.toolUseResult = value
	case "toolDenialKind":
		l.denial = value
	case "origin":
		l.origin = value
	case "apiErrorStatus":
		l.errorStatus = value
	case "isSidechain":
		l.sidechain = value.Bool()
	case "isMeta", "isCompactSummary":
		l.injected = l.injected || value.Bool()
	case "isApiErrorMessage":
		l.apiError = value.Bool()
	}
}

// logState is what counting usage needs from earlier lines.
type logState struct {
	responseNamer
	// Forking means that the next answer is a copy: a forked subagent's log begins with the call that started it.
	Forking bool `json:"forking,omitempty"`
}

type logParser struct {
	recorder *transcript.Recorder
	path     string
	state    logState
	calls    transcript.CallIDs
	// inlineThreads maps the lines of subagents that version 1.0 wrote into the parent's log to their thread.
	inlineThreads map[string]string
	inlineCount   int
	// selectedModel is the id by which the model was chosen, which tells the window. Responses give it without [1m].
	selectedModel string
}

func newLogParser(log transcript.Log, recorder *transcript.Recorder) transcript.Parser {
	return &logParser{recorder: recorder, path: log.Path, calls: transcript.CallIDs{},
		inlineThreads: map[string]string{}}
}

func (p *logParser) State() any { return &p.state }

// bearsOnUsage is a quick test that may say yes to a line that does not.
func (p *logParser) bearsOnUsage(raw []byte) bool {
	return bytes.Contains(raw, usageMark) || bytes.Contains(raw[:min(len(raw), 128)], costMark) ||
		p.state.watchesUser("") && bytes.Contains(raw, userMark)
}

func (p *logParser) Line(raw []byte) bool {
	if !p.recorder.WantsSteps() && p.recorder.Session().Dir != "" && !p.bearsOnUsage(raw) {
		return raw[0] == '{' && raw[len(raw)-1] == '}'
	}
	var line logLine
	if !line.read(raw) {
		return false
	}
	p.describe(&line)
	thread, at := p.thread(&line), line.timestamp.Time()
	switch kind := line.kind.String(); kind {
	case "assistant":
		p.assistant(&line, thread, at)
	case "user":
		p.user(&line, thread, at)
	case "system":
		p.system(&line, thread, at)
	case "attachment":
		p.queuedPrompt(&line, thread, at)
		if thread == "" && line.attachment.Get("type").Is("model") {
			p.selectedModel = line.attachment.Get("identity").Get("modelId").String()
		}
	case "progress":
		p.echo(line.data, at)
	case "fork-context-ref":
		p.state.Forking = true
	case "cost-state":
		p.costState(raw)
	case "ai-title", "custom-title":
		if kind == "custom-title" || p.recorder.Session().Title == "" {
			p.recorder.Describe(agent.SessionInfo{Title: line.title.String()})
		}
	default:
		return bookkeeping[kind]
	}
	return true
}

func (p *logParser) describe(line *logLine) {
	known := p.recorder.Session()
	if !line.cwd.Exists() || (known.Dir != "" && line.version.Is(known.Version)) {
		return
	}
	info := agent.SessionInfo{ID: line.sessionID.String(), Dir: line.cwd.String(), Version: line.version.String()}
	if line.sidechain && known.Dir == "" {
		info.Agent = line.agentID.String()
	}
	p.recorder.Describe(info)
}

// thread is empty for the log's own conversation, which in a subagent's log is the subagent's.
func (p *logParser) thread(line *logLine) string {
	if !line.sidechain || !p.recorder.WantsSteps() || p.recorder.Session().Agent != "" {
		return ""
	}
	if line.agentID.Exists() {
		return line.agentID.String()
	}
	thread, known := p.inlineThreads[line.parentUUID.String()]
	if !known {
		p.inlineCount++
		thread = "subagent-" + strconv.Itoa(p.inlineCount)
	}
	p.inlineThreads[line.uuid.String()] = thread
	return thread
}

// conversation keeps a subagent's lines in its parent's log apart from the parent's, for naming responses.
func (p *logParser) conversation(line *logLine) string {
	if !line.sidechain || p.recorder.Session().Agent != "" {
		return ""
	}
	return "subagent " + line.agentID.String()
}

// logMessage holds the members of an API message, undecoded.
type logMessage struct{ id, model, content, usage, stopReason rawjson.Value }

func (m *logMessage) set(key []byte, value rawjson.Value) {
	switch string(key) {
	case "id":
		m.id = value
	case "model":
		m.model = value
	case "content":
		m.content = value
	case "usage":
		m.usage = value
	case "stop_reason":
		m.stopReason = value
	}
}

// synthetic reports whether the message is a local notice that no model wrote.
func (m *logMessage) synthetic() bool { return m.model.Is("<synthetic>") }

func (p *logParser) assistant(line *logLine, thread string, at time.Time) {
	message := &line.message
	if line.apiError {
		failure := agent.APIError{Thread: thread, Time: at, Status: int(line.errorStatus.Int()), Message: contentText(message.content)}
		p.recorder.Note(line.uuid.String(), failure)
		return
	}
	if message.synthetic() {
		return
	}
	responseID := p.record(line, p.conversation(line), agent.Response{Thread: thread, Time: at, Echo: p.state.Forking})
	p.state.Forking = false
	if !p.recorder.WantsSteps() {
		return
	}
	said, calls := splitContent(message.content, "tool_use")
	if strings.TrimSpace(said) != "" {
		p.recorder.Note(line.uuid.String(), agent.Reply{Thread: thread, Time: at, Text: said})
		// A subagent, a run without a screen and older versions log no other end.
		if message.stopReason.Is("end_turn") {
			p.recorder.Note("end "+line.uuid.String(), agent.TurnEnd{Thread: thread, Time: at})
		}
	}
	for _, call := range calls {
		step := toolStep(call.name.String(), call.input)
		step.ID, step.Thread, step.ResponseID = p.calls.Assign(responseID, call.id.String()), thread, responseID
		step.Time, step.Dir = at, line.cwd.String()
		p.recorder.Start(step)
	}
}

// echoPrefix and a subagent's id name the conversation that progress lines repeat.
const echoPrefix = "echo "

// echo records a subagent's response that a progress line repeats. Sometimes that is its only trace.
func (p *logParser) echo(progress rawjson.Value, at time.Time) {
	var line logLine
	if line.read(progress.Get("message")) && line.kind.Is("assistant") && !line.message.synthetic() {
		response := agent.Response{Time: cmp.Or(line.timestamp.Time(), at), Echo: true}
		p.record(&line, echoPrefix+progress.Get("agentId").String(), response)
	}
}

func (p *logParser) user(line *logLine, thread string, at time.Time) {
	if conversation := p.conversation(line); p.state.watchesUser(conversation) {
		p.state.sawUser(conversation, line.injected || firstBlockIs(line.message.content, "tool_result"))
	}
	if !p.recorder.WantsSteps() {
		return
	}
	said, results := splitContent(line.message.content, "tool_result")
	for _, block := range results {
		result := toolResult(block, line)
		result.Ended = at
		if p.recorder.WantsExtras() && !isImage(line.toolUseResult) {
			result.Extra = string(line.toolUseResult)
		}
		p.recorder.End(p.stepID(line, block.id.String()), result)
	}
	if strings.HasPrefix(said, interruptMark) {
		p.recorder.Note(line.uuid.String(), agent.TurnEnd{Thread: thread, Time: at, Interrupted: true})
		return
	}
	if len(results) == 0 && !line.injected {
		p.prompt(line, agent.Prompt{Thread: thread, Time: at, Text: said})
	}
}

// stepID finds the step of a result. Some servers give the calls of every response the same ids.
func (p *logParser) stepID(line *logLine, call string) string {
	id := p.calls.Latest(call)
	switch {
	case id == "":
		return call
	case p.recorder.Pending(id) == nil: // the result is logged before its call
		return p.calls.Assign(p.state.current(p.conversation(line)), call)
	}
	return id
}

// queuedPrompt records a message that the person typed while the agent worked.
func (p *logParser) queuedPrompt(line *logLine, thread string, at time.Time) {
	if p.recorder.WantsSteps() && line.attachment.Get("type").Is("queued_command") {
		p.prompt(line, agent.Prompt{Thread: thread, Time: at, Text: contentText(line.attachment.Get("prompt"))})
	}
}

func (p *logParser) prompt(line *logLine, prompt agent.Prompt) {
	prompt.Text = typedText(prompt.Text)
	if prompt.Text != "" && !line.origin.Get("kind").Is("task-notification") {
		p.recorder.Note(line.uuid.String(), prompt)
	}
}

func (p *logParser) system(line *logLine, thread string, at time.Time) {
	switch {
	case line.subtype.Is("compact_boundary"):
		p.recorder.Note(line.uuid.String(), agent.Compaction{Thread: thread, Time: at})
	case line.subtype.Is("turn_duration"):
		p.recorder.Note(line.uuid.String(), agent.TurnEnd{Thread: thread, Time: at})
	}
}
