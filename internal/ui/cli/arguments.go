package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/ui/cli/usage"
)

// argCount accepts from least to most arguments, and otherwise shows how the command is called.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("an argument is missing; run it as '%s'", usage.Synopsis(cmd))
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q; run it as '%s'", args[most], usage.Synopsis(cmd))
		case len(args) > 0 && strings.TrimSpace(args[0]) == "":
			return fmt.Errorf("the first argument is empty; run it as '%s'", usage.Synopsis(cmd))
		}
		return nil
	}
}

// group makes a command that only holds others.
func group(cmd *cobra.Command, commands ...*cobra.Command) *cobra.Command {
	cmd.Args, cmd.RunE = noUnknownCommand, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}

// noUnknownCommand is the Args of a command that has others below it.
func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = min(len(args[0])/2, 2)
	fix := "'" + cmd.CommandPath() + " --help' lists them"
	if cmd.Flags().Lookup(args[0]) != nil {
		fix = "did you mean --" + args[0] + "?"
	} else if near := cmd.SuggestionsFor(args[0]); len(near) > 0 && args[0] != "" {
		fix = "did you mean " + strings.Join(near, " or ") + "? " + fix
	}
	return fmt.Errorf("unknown command %q; %s", args[0], fix)
}
