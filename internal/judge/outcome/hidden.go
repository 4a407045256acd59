package outcome

import (
	"slices"
	"strings"
)

var (
	// verdictStarts begin a line with which a test runner or a build says that it failed.
	verdictStarts = newPhrases(
		"FAIL ", "FAIL\t", "FAIL:", "--- FAIL", "FAILED ", "FAILURES!", "FAILURE:", "BUILD FAILED", "[INFO] BUILD FAILURE", "Build FAILED",
		"test result: FAILED", "error: could not compile", "error[E", "npm ERR!", "npm error", "make: ***", "make[1]: ***", "ninja: build stopped",
		"Failed to compile", "Failed!", "(fail) ", "not ok ", "** BUILD FAILED", "** TEST FAILED", "ELIFECYCLE", "** (",
	)
	// crashStarts begin a line with which any program gives up.
	crashStarts = newPhrases(
		"Traceback (most recent call last)", "panic: ", "fatal: ", "error: ", "Error: ", "ERROR: ", "[ERROR] ", "[error] ", "Exception in thread",
		"PHP Fatal error", "PHP Parse error", "curl: (", "│ Error: ",
	)
	summaryWords  = newPhrases("fail", "Fail", "FAIL", "error", "Error", "pass", "Pass")
	crashWords    = []string{": command not found", "' panicked at "}
	compilerWords = []string{": error: ", ": error TS", " - error TS", ": error CS", ": fatal error: "}
)

// ShowsFailure reports whether the output of a command line whose exit code was lost says that its job failed.
// A bare error line counts only if nothing else can have printed it and the line did not search for it.
func (i Intent) ShowsFailure(output string) bool {
	const longestSummary = 160
	verifies := i.Verifies()
	trustsErrors := i.speakers == 1 && (verifies || !i.picksLines)
	if !verifies && !trustsErrors {
		return false
	}
	crashed, passed := false, false
	for line := range strings.Lines(plain(ends(output))) {
		line = strings.TrimSpace(line)
		if len(line) > longestLine {
			continue
		}
		if line == "FAIL" || verdictStarts.begin(line) {
			return true
		}
		if verifies && len(line) < longestSummary && summaryWords.in(line) && !isPassLine(line) {
			var counted tally
			if counted.read(strings.ToLower(line)); counted.failing > 0 || endsOnVerdict(line) {
				return true
			}
			passed = passed || counted.passing > 0
		}
		passed = passed || strings.HasPrefix(line, "ok ") || line == "OK" || line == "PASS"
		crashed = crashed || trustsErrors && isCrash(line) || verifies && isCompilerError(line)
	}
	// Tests that pass often log the errors that they provoke.
	return crashed && !passed
}

// endsOnVerdict recognises a summary without a count, as in "Some tests failed." but not "0 tests failed".
func endsOnVerdict(line string) bool {
	words := strings.Fields(strings.ToLower(strings.TrimRight(line, ".!")))
	const longestVerdict = 4
	n := len(words)
	if n < 2 || n > longestVerdict || words[n-1] != "failed" || slices.Contains(words, "0") || slices.Contains(words, "no") {
		return false
	}
	return slices.Contains([]string{"tests", "suite", "run", "build", "compilation"}, words[n-2])
}

func isCrash(line string) bool {
	head, _, found := strings.Cut(line, ": ")
	if !found || crashStarts.begin(line) {
		return crashStarts.begin(line)
	}
	name := exceptionName(head)
	return containsAny(line, crashWords) || name != "" && strings.HasSuffix(head, name) && !strings.Contains(head, " ")
}

func isCompilerError(line string) bool {
	place, _, found := strings.Cut(line, ": ")
	// Go's compiler does not say "error". It gives a column, which a test's log lines lack.
	return found && (containsAny(line, compilerWords) || strings.Contains(place, ".go:") && strings.Count(place, ":") == 2 && isDiagnostic(line))
}
