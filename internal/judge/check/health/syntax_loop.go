package health

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

var (
	syntaxErrors = count("errors", 3, "Syntax or import errors, at medium")
	syntaxHigh   = count("high_errors", 6, "Syntax or import errors, at high")
)

var syntaxLoop = &check.Check{
	Name:        "syntax_loop",
	Category:    agent.CategoryErrors,
	Description: "The code keeps failing to parse or to import.",
	Details: "Counts the syntax and import errors of one job, at most 15 steps apart. Medium at 3 and high at 6. It " +
		"ends when the job gets further. Installing missing packages one by one, working down a list of " +
		"errors, and running a test again for other parts of its output do not count.",
	Advice:   "Have it read the whole file again, or restore the last version that ran and redo the change in one piece.",
	Settings: []check.Setting{syntaxErrors, syntaxHigh},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &syntaxJudge{tallies[string, struct{}]{pass: pass}}
	}),
}

type syntaxJudge struct{ tallies[string, struct{}] }

func (j *syntaxJudge) see(a *attempt) {
	const gap = 15
	j.expire(a, gap)
	family := a.failure.Class.Family
	isSyntax := family == outcome.FamilySyntax || family == outcome.FamilyImport
	editedFiles := slices.ContainsFunc(a.round.fixes, func(fix change) bool { return len(fix.files) > 0 })
	nextPackage := family == outcome.FamilyImport && !a.round.familiar && len(a.round.fixes) > 0 && !editedFiles
	// An error of no known kind may well be one more of syntax, in unfamiliar words.
	gotFurther := !isSyntax && (family != outcome.FamilyUnknown || a.failure.Passing > 0)
	j.endIf(func(job string, _ *tally[struct{}]) bool {
		return settles(a, job) || job == a.Job && a.status == failed && (gotFurther || nextPackage || a.round.improved && a.failure.Counted)
	})
	if a.status != failed || a.unheeded || a.Job == "" || !isSyntax {
		return
	}
	if j.held.find(a.Job) != nil && a.Verifies() && len(a.round.fixes) == 0 && !a.repeated {
		return // the same run again, for another part of its output
	}
	seen := j.add(a.Job, a, stepsOf(a)...)
	j.report(seen, grade(j.pass, seen.count, syntaxErrors, syntaxHigh),
		check.Say("%d runs in a row stopped on a syntax or import error: %s", seen.count, a.complaint()))
}
