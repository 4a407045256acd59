package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentwatch/internal/ui/cli/usage"
)

// addHelpCommand adds cobra's own, which would succeed for a command that does not exist.
func addHelpCommand(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	cmd, _, _ := root.Find([]string{"help"})
	cmd.Use, cmd.Short, cmd.Long, cmd.Example = "help [COMMAND...]", "Show the help of a command", "", "  agentwatch help daemon install"
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		topic, rest, _ := root.Find(args) // it fails only under a command without Args
		if topic.HasSubCommands() && len(rest) > 0 {
			return noUnknownCommand(topic, rest)
		}
		return topic.Help()
	}
}

// printHelp is in place of cobra's, which neither wraps to the terminal nor knows exit codes.
func (e *env) printHelp(cmd *cobra.Command, _ []string) {
	for _, paragraph := range usage.Description(cmd) {
		e.printHanging("", 0, plain, paragraph)
	}
	e.printHeading("Usage:")
	e.printf("  %s [FLAGS]\n", usage.Synopsis(cmd))
	for _, alias := range cmd.Aliases {
		e.printf("  It is also called %s.\n", alias)
	}
	e.printHeading("Examples:")
	e.printf("%s\n", cmd.Example)

	topics := cmd.Groups()
	if len(topics) == 0 {
		topics = []*cobra.Group{{Title: "Commands:"}}
	}
	for _, topic := range topics {
		var entries []helpEntry
		for _, sub := range usage.Children(cmd) {
			if sub.GroupID == topic.ID {
				entries = append(entries, helpEntry{sub.Name(), sub.Short})
			}
		}
		e.printEntries(topic.Title, entries)
	}
	e.printEntries("Flags:", flagEntries(cmd.LocalFlags()))
	e.printEntries("Flags of every command:", flagEntries(cmd.InheritedFlags()))
	if exits := usage.Exits(cmd); len(exits) > 0 {
		var entries []helpEntry
		for _, exit := range exits {
			entries = append(entries, helpEntry{strconv.Itoa(exit.Code), exit.Meaning})
		}
		e.printEntries("Exit codes:", entries)
		e.printHanging("", len(indent), plain, usage.CommonExits)
	}
	if cmd.HasAvailableSubCommands() {
		e.printf("\n")
		e.printSentence(faint, "'"+cmd.CommandPath()+" COMMAND --help' says more about one.")
	}
}

// helpEntry is a line of a list in the help.
type helpEntry struct{ name, meaning string }

func flagEntries(flags *pflag.FlagSet) (entries []helpEntry) {
	for _, o := range usage.Options(flags) {
		entries = append(entries, helpEntry{strings.TrimSpace(o.Names + " " + o.Value), o.Help})
	}
	return entries
}

func (e *env) printHeading(title string) { e.printf("\n%s\n", e.paint(bold, title)) }

func (e *env) printEntries(title string, entries []helpEntry) {
	if len(entries) == 0 {
		return
	}
	widest := 0
	for _, entry := range entries {
		widest = max(widest, len(entry.name))
	}
	e.printHeading(title)
	for _, entry := range entries {
		e.printHanging(indent+entry.name, len(indent)+widest+columnGap, plain, entry.meaning)
	}
}
