package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// rolloutParser reads calls and messages from response items. Events mirror those, so they add only what the
// items lack: turns, usage, and what a script really ran.
type rolloutParser struct {
	recorder *transcript.Recorder
	path     string
	state    rolloutState
	calls    calls
	// parentTurns are the turns of the thread that this one was forked from; nil if its rollout is gone.
	parentTurns       map[string]bool
	parentTurnsSought bool
}

// rolloutState is what counting usage needs from earlier lines.
type rolloutState struct {
	Dir    string `json:"dir,omitempty"`
	Model  string `json:"model,omitempty"`
	Fast   bool   `json:"fast,omitempty"`
	Window int64  `json:"window,omitempty"`
	Meter  meter  `json:"meter"`
	// Fork is set while the lines are a copy of the parent's history.
	Fork *fork `json:"fork,omitempty"`
}

type fork struct {
	Parent   string    `json:"parent"`
	LastLine time.Time `json:"last_line"`
	HasTurns bool      `json:"has_turns,omitempty"`
}

// copyPause is longer than any gap between the lines of a copied history, which is written in one go.
const copyPause = 500 * time.Millisecond

func newRolloutParser(log transcript.Log, recorder *transcript.Recorder) transcript.Parser {
	return &rolloutParser{recorder: recorder, path: log.Path, calls: newCalls(recorder)}
}

func (p *rolloutParser) State() any { return &p.state }

func (p *rolloutParser) Line(raw []byte) bool {
	line := rawjson.Value(raw)
	kind := line.Get("type").String()
	if kind == "response_item" && !p.recorder.WantsSteps() && !p.state.Meter.Inherits && p.state.Fork == nil {
		return raw[len(raw)-1] == '}'
	}
	var payload rawjson.Value
	var at time.Time
	whole := line.Object(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "payload":
			payload = value
		case "timestamp":
			at = value.Time()
		}
	})
	if !whole {
		return false
	}
	if payload == nil {
		return p.legacyLine(kind, line)
	}
	p.watchForPause(at)
	switch kind {
	case "session_meta":
		p.sessionMeta(payload, at)
	case "turn_context":
		p.startTurn(payload)
		p.settings(payload)
	case "response_item":
		p.responseItem(payload, at)
	case "event_msg":
		p.event(payload, at)
	case "token_usage_record":
		p.usageRecord(payload, at)
	case "compacted":
		p.note(agent.Compaction{Time: at})
	case "world_state", "retained_context", "dynamic_tools_updated", "security_risk_score", "realtime_item",
		"inter_agent_communication", "inter_agent_communication_metadata":
	default:
		return false
	}
	return true
}

func (p *rolloutParser) legacyLine(kind string, line rawjson.Value) bool {
	if kind != "" {
		return p.responseItem(line, time.Time{})
	}
	if line.Get("id").IsString() {
		p.recorder.Describe(agent.SessionInfo{ID: line.Get("id").String()})
		return true
	}
	return line.Get("record_type").Exists()
}

func (p *rolloutParser) sessionMeta(meta rawjson.Value, at time.Time) {
	id := meta.Get("id").String()
	p.state.Meter.enterThread(id)
	if p.recorder.Session().ID != "" {
		return // a resumption, or the parent's in a copied history
	}
	info := agent.SessionInfo{ID: id, Parent: spawner(meta), Dir: meta.Get("cwd").String(), Version: meta.Get("cli_version").String()}
	if subagent := meta.Get("source", "subagent"); subagent.Exists() {
		info.Agent = cmp.Or(subagent.Get("thread_spawn", "agent_nickname").String(), subagent.String(), "subagent")
	}
	p.recorder.Describe(info)
	if meta.Get("forked_from_id").Exists() {
		p.recorder.Inherits()
	}
	switch parent := meta.Get("forked_from_id").String(); {
	case meta.Get("history_base").Exists():
		p.state.Meter.Inherits = true
	case parent != "":
		p.state.Fork = &fork{Parent: parent, LastLine: at}
		p.state.Meter.Inherits = true
	}
}

// watchForPause finds the end of a copied history that has no turn ids to go by.
func (p *rolloutParser) watchForPause(at time.Time) {
	fork := p.state.Fork
	if fork == nil || fork.HasTurns || at.Before(fork.LastLine) {
		return
	}
	if at.Sub(fork.LastLine) > copyPause {
		p.state.Fork = nil
	}
	fork.LastLine = at
}

func (p *rolloutParser) startTurn(payload rawjson.Value) {
	turn := payload.Get("turn_id").String()
	if len(turn) != uuidLength {
		return // early versions count turns from 0 in each process
	}
	p.state.Meter.enterTurn(turn)
	fork := p.state.Fork
	if fork == nil {
		return
	}
	if !p.parentTurnsSought {
		p.parentTurns, p.parentTurnsSought = turnsOf(fork.Parent, p.path), true
	}
	turnTime, turnIsDated := idTime(turn)
	forkTime, forkIsDated := idTime(p.recorder.Session().ID)
	switch {
	case p.parentTurns[turn]:
		fork.HasTurns = true
	case p.parentTurns != nil:
		p.state.Fork = nil
	case turnIsDated && forkIsDated && turnTime.Before(forkTime):
		fork.HasTurns = true
	case turnIsDated && forkIsDated:
		p.state.Fork = nil
	}
}

func (p *rolloutParser) settings(settings rawjson.Value) {
	p.state.Model = cmp.Or(settings.Get("model").String(), p.state.Model)
	p.state.Dir = cmp.Or(settings.Get("cwd").String(), p.state.Dir)
	if tier := settings.Get("service_tier"); tier != nil {
		p.state.Fast = tier.Is("priority") || tier.Is("fast")
	}
	p.recorder.Describe(agent.SessionInfo{Dir: p.state.Dir})
}

// tellsSteps is false when only usage is read, and within a history copied from the parent.
func (p *rolloutParser) tellsSteps() bool { return p.recorder.WantsSteps() && p.state.Fork == nil }

func (p *rolloutParser) note(entry agent.Entry) {
	if p.tellsSteps() {
		p.recorder.Note("", entry)
	}
}

// newStep has what every step takes from its place in the rollout.
func (p *rolloutParser) newStep(id string, at time.Time) agent.Step {
	return agent.Step{ID: id, Time: at, Dir: p.state.Dir, ResponseID: p.state.Meter.nextID()}
}

func (p *rolloutParser) responseItem(item rawjson.Value, at time.Time) (known bool) {
	kind, role := item.Get("type").String(), item.Get("role").String()
	isCall := strings.HasSuffix(kind, "_call")
	if p.state.Fork == nil && (isCall || role == "assistant") {
		p.state.Meter.Answered = true
	}
	switch {
	case !isCall && !strings.HasSuffix(kind, "_output") && kind != "message":
		return kind == "reasoning"
	case !p.tellsSteps():
	case isCall:
		p.calls.start(p.newStep(item.Get("call_id").String(), at), item)
	case kind != "message":
		p.calls.finish(item.Get("call_id").String(), item.Get("output"), at)
	case role == "assistant":
		if said := strings.Join(texts(item.Get("content")), "\n"); strings.TrimSpace(said) != "" {
			p.note(agent.Reply{Time: at, Text: said})
		}
	case role == "user":
		p.userMessage(texts(item.Get("content")), at)
	}
	return true
}

func (p *rolloutParser) userMessage(blocks []string, at time.Time) {
	for _, block := range blocks {
		// The only place where the oldest rollouts name their folder.
		if strings.HasPrefix(block, "<environment_context>") && p.recorder.Session().Dir == "" {
			dir := cmp.Or(between(block, "<cwd>", "</cwd>"), between(block, "Current working directory: ", "\n"))
			p.recorder.Describe(agent.SessionInfo{Dir: dir})
		}
	}
	typed := strings.Join(slices.DeleteFunc(blocks, isInjected), "\n")
	if _, request, wrapped := strings.Cut(typed, "## My request for Codex:"); wrapped {
		typed = request
	}
	if typed = strings.TrimSpace(typed); typed != "" {
		p.note(agent.Prompt{Time: at, Text: typed})
	}
}

// isInjected recognises what Codex adds to the conversation in the user's name: instructions, or one tagged block.
func isInjected(block string) bool {
	block = strings.TrimSpace(block)
	return strings.HasPrefix(block, "# AGENTS.md") || (strings.HasPrefix(block, "<") && strings.HasSuffix(block, ">"))
}

func (p *rolloutParser) event(event rawjson.Value, at time.Time) {
	switch event.Get("type").String() {
	case "token_count":
		p.tokenCount(event, at)
	case "task_started":
		p.startTurn(event)
		p.note(agent.TurnStart{Time: at})
		p.state.Window = cmp.Or(event.Get("model_context_window").Int(), p.state.Window)
	case "thread_settings_applied":
		p.state.Fast = false
		p.settings(event.Get("thread_settings"))
	case "thread_name_updated":
		p.recorder.Describe(agent.SessionInfo{Title: event.Get("thread_name").String()})
	case "item_completed":
		if item := event.Get("item"); p.tellsSteps() {
			step := p.newStep(item.Get("id").String(), at)
			p.calls.itemCompleted(step, item)
		}
	case "exec_command_end":
		p.calls.commandEnded(event, at)
	case "error":
		p.note(apiError(event, at))
	case "task_complete":
		if failure := event.Get("error"); failure.Exists() {
			p.note(apiError(failure, at))
		}
		p.calls.endRunning(agent.OutcomeOK, at)
		p.note(agent.TurnEnd{Time: at})
	case "turn_aborted":
		p.calls.endRunning(agent.OutcomeCancelled, at)
		p.recorder.CancelPending("", at)
		p.note(agent.TurnEnd{Time: at, Interrupted: true})
	}
}

func apiError(failure rawjson.Value, at time.Time) agent.APIError {
	entry := agent.APIError{Time: at, Message: cmp.Or(failure.Get("message").String(), failure.String())}
	failure.Get("codex_error_info").Object(func(_ []byte, detail rawjson.Value) {
		entry.Status = int(detail.Get("http_status_code").Int())
	})
	return entry
}

// texts gives the text of a content or an output, which is a string or a list of blocks.
func texts(content rawjson.Value) []string {
	if content.IsString() {
		return []string{content.String()}
	}
	var all []string
	for block := range content.Items() {
		if text := block.Get("text"); text.IsString() {
			all = append(all, text.String())
		}
	}
	return all
}

// between is the text from the first opening to the next closing, or to the end.
func between(text, opening, closing string) string {
	_, rest, _ := strings.Cut(text, opening)
	inner, _, _ := strings.Cut(rest, closing)
	return inner
}
