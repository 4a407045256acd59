package outcome

import (
	"strings"

	"agentwatch/internal/agent"
)

// HidesFailure reports whether the job failed although the log says that the command line went well.
func (i Intent) HidesFailure(result agent.Result) bool {
	if i.HidesExit {
		return i.ShowsFailure(result.Output)
	}
	// Some logs lose the exit code of every command. Tests that pass may log any error before their summary.
	return result.ExitCode == nil && i.Verifies() && i.ShowsFailure(result.Output) && !endsWell(result.Output)
}

// Passed reports whether a run of tests or a build passed. It is nil if the result does not tell.
func (i Intent) Passed(result agent.Result) *bool {
	const opening = 200
	output, ok := result.Output, result.Outcome == agent.OutcomeOK
	summary := summarise(output)
	switch {
	case !i.HidesExit && (!ok || i.HidesFailure(result)):
		return new(false)
	case i.laterJob && summary.passed && !summary.failed:
		return new(true) // whatever failed came after it
	case i.HidesExit && i.ShowsFailure(output):
		return new(false)
	case summary.passed:
		return new(true)
	case result.ExitCode == nil && stillRuns.in(strings.ToLower(output[:min(len(output), opening)])):
		return nil
	case !i.HidesExit, ok && i.Job == JobBuild && !i.picksLines && ReadFailure(output).Failing == 0:
		return new(true) // a build that fails says so
	}
	return nil
}

var (
	stillRuns = newPhrases("in background", "to the background", "still running", "session_id")
	// successStarts begin a line with which a test runner or a build says that all went well.
	successStarts = newPhrases(
		"ok  \t", "ok\t", "OK (", "0 fail", "All tests passed", "BUILD SUCCESS", "[INFO] BUILD SUCCESS",
		"Build succeeded", "** BUILD SUCCEEDED", "** TEST SUCCEEDED",
	)
)

// summary says whether some line of an output reports tests that passed, and whether one reports tests that failed.
type summary struct{ passed, failed bool }

func summarise(output string) (found summary) {
	for line := range strings.Lines(plain(ends(output))) {
		line = strings.TrimSpace(line)
		lower := strings.ToLower(line[:min(len(line), longestLine)])
		var counted tally
		counted.read(lower)
		found.passed = found.passed || counted.passing > 0 || line == "OK" || line == "PASS" || successStarts.begin(line)
		saysFailed := counted.failing > 0 && !isPassLine(line) || line == "FAIL" || verdictStarts.begin(line)
		found.failed = found.failed || saysFailed && containsAny(lower, []string{"fail", "not ok"})
	}
	return found
}

// endsWell reports whether an output closes on a count of tests of which none failed.
func endsWell(output string) bool {
	const summaryLines = 6
	lines := strings.Split(strings.TrimSpace(ends(output)), "\n")
	closing := strings.Join(lines[max(len(lines)-summaryLines, 0):], "\n")
	found := summarise(closing)
	return found.passed && !found.failed && containsAny(closing, []string{" 0 fail", "\n0 fail"})
}
