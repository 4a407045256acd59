package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// messageUsage is the usage object of a message, or of one of its passes.
type messageUsage struct {
	tokens agent.Usage
	tier   agent.Tier
	// iterations lists the passes that the server made for one response. Each has a kind, and may have a model.
	iterations, kind, model rawjson.Value
}

func readUsage(object rawjson.Value) (usage messageUsage) {
	object.Object(func(key []byte, value rawjson.Value) {
		switch string(key) {
		case "input_tokens":
			usage.tokens.Input = value.Int()
		case "output_tokens":
			usage.tokens.Output = value.Int()
		case "cache_read_input_tokens":
			usage.tokens.CacheRead = value.Int()
		case "cache_creation_input_tokens":
			usage.tokens.CacheWrite = value.Int()
		case "cache_creation":
			usage.tokens.CacheWriteHour = value.Get("ephemeral_1h_input_tokens").Int()
		case "speed":
			usage.tier.Fast = value.Is("fast")
		case "inference_geo":
			usage.tier.Regional = value.Is("us")
		case "iterations":
			usage.iterations = value
		case "type":
			usage.kind = value
		case "model":
			usage.model = value
		}
	})
	return usage
}

// passes is what usage.iterations adds to a response's top-level usage.
type passes struct {
	// firstPrompt and lastPrompt are the input of the first and the last pass over the conversation itself.
	firstPrompt, lastPrompt int64
	// extra are the billed passes that the top level leaves out: an advisor's, a compaction, a model that gave up.
	extra []messageUsage
}

func (u messageUsage) passes(model string) (found passes) {
	var declined []messageUsage
	var output int64
	fellBack := false
	for item := range u.iterations.Items() {
		pass := readUsage(item)
		switch kind := pass.kind.String(); kind {
		case "message", "fallback_message":
			found.firstPrompt, found.lastPrompt = cmp.Or(found.firstPrompt, pass.tokens.Prompt()), pass.tokens.Prompt()
			output, fellBack = output+pass.tokens.Output, kind == "fallback_message"
			// A model that declines before it writes anything is not billed.
			if !fellBack && pass.tokens.Output > 0 && cmp.Or(pass.model.String(), model) != model {
				declined = append(declined, pass)
			}
		case "advisor_message", "compaction":
			found.extra = append(found.extra, pass)
		}
	}
	if fellBack && output > u.tokens.Output {
		found.extra = append(found.extra, declined...)
	}
	return found
}

// record tells the usage on an assistant line, and gives the name of its response. The template has what the line
// itself does not say.
func (p *logParser) record(line *logLine, conversation string, template agent.Response) string {
	message := &line.message
	response, usage := template, readUsage(message.usage)
	response.Model, response.Usage, response.Tier = message.model.String(), usage.tokens, usage.tier
	passes := usage.passes(response.Model)
	if passes.lastPrompt < usage.tokens.Prompt() {
		response.Context = passes.lastPrompt
	}

	named := line.responseLine(response.Time)
	named.Prompt, named.Empty = cmp.Or(passes.firstPrompt, usage.tokens.Prompt()), usage.tokens.Total() == 0
	response.FormerID = named.MessageID
	if named.MessageID == "" {
		response.FormerID = cmp.Or(named.RequestID, line.uuid.String(), string(line.timestamp)+string(message.usage))
	}
	if named.MessageID == "" && named.RequestRef == "" {
		response.ID = response.FormerID + "@"
	} else {
		response.ID = p.state.name(conversation, named)
	}
	// A copy may lack the response's first line. If only that can name it, the copy would count a second time.
	if response.Echo && !named.hasOwnID() &&
		(p.state.Forking || p.hasOwnLog(strings.TrimPrefix(conversation, echoPrefix))) {
		return response.ID
	}
	response.Window = windowOf(p.selectedModel, response)
	p.recorder.Response(response)

	for i, pass := range passes.extra {
		extra := template
		extra.ID, extra.Side = response.ID+"#"+strconv.Itoa(i+1), true
		extra.Model, extra.Usage, extra.Tier = cmp.Or(pass.model.String(), response.Model), pass.tokens, usage.tier
		extra.Tier.Fast = pass.tier.Fast || usage.tier.Fast && !pass.model.Exists()
		p.recorder.Response(extra)
	}
	return response.ID
}

func (l *logLine) responseLine(at time.Time) responseLine {
	line := responseLine{
		MessageID: l.message.id.String(), RequestID: l.requestID.String(), RequestRef: l.requestRef.String(), Time: at,
	}
	if line.isSettled() {
		return line // the rest is only for telling responses apart without such ids
	}
	line.UUID, line.parentUUID, line.Stop = l.uuid.String(), l.parentUUID.String(), l.message.stopReason.String()
	line.Call = firstBlockIs(l.message.content, "tool_use")
	return line
}

func firstBlockIs(content rawjson.Value, kind string) bool {
	for block := range content.Items() {
		return block.Get("type").Is(kind)
	}
	return false
}

// hasOwnLog reports whether one of the session's subagents has a log, or without an id whether any has.
func (p *logParser) hasOwnLog(agentID string) bool {
	path := filepath.Join(strings.TrimSuffix(p.path, ".jsonl"), "subagents")
	if agentID != "" {
		path = filepath.Join(path, "agent-"+filepath.Base(agentID)+".jsonl")
	}
	_, err := os.Stat(path)
	return err == nil
}

// costState tells what Claude Code itself has added up for each model. It guesses the price of a model that it does
// not know, and then says so.
func (p *logParser) costState(state rawjson.Value) {
	if state.Get("hasUnknownModelCost").Bool() {
		return
	}
	state.Get("modelUsage").Object(func(model []byte, totals rawjson.Value) {
		name, _, _ := strings.Cut(string(model), "[") // as in claude-opus-5-6[1m]
		cost := agent.SessionCost{Model: name, USD: totals.Get("costUSD").Float()}
		for _, count := range []string{"inputTokens", "outputTokens", "cacheReadInputTokens",
			"cacheCreationInputTokens"} {
			cost.Tokens += totals.Get(count).Int()
		}
		p.recorder.SessionCost(cost)
	})
}
