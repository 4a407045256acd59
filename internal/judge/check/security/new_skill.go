package security

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var newSkill = &check.Check{
	Name:        "new_skill",
	Category:    agent.CategorySupplyChain,
	Description: "A skill ran for the first time in the session.",
	Details: "Low, as one finding for all of a session's skills. Medium for a skill that the same session installed " +
		"from elsewhere. A skill that you named in a request passes, as do those in the project's own folder.",
	Advice: "Keep only skills that you trust. To silence one, add its folder to the allowed paths in the config.",
	Watch: func(pass *check.Pass) check.Handlers {
		var seen []string
		var request string
		handlers := onSkillCalls(pass, func(a *activity, skills *skillState, used string) risk {
			if used == "" || slices.Contains(seen, used) {
				return risk{}
			}
			seen = check.KeepLast(seen, maxSkills, skills.current)
			isOwn := func(name string) bool { return within(name, a.project) }
			isAllowedIn := func(home string) bool { return pass.AllowsPath("~/" + home + "/skills/" + used) }
			switch {
			case skills.isFresh(used):
				return newRisk(medium, used, "Used the skill %s, which this session had just installed.", used)
			case a.touchesOnly(isOwn) || containsAny(request, "/"+used+" $"+used) || a.anyAgentHome(isAllowedIn):
				return risk{}
			}
			return newRisk(low, "", "Used the skill %s.", used)
		})
		endSkill := handlers.Prompt
		handlers.Prompt = func(prompt agent.Prompt) {
			endSkill(prompt)
			request = prompt.Text
		}
		return handlers
	},
}
