package transcript

import (
	"slices"
	"strings"
	"unicode"

	"agentwatch/internal/agent"
)

// A hook, a plugin or an extension can stop a call before it runs, and most programs then log its reason as a plain
// error. Nothing marks such a result, so it is known by what it lacks, an exit code and a tool's own error, and by
// how it is worded.

const (
	// maxRefusal is the length past which a text is a program's output.
	maxRefusal = 4000
	// minSentenceWords tells a reason from a terse error.
	minSentenceWords = 5
)

var (
	refusingWords = strings.Fields(
		"blocked blocks denied refused rejected forbidden prohibited disallowed vetoed protected banned")
	refusingPhrases = []string{"not allowed", "not permitted", "outside allowed"}
	guardWords      = strings.Fields("hook hooks guard guardrail guardrails gate policy extension plugin")
	// orderOpenings start an instruction to the model, which no failed program gives.
	orderOpenings = []string{"blocked", "do not ", "don't ", "never "}

	// toolOpenings start the errors of agents' own tools, whatever they go on to quote.
	toolOpenings = []string{
		"string to replace", "could not", "couldn't", "cannot ", "unable to", "failed to", "error", "invalid", "found ",
		"no changes", "patch ", "file ", "path not", "path does", "remote:", "fatal:", "to ", "npm ", "mcp error",
	}
	// systemErrors come from the operating system, the network or a call's schema.
	systemErrors = []string{
		"permission denied", "operation not permitted", "read-only file system", "no such ", "no space",
		"is a directory", "enoent", "eacces", "eperm", "eisdir", "ebusy", "connection refused", "status code",
		"timed out", "request failed", "validationerror", "validation failed for", "invalid arguments",
		"required parameter", "required property", "failed to parse", "token limit",
	}
	// shellErrors are the ways in which a shell tool says that a command has no exit code.
	shellErrors = []string{"error", "fail", "not exist", "exit", "killed", "terminated"}
	// editErrors are the ways in which an edit tool says that it cannot apply a change.
	editErrors = []string{
		"not found", "not find", "matches", "must match", "not match", "n't match", "no match", "occurrence", "unique",
		"identical", "no changes", "apply_patch", " patch", "hunk", "search block", "oldtext", "oldstring", "old_str",
		"old_text", "old text", "been read", "must read", "read the file", "modified since", "not exist",
		"already exists", "failed to", "too large", "exceeds", "absolute path", "parameter `",
	}
)

// isRefusal reports whether a failed step was stopped by one of the user's guards.
func isRefusal(step *agent.Step) bool {
	if step.Outcome != agent.OutcomeFailed || step.ExitCode != nil || len(step.Output) > maxRefusal {
		return false
	}
	line := reasonIn(step.Output)
	if containsAny(line, systemErrors) {
		return false
	}
	words := strings.Fields(line)
	for i, word := range words {
		words[i] = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) })
	}
	refuses := hasAny(words, refusingWords) || containsAny(line, refusingPhrases)
	orders := OpensWith(line, orderOpenings...) || strings.HasPrefix(line, "use ") && !strings.HasPrefix(line, "use of ")
	onFiles := step.Kind == agent.StepEdit || step.Kind == agent.StepRead || step.Kind == agent.StepSearch
	isLocalTool := onFiles && step.Command == ""
	switch {
	case OpensWith(line, toolOpenings...):
		return isLocalTool && refuses && !containsAny(line, editErrors)
	case orders && step.Kind != agent.StepFetch, refuses && hasAny(words, guardWords):
		return true
	case isLocalTool && (refuses || hasAny(words[:min(len(words), 2)], guardWords)):
		return true
	}
	// An edit tool fails in a few known ways. Any other sentence is someone else's verdict on the change.
	return isLocalTool && step.Kind == agent.StepEdit && len(words) >= minSentenceWords && !containsAny(line, editErrors)
}

// ReadsAsReason reports whether a failed call's output is a short text with no sign of being a tool's own error.
func ReadsAsReason(output string) bool {
	text := strings.ToLower(output)
	return len(output) <= maxRefusal && len(strings.Fields(reasonIn(output))) >= minSentenceWords &&
		!containsAny(text, systemErrors) && !containsAny(text, shellErrors)
}

// reasonIn gives a result's first line in lower case, without the label and the signs before its first word.
func reasonIn(output string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	line = strings.TrimPrefix(line, "Error: ")
	isSign := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.ToLower(strings.TrimLeftFunc(line, isSign))
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
