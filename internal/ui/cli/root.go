// Package cli is the command line. It wires the other packages together, shows their results and decides nothing.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"agentwatch/internal/demo"
	"agentwatch/internal/text"
)

// exitCouldNotRun is the exit code of every failure that is not a command's own verdict.
const exitCouldNotRun = 3

// exitCode ends a command that has already reported its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs the command line of this process and returns its exit code.
func Main() int {
	if args := os.Args[1:]; calledByAgent(args) {
		shield(func(ctx context.Context) { run(ctx, processEnv(), args) })
		return 0
	}
	if play, found := demo.Agent(os.Args[1:]); found {
		return processEnv().playDemoAgent(play)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// Only the first signal is ours; a second one ends a command that is slow to stop.
	context.AfterFunc(ctx, stop)
	return run(ctx, processEnv(), os.Args[1:])
}

func run(ctx context.Context, e *env, args []string) int {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout := &output{writer: e.stdout, stop: stop}
	e.stdout = stdout

	build := newRoot
	if calledByAgent(args) {
		build = newAgentsRoot
	}
	root := build(e)
	if calledByShell(args) {
		e.addCompletions(root)
	}
	root.SetArgs(append([]string{}, keepDashedText(root, args)...)) // cobra takes nil to mean os.Args
	err := root.ExecuteContext(ctx)
	code, isVerdict := errors.AsType[exitCode](err)
	if fault := stdout.fault.Load(); fault != nil {
		err = fmt.Errorf("the output is not complete: %w; make room, or send it elsewhere", *fault)
	} else if err == nil || isVerdict {
		return int(code)
	}
	e.remark("%s", text.OneLine(err.Error()))
	if isVerdict {
		return int(code)
	}
	return exitCouldNotRun
}

// output ends the command at the first write that fails, as on a full disk, so that no command has to check its writes.
type output struct {
	writer io.Writer
	stop   func()
	fault  atomic.Pointer[error]
}

func (o *output) Write(data []byte) (int, error) {
	n, err := o.writer.Write(data)
	if err != nil {
		o.fault.CompareAndSwap(nil, &err)
		o.stop()
	}
	return n, err
}

// Commands is the tree of commands, from which the manual and the completion scripts are made.
func Commands() *cobra.Command { return newRoot(&env{}) }

// newAgentsRoot has only the commands that an agent calls, and waits for.
func newAgentsRoot(e *env) *cobra.Command {
	root := newEmptyRoot(e)
	root.AddCommand(newHookCommand(e), newStatusLineCommand(e))
	return root
}

func newEmptyRoot(e *env) *cobra.Command {
	root := &cobra.Command{
		Use:           "agentwatch",
		Short:         "See which of your coding agents needs you",
		Long:          "See which of your coding agents needs you, which is stuck, which did something risky, and what they cost.\nWithout a command it opens the dashboard on a terminal, and otherwise prints the status.",
		Example:       "  agentwatch\n  agentwatch check\n  agentwatch report",
		Version:       version(),
		Args:          noUnknownCommand,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(e.stdin)
	root.SetOut(e.stdout)
	root.SetErr(e.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.SetHelpFunc(e.printHelp)
	e.addCommonFlags(root)
	return root
}

func newRoot(e *env) *cobra.Command {
	root := newEmptyRoot(e)
	addStatusAsDefault(e, root)
	addDashboardAsDefault(e, root)
	addTopic := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	addTopic("See your agents", newStatusCommand(e), newExplainCommand(e), newWatchCommand(e), newWatchAllCommand(e), newWebCommand(e), newDemoCommand(e))
	addTopic("Answer them", newSendCommand(e), newAnswerCommand(e), newJumpCommand(e))
	addTopic("Be told", newDaemonCommand(e), newHooksCommand(e), newAlertsCommand(e), newMuteCommand(e), newUnmuteCommand(e), newAckCommand(e))
	addTopic("Judge a session", newCheckCommand(e), newSecurityScanCommand(e), newListDetectorsCommand(e), newStepsCommand(e), newReportCommand(e), newScrubCommand(e))
	addTopic("Scripts, teams and other machines", newEventsCommand(e), newWaitCommand(e), newTeamCommand(e), newMCPCommand(e), newHubCommand(e))
	addTopic("Set up", newDoctorCommand(e), newDetectCommand(e), newDetectorsCommand(e), newThemesCommand(e))
	addTopic("Called by agents", newHookCommand(e), newStatusLineCommand(e))
	root.SetCompletionCommandGroupID("Set up")
	addCompletionCommand(root)
	addHelpCommand(root)
	e.addFleetFlag(root) // after every command
	return root
}
