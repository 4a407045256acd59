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
		Long: `Add the hooks to the settings of PROGRAM (` + hookedPrograms() + `), or of each of those that you have,
in the folder of every account. A variable such as CLAUDE_CONFIG_DIR picks one account.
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
			targets, err := e.hookTargets(cmd.Context(), args, o, true)
			if err != nil {
				return err
			}
			status := func(t install.Target) (install.Status, error) { return t.Status(cmd.Context(), t.Dialect) }
			targets = slices.DeleteFunc(targets, install.Target.IsLeftOut)
			statuses, err := e.forEachTarget(targets, o, status, e.printHooksStatus)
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

// hookTargets lists the settings of every account with the program that the arguments name, or with all.
func (e *env) hookTargets(ctx context.Context, args []string, o hooksOptions, readOnly bool) ([]install.Target, error) {
	dialects, err := chosenDialects(args, o)
	if err != nil {
		return nil, err
	}
	dirs, err := e.dirs()
	if err != nil {
		return nil, err
	}
	binary, err := install.OwnBinary()
	if err != nil {
		return nil, fmt.Errorf("cannot find agentwatch's own file: %w; run it by its full path", err)
	}
	accounts, err := e.reach().Accounts(ctx)
	if err != nil {
		return nil, err
	}
	accounts.ReadOnly = readOnly
	installer := install.Installer{
		Places: accounts.Places, Binary: binary, Receipts: dirs.HookReceipts(), DryRun: o.dryRun,
	}
	folders := accounts.Folders()
	var targets []install.Target
	for _, dialect := range dialects {
		// A variable that names a folder picks that account alone.
		if home := program.HomeOf(dialect.Program); home != nil && e.getenv(home.Variable) != "" {
			delete(folders, dialect.Program)
		}
		targets = append(targets, installer.Targets(dialect, folders[dialect.Program])...)
	}
	return targets, nil
}

func chosenDialects(args []string, o hooksOptions) (dialects []*hook.Dialect, err error) {
	if len(args) == 0 {
		return program.Hooks, nil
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
	return []*hook.Dialect{dialect}, err
}

func (e *env) installHooks(ctx context.Context, args []string, parts install.Parts, o hooksOptions) error {
	targets, err := e.hookTargets(ctx, args, o, o.dryRun)
	if err != nil {
		return err
	}
	targets = slices.DeleteFunc(targets, func(t install.Target) bool {
		if t.IsLeftOut() {
			e.remark("%s: left out %s, as %s; if you use it, install with %s set to it",
				t.Dialect.Program, e.tilde(t.Dir), t.Unused, program.HomeOf(t.Dialect.Program).Variable)
		}
		return t.IsLeftOut() || len(args) == 0 && !t.Uses(t.Dialect)
	})
	if len(targets) == 0 {
		return fmt.Errorf("found none of %s; name one, as in 'agentwatch hooks install claude'", hookedPrograms())
	}
	if binary := targets[0].Binary; install.IsTemporary(binary) {
		e.remark("the hooks will call %s, which 'go run' deletes; use 'go install', then install the hooks again",
			binary)
	}
	add := func(t install.Target) (install.Status, error) { return t.Install(ctx, t.Dialect, parts) }
	statuses, err := e.forEachTarget(targets, o, add, func(statuses []install.Status) { e.printInstalled(statuses, o) })
	e.remarkWithoutDaemon(ctx, statuses)
	return err
}

func (e *env) uninstallHooks(ctx context.Context, args []string, o hooksOptions) error {
	targets, err := e.hookTargets(ctx, args, o, true)
	if err != nil {
		return err
	}
	parts := install.Parts{LoopBreaker: choose(o.loopBreaker, install.Off), StatusLine: choose(o.statusLine, install.Off)}
	remove := func(t install.Target) (install.Status, error) { return t.Uninstall(ctx, t.Dialect, parts) }
	targets = slices.DeleteFunc(targets, install.Target.IsLeftOut)
	_, err = e.forEachTarget(targets, o, remove, func(statuses []install.Status) { e.printUninstalled(statuses, o) })
	return err
}

// forEachTarget goes on after settings that are broken, and fails at the end.
func (e *env) forEachTarget(
	targets []install.Target, o hooksOptions,
	work func(install.Target) (install.Status, error), show func([]install.Status),
) ([]install.Status, error) {
	var statuses []install.Status
	var failure error
	for _, target := range targets {
		status, err := work(target)
		if statuses = append(statuses, status); err != nil {
			failure = exitCode(exitCouldNotRun)
		}
	}
	if !o.json {
		show(statuses)
	} else if err := e.printJSON(statuses); err != nil {
		return nil, err
	}
	var said []string
	for _, status := range statuses {
		for _, remark := range slices.Concat(status.Problems, status.Notices) {
			if line := status.Program + ": " + remark; !slices.Contains(said, line) { // accounts may have one in common
				said = append(said, line)
				e.remark("%s", line)
			}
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
