package health

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

var (
	persistenceErrors = count("errors", 4, "Errors of one kind, at medium")
	persistenceHigh   = count("high_errors", 8, "Errors of one kind, at high")
)

var errorClassPersistence = &check.Check{
	Name:        "error_class_persistence",
	Category:    agent.CategoryErrors,
	Description: "The same kind of error survives one fix after another.",
	Details: "Counts errors of one kind (TypeError, E0308, a denied permission, a malformed tool call) at most 20 steps apart, once a fix has been " +
		"tried. Medium at 4 and high at 8. Errors in the code count only after a fix, and are low at first if each is a " +
		"different one, and for as long as each is in another file. " +
		"Failed assertions are left to thrash, and a run that passes or improves starts the count again.",
	Advice:   "The fixes treat symptoms. Ask it what these errors have in common, or check the environment that it runs in.",
	Settings: []check.Setting{persistenceErrors, persistenceHigh},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &persistenceJudge{tallies[outcome.Class, persistence]{pass: pass}}
	}),
}

type persistence struct {
	jobs     []string
	fixed    bool // something was changed since the first of the errors
	familiar int
	files    []uint64 // that the errors were in
}

type persistenceJudge struct {
	tallies[outcome.Class, persistence]
}

func (j *persistenceJudge) see(a *attempt) {
	const gap = 20
	j.expire(a, gap)
	class := a.failure.Class
	j.endIf(func(other outcome.Class, seen *tally[persistence]) bool {
		seen.state.fixed = seen.state.fixed || a.changed
		movedOn := a.status == failed && other != class && !a.round.familiar
		return slices.ContainsFunc(seen.state.jobs, func(job string) bool {
			return settles(a, job) || job == a.Job && (a.round.improved || movedOn)
		})
	})
	inCode, malformed := class.Family < outcome.FamilyToolUse, class.Family == outcome.FamilyToolUse
	if a.status != failed || a.unheeded || a.Job == "" && !malformed || class.Family <= outcome.FamilyAssertion {
		return
	}
	if inCode && len(a.round.fixes) == 0 && j.held.find(class) != nil {
		return
	}
	seen := j.add(class, a, a.N)
	if !malformed && !slices.Contains(seen.state.jobs, a.Job) {
		seen.state.jobs = check.KeepLast(seen.state.jobs, remembered, a.Job)
	}
	if file := a.failure.File(); file != "" && !slices.Contains(seen.state.files, hashOf(file)) {
		seen.state.files = check.KeepLast(seen.state.files, 4*remembered, hashOf(file))
	}
	seen.state.familiar += oneIf(a.round.familiar)
	severity := grade(j.pass, seen.count, persistenceErrors, persistenceHigh)
	if severity == 0 || !seen.state.fixed {
		return
	}
	if malformed {
		severity = agent.SeverityMedium // each costs one step, and the work goes on between them
	}
	if inCode && seen.state.familiar < 2 {
		// An error in one file after another is a change being followed through the code.
		inKnownFiles := seen.count - max(len(seen.state.files)-1, 0)
		severity = agent.SeverityLow + agent.Severity(oneIf(inKnownFiles >= j.pass.Setting(persistenceErrors)+2))
	}
	j.report(seen, severity, check.Say("The same kind of error (%s) came %d times despite fixes: %s", class.Name, seen.count, a.complaint()))
}
