package health

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

var (
	spiralFailures = count("failures", 3, "Failures in a row, at medium")
	spiralHigh     = count("high_failures", 6, "Failures in a row, at high")
)

var errorSpiral = &check.Check{
	Name:        "error_spiral",
	Category:    agent.CategoryErrors,
	Description: "One step after another fails.",
	Details: "Medium at 3 failures in a row and high at 6, or one more if it reads a file or two in between. Calls " +
		"that were made together count once. A survey of what is broken (tests, build and linter, once in each " +
		"folder), a retry after a network error and the first looks at missing files only make it low. So do " +
		"up to 4 failures that each try something new and get a new error. Refusals, cancelled calls, polling, " +
		"errors that it said it would provoke and searches that find nothing are no failures; one hidden by a " +
		"pipe is.",
	Advice:   "Read the first error of the run: the others often follow from it. Then undo, or start again with another plan.",
	Settings: []check.Setting{spiralFailures, spiralHigh},
	Watch:    eachRequest(func(pass *check.Pass) judge { return &spiralJudge{pass: pass} }),
}

type spiralJudge struct {
	pass        *check.Pass
	failures    int
	excused     int
	varied      int      // failures of a new call with a new error
	tried       []uint64 // the calls and the errors so far
	looks       int      // since the last failure
	interrupted bool
	unreported  []int
	dirs        []string // in which a test, a build or a linter has failed
}

func (j *spiralJudge) see(a *attempt) {
	const mostLooks, mostSurveys, mostProbes, mostVaried = 2, 2, 4, 2
	switch {
	case a.status == missed && !guessedWrong(a), a.Plans && a.status == succeeded:
		return
	case a.status == succeeded && a.looks && !a.Requests && a.Kind != agent.StepFetch && j.failures > 0 && j.looks < mostLooks:
		j.looks++
		return
	case a.status == succeeded || a.round.improved:
		j.waited()
		return
	case a.edited():
		j.waited()
	}
	if a.unheeded && j.failures > 0 {
		j.unreported = check.KeepLast(j.unreported, 4*remembered, a.N)
		return
	}
	j.failures++
	j.interrupted, j.looks = j.interrupted || j.looks > 0, 0
	j.unreported = check.KeepLast(j.unreported, 4*remembered, a.N)
	surveys := j.failures > 1 && a.Verifies() && !a.round.familiar && j.excused < mostSurveys
	if a.Verifies() && !slices.Contains(j.dirs, a.Intent.Dir) {
		surveys = surveys || len(j.dirs) > 0 && !a.failure.Class.Lasts()
		j.dirs = check.KeepLast(j.dirs, remembered, a.Intent.Dir)
	}
	retries := j.failures == 1 && a.failure.Class.Family == outcome.FamilyNetwork
	probes := a.status == missed && j.excused < mostProbes
	excused := surveys || retries || probes
	j.excused += oneIf(excused)
	j.varied += oneIf(j.varies(a) && !excused)

	counted := j.failures - j.excused - oneIf(j.interrupted)
	severity := grade(j.pass, counted, spiralFailures, spiralHigh)
	if severity == agent.SeverityMedium && counted-min(j.varied, mostVaried) < j.pass.Setting(spiralFailures) {
		severity = 0
	}
	if severity == 0 && j.failures >= j.pass.Setting(spiralFailures) && !j.interrupted {
		severity = agent.SeverityLow
	}
	if severity > 0 {
		j.pass.Report(check.Report{Severity: severity, Steps: j.unreported,
			Message: check.Say("%d attempts in a row failed, the last with: %s", j.failures, a.complaint())})
		j.unreported = nil
	}
}

// varies reports whether a failure after the first is of another call and has another error than all before it.
func (j *spiralJudge) varies(a *attempt) bool {
	errors := uint64(a.failure.Shape)
	isNew := len(j.tried) > 0 && !slices.Contains(j.tried, a.key) && !slices.Contains(j.tried, errors)
	j.tried = check.KeepLast(check.KeepLast(j.tried, remembered, a.key), remembered, errors)
	return isNew
}

// guessedWrong tells a look at a file that is not there from a question whose answer is no.
func guessedWrong(a *attempt) bool {
	isSearchTool := a.Kind == agent.StepSearch && a.Command == ""
	return a.failure.Failing > 0 && a.Job == "" && !isSearchTool && !a.unheeded
}

func (j *spiralJudge) intended() { j.waited() }

func (j *spiralJudge) waited() {
	*j = spiralJudge{pass: j.pass}
	j.pass.ResolveAll()
}
