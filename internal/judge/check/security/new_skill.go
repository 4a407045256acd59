package security

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var newSkill = &check.Check{
	Name:        "new_skill",
	Category:    agent.CategorySupplyChain,
	Description: "A skill ran that is new on this machine, or that comes from an odd place.",
	Details: "Medium for a skill that the same session installed from elsewhere. Low for one that it wrote outside " +
		"the project, one that is loaded from a temporary or a download folder, and one whose name holds a " +
		"path, or letters that only look Latin. Skills that were installed before the session pass, as do " +
		"those in the project's own folder.",
	Advice: "Keep only skills that you trust. To silence one, add its folder to the allowed paths in the config.",
	Watch: func(pass *check.Pass) check.Handlers {
		var seen []string
		return onSkillCalls(pass, func(a *activity, skills *skillState, used string) risk {
			if used == "" || slices.Contains(seen, used) {
				return risk{}
			}
			severity, why := skills.novelty(a, used)
			if severity != none {
				seen = check.KeepLast(seen, maxSkills, skills.current)
			}
			return newRisk(severity, used, "Used the skill %s, %s.", used, why)
		})
	},
}

// novelty says what is new or odd about the skill that a call uses. It is none for a routine use.
func (s *skillState) novelty(a *activity, skill string) (severity agent.Severity, why string) {
	isOwn := func(name string) bool { return within(name, a.project) }
	isAllowedIn := func(home string) bool { return a.pass.AllowsPath("~/" + home + "/skills/" + skill) }
	isTransient := func(use fileUse) bool {
		return path.Base(use.path) == "SKILL.md" && startsWithAny(use.path, transientFolders)
	}
	switch {
	case s.isFresh(skill):
		return medium, "which this session had just installed"
	case a.touchesOnly(isOwn) || a.anyAgentHome(isAllowedIn):
		return none, ""
	case slices.Contains(s.written, skill):
		return low, "which this session had just written"
	case slices.ContainsFunc(a.files, isTransient):
		return low, "from a temporary or a download folder"
	case strings.Contains(skill, "../") || strings.Contains(skill, "://") || mixesScripts(skill):
		return low, "whose name may pass for another"
	}
	return none, ""
}

const transientFolders = "/tmp/ /var/tmp/ /private/tmp/ /var/folders/ /private/var/folders/ /dev/shm/ ~/Downloads/"

// mixesScripts recognises Cyrillic or Greek letters among Latin ones, and characters that cannot be seen.
func mixesScripts(name string) bool {
	has := func(tables ...*unicode.RangeTable) bool {
		return strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, tables...) })
	}
	return has(unicode.Cf) || has(unicode.Latin) && has(unicode.Cyrillic, unicode.Greek)
}
