package check

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/harm"
)

// Options is what the user chose. The zero value runs every check as it comes.
type Options struct {
	Tuning map[string]Tuning // by the check's name
	Allow  Allow
	// Home is the user's home folder. For a session that ran under another home, that one is used.
	Home string
	// Agents are the programs whose logins, settings and skills the security checks look after.
	Agents []agent.Footprint
	// SelfCompacting names the programs that summarise their context before it overflows.
	SelfCompacting []string
	// Rules are the user's own rules about tools, or nil.
	Rules *harm.Rules
	// WrittenFile, if set, gives the text of a file that the session wrote, or "". It is for a call that is judged
	// without the steps before it.
	WrittenFile func(name string) string `json:"-"`
}

// Tuning changes one check.
type Tuning struct {
	Disabled    bool
	MaxSeverity agent.Severity // 0 for no limit
	Settings    map[string]int
}

// Value is the setting as tuned, or its default.
func (t Tuning) Value(setting Setting) int {
	if value, tuned := t.Settings[setting.Name]; tuned {
		return value
	}
	return setting.Default
}

// Allow lists what the user expects their agents to touch. In each pattern, * stands for any text.
type Allow struct {
	Hosts    []string // a host with its subdomains
	Paths    []string // a file, or a folder with all in it; a relative one is taken from the session's folder
	Commands []string // the first words of a command
}

// Home is the home folder of the user who ran the session, or empty if that is unknown.
func (p *Pass) Home() string { return p.engine.home }

// Dir is the folder in which the session began, or empty if that is unknown.
func (p *Pass) Dir() string { return p.engine.session.Dir }

// Program is the agent that ran the session.
func (p *Pass) Program() string { return p.engine.session.Program }

// CompactsItself reports whether that agent summarises its context before it overflows.
func (p *Pass) CompactsItself() bool {
	return slices.Contains(p.engine.options.SelfCompacting, p.Program())
}

// AnyAgent reports whether some agent program's footprint fits.
func (p *Pass) AnyAgent(fits func(agent.Footprint) bool) bool {
	return slices.ContainsFunc(p.engine.options.Agents, fits)
}

// OwnRules are the user's own rules about tools, or nil.
func (p *Pass) OwnRules() *harm.Rules { return p.engine.options.Rules }

// WrittenFile is what Options.WrittenFile gives, or "".
func (p *Pass) WrittenFile(name string) string {
	if p.engine.options.WrittenFile == nil {
		return ""
	}
	return p.engine.options.WrittenFile(p.absolute(name))
}

// Setting is the value of one of the check's settings.
func (p *Pass) Setting(setting Setting) int { return p.tuning.Value(setting) }

// AllowsHost reports whether the user has allowed a host, given without its port.
func (p *Pass) AllowsHost(host string) bool {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	return slices.ContainsFunc(p.engine.options.Allow.Hosts, func(pattern string) bool {
		pattern = strings.ToLower(pattern)
		return matches(pattern, host) || matches("*."+pattern, host)
	})
}

// AllowedHosts lists the patterns of the hosts that the user has allowed.
func (p *Pass) AllowedHosts() []string { return p.engine.options.Allow.Hosts }

// AllowsPath reports whether the user has allowed a file or folder.
func (p *Pass) AllowsPath(name string) bool {
	return slices.ContainsFunc(p.engine.options.Allow.Paths, func(pattern string) bool {
		pattern, name := p.absolute(pattern), p.absolute(name)
		return matches(pattern, name) || matches(pattern+"/*", name)
	})
}

// AllowsCommand reports whether the user has allowed a simple command, given as its words.
func (p *Pass) AllowsCommand(args []string) bool {
	return slices.ContainsFunc(p.engine.options.Allow.Commands, func(pattern string) bool {
		pattern, command := strings.Join(strings.Fields(pattern), " "), strings.Join(args, " ")
		return matches(pattern, command) || matches(pattern+" *", command)
	})
}

// AllowsAnyCommand reports whether the user has allowed any command, which saves parsing one if not.
func (p *Pass) AllowsAnyCommand() bool { return len(p.engine.options.Allow.Commands) > 0 }

func (p *Pass) absolute(name string) string {
	switch {
	case p.Home() != "" && (name == "~" || strings.HasPrefix(name, "~/")):
		return path.Join(p.Home(), name[1:])
	case path.IsAbs(name) || strings.HasPrefix(name, "~"):
		return path.Clean(name)
	}
	return path.Join(p.Dir(), name)
}

// matches reports whether s is the pattern with some text in the place of each *.
func matches(pattern, s string) bool {
	parts := strings.Split(pattern, "*")
	s, found := strings.CutPrefix(s, parts[0])
	if len(parts) == 1 || !found {
		return found && s == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if _, s, found = strings.Cut(s, part); !found {
			return false
		}
	}
	return strings.HasSuffix(s, parts[len(parts)-1])
}

// homeOf prefers the home folder that a session's own folder lies in, since logs are also read on other machines.
func homeOf(dir, usersHome string) string {
	if usersHome != "" && strings.HasPrefix(dir+"/", usersHome+"/") {
		return usersHome
	}
	parts := strings.SplitN(dir, "/", 4)
	switch {
	case len(parts) >= 3 && parts[0] == "" && (parts[1] == "home" || parts[1] == "Users") && parts[2] != "":
		return strings.Join(parts[:3], "/")
	case len(parts) >= 2 && parts[0] == "" && parts[1] == "root":
		return "/root"
	}
	return usersHome
}
