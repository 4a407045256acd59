package health

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

// MarkFutile is a check that raises nothing, but adds each step that made no progress to a set. A finding also cites
// steps that did, such as a fix that got a test one error further.
func MarkFutile(futile map[int]bool) *check.Check {
	watch := eachRequest(func(*check.Pass) judge { return &futileJudge{futile: futile} })
	return &check.Check{Name: "futile", Category: agent.CategoryProgress, Watch: watch}
}

type futileJudge struct {
	futile  map[int]bool
	lastRun recent[uint64, int] // the step, by call
}

func (j *futileJudge) see(a *attempt) {
	if a.status == succeeded {
		if a.repeated {
			j.futile[a.N] = true
		}
		return
	}
	earlier, _ := j.lastRun.use(a.key)
	switch tests := a.Verifies() || len(a.round.fixes) > 0; {
	case a.round.improved, tests && !a.round.familiar:
		// A new failure is what a run is there to find, and the fixes before it have got past the last one.
	case a.repeated && len(a.round.fixes) == 0:
		j.futile[*earlier], j.futile[a.N] = true, true
	default:
		for _, step := range stepsOf(a) {
			j.futile[step] = true
		}
	}
	*earlier = a.N
}
