package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"agentwatch/internal/config"
	"agentwatch/internal/judge/score"
)

// explainFlagError words pflag's errors as ours are.
func explainFlagError(cmd *cobra.Command, err error) error {
	// The flags after a misspelt command are not what is wrong.
	if args := cmd.Flags().Args(); cmd.HasSubCommands() && len(args) > 0 {
		return noUnknownCommand(cmd, args)
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	}
	flag, value := invalid.GetFlag(), invalid.GetValue()
	switch flag.Value.Type() {
	case "int", "int64":
		return fmt.Errorf("--%s takes a whole number, not %q; see '%s --help'", flag.Name, value, cmd.CommandPath())
	case "bool":
		return fmt.Errorf("--%s takes true or false, not %q; give it alone to turn it on", flag.Name, value)
	}
	return fmt.Errorf("--%s %q: %w", flag.Name, value, invalid.Unwrap())
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// duration is a flag's length of time, written as in the config.
type duration time.Duration

func addDurationFlag(cmd *cobra.Command, value *time.Duration, name string, usual time.Duration, help string) {
	*value = usual
	cmd.Flags().Var((*duration)(value), name, help)
}

func (d *duration) Set(written string) error {
	parsed, err := config.ParseDuration(written)
	*d = duration(parsed)
	return err
}

func (d *duration) String() string {
	return strings.Replace(time.Duration(*d).String(), "h0m0s", "h", 1)
}
func (*duration) Type() string { return "duration" }

// checkedValue is a flag's value that is tested before it is set.
type checkedValue struct {
	pflag.Value
	check func(string) error
}

func (v checkedValue) Set(written string) error {
	if err := v.check(written); err != nil {
		return err
	}
	return v.Value.Set(written)
}

func checkFlag(flags *pflag.FlagSet, name string, check func(string) error) {
	flag := flags.Lookup(name)
	flag.Value = checkedValue{flag.Value, check}
}

// notEmpty keeps a script's unset variable from meaning the default.
func notEmpty(path string) error {
	if path == "" {
		return errors.New("it is empty; give a path, or leave the flag out")
	}
	return nil
}

// addCommonFlags adds the flags of every command.
func (e *env) addCommonFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&e.tmuxSockets, "tmux-socket", nil, "watch only the tmux server at this `PATH` (repeatable; or AGENTWATCH_TMUX_SOCKET)")
	checkFlag(flags, "tmux-socket", notEmpty)
	flags.StringVar(&e.theme, "theme", "", "the `name` of the words for scores; see 'agentwatch themes'")
	checkFlag(flags, "theme", func(name string) error {
		if _, known := score.ThemeNamed(name); !known {
			return errors.New("there is no such theme; 'agentwatch themes' lists them")
		}
		return nil
	})
}

// addFleetFlag gives --fleet to the commands that can honour it, so that any other refuses it.
func (e *env) addFleetFlag(root *cobra.Command) {
	able := []string{
		root.Name(), "status", "events", "wait", "report", "explain", "send", "answer", "mute", "unmute", "ack", "watch", "watch-all", "web", "mcp",
	}
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		if slices.Contains(able, cmd.Name()) {
			cmd.Flags().BoolVar(&e.fleet, "fleet", false, "take in every machine of the fleet; see 'agentwatch hub --help'")
		}
	}
}
