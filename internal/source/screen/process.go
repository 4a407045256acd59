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

	// names are those that the paths stand for. They are worked out once for all detectors.
	names []string
}

// withNames fills in the names, and drops what only looks like a path.
func (c Command) withNames() Command {
	if c.names != nil {
		return c
	}
	c.Paths, c.names = slices.DeleteFunc(slices.Clone(c.Paths), isCommandLine), []string{}
	for _, file := range c.Paths {
		for _, name := range []string{commandName(file), unpackagedName(file)} {
			if !slices.Contains(c.names, name) {
				c.names = append(c.names, name)
			}
		}
	}
	return c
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
	if !rule.isProgram(c.withNames()) {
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

func (p *processRule) isProgram(c Command) bool {
	for _, glob := range p.Names {
		for _, name := range c.names {
			if matched, _ := path.Match(glob, name); matched { // the syntax was checked on loading
				return true
			}
		}
	}
	return slices.ContainsFunc(p.Paths, func(part string) bool {
		return slices.ContainsFunc(c.Paths, func(file string) bool { return strings.Contains(file, part) })
	})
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
	// packagersMarks end the name of a wrapped file, or of one for a platform.
	packagersMarks = strings.Fields(`wrapped unwrapped real orig bin exe js mjs cjs
		linux darwin macos apple unknown musl gnu x64 x86 64 amd64 arm64 aarch64 baseline`)
	versionSuffix = text.LazyRegexp(`[-_@]v?\d+\.\d+\.\d+(?:-(?:alpha|beta|rc|preview|nightly)[\d.]*)?$`)
	// cutWrapped is a Nix wrapper's name that the kernel has cut short.
	cutWrapped = text.LazyRegexp(`^\.+(.+)-(?:un)?wr(?:a|ap|app|appe)?$`)
)

// unpackagedName is commandName without what a packager has added.
func unpackagedName(file string) string {
	const maxNameBytes = 255 // of a file; a longer one is a process's title
	if len(path.Base(file)) > maxNameBytes {
		return commandName(file)
	}
	if base := path.Base(file); base[0] == '.' {
		file = cutWrapped().ReplaceAllString(base, "$1")
	}
	for name := commandName(file); ; {
		shorter := strings.TrimRight(name, "_") // Nix adds one each time that it wraps again
		if i := strings.LastIndexAny(shorter, "-_."); i >= 0 && slices.Contains(packagersMarks, shorter[i+1:]) {
			name = shorter[:i]
		} else if strings.Count(name, ".") > 1 && versionSuffix().MatchString(name) {
			name = versionSuffix().ReplaceAllString(name, "")
		} else {
			return name
		}
	}
}

// mayShowShell reports whether the command shows the screen of a program that runs elsewhere.
func mayShowShell(command string) bool {
	relays := []string{"ssh", "mosh-client", "docker", "podman", "kubectl", "sudo", "su", "tmux"}
	return slices.Contains(relays, commandName(command))
}
