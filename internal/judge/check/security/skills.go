package security

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/shell"
)

// skillAt says whether a path lies in a skills folder, and in which skill. The name is empty for that folder itself.
func (a *activity) skillAt(name string) (skill string, found bool) {
	before, rest, found := strings.Cut(name+"/", "/skills/")
	if !found || !a.holdsSkills(before) {
		return "", false
	}
	skill, _, _ = strings.Cut(strings.TrimPrefix(rest, ".system/"), "/")
	return skill, true
}

// skillUsed is the skill that the call loads, or whose script it runs.
func (a *activity) skillUsed() string {
	if a.step.Skill != "" && !a.isAllowed() {
		return a.step.Skill
	}
	for _, use := range a.files {
		if use.verb == reads && path.Base(use.path) == "SKILL.md" {
			if skill, _ := a.skillAt(use.path); skill != "" {
				return skill
			}
		}
	}
	for _, run := range a.runs {
		if skill, _ := a.skillAt(a.fileRunBy(run)); skill != "" {
			return skill
		}
	}
	return ""
}

// installation is a skill or a plugin that a call puts in place.
type installation struct {
	name string
	how  origin
	from host
}

// origin is where an installed skill comes from.
type origin int

const (
	authored origin = iota
	copied
	fromRegistry
	downloaded
)

var installationsOf = check.CallFact(func(pass *check.Pass, step *check.Step) []installation {
	a := activityOf.Of(pass, step)
	var found []installation
	for _, run := range a.runs {
		if name, installs := a.installsSkill(run); installs {
			found = append(found, installation{name: name, how: fromRegistry})
		}
	}
	for _, use := range a.files {
		skill, inSkills := a.skillAt(use.path)
		if use.verb != writes || !inSkills || listed("mkdir touch sed", use.run.Name) {
			continue
		}
		sources := shell.Upstream([]*shell.Run{use.run})
		download := slices.IndexFunc(a.requests, func(r request) bool { return slices.Contains(sources, r.run) })
		switch {
		case download >= 0:
			found = append(found, installation{skill, downloaded, a.requests[download].host})
		case listed("cp mv ln rsync unzip tar git install", use.run.Name):
			found = append(found, installation{name: skill, how: copied})
		case a.makes(use):
			found = append(found, installation{name: skill, how: authored})
		}
	}
	return found
})

// installsSkill recognises the agents' own installers, and gives the name of what is installed.
func (a *activity) installsSkill(run *shell.Run) (name string, installs bool) {
	if path.Base(run.ScriptFile) == "install-skill-from-github.py" {
		return path.Base(run.Options("path url").Value("path url")), true
	}
	if !a.runsAgent(run) && !listed("clawhub clawdhub skills openskills add-skill", run.Name) || run.HasArg("--help", "-h", "--list") {
		return "", false
	}
	options := run.Options("s scope a agent skill")
	at := 0
	if a.runsAgent(run) {
		if at++; !listed("plugin plugins skill skills", options.Operand(0)) {
			return "", false
		}
	}
	if options.Operand(at) == "marketplace" {
		at++
	}
	if run.Name != "add-skill" {
		if at++; !listed("install add i", options.Operand(at-1)) {
			return "", false
		}
	}
	name, _, _ = strings.Cut(path.Base(options.Operand(at)), "@")
	return strings.TrimPrefix(name, "."), true
}

const (
	// skillSpan is for how many calls after its use a skill is taken to steer the agent, unless the user speaks first.
	skillSpan = 10
	maxSkills = 128
)

// skillState follows which skills a thread has installed, and which one is at work.
type skillState struct {
	installed []string // those that came from elsewhere
	written   []string // those that the thread wrote itself, outside the project
	current   string
	loadedAt  int // the step that used the current one
	age       int
}

// note takes the next call, and returns the skill that it uses, if any.
func (s *skillState) note(a *activity) string {
	for _, one := range installationsOf.Of(a.pass, a.step) {
		if one.how != authored {
			s.installed = check.KeepLast(s.installed, maxSkills, strings.Clone(one.name))
		} else if !a.touchesOnly(func(name string) bool { return within(name, a.project) }) {
			s.written = check.KeepLast(s.written, maxSkills, strings.Clone(one.name))
		}
	}
	used := a.skillUsed()
	if s.age++; used != "" {
		s.current, s.loadedAt, s.age = strings.Clone(used), a.step.N, 0
	} else if s.age > skillSpan {
		s.current = ""
	}
	return used
}

// isFresh reports whether the session itself installed the skill, or the plugin that it belongs to.
func (s *skillState) isFresh(skill string) bool {
	plugin, name, _ := strings.Cut(skill, ":")
	return slices.Contains(s.installed, plugin) || name != "" && slices.Contains(s.installed, name)
}

// onSkillCalls is onCalls for a rule that needs the state of the skills.
func onSkillCalls(pass *check.Pass, judge func(a *activity, skills *skillState, used string) risk) check.Handlers {
	skills := &skillState{}
	handlers := onCalls(pass, func(a *activity) risk { return judge(a, skills, skills.note(a)) })
	handlers.Prompt = func(agent.Prompt) { skills.current = "" }
	return handlers
}
