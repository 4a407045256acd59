package health

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	thrashRounds = count("rounds", 4, "Rounds that keep ending on a known failure, at medium")
	thrashHigh   = count("high_rounds", 6, "Such rounds at high")
)

var thrash = &check.Check{
	Name:        "thrash",
	Category:    agent.CategoryProgress,
	Description: "Edit, test, fail, on the same file, without getting closer.",
	Details: "Counts rounds in which a file is edited and the same job then fails. Medium after 4 and high after 6 rounds " +
		"that keep ending on failures seen before, whatever their numbers. If each failure is new, it is low after 4 " +
		"and medium after 8. A run that passes, or in which fewer tests fail, starts the count again, as does undoing the edit that broke it. " +
		"A round of more than 4 changes does not count.",
	Advice:   "Stop it and undo the recent edits. Have it explain the failure before it changes anything more.",
	Settings: []check.Setting{thrashRounds, thrashHigh},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &thrashJudge{tallies[jobAndFile, int]{pass: pass}}
	}),
}

type jobAndFile struct{ job, file string }

// thrashJudge keeps the number of rounds that ended on a familiar failure.
type thrashJudge struct{ tallies[jobAndFile, int] }

// roundGap is the number of steps after which a job that is not run again counts as left behind.
const roundGap = 25

func (j *thrashJudge) see(a *attempt) {
	j.expire(a, roundGap)
	j.endIf(func(key jobAndFile, _ *tally[int]) bool {
		return settles(a, key.job) || a.round.improved && key.job == a.Job
	})
	if a.round.improved || a.round.broad {
		return
	}
	var worst *tally[int]
	var worstFile string
	for _, file := range filesOf(a.round.fixes) {
		rounds := j.add(jobAndFile{a.Job, file}, a, stepsOf(a)...)
		if a.round.familiar || rounds.count == 1 {
			rounds.state++
		}
		// Files that are edited together make one episode.
		if worst == nil || rounds.count > worst.count {
			worst, worstFile = rounds, file
		}
	}
	if worst == nil {
		return
	}
	severity := grade(j.pass, worst.state, thrashRounds, thrashHigh)
	if least := j.pass.Setting(thrashRounds); severity == 0 && worst.count >= least {
		severity = min(agent.Severity(worst.count/least), agent.SeverityMedium)
	}
	j.report(worst, severity, check.Say("%d rounds of editing %s have not brought `%s` closer to passing.",
		worst.count, relative(j.pass, worstFile), a.label(j.pass)))
}

// filesOf lists the files that were changed, sorted and each once.
func filesOf(changes []change) []string {
	var files []string
	for _, fix := range changes {
		files = append(files, fix.files...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
