package codex

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// callOutput is what a call's output says. Codex has no error flag, so failure is read from the text.
type callOutput struct {
	agent.Result
	// handle names the process or script if it is still running.
	handle string
	// toolFailed means that the tool itself did not do its work, as opposed to a command that it ran.
	toolFailed bool
}

var (
	failureOpenings = []string{
		"error: ", "apply_patch verification failed", "failed in sandbox", "failed to parse function arguments",
		"execution error", "patch rejected", "write_stdin failed", "exec_command failed", "collab spawn failed",
		"unsupported call", "unsupported custom tool call", "Script failed",
	}
	refusalMarks = []string{"rejected by user", "blocked by PreToolUse hook", "rejected: blocked by policy"}
	// headerOpenings start the first line of the headers above "Output:".
	headerOpenings = []string{"Exit code: ", "Chunk ID: ", "Command: ", "Wall time", "Script ", "Process "}
)

func readOutput(raw rawjson.Value) callOutput {
	if raw.IsObject() {
		raw = raw.Get("content")
	}
	output := callOutput{Result: agent.Result{Outcome: agent.OutcomeOK}}
	blocks := texts(raw)
	if len(blocks) == 0 {
		return output
	}
	output.readOpening(blocks[0])
	blocks[0] = output.readHeaders(blocks[0])
	for i, block := range blocks {
		blocks[i] = output.readPrintedResult(block)
	}
	output.Output = strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n")
	return output
}

// readOpening recognises the messages with which a tool gives up.
func (o *callOutput) readOpening(text string) {
	if transcript.OpensWith(text, headerOpenings...) && !strings.HasPrefix(text, "Script failed") {
		return
	}
	const examined = 400
	opening := text[:min(len(text), examined)]
	switch {
	case strings.HasPrefix(opening, "{"):
		return
	case slices.ContainsFunc(refusalMarks, func(mark string) bool { return strings.Contains(opening, mark) }):
		o.Outcome = agent.OutcomeRefused
	case opening == "aborted", strings.HasPrefix(opening, "aborted by user"):
		o.Outcome = agent.OutcomeCancelled
	case transcript.OpensWith(opening, failureOpenings...):
		o.Outcome = agent.OutcomeFailed
	default:
		return
	}
	o.toolFailed = true
}

// readHeaders takes the headers off an output. Nothing below "Output:" is read as one.
func (o *callOutput) readHeaders(text string) string {
	if !transcript.OpensWith(text, headerOpenings...) {
		return text
	}
	headers, body, hasBody := strings.Cut(text, "\nOutput:")
	for line := range strings.Lines(headers) {
		line = strings.TrimSpace(line)
		label, last := line[:strings.LastIndexByte(line, ' ')+1], line[strings.LastIndexByte(line, ' ')+1:]
		switch label {
		case "Exit code: ", "Process exited with code ":
			if code, err := strconv.Atoi(last); err == nil {
				o.exited(&code)
			}
		case "Process running with session ID ":
			o.handle = processHandle + last
		case "Script running with cell ID ":
			o.handle = scriptHandle + last
		}
		if strings.HasPrefix(line, "aborted by user") {
			o.Outcome, o.toolFailed = agent.OutcomeCancelled, true
		}
	}
	if !hasBody {
		return text
	}
	return strings.TrimPrefix(body, "\n")
}

// readPrintedResult unwraps a command's result that comes as JSON: from the old shell tool, or printed by a script.
func (o *callOutput) readPrintedResult(text string) string {
	if !strings.HasPrefix(text, "{") {
		return text
	}
	result := rawjson.Value(strings.TrimSpace(text))
	metadata := result.Get("metadata")
	if !result.Get("output").IsString() || (!metadata.IsObject() && !result.Get("wall_time_seconds").Exists()) {
		return text
	}
	code := cmp.Or(metadata.Get("exit_code").OptionalInt(), result.Get("exit_code").OptionalInt())
	if process := result.Get("session_id"); code == nil && process.Exists() {
		o.handle = processHandle + strings.Trim(string(process), `"`)
	}
	o.exited(code)
	return result.Get("output").String()
}

// exited keeps the first exit code that is a failure.
func (o *callOutput) exited(code *int) {
	if code == nil || o.Outcome != agent.OutcomeOK {
		return
	}
	if o.ExitCode = code; *code != 0 {
		o.Outcome = agent.OutcomeFailed
	}
}
