package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/api"
	"agentwatch/internal/text"
)

type muteOptions struct {
	length     time.Duration
	undo, json bool
}

func newMuteCommand(e *env) *cobra.Command {
	var options muteOptions
	cmd := &cobra.Command{
		Use:     "mute AGENT",
		Short:   "Silence an agent's alerts",
		Long:    "Silence an agent's alerts, for a time or for as long as it runs. 'agentwatch unmute' undoes it.",
		Example: "  agentwatch mute shop\n  agentwatch mute %3 --for 30m",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("for") && options.length <= 0 {
				return errors.New("--for must be more than zero, such as 30m; to end a mute, run 'agentwatch unmute'")
			}
			return e.mute(cmd.Context(), args[0], options)
		},
	}
	addDurationFlag(cmd, &options.length, "for", 0, "how long, such as 30m or 2h (default as long as the agent runs)")
	addJSONFlag(cmd, &options.json)
	return cmd
}

func newUnmuteCommand(e *env) *cobra.Command {
	options := muteOptions{undo: true}
	cmd := &cobra.Command{
		Use:     "unmute AGENT",
		Short:   "Let a muted agent's alerts through again",
		Example: "  agentwatch unmute shop",
		Args:    argCount(1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return e.mute(cmd.Context(), args[0], options) },
	}
	addJSONFlag(cmd, &options.json)
	return cmd
}

func (e *env) mute(ctx context.Context, query string, options muteOptions) error {
	a, err := e.reach().Mute(ctx, query, options.length, options.undo)
	if err != nil {
		return err
	}
	name := text.OneLine(a.FullName())
	switch {
	case options.json:
		return e.printJSON(api.MuteReply{AgentID: a.Ref(), Muted: a.Muted})
	case a.Muted == nil:
		e.printf("%s is not muted.\n", name)
	case a.Muted.Until == nil:
		e.printf("%s is muted for as long as it runs. To undo: agentwatch unmute %s\n", name, a.Ref())
	default:
		e.printf("%s is muted until %s. To undo: agentwatch unmute %s\n", name, a.Muted.Until.Local().Format("Jan 2 15:04:05"), a.Ref())
	}
	return nil
}
