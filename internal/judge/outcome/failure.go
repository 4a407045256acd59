package outcome

import (
	"cmp"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/secret"
)

// Failure is what the output of a failed step says.
type Failure struct {
	Line  string // the line that best says why. It is not masked
	Class Class
	// Errors digests the lines that speak of errors, and Shape does so without their numbers.
	Errors, Shape Digest
	// Failing is the count of failed tests or errors that the output gives, or else that of its error lines.
	Failing int
	Counted bool // Failing is the output's own count
	Passing int
}

const longestLine = 2000

// ReadFailure reads the output of a step that failed.
func ReadFailure(output string) Failure {
	output = plain(ends(output))
	var failure Failure
	var errorLines, bestRank int
	var counted tally
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		lower := strings.ToLower(line[:min(len(line), longestLine)])
		counted.read(lower)
		rank := rankLine(line, lower)
		if rank == 0 {
			continue
		}
		errorLines++
		exact, shape := digestLine(line)
		failure.Errors += exact
		failure.Shape += shape
		if failure.Class.Family <= FamilyAssertion && errorLines <= 40 {
			if class := classify(line, lower); class.Family > failure.Class.Family {
				failure.Class, rank = class, rank+int(min(class.Family, FamilyCode))
			}
		}
		if rank > bestRank {
			failure.Line, bestRank = line, rank
		}
	}
	if errorLines == 0 {
		failure.Errors = Stable(output)
		failure.Shape = failure.Errors
		// Any line may be part of a secret that only the lines before it give away.
		masked := strings.TrimSpace(secret.Mask(output))
		failure.Line = masked[strings.LastIndexByte(masked, '\n')+1:]
	}
	failure.Failing, failure.Passing = cmp.Or(counted.failing, counted.remarks), counted.passing
	if failure.Counted = failure.Failing > 0; !failure.Counted {
		failure.Failing = errorLines
	}
	return failure
}

// FailureOf is ReadFailure for a step of some kind. An edit says first why it failed, and then quotes text that may
// look like any error.
func FailureOf(kind agent.StepKind, output string) Failure {
	failure := ReadFailure(output)
	if first, _, _ := strings.Cut(output, "\n"); kind == agent.StepEdit && ReadFailure(first).Failing > 0 {
		failure.Line = strings.TrimSpace(plain(first))
	}
	return failure
}

// DependsOnCall reports whether asking in another way may avoid the error. It would not if a login is missing or
// a service is down.
func (f Failure) DependsOnCall() bool {
	switch f.Class {
	case Authentication, brokenTool, fullDisk:
		return false
	}
	return f.Class.Family != FamilyNetwork && !unmetConditions.in(strings.ToLower(f.Line))
}

var unmetConditions = newPhrases("cannot connect", "not connected", "not running")

// File is the source file that the line of a compiler's error starts with, or empty.
func (f Failure) File() string {
	place, _, _ := strings.Cut(f.Line, ": ")
	if file := strings.TrimRight(place, "0123456789:(,)"); len(file) < len(place) && strings.Contains(file, ".") && !strings.Contains(file, " ") {
		return file
	}
	return ""
}

// plain drops colours. It is several times faster than a full parser, and what it leaves is made safe before it is shown.
func plain(output string) string {
	const introducer = "\x1b["
	before, rest, coloured := strings.Cut(output, introducer)
	if !coloured {
		return output
	}
	var text strings.Builder
	text.Grow(len(output))
	for coloured {
		text.WriteString(before)
		final := 0
		for final < len(rest) && '0' <= rest[final] && rest[final] <= '?' {
			final++
		}
		before, rest, coloured = strings.Cut(rest[min(final+1, len(rest)):], introducer)
	}
	text.WriteString(before)
	return text.String()
}

var (
	errorWords = newPhrases(
		"error", "fail", "fatal", "panic", "exception", "not found", "no such", "denied", "cannot", "can't", "could not", "couldn't",
		"unable to", "undefined", "not permitted", "refused", "timed out", "invalid", "unknown", "missing", "err!", "***",
		"does not", "has not been", "no rule", "no space", "in use", "unsupported", "rate limit", "too many requests", "unavailable", "rejected",
		"unexpected", "yaml: line", "' expected", "unfinished string", "unterminated", "expected near", "expecting a ", "segmentation fault",
	)
	detailWords = newPhrases("assert", "expect", "want", "received", "actual", "left:", "right:", "symbol:", "not ok", "✗", "✕", "✖", "×", "●")
	// wrapperLines say only that something below them failed.
	wrapperLines = []string{
		"traceback (most", "] error ", "task failed", "could not compile", "build failed", "build error", "command failed", "npm err",
		"elifecycle", "failed in sandbox", "failed to compile", "compilation error", "=== fail", "failures:", "errors:", `"status":`, "exit code",
	}
)

// rankLine says how well a line would explain a failure. It is 0 for a line that is no part of an error.
func rankLine(line, lower string) int {
	const vague, telling = 1, 3
	switch {
	case line == "", isPassLine(line), strings.HasPrefix(lower, "warning"), strings.Contains(lower, ": warning"), strings.HasPrefix(lower, "npm warn"):
		return 0
	case errorWords.in(lower):
		if containsAny(lower, wrapperLines) || !strings.Contains(line, " ") {
			return vague
		}
		return telling
	case isDiagnostic(line):
		return telling
	case detailWords.in(lower), strings.HasPrefix(line, "E  "):
		return vague + 1
	}
	return 0
}

// isPassLine recognises a test that passes, whose name may well speak of errors.
func isPassLine(line string) bool {
	return hasAnyPrefix(line, []string{"ok ", "ok\t", "PASS", "--- PASS", "=== RUN", "=== PAUSE", "=== CONT", "✓", "✔", "√"}) ||
		strings.HasSuffix(line, "... ok") || strings.Contains(line, " PASSED")
}

// isDiagnostic recognises "cart.go:12:5: message".
func isDiagnostic(line string) bool {
	place, _, found := strings.Cut(line, ": ")
	file := strings.TrimRight(place, "0123456789:")
	return found && len(file) < len(place) && place[len(file)] == ':' && strings.Contains(file, ".") && !strings.Contains(file, " ")
}
