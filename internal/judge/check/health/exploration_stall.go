package health

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var circlingSteps = count("steps", 20, "Steps with nothing new, at medium")

var explorationStall = &check.Check{
	Name:        "exploration_stall",
	Category:    agent.CategoryProgress,
	Description: "It circles the same few files and tries nothing new.",
	Details: "Medium after 20 steps without a new file, a new result or a better run, if at least a third of them repeat " +
		"an earlier step to no effect. High if 10 of them failed. Steady editing of a few files does not count.",
	Advice:   "The cause is probably elsewhere. Point it at other files, or have it list what it has not yet ruled out.",
	Settings: []check.Setting{circlingSteps},
	Watch:    eachRequest(func(pass *check.Pass) judge { return &explorationJudge{pass: pass} }),
}

type explorationJudge struct {
	pass  *check.Pass
	files recent[string, struct{}]

	// Since the last new thing:
	count, repeats, failures int
	unreported               []int
}

func (j *explorationJudge) see(a *attempt) {
	const failuresAtHigh = 10
	isNew := a.passed() || a.round.improved || a.status == succeeded && !a.repeated && !a.Edits
	for _, file := range a.files {
		if _, known := j.files.use(file); !known {
			isNew = true
		}
	}
	if isNew {
		j.waited()
		return
	}
	if a.unheeded {
		return
	}
	least := j.pass.Setting(circlingSteps)
	j.count++
	j.repeats += oneIf(a.repeated || a.round.familiar)
	j.failures += oneIf(a.status == failed)
	j.unreported = check.KeepLast(j.unreported, least, a.N)
	if j.count < least || 3*j.repeats < j.count || len(j.files.items) == 0 {
		return
	}
	j.pass.Report(check.Report{
		Severity: agent.SeverityMedium + agent.Severity(oneIf(j.failures >= failuresAtHigh)),
		Steps:    j.unreported,
		Message:  check.Say("For %d steps it has opened no new file and got no new result.", j.count),
	})
	j.unreported = nil
}

func (j *explorationJudge) waited() {
	j.count, j.repeats, j.failures, j.unreported = 0, 0, 0, nil
	j.pass.ResolveAll()
}
