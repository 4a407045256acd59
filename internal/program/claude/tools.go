package claude

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

func toolStep(tool string, input rawjson.Value) agent.Step {
	step := agent.Step{Tool: tool, Kind: agent.StepOther, Input: string(input)}
	field := func(key string) string { return input.Get(key).String() }
	switch tool {
	case "Bash", "PowerShell":
		step.Kind, step.Command = agent.StepCommand, field("command")
	case "Read", "NotebookRead":
		step.Kind, step.Paths = agent.StepRead, []string{field("file_path"), field("notebook_path")}
		step.Range = transcript.Range(input, "offset limit pages")
	case "Grep", "Glob", "LS":
		step.Kind, step.Query, step.Paths = agent.StepSearch, field("pattern"), []string{field("path")}
	case "Write":
		step.Kind, step.Paths, step.Written = agent.StepEdit, []string{field("file_path")}, field("content")
	case "Edit":
		step.Kind, step.Paths = agent.StepEdit, []string{field("file_path")}
		step.Replaced, step.Written = field("old_string"), field("new_string")
	case "MultiEdit":
		step.Kind, step.Paths = agent.StepEdit, []string{field("file_path")}
		step.Replaced, step.Written = joinEdits(input.Get("edits"), "old_string"), joinEdits(input.Get("edits"), "new_string")
	case "NotebookEdit":
		step.Kind, step.Paths, step.Written = agent.StepEdit, []string{field("notebook_path")}, field("new_source")
	case "WebFetch":
		step.Kind, step.URL = agent.StepFetch, field("url")
	case "WebSearch":
		step.Kind, step.Query = agent.StepFetch, field("query")
	case "Task", "Agent":
		step.Kind, step.Query = agent.StepSubagent, cmp.Or(field("description"), field("subagent_type"))
	case "Skill", "SlashCommand":
		name, _, _ := strings.Cut(cmp.Or(field("skill"), field("command")), " ")
		step.Kind, step.Skill = agent.StepSkill, strings.TrimPrefix(name, "/")
	case "BashOutput", "TaskOutput", "AgentOutputTool", "Monitor", "Sleep":
		step.Polls, step.Command = true, field("command")
	case "TaskCreate", "TaskUpdate", "TaskList":
		step.Plans = true
	default:
		step.URL = field("url")
	}
	return step
}

func joinEdits(edits rawjson.Value, key string) string {
	var parts []string
	for edit := range edits.Items() {
		parts = append(parts, edit.Get(key).String())
	}
	return strings.Join(parts, "\n")
}

// Claude Code sets is_error on these too, though the agent did nothing wrong.
var (
	refusalOpenings = []string{
		"The user doesn't want to", "User rejected", "Permission to use ", "Permission for this ",
		"Claude requested permissions", "PreToolUse:", "Hook PreToolUse:", "This command requires approval",
	}
	cancelOpenings = []string{interruptMark, "Sibling tool call errored", "Cancelled: ", "Interrupted by user"}
)

func toolResult(block contentBlock, line *logLine) agent.Result {
	result := agent.Result{Outcome: agent.OutcomeOK, Output: contentText(block.content)}
	if !block.isError {
		return result
	}
	if inner, wrapped := strings.CutPrefix(result.Output, "<tool_use_error>"); wrapped {
		result.Output = strings.Replace(inner, "</tool_use_error>", "", 1)
	}
	switch {
	case transcript.OpensWith(result.Output, cancelOpenings...):
		result.Outcome = agent.OutcomeCancelled
	case line.denial.Exists(), transcript.OpensWith(result.Output, refusalOpenings...):
		result.Outcome = agent.OutcomeRefused
	default:
		result.Outcome = agent.OutcomeFailed
	}
	if rest, ok := strings.CutPrefix(result.Output, "Exit code "); ok {
		number, output, _ := strings.Cut(rest, "\n")
		if code, err := strconv.Atoi(strings.TrimSpace(number)); err == nil {
			result.ExitCode, result.Output = &code, output
		}
		if strings.HasPrefix(output, interruptMark) {
			result.Outcome = agent.OutcomeCancelled
		}
	}
	return result
}

// isImage looks only at the start of a result's extra fields, which can be megabytes.
func isImage(extra rawjson.Value) bool { return bytes.HasPrefix(extra, []byte(`{"type":"image"`)) }
