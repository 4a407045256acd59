package risk

import (
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

func TestADialogThatNamesNoCallGetsThePendingOne(t *testing.T) {
	const push = "git push --force origin main"
	unnamed := func(head string) Dialog { return Dialog{Stake: agent.Stake{Head: head}, Dir: project, Home: home} }
	delegation := Call{Step: &agent.Step{Tool: "Agent", Kind: agent.StepSubagent}}
	for name, c := range map[string]struct {
		dialog  Dialog
		pending []Call
		subject string
		level   agent.RiskLevel
	}{
		"the only one":              {unnamed("Proceed?"), []Call{run(push)}, push, agent.RiskHigh},
		"a harmless one":            {unnamed("Proceed?"), []Call{run("npm test")}, "npm test", agent.RiskNone},
		"a file":                    {unnamed("Proceed?"), []Call{file(agent.StepEdit, "cart.js")}, "cart.js", agent.RiskNone},
		"a subagent's":              {unnamed("Proceed?"), []Call{delegation, run(push)}, push, agent.RiskHigh},
		"the one that a hook names": {unnamed("Proceed?"), []Call{run("npm test"), asked(run(push))}, push, agent.RiskHigh},
		"the one in sight":          {unnamed("Run npm test │ cart.js"), []Call{run(push), run("npm test")}, "npm test", agent.RiskNone},
		"only its question fits":    {clipped("Do you want to proceed?"), []Call{run(push)}, push, agent.RiskHigh},
		"one of several":            {unnamed("Proceed?"), []Call{run("npm test"), run(push)}, "", agent.RiskUnknown},
		"another fills the screen":  {clipped("touch a-long-list of-stamps"), []Call{run("npm test")}, "", agent.RiskUnknown},
		"it is a line of another": {Dialog{Stake: agent.Stake{Head: "npm test\nmake", Clipped: true, Parts: []string{"npm test\nmake"}}},
			[]Call{run("npm test")}, "", agent.RiskUnknown},
		"none": {unnamed("Proceed?"), nil, "", agent.RiskUnknown},
	} {
		subject, got := WholeSubject(c.dialog, c.pending), Judge(c.dialog, c.pending, check.Options{})
		if subject != c.subject || got.Level != c.level {
			t.Errorf("%s: got %q, %s; want %q, %s", name, subject, got.Level, c.subject, c.level)
		}
		if subject != "" && got.Hidden == "" {
			t.Errorf("%s: the fingerprint would not tell this call from another", name)
		}
	}
}
