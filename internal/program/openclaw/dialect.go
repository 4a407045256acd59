package openclaw

import (
	"cmp"
	"regexp"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/program/pi"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

var dialect = pi.Dialect{
	NewestVersion: 4,
	Tools: pi.Tools.With(transcript.Tools{
		"exec":           {Kind: agent.StepCommand, Command: "command", Dir: "workdir"},
		"process":        {Polls: true, Command: "data literal text"},
		"apply_patch":    {Patch: "input"},
		"image":          {Kind: agent.StepRead, Paths: "image images"},
		"view_image":     {Kind: agent.StepRead, Paths: "path paths"},
		"pdf":            {Kind: agent.StepRead, Paths: "pdf pdfs", Range: "pages"},
		"memory_get":     {Kind: agent.StepRead, Paths: "path", Range: "from lines"},
		"memory_search":  {Kind: agent.StepSearch, Query: "query"},
		"browser":        {URL: "url targetUrl"},
		"sessions_spawn": {Kind: agent.StepSubagent, Query: "label task"},
		"tool_call":      {Calls: "id", With: "args"},
		"sessions_yield": {Polls: true},
		"subagents":      {Polls: true},
	}),
	Synthetic: isSynthetic,
	Typed:     typed,
	Amend:     amend,
}

func isSynthetic(model string) bool { return model == "delivery-mirror" || model == "gateway-injected" }

// envelope is a block about the sender or the conversation that a chat channel puts before a message.
var envelope = regexp.MustCompile("^[^\n]*(?:\\(untrusted[^\n]*\\):|⟦openclaw:ctx⟧)\n```json\n(?s:.*?)\n```\\s*")

func typed(prompt string) string {
	for block := envelope.FindString(prompt); block != ""; block = envelope.FindString(prompt) {
		prompt = prompt[len(block):]
	}
	if strings.HasPrefix(prompt, "A new session was started via /new") {
		return ""
	}
	return prompt
}

// amend finds the failures for which OpenClaw leaves isError false.
func amend(result agent.Result, details rawjson.Value) agent.Result {
	result.ExitCode = cmp.Or(details.Get("exitCode").OptionalInt(), result.ExitCode)
	if before, last := transcript.CutLastLine(result.Output); strings.HasPrefix(last, "(Command exited with code ") {
		result.Output = before
	}
	failure := details.Get("error").String()
	if failure != "" && rawjson.Value(result.Output).Get("tool").Exists() { // the same, wrapped in JSON
		result.Output = failure
	}
	switch details.Get("status").String() {
	case "forbidden", "denied", "blocked", "approval-unavailable":
		result.Outcome = agent.OutcomeRefused
	case "aborted", "cancelled", "canceled":
		result.Outcome = agent.OutcomeCancelled
	case "error", "failed", "failure", "timeout", "timed_out", "unavailable", "disabled", "invalid":
		result.Outcome = agent.OutcomeFailed
	}
	denies := string(details.Get("ok")) == "false" || string(details.Get("success")) == "false" || failure != ""
	if result.Outcome == agent.OutcomeOK && (denies || transcript.CommandOutcome(result.ExitCode) == agent.OutcomeFailed) {
		result.Outcome = agent.OutcomeFailed
	}
	return result
}
