// Package usage reads from the tree of commands what --help, the man pages and the command reference all show.
package usage

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Commands lists a command and those below it that its help shows.
func Commands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, sub := range Children(cmd) {
		all = append(all, Commands(sub)...)
	}
	return all
}

// Children are the commands directly below one that its help shows.
func Children(cmd *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(cmd.Commands()), func(sub *cobra.Command) bool { return !sub.IsAvailableCommand() })
}

// Synopsis is the usage line, without the "[flags]" that every command would have.
func Synopsis(cmd *cobra.Command) string {
	line := strings.TrimSuffix(cmd.UseLine(), " [flags]")
	if cmd.HasAvailableSubCommands() && line == cmd.CommandPath() {
		line += " [COMMAND]"
	}
	return line
}

// Description gives the help's paragraphs. An indented one is laid out by its author.
func Description(cmd *cobra.Command) []string {
	if cmd.Long == "" {
		return []string{cmd.Short + "."}
	}
	var paragraphs []string
	wasIndented := false
	for line := range strings.SplitSeq(strings.TrimSpace(cmd.Long), "\n") {
		last := len(paragraphs) - 1
		if last < 0 || line == "" || IsIndented(line) != wasIndented {
			paragraphs = append(paragraphs, line)
		} else {
			paragraphs[last] = strings.TrimPrefix(paragraphs[last]+"\n"+line, "\n")
		}
		wasIndented = IsIndented(line)
	}
	return slices.DeleteFunc(paragraphs, func(paragraph string) bool { return paragraph == "" })
}

// IsIndented reports whether a paragraph is to be shown as it is.
func IsIndented(s string) bool { return strings.HasPrefix(s, " ") }

// Example gives the examples without their indent.
func Example(cmd *cobra.Command) string {
	return strings.ReplaceAll("\n"+strings.TrimRight(cmd.Example, "\n"), "\n  ", "\n")[1:]
}

// Option is a flag as a manual shows it.
type Option struct{ Names, Value, Help string }

// Options lists the flags, all but --help.
func Options(flags *pflag.FlagSet) (all []Option) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		o := Option{Names: "--" + flag.Name}
		if flag.Shorthand != "" {
			o.Names = "-" + flag.Shorthand + ", " + o.Names
		}
		o.Value, o.Help = pflag.UnquoteUsage(flag)
		if o.Value == "string" {
			o.Value = "value" // the help names no placeholder
		}
		o.Value = strings.ToUpper(o.Value)
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
			o.Help += " (default " + flag.DefValue + ")"
		}
		all = append(all, o)
	})
	return all
}

// Exit is an exit code that is a command's own verdict.
type Exit struct {
	Code    int
	Meaning string
}

// CommonExits holds for every command.
const CommonExits = "0 is success, and 3 means that the command could not run."

// Verdicts declares what exit code 1 means, and then 2. It is the value of a command's Annotations.
func Verdicts(meanings ...string) map[string]string {
	annotations := map[string]string{}
	for i, meaning := range meanings {
		annotations[exitKey(i+1)] = meaning
	}
	return annotations
}

// Exits gives the verdicts that a command has declared.
func Exits(cmd *cobra.Command) (exits []Exit) {
	for code := 1; cmd.Annotations[exitKey(code)] != ""; code++ {
		exits = append(exits, Exit{code, cmd.Annotations[exitKey(code)]})
	}
	return exits
}

func exitKey(code int) string { return "exit " + strconv.Itoa(code) }
