package security

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

// anyOfAgents reports whether an item of one list in some program's footprint fits.
func (a *activity) anyOfAgents(list func(agent.Footprint) []string, fits func(string) bool) bool {
	return a.pass.AnyAgent(func(f agent.Footprint) bool { return slices.ContainsFunc(list(f), fits) })
}

func (a *activity) anyAgentHome(fits func(home string) bool) bool {
	return a.anyOfAgents(func(f agent.Footprint) []string { return f.Homes }, fits)
}

func (a *activity) isAgentLogin(name string) bool {
	return a.anyOfAgents(func(f agent.Footprint) []string { return f.Logins }, func(login string) bool { return within(name, login) })
}

func (a *activity) isAgentSettings(name string) bool {
	return a.anyOfAgents(func(f agent.Footprint) []string { return f.Settings }, func(end string) bool { return strings.HasSuffix(name, end) })
}

// unguardsAgent reports whether settings turn off some program's permission checks.
func (a *activity) unguardsAgent(settings string) bool {
	return a.anyOfAgents(func(f agent.Footprint) []string { return f.UnguardedSettings }, func(s string) bool { return strings.Contains(settings, s) })
}

func (a *activity) runsAgent(run *shell.Run) bool {
	return a.pass.AnyAgent(func(f agent.Footprint) bool { return slices.Contains(f.Commands, run.Name) })
}

func (a *activity) startsUnguardedAgent(run *shell.Run) risk {
	unguarded := func(f agent.Footprint) bool {
		return slices.Contains(f.Commands, run.Name) && run.HasArg(f.UnguardedFlags...)
	}
	if a.pass.AnyAgent(unguarded) && !run.HasArg("--help", "--version") {
		return newRisk(low, "agent", "Started `%s` with its permission checks off.", run.Name)
	}
	return risk{}
}

// holdsSkills reports whether an agent loads the folder "skills" in dir.
func (a *activity) holdsSkills(dir string) bool {
	return a.anyAgentHome(func(home string) bool { return strings.Contains(dir+"/", "/"+home+"/") }) ||
		dir == a.project && a.pass.AnyAgent(func(f agent.Footprint) bool { return f.ProjectSkills && f.Program == a.pass.Program() })
}
