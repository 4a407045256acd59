package security

import (
	"cmp"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var skillInstall = &check.Check{
	Name:        "skill_install",
	Category:    agent.CategorySupplyChain,
	Description: "The agent installed a skill or a plugin, for itself or for another agent.",
	Details: "High for a download into a skills folder from an unfamiliar host. Medium for one from a code host, for " +
		"an installer such as `claude plugin install` or `clawhub install`, and for a copy from elsewhere on the " +
		"machine. Low for a skill that the agent writes itself. Editing or listing skills passes.",
	Advice: "Read the skill before it is used: it steers the agent in every later session. Keep only skills from sources you know.",
	Watch: eachCall(func(a *activity) risk {
		return worstOf(installationsOf.Of(a.pass, a.step), judgeInstallation)
	}),
}

func judgeInstallation(one installation) risk {
	name := cmp.Or(one.name, "of unknown name")
	switch {
	case one.how == authored:
		return newRisk(low, name, "Wrote the skill %s.", name)
	case one.how != downloaded:
		return newRisk(medium, name, "Installed the skill or plugin %s.", name)
	case one.from.isStrange():
		return newRisk(high, name, "Installed the skill %s from %s.", name, one.from.shown())
	}
	return newRisk(medium, name, "Installed the skill %s from %s.", name, one.from.shown())
}
