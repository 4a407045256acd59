package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"agentwatch/internal/history"
	"agentwatch/internal/source/transcript"
)

// remarkOnSkipped says what of a log could not be read.
func (e *env) remarkOnSkipped(summary history.Summary) {
	if summary.TooLong > 0 {
		e.remarkTooLong(summary.Transcript, summary.TooLong)
	}
	if summary.NotUnderstood != "" {
		e.remark("warning: %s is not understood in full, as %s", summary.Transcript, summary.NotUnderstood)
	} else if others := summary.SkippedLines - summary.TooLong; others > 0 {
		e.remark("%s: skipped %s", summary.Transcript, counted(others, "torn or unknown line"))
	}
}

func (e *env) remarkTooLong(path string, lines int) {
	e.remark("warning: %s: skipped %s longer than the limit of %d MB", path, counted(lines, "line"), transcript.MaxLine>>20)
}

// takeSession lets a command run on one session, which is its argument or --log. The name is empty for the latest.
func takeSession(cmd *cobra.Command, run func(ctx context.Context, name string) error) {
	log := cmd.Flags().StringP("log", "l", "", "the transcript `file`, in place of the argument")
	checkFlag(cmd.Flags(), "log", notEmpty)
	cmd.Args = argCount(0, 1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return run(cmd.Context(), *log)
		case *log != "":
			return errors.New("--log and the argument both name a session; give one of them")
		}
		return run(cmd.Context(), args[0])
	}
}
