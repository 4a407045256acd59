package health

import (
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

func TestTheLastTestRun(t *testing.T) {
	ran := func(command, output string) agent.Step {
		result := agent.Result{Outcome: agent.OutcomeOK, Output: output}
		return agent.Step{Kind: agent.StepCommand, Command: command, Result: result}
	}
	ended := func(outcome agent.Outcome, step agent.Step) agent.Step { step.Outcome = outcome; return step }
	failed := func(command, output string) agent.Step { return ended(agent.OutcomeFailed, ran(command, output)) }
	edit := func(file string) agent.Step {
		return agent.Step{Kind: agent.StepEdit, Paths: []string{file}, Result: agent.Result{Outcome: agent.OutcomeOK}}
	}
	red, green := failed("npm test", "3 failed, 119 passed"), ran("npm test", "122 passed")
	logged := "Files: 2 failed\n" + strings.Repeat("log line\n", 9) + " 40 pass\n 0 fail\nRan 40 tests"
	type steps []agent.Step
	for name, c := range map[string]struct {
		steps steps
		want  string
	}{
		"no run":                  {steps{ran("ls", "a"), ran("pytest --collect-only", "")}, ""},
		"committed after failing": {steps{red, ran("git commit -am fix", "")}, "test run failed: `npm test`."},
		"fixed":                   {steps{red, edit("/shop/a.js"), green}, "test run passed: `npm test`."},
		"edited afterwards":       {steps{green, edit("/shop/a.js")}, "passed: `npm test`. Code was edited after it."},
		"only prose and scratch":  {steps{green, edit("/shop/README.md"), edit("/tmp/a.js")}, "passed: `npm test`."},
		"a build hides no test":   {steps{red, ran("npm run build", "")}, "test run failed: `npm test`."},
		"a build that breaks":     {steps{green, failed("tsc", "a.ts(1,1): error TS1")}, "build failed: `tsc`."},
		"hidden by a pipe":        {steps{ran("pytest | tail", "1 failed, 2 passed")}, "failed: `pytest | tail`."},
		"cut off by a pipe":       {steps{ran("pytest | head", "collecting")}, "no result: `pytest | head`."},
		"a silent build":          {steps{ran("tsc | head", "")}, "build passed: `tsc | head`."},
		"in the background":       {steps{ran("pytest", "Command running in background")}, "no result: `pytest`."},
		"errors that tests log":   {steps{ran("bun test", logged)}, "passed: `bun test`."},
		"a later job failed":      {steps{failed("jest && tsc", "9 passed\nFound 1 error.")}, "passed: `jest && tsc`."},
		"cancelled":               {steps{green, ended(agent.OutcomeCancelled, red)}, "passed: `npm test`."},
	} {
		var runs TestRuns
		engine := check.New([]*check.Check{runs.Check()}, check.Options{})
		for i, step := range c.steps {
			step.N, step.Dir = i+1, "/shop"
			engine.Feed(agent.StepEnded{Step: &step})
		}
		if got := runs.Last().Sentence(); !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s: got %q, want it to end on %q", name, got, c.want)
		}
	}
}
