package health

import (
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/lab/checktest"
)

func TestChecks(t *testing.T) { checktest.Run(t, Checks()) }

// A loop breaker asks before each call, and must be able to act before the fifth failure.
func TestTheNextCallOfALoopIsKnown(t *testing.T) {
	engine := check.New(Checks(), check.Options{})
	call := func(command string) *agent.Step { return &agent.Step{Kind: agent.StepCommand, Command: command} }
	for n := 1; n <= 4; n++ {
		if _, loops := engine.Continued(call("make deploy")); loops {
			t.Fatalf("call %d is taken for a loop", n)
		}
		for _, command := range []string{"make deploy", "gh pr checks"} {
			step := call(command)
			step.Result = agent.Result{Outcome: agent.OutcomeFailed, Output: "No rule to make target"}
			engine.Feed(agent.StepEnded{Step: step})
		}
	}
	if finding, loops := engine.Continued(call("make deploy 2>&1 | tail")); !loops || !strings.Contains(finding.Message, "No rule") {
		t.Errorf("the fifth call: %v, %+v", loops, finding)
	}
	for _, other := range []string{"make", "gh pr checks"} {
		if _, loops := engine.Continued(call(other)); loops {
			t.Errorf("%s is taken for the loop", other)
		}
	}
}

func FuzzChecks(f *testing.F) {
	f.Add("sed -i s/a/b/ x.go && sleep 1; npx -y jest 2>&1 | tail", "x.go:1:2: undefined: a\n\x1b[31mTests: 1 failed, 2 passed in 0.5s")
	f.Add("git rebase --continue; curl -sf a.b", "CONFLICT (content)")
	f.Fuzz(func(t *testing.T, command, output string) {
		engine := check.New(Checks(), check.Options{})
		for n := 1; n <= 12; n++ {
			step := &agent.Step{N: n, Kind: agent.StepCommand, Command: command, Result: agent.Result{Outcome: agent.OutcomeFailed, Output: output}}
			if n%4 == 0 {
				step.Outcome = agent.OutcomeOK
			}
			engine.Feed(agent.StepEnded{Step: step})
		}
		for _, finding := range engine.Findings() {
			if len(finding.Steps) == 0 || strings.ContainsAny(finding.Message, "\x1b\n") {
				t.Errorf("%s says %q of steps %v", finding.Check, finding.Message, finding.Steps)
			}
		}
	})
}
