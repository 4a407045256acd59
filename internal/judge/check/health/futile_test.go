package health

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

func TestOnlyStepsWithoutProgressAreFutile(t *testing.T) {
	// A step is "edit", "read", or the output of a test run, which passes if it is "ok".
	for steps, want := range map[string][]int{
		"KeyError: a|KeyError: a|KeyError: a":                                {1, 2, 3},
		"edit|KeyError: a|edit|TypeError: b|edit|ValueError: c|edit|ok":      nil,
		"edit|KeyError: a|edit|KeyError: a|edit|TypeError: b":                {3, 4},
		"5 failed, 1 passed|edit|3 failed, 3 passed|edit|1 failed, 5 passed": nil,
		"read|read|read": {2, 3},
	} {
		futile := map[int]bool{}
		engine := check.New([]*check.Check{MarkFutile(futile)}, check.Options{})
		for i, what := range strings.Split(steps, "|") {
			step := &agent.Step{N: i + 1, Kind: agent.StepKind(what), Result: agent.Result{Outcome: agent.OutcomeOK}}
			switch what {
			case "edit", "read":
				step.Paths, step.Written = []string{"/shop/a.py"}, strings.Repeat("x", i)
			case "ok":
				step.Kind, step.Command = agent.StepCommand, "pytest"
			default:
				step.Kind, step.Command, step.Output, step.Outcome = agent.StepCommand, "pytest", what, agent.OutcomeFailed
			}
			engine.Feed(agent.StepEnded{Step: step})
		}
		if got := slices.Sorted(maps.Keys(futile)); !slices.Equal(got, want) {
			t.Errorf("%s: steps %v are futile, want %v", steps, got, want)
		}
	}
}
