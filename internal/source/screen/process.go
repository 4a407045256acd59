package screen

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text"
	"agentwatch/internal/text/argv"
)

// Command is what a process runs, with any interpreter seen through.
type Command struct {
	// Paths are those of the executable and of the script, as far as they are known. A bare name will do.
	Paths []string
	Args  []string
}

// Role is what a process is to a program.
type Role int

// The roles.
const (
	RoleNone        Role = iota // another program
	RoleHelper                  // a daemon, or a subcommand that runs no agent
	RoleHeadless                // one run without a screen
	RoleInteractive             // the agent with its screen
)

// processRule recognises the program among the running processes.
type processRule struct {
	Names []string `yaml:"names"`
	Paths []string `yaml:"paths"`

	// IgnoreArgs and HeadlessArgs are globs for subcommands and flags. Ignore and Headless match all arguments as text.
	IgnoreArgs   []string `yaml:"ignore_args"`
	HeadlessArgs []string `yaml:"headless_args"`
	Ignore       *expr    `yaml:"ignore"`
	Headless     *expr    `yaml:"headless"`

	// These are the fields of an argv.Syntax.
	Switches   []string `yaml:"switches"`
	ValueFlags []string `yaml:"value_flags"`
	ListFlags  []string `yaml:"list_flags"`

	Marks []string `yaml:"marks"`
}

// changedBy lays a later file's rule over this one. Lists grow, but an expression is the whole rule for its role.
func (p processRule) changedBy(change processRule) processRule {
	if change.Ignore != nil {
		p.IgnoreArgs = nil
	}
	if change.Headless != nil {
		p.HeadlessArgs = nil
	}
	merged := p
	overlay(&merged, change)
	merged.Names = slices.Concat(p.Names, change.Names)
	merged.Paths = slices.Concat(p.Paths, change.Paths)
	merged.IgnoreArgs = slices.Concat(p.IgnoreArgs, change.IgnoreArgs)
	merged.HeadlessArgs = slices.Concat(p.HeadlessArgs, change.HeadlessArgs)
	merged.Switches = slices.Concat(p.Switches, change.Switches)
	merged.ValueFlags = slices.Concat(p.ValueFlags, change.ValueFlags)
	merged.ListFlags = slices.Concat(p.ListFlags, change.ListFlags)
	return merged
}

func (s *source) checkProcess() *FileError {
	rule := &s.def.Process
	if slices.Contains(rule.Paths, "") {
		return s.at("process.paths").errorf("an empty path would match every process; remove it")
	}
	for _, list := range []struct {
		key, noun string
		globs     []string
	}{
		{"names", "name", rule.Names},
		{"ignore_args", "argument", rule.IgnoreArgs},
		{"headless_args", "argument", rule.HeadlessArgs},
	} {
		for _, glob := range list.globs {
			if _, err := path.Match(glob, ""); err != nil {
				return s.at("process."+list.key).errorf("the %s %q is not a valid glob", list.noun, glob)
			}
		}
	}
	for _, list := range []struct {
		key   string
		flags []string
	}{{"switches", rule.Switches}, {"value_flags", rule.ValueFlags}, {"list_flags", rule.ListFlags}} {
		for _, flag := range list.flags {
			if !strings.HasPrefix(flag, "-") || strings.ContainsAny(flag, " =") {
				return s.at("process."+list.key).errorf("%q is not a flag; write it alone, with its dashes", flag)
			}
		}
	}
	return nil
}

func (r *rules) Runs(c Command) Role {
	rule := &r.def.Process
	if !slices.ContainsFunc(c.Paths, rule.isProgram) {
		return RoleNone
	}
	parsed := argv.Syntax{Switches: rule.Switches, ValueFlags: rule.ValueFlags, ListFlags: rule.ListFlags}.Parse(c.Args)
	// One argument a line, so that a prompt which mentions a flag is not that flag.
	lines := make([]string, len(c.Args))
	for i, arg := range c.Args {
		lines[i] = strings.ReplaceAll(arg, "\n", " ")
	}
	switch joined := strings.Join(lines, "\n"); {
	case slices.ContainsFunc(rule.IgnoreArgs, parsed.Has) || rule.Ignore.matchesText(joined):
		return RoleHelper
	case slices.ContainsFunc(rule.HeadlessArgs, parsed.Has) || rule.Headless.matchesText(joined):
		return RoleHeadless
	}
	return RoleInteractive
}

func (p *processRule) isProgram(file string) bool {
	if isCommandLine(file) {
		return false
	}
	name, unpackaged := commandName(file), unpackagedName(file)
	return slices.ContainsFunc(p.Names, func(glob string) bool {
		// The syntax was checked on loading.
		matched, _ := path.Match(glob, name)
		if !matched && unpackaged != name {
			matched, _ = path.Match(glob, unpackaged)
		}
		return matched
	}) || slices.ContainsFunc(p.Paths, func(part string) bool { return strings.Contains(file, part) })
}

// isCommandLine reports whether a process has taken its whole command line as its name, as "npm install @openai/codex"
// has. What looks like a path there is an argument.
func isCommandLine(name string) bool {
	first, _, isPath := strings.Cut(name, "/")
	return isPath && strings.Contains(first, " ")
}

// commandName is the name under which a user would start the file at this path.
func commandName(file string) string {
	name := strings.TrimLeft(path.Base(file), "-.") // a login shell, a Nix wrapper
	for _, suffix := range []string{"-wrapped", ".exe", ".js", ".mjs", ".cjs", ".py", ".sh"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

var (
	// packaging is what packagers add to a program's name: the mark of a wrapped file, a version or a platform.
	packaging = text.LazyRegexp(`(?:-(?:un)?wrapped_*|[-.](?:real|orig|bin)|\.(?:exe|[mc]?js)` +
		`|[-_@]v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc|preview|nightly)[\d.]*)?` +
		`|[-_](?:linux|darwin|macos|apple|unknown|musl|gnu|x64|x86_64|amd64|arm64|aarch64|baseline))+$`)
	// cutWrapped is a Nix wrapper's name that the kernel has cut short.
	cutWrapped = text.LazyRegexp(`^\.+(.+)-(?:un)?wr(?:a|ap|app|appe)?$`)
)

// unpackagedName is commandName without what a packager has added.
func unpackagedName(file string) string {
	if base := path.Base(file); base[0] == '.' {
		file = cutWrapped().ReplaceAllString(base, "$1")
	}
	name := commandName(file)
	if !strings.ContainsAny(name, "-_.@") {
		return name
	}
	return packaging().ReplaceAllString(name, "")
}

// mayShowShell reports whether the command shows the screen of a program that runs elsewhere.
func mayShowShell(command string) bool {
	return slices.Contains([]string{"ssh", "mosh-client", "docker", "podman", "kubectl", "sudo", "su", "tmux"}, commandName(command))
}
