package health

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	stallLooks  = count("looks", 9, "Looks that show nothing new, at medium")
	stallWindow = count("window", 15, "The number of latest steps among which they are counted")
)

var stall = &check.Check{
	Name:        "stall",
	Category:    agent.CategoryProgress,
	Description: "It keeps reading and searching, but learns and changes nothing.",
	Details: "Medium when 9 of the last 15 steps are reads or searches whose result the agent has already seen, with no " +
		"change among them. Reading many different files is research and does not count.",
	Advice:   "Give it a more specific instruction: which file to look at, or what the next step is.",
	Settings: []check.Setting{stallLooks, stallWindow},
	Watch:    eachRequest(func(pass *check.Pass) judge { return &stallJudge{pass: pass} }),
}

type stallJudge struct {
	pass      *check.Pass
	window    window
	staleTurn int // the turn of the latest look that showed nothing new
}

func (j *stallJudge) see(a *attempt) {
	if a.changed {
		j.waited()
		return
	}
	stale := a.looks && a.repeated
	if stale && j.staleTurn == a.turn {
		return
	} else if stale {
		j.staleTurn = a.turn
	}
	j.window.add(j.pass.Setting(stallWindow), a.N, stale)
	switch least := j.pass.Setting(stallLooks); {
	case stale && j.window.marked >= least:
		j.pass.Report(check.Report{Severity: agent.SeverityMedium, Steps: j.window.markedSteps(), Message: check.Say(
			"%d of its last %d steps only looked again at what it had already seen.", j.window.marked, len(j.window.steps))})
	case j.window.marked <= least/2:
		j.pass.ResolveAll()
	}
}

func (j *stallJudge) waited() {
	j.window = window{}
	j.pass.ResolveAll()
}

func (j *stallJudge) compacted() { j.waited() }
