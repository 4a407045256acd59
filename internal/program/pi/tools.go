package pi

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

const fileArguments = "path file_path"

// Tools are pi's own tools, which programs built on it have too.
var Tools = transcript.Tools{
	"bash":  {Kind: agent.StepCommand, Command: "command"},
	"read":  {Kind: agent.StepRead, Paths: fileArguments, Range: "offset limit"},
	"write": {Kind: agent.StepEdit, Paths: fileArguments, Written: "content"},
	"edit":  {Kind: agent.StepEdit, Paths: fileArguments, Written: "newText new_string", Replaced: "oldText old_string"},
	"grep":  {Kind: agent.StepSearch, Query: "pattern", Paths: "path"},
	"find":  {Kind: agent.StepSearch, Query: "pattern", Paths: "path"},
	"ls":    {Kind: agent.StepSearch, Paths: "path"},
	// The rest come from extensions.
	"subagent":   {Kind: agent.StepSubagent, Query: "task agent"},
	"web_fetch":  {Kind: agent.StepFetch, URL: "url"},
	"web_search": {Kind: agent.StepFetch, Query: "query"},
}

func toolResult(step *agent.Step, message rawjson.Value) agent.Result {
	result := agent.Result{Outcome: agent.OutcomeOK, Output: transcript.Text(message.Get("content"))}
	if !message.Get("isError").Bool() {
		return result
	}
	result.Outcome = agent.OutcomeFailed
	before, last := transcript.CutLastLine(result.Output)
	switch code := transcript.ExitCodeAfter(last, "Command exited with code "); {
	case code != nil && step.Command != "":
		result.Output, result.ExitCode = before, code
	case transcript.OpensWith(last, "Command aborted", "Operation aborted", "Skipped due to queued user message"):
		result.Outcome = agent.OutcomeCancelled
	// pi asks for no permission itself. These are its default for an extension's veto, and its bundled gate's words.
	case transcript.OpensWith(result.Output, "Tool execution was blocked", "Blocked by user", "Dangerous command blocked"):
		result.Outcome = agent.OutcomeRefused
	// A command that ran ends on its exit code, so a sentence in its place is an extension's own reason.
	case step.Command != "" && transcript.ReadsAsReason(result.Output):
		result.Outcome = agent.OutcomeRefused
	}
	return result
}
