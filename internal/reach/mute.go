package reach

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/store"
)

// mutePatience leaves the daemon time to wait for the store.
const mutePatience = 10 * time.Second

// Mute gives the agent with its new mute. A length of 0 lasts for as long as it runs.
func (sc Scope) Mute(ctx context.Context, query string, length time.Duration, undo bool) (a agent.Agent, err error) {
	far, query, err := sc.findFar(ctx, query)
	if err != nil {
		return a, err
	}
	if far != nil {
		defer far.stop()
		reply, err := far.view.Mute(ctx, far.Agent, length.Seconds(), undo)
		far.Muted = reply.Muted
		return *far.Agent, err
	}
	found, err := sc.findAgent(ctx, query)
	if err != nil {
		return a, err
	}
	if a = found.Agent; !a.IsAgent() {
		return a, fmt.Errorf("%q runs no agent, so it has no alerts; 'agentwatch status' lists the agents", query)
	}
	a.Muted, err = sc.setMute(ctx, a.ID, length, undo)
	return a, err
}

// setMute goes through any daemon that runs, even one that watches other tmux servers than this command does.
func (sc Scope) setMute(ctx context.Context, id string, length time.Duration, undo bool) (*agent.Mute, error) {
	dirs, err := sc.dirs()
	if err != nil {
		return nil, err
	}
	asking, cancel := context.WithTimeout(ctx, mutePatience)
	defer cancel()
	var reply api.MuteReply
	if client := api.NewClient(dirs.State); undo {
		reply, err = client.Unmute(asking, id)
	} else {
		reply, err = client.Mute(asking, id, length)
	}
	if !errors.Is(err, api.ErrNotRunning) {
		return reply.Muted, err
	}
	db, err := store.Open(ctx, dirs.State)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if !undo {
		reply.Muted = agent.NewMute(sc.Now(), length)
	}
	return reply.Muted, db.SetMute(ctx, id, reply.Muted)
}
