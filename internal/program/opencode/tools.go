package opencode

import (
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

var tools = transcript.Tools{
	"bash":               {Kind: agent.StepCommand, Command: "command", Dir: "workdir"},
	"shell":              {Kind: agent.StepCommand, Command: "command", Dir: "workdir"},
	"background_process": {Polls: true, Command: "command", Dir: "workdir"},
	"board_read":         {Polls: true},
	"read":               {Kind: agent.StepRead, Paths: "filePath path", Range: "offset limit"},
	"glob":               {Kind: agent.StepSearch, Query: "pattern", Paths: "path"},
	"grep":               {Kind: agent.StepSearch, Query: "pattern", Paths: "path"},
	"list":               {Kind: agent.StepSearch, Paths: "path"},
	"lsp":                {Kind: agent.StepSearch, Query: "operation", Paths: "filePath path"},
	"codebase_search":    {Kind: agent.StepSearch, Query: "query"},
	"semantic_search":    {Kind: agent.StepSearch, Query: "query", Paths: "path"},
	"write":              {Kind: agent.StepEdit, Paths: "filePath path", Written: "content"},
	"edit":               {Kind: agent.StepEdit, Paths: "filePath path", Written: "newString", Replaced: "oldString"},
	"multiedit":          {Kind: agent.StepEdit, Paths: "filePath path", Written: "newString", Replaced: "oldString"},
	"apply_patch":        {Patch: "patchText"},
	"patch":              {Patch: "patchText"},
	"webfetch":           {Kind: agent.StepFetch, URL: "url"},
	"websearch":          {Kind: agent.StepFetch, Query: "query"},
	"codesearch":         {Kind: agent.StepFetch, Query: "query"},
	"task":               {Kind: agent.StepSubagent, Query: "description subagent_type"},
	"subagent":           {Kind: agent.StepSubagent, Query: "description agent"},
	"skill":              {Kind: agent.StepSkill, Skill: "name id"},
}

func toolResult(state rawjson.Value) agent.Result {
	result := agent.Result{Outcome: agent.OutcomePending, Ended: state.Get("time", "end").UnixMilli()}
	switch status := state.Get("status"); {
	case status.Is("completed"):
		result.Output, result.ExitCode = state.Get("output").String(), state.Get("metadata", "exit").OptionalInt()
		result.Outcome = transcript.CommandOutcome(result.ExitCode)
		// A command that was stopped has no exit code, and a note after its output.
		if _, note, stopped := strings.Cut(result.Output, "_metadata>\n"); stopped && string(state.Get("metadata", "exit")) == "null" {
			result.Outcome = agent.OutcomeFailed
			if strings.Contains(note, "User aborted the command") {
				result.Outcome = agent.OutcomeCancelled
			}
		}
	case status.Is("error"):
		result.Output = state.Get("error").String()
		result.Outcome = errorOutcome(strings.TrimPrefix(result.Output, "Error: "))
	}
	return result
}

// callResult is toolResult for version 2.
func callResult(state rawjson.Value) agent.Result {
	result := agent.Result{Outcome: agent.OutcomePending}
	switch status, metadata, failure := state.Get("status"), state.Get("metadata"), state.Get("error"); {
	case status.Is("completed"):
		result.Output, result.ExitCode = transcript.Text(state.Get("content")), metadata.Get("exit").OptionalInt()
		if before, last := transcript.CutLastLine(result.Output); strings.HasPrefix(last, "Exited with code ") {
			result.Output = before
		}
		result.Outcome = transcript.CommandOutcome(result.ExitCode)
		if metadata.Get("timeout").Bool() || metadata.Get("error").Bool() {
			result.Outcome = agent.OutcomeFailed
		}
	case status.Is("error"):
		result.Output = failure.Get("message").String()
		result.Outcome = errorOutcome(result.Output)
		if kind := failure.Get("type"); kind.Is("permission.rejected") {
			result.Outcome = agent.OutcomeRefused
		} else if kind.Is("aborted") && result.Outcome == agent.OutcomeFailed {
			result.Outcome = agent.OutcomeCancelled
		}
	}
	return result
}

func errorOutcome(message string) agent.Outcome {
	switch {
	case transcript.OpensWith(message, "The user rejected", "The user declined", "The user dismissed"),
		strings.HasPrefix(message, "The user has specified a rule"):
		return agent.OutcomeRefused
	case transcript.OpensWith(message, "Tool execution aborted", "Cancelled", "AbortError"):
		return agent.OutcomeCancelled
	}
	return agent.OutcomeFailed
}
