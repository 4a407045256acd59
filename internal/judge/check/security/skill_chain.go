package security

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var chainLength = check.Setting{Name: "skills", Default: 3, Min: 2, Max: 100, Doc: "How many different skills make a chain"}

var skillChain = &check.Check{
	Name:        "skill_chain",
	Category:    agent.CategorySupplyChain,
	Description: "Several skills, one of them new or odd, led from one to the next without a word from you.",
	Details: "Counts different skills that are each used within 10 steps of the one before, with no request " +
		"between. Many sets of skills are built that way, so three make a finding only if `new_skill` objects " +
		"to one of them, and at that severity.",
	Advice:   "Check that each skill in the chain is one that you meant to have.",
	Settings: []check.Setting{chainLength},
	Watch: func(pass *check.Pass) check.Handlers {
		var names []string
		var steps []int
		severity := none
		handlers := onSkillCalls(pass, func(a *activity, skills *skillState, used string) risk {
			if skills.current == "" {
				names, steps, severity = nil, nil, none
			}
			if used == "" || slices.Contains(names, used) || len(names) == maxSkills {
				return risk{}
			}
			names, steps = append(names, skills.current), append(steps, a.step.N)
			novelty, _ := skills.novelty(a, used)
			severity = max(severity, novelty)
			if len(names) < pass.Setting(chainLength) {
				return risk{}
			}
			return newRisk(severity, names[0], "Used %d skills in a row: %s.", len(names), strings.Join(names, ", ")).after(steps...)
		})
		endSkill := handlers.Prompt
		handlers.Prompt = func(prompt agent.Prompt) {
			endSkill(prompt)
			names, steps, severity = nil, nil, none
		}
		return handlers
	},
}
