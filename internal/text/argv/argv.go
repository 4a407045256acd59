// Package argv tells the flags of a command line from their values and from its other words.
package argv

import (
	"path"
	"slices"
	"strings"
)

// Syntax says which of a program's flags take a value. A flag that it does not list takes the next word unless that is
// a flag too, so the value of a flag that is newer than the list is never taken for a subcommand.
type Syntax struct {
	// Switches take no value.
	Switches []string
	// ValueFlags take the next word, even one that starts with a dash.
	ValueFlags []string
	// ListFlags take all words up to the next flag.
	ListFlags []string
}

// Flag is one flag with its dashes, and its first value if it has one.
type Flag struct{ Name, Value string }

// Args is a parsed command line, without the program and without all that follows "--".
type Args struct {
	Flags []Flag
	// Words are the arguments that belong to no flag. A subcommand is the first.
	Words []string
}

// Parse reads the arguments that follow the program's name.
func (s Syntax) Parse(args []string) Args {
	var parsed Args
	for {
		flags, rest := s.Leading(args)
		parsed.Flags = append(parsed.Flags, flags...)
		if len(rest) == 0 || rest[0] == "--" {
			return parsed
		}
		parsed.Words, args = append(parsed.Words, rest[0]), rest[1:]
	}
}

// Leading reads the flags at the start. The rest begins with the first other word, or with "--".
func (s Syntax) Leading(args []string) (leading []Flag, rest []string) {
	for len(args) > 0 && args[0] != "--" && isFlag(args[0]) {
		flags, hasValue := s.split(args[0])
		args = args[1:]
		if last := &flags[len(flags)-1]; !hasValue {
			values := s.values(last.Name, args)
			if len(values) > 0 {
				last.Value = values[0]
			}
			args = args[len(values):]
		}
		leading = append(leading, flags...)
	}
	return leading, args
}

// isFlag is false for a prompt that starts with a dash, such as "- fix the tests".
func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return len(name) > 1 && name[0] == '-' && !strings.ContainsAny(name, " \n")
}

// split reads one argument, which is "--name", "--name=value", or short flags together as in "-cp" and "-mopus".
func (s Syntax) split(arg string) (flags []Flag, hasValue bool) {
	name, value, hasValue := strings.Cut(arg, "=")
	if len(name) == 2 || name[1] == '-' || s.lists(name) {
		return []Flag{{name, value}}, hasValue
	}
	for i := 1; i < len(arg); i++ {
		short, rest := "-"+arg[i:i+1], arg[i+1:]
		if !slices.Contains(s.Switches, short) {
			return append(flags, Flag{short, strings.TrimPrefix(rest, "=")}), rest != ""
		}
		flags = append(flags, Flag{Name: short})
	}
	return flags, false
}

func (s Syntax) lists(flag string) bool {
	return slices.Contains(s.Switches, flag) || slices.Contains(s.ValueFlags, flag) || slices.Contains(s.ListFlags, flag)
}

// values gives those of the following arguments that belong to the flag.
func (s Syntax) values(flag string, following []string) []string {
	if len(following) == 0 || slices.Contains(s.Switches, flag) {
		return nil
	}
	n := 0
	if slices.Contains(s.ValueFlags, flag) || !isFlag(following[0]) {
		n = 1
	}
	if slices.Contains(s.ListFlags, flag) {
		for n < len(following) && !isFlag(following[n]) {
			n++
		}
	}
	return following[:n]
}

// Has reports whether the command line fits a glob: "--flag", "--flag=value", "subcommand" or "subcommand another".
func (a Args) Has(glob string) bool {
	if strings.HasPrefix(glob, "-") {
		name, value, hasValue := strings.Cut(glob, "=")
		return slices.ContainsFunc(a.Flags, func(f Flag) bool {
			return matches(name, f.Name) && (!hasValue || matches(value, f.Value))
		})
	}
	globs := strings.Fields(glob)
	return len(globs) > 0 && len(globs) <= len(a.Words) && slices.EqualFunc(globs, a.Words[:len(globs)], matches)
}

func matches(glob, word string) bool {
	// path.Match's star stops at a slash, which is an ordinary character here.
	matched, _ := path.Match(strings.ReplaceAll(glob, "/", "\x00"), strings.ReplaceAll(word, "/", "\x00"))
	return matched
}
