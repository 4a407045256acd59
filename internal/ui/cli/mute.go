package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/store"
	"agentwatch/internal/text"
)

// mutePatience leaves the daemon time to wait for the store.
const mutePatience = 10 * time.Second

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

// muteAnywhere gives the agent with its new mute.
func (e *env) muteAnywhere(ctx context.Context, query string, options muteOptions) (a agent.Agent, err error) {
	far, query, err := e.findFar(ctx, query)
	if err != nil {
		return a, err
	}
	if far != nil {
		defer far.stop()
		reply, err := far.view.Mute(ctx, far.Agent, options.length.Seconds(), options.undo)
		far.Muted = reply.Muted
		return *far.Agent, err
	}
	found, err := e.findAgent(ctx, query)
	if err != nil {
		return a, err
	}
	if a = found.Agent; !a.IsAgent() {
		return a, fmt.Errorf("%q runs no agent, so it has no alerts; 'agentwatch status' lists the agents", query)
	}
	a.Muted, err = e.setMute(ctx, a.ID, options)
	return a, err
}

func (e *env) mute(ctx context.Context, query string, options muteOptions) error {
	a, err := e.muteAnywhere(ctx, query, options)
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

// setMute goes through any daemon that runs, even one that watches other tmux servers than this command does.
func (e *env) setMute(ctx context.Context, id string, options muteOptions) (*agent.Mute, error) {
	dirs, err := e.dirs()
	if err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, mutePatience)
	defer cancel()
	var reply api.MuteReply
	if client := api.NewClient(dirs.State); options.undo {
		reply, err = client.Unmute(asking, id)
	} else {
		reply, err = client.Mute(asking, id, options.length)
	}
	if !errors.Is(err, api.ErrNotRunning) {
		return reply.Muted, err
	}
	db, err := store.Open(ctx, dirs.State)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if !options.undo {
		reply.Muted = agent.NewMute(e.now(), options.length)
	}
	return reply.Muted, db.SetMute(ctx, id, reply.Muted)
}
