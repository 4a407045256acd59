package health

import (
	"path"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	rotSteps = count("steps", 50, "Steps for which a changed file goes unmentioned")
	rotFiles = check.Setting{Name: "files", Default: 2, Min: 1, Max: 100, Doc: "The number of such files"}
)

var contextRot = &check.Check{
	Name:        "context_rot",
	Category:    agent.CategoryContext,
	Description: "Files that it changed early on seem to be forgotten.",
	Details: "Low when 2 files were edited in this request and, for 50 steps since, neither touched nor covered by " +
		"a passing test or build. Medium if an error names one of them, and comes back while that file is " +
		"still left alone. Prose does not count.",
	Advice:   "Remind it of what it has changed, or start a fresh session with a short summary of where things stand.",
	Settings: []check.Setting{rotSteps, rotFiles},
	Watch:    eachRequest(func(pass *check.Pass) judge { return &rotJudge{pass: pass} }),
}

type untestedEdit struct{ step, touched int }

type rotJudge struct {
	pass   *check.Pass
	edited recent[string, untestedEdit] // the file touched longest ago comes first
}

func (j *rotJudge) see(a *attempt) {
	if a.passed() {
		j.edited = recent[string, untestedEdit]{}
	}
	for _, file := range a.files {
		if a.edited() && !isProse(file) || j.edited.find(file) != nil {
			edit, known := j.edited.use(file)
			edit.touched = a.index
			if !known {
				edit.step = a.N
			}
		}
	}
	var steps []int
	var named string
	for _, item := range j.edited.items {
		if a.index-item.value.touched < j.pass.Setting(rotSteps) {
			break
		}
		steps = append(steps, item.value.step)
		if a.status == failed && a.round.familiar && strings.Contains(a.failure.Line, path.Base(item.key)) {
			named = item.key
		}
	}
	switch {
	case len(steps) < j.pass.Setting(rotFiles):
		j.pass.ResolveAll()
	case named != "":
		j.pass.Report(check.Report{Severity: agent.SeverityMedium, Steps: append(steps, a.N), Message: check.Say(
			"An error keeps naming %s, which it changed long ago and has not looked at since.", relative(j.pass, named))})
	case !j.pass.Active(""):
		j.pass.Report(check.Report{Severity: agent.SeverityLow, Steps: steps, Message: check.Say(
			"It changed %d files, among them %s, and has neither tested nor touched them for %d steps.",
			len(steps), relative(j.pass, j.edited.items[0].key), j.pass.Setting(rotSteps))})
	}
}
