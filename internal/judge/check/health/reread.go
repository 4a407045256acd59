package health

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	rereadLow    = count("reads", 3, "Identical reads at low")
	rereadMedium = count("medium_reads", 5, "Identical reads at medium")
)

var reread = &check.Check{
	Name:        "reread",
	Category:    agent.CategoryProgress,
	Description: "A file is read again and again, though it has not changed.",
	Details: "Counts reads of the same part of a file that show the same text, at most 15 steps apart. Low at 3 and " +
		"medium at 5. An edit, a compaction or a wait starts the count again, and neither log files, pictures nor other parts of a long file count.",
	Advice:   "Tell it what to look for in the file, or what to change next.",
	Settings: []check.Setting{rereadLow, rereadMedium},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &rereadJudge{tallies[uint64, struct{}]{pass: pass}}
	}),
}

type rereadJudge struct{ tallies[uint64, struct{}] }

func (j *rereadJudge) see(a *attempt) {
	const gap = 15
	j.expire(a, gap)
	if a.edited() {
		j.endAll()
	}
	if a.Kind != agent.StepRead || a.status != succeeded || len(a.files) == 0 {
		return
	}
	if !a.repeated {
		j.end(a.key)
	}
	reads := j.add(a.key, a, a.N)
	if severity := grade(j.pass, reads.count, rereadLow, rereadMedium); severity > 0 {
		j.report(reads, severity-1, check.Say("%s was read %d times and did not change.", relative(j.pass, a.files[0]), reads.count))
	}
}

func (j *rereadJudge) waited()    { j.endAll() }
func (j *rereadJudge) compacted() { j.endAll() }
