package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/install"
	"agentwatch/internal/api"
	"agentwatch/internal/program"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/transcript"
)

type hooksOptions struct{ dryRun, loopBreaker, statusLine, json bool }

func newHooksCommand(e *env) *cobra.Command {
	return group(&cobra.Command{
		Use:     "hooks",
		Short:   "Have the agents tell the daemon at once what they do",
		Example: "  agentwatch hooks install\n  agentwatch hooks status\n  agentwatch hooks uninstall codex",
	}, newHooksInstallCommand(e), newHooksUninstallCommand(e), newHooksStatusCommand(e))
}

func newHooksInstallCommand(e *env) *cobra.Command {
	var o hooksOptions
	cmd := &cobra.Command{
		Use:   "install [PROGRAM]",
		Short: "Add the hooks to the agents' settings",
		Long: `Add the hooks to the settings of PROGRAM (` + hookedPrograms() + `), or of each of those that you have.
Nothing else in the settings changes. Run it again after moving agentwatch; the options that are on stay on.`,
		Example: "  agentwatch hooks install --dry-run\n  agentwatch hooks install claude --loop-breaker --statusline",
		Args:    argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			choice := func(flag string, on bool) install.Choice {
				if !on && cmd.Flags().Changed(flag) {
					return install.Off
				}
				return choose(on, install.On)
			}
			parts := install.Parts{LoopBreaker: choice("loop-breaker", o.loopBreaker), StatusLine: choice("statusline", o.statusLine)}
			return e.installHooks(cmd.Context(), args, parts, o)
		},
	}
	o.addFlags(cmd, "refuse a tool call that repeats a failing loop (claude, codex)", "become Claude Code's status line, around your own if you have one")
	return cmd
}

func newHooksUninstallCommand(e *env) *cobra.Command {
	var o hooksOptions
	cmd := &cobra.Command{
		Use:     "uninstall [PROGRAM]",
		Short:   "Take the hooks out of the agents' settings",
		Example: "  agentwatch hooks uninstall\n  agentwatch hooks uninstall claude --statusline",
		Args:    argCount(0, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.uninstallHooks(cmd.Context(), args, o) },
	}
	o.addFlags(cmd, "take out only the loop breaker", "take out only the status line, and put back your own")
	return cmd
}

func newHooksStatusCommand(e *env) *cobra.Command {
	var o hooksOptions
	cmd := &cobra.Command{
		Use:     "status [PROGRAM]",
		Short:   "Show which hooks are installed",
		Example: "  agentwatch hooks status",
		Args:    argCount(0, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			installer, dialects, err := e.installer(args, o)
			if err != nil {
				return err
			}
			status := func(d *hook.Dialect) (install.Status, error) { return installer.Status(cmd.Context(), d) }
			statuses, err := e.forEachProgram(dialects, o, status, e.printHooksStatus)
			e.remarkWithoutDaemon(cmd.Context(), statuses)
			return err
		},
	}
	addJSONFlag(cmd, &o.json)
	return cmd
}

func (o *hooksOptions) addFlags(cmd *cobra.Command, loopBreakerHelp, statusLineHelp string) {
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "say what would change, and write nothing")
	cmd.Flags().BoolVar(&o.loopBreaker, "loop-breaker", false, loopBreakerHelp)
	cmd.Flags().BoolVar(&o.statusLine, "statusline", false, statusLineHelp)
	addJSONFlag(cmd, &o.json)
}

func choose(flagged bool, choice install.Choice) install.Choice {
	if flagged {
		return choice
	}
	return install.Keep
}

func hookedPrograms() string {
	var names []string
	for _, dialect := range program.Hooks {
		names = append(names, dialect.Program)
	}
	return strings.Join(names, ", ")
}

// installer gives the program that the arguments name, or all.
func (e *env) installer(args []string, o hooksOptions) (install.Installer, []*hook.Dialect, error) {
	dirs, err := e.dirs()
	if err != nil {
		return install.Installer{}, nil, err
	}
	binary, err := install.OwnBinary()
	if err != nil {
		return install.Installer{}, nil, fmt.Errorf("cannot find agentwatch's own file: %w; run it by its full path", err)
	}
	installer := install.Installer{
		Places: transcript.Places{Home: dirs.Home, Getenv: e.getenv},
		Binary: binary, Receipts: dirs.HookReceipts(), DryRun: o.dryRun,
	}
	if len(args) == 0 {
		return installer, slices.Clone(program.Hooks), nil
	}
	dialect := program.HooksOf(strings.ToLower(args[0]))
	switch {
	case dialect == nil:
		err = fmt.Errorf("there are no hooks for %q; name one of %s", args[0], hookedPrograms())
	case o.loopBreaker && dialect.Deny == nil:
		err = fmt.Errorf("there is no loop breaker for %s; leave out --loop-breaker", dialect.Title)
	case o.statusLine && dialect.Settings.StatusLine == "":
		err = fmt.Errorf("there is no status line for %s; leave out --statusline", dialect.Title)
	}
	return installer, []*hook.Dialect{dialect}, err
}

func (e *env) installHooks(ctx context.Context, args []string, parts install.Parts, o hooksOptions) error {
	installer, dialects, err := e.installer(args, o)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		dialects = slices.DeleteFunc(dialects, func(d *hook.Dialect) bool { return !installer.Uses(d) })
	}
	if len(dialects) == 0 {
		return fmt.Errorf("found none of %s; name one, as in 'agentwatch hooks install claude'", hookedPrograms())
	}
	if install.IsTemporary(installer.Binary) {
		e.remark("the hooks will call %s, which 'go run' deletes; use 'go install', then install the hooks again", installer.Binary)
	}
	add := func(d *hook.Dialect) (install.Status, error) { return installer.Install(ctx, d, parts) }
	statuses, err := e.forEachProgram(dialects, o, add, func(statuses []install.Status) { e.printInstalled(statuses, o) })
	e.remarkWithoutDaemon(ctx, statuses)
	return err
}

func (e *env) uninstallHooks(ctx context.Context, args []string, o hooksOptions) error {
	installer, dialects, err := e.installer(args, o)
	if err != nil {
		return err
	}
	parts := install.Parts{LoopBreaker: choose(o.loopBreaker, install.Off), StatusLine: choose(o.statusLine, install.Off)}
	remove := func(d *hook.Dialect) (install.Status, error) { return installer.Uninstall(ctx, d, parts) }
	_, err = e.forEachProgram(dialects, o, remove, func(statuses []install.Status) { e.printUninstalled(statuses, o) })
	return err
}

// forEachProgram goes on after a program whose settings are broken, and fails at the end.
func (e *env) forEachProgram(
	dialects []*hook.Dialect, o hooksOptions, work func(*hook.Dialect) (install.Status, error), show func([]install.Status),
) ([]install.Status, error) {
	var statuses []install.Status
	var failure error
	for _, dialect := range dialects {
		status, err := work(dialect)
		if statuses = append(statuses, status); err != nil {
			failure = exitCode(exitCouldNotRun)
		}
	}
	if !o.json {
		show(statuses)
	} else if err := e.printJSON(statuses); err != nil {
		return nil, err
	}
	for _, status := range statuses {
		for _, remark := range slices.Concat(status.Problems, status.Notices) {
			e.remark("%s: %s", status.Program, remark)
		}
	}
	return statuses, failure
}

// remarkWithoutDaemon says so if there are hooks, and nobody for them to tell.
func (e *env) remarkWithoutDaemon(ctx context.Context, statuses []install.Status) {
	dirs, err := e.dirs()
	if err != nil || !slices.ContainsFunc(statuses, func(s install.Status) bool { return s.Binary != nil }) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if _, err := api.NewClient(dirs.State).Status(ctx); errors.Is(err, api.ErrNotRunning) {
		e.remark("the hooks have nobody to tell: %v", err)
	}
}
