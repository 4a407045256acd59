package player

import (
	"context"
	"os"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/pause"
)

const claudeWindow = 200_000

// reportStatusLine tells the demo's daemon what `agentwatch statusline` would: the size of the window, and the quota.
func reportStatusLine(ctx context.Context, home, sessionID string) {
	dirs, err := config.FindDirs(func(name string) string { return map[string]string{"HOME": home}[name] })
	if err != nil {
		return
	}
	client := api.NewClient(dirs.State)
	// The daemon starts after the agents, so the first reports come close together.
	for wait := 100 * time.Millisecond; ; wait = min(wait*5/4, 15*time.Second) {
		now := time.Now()
		_, _ = client.Signal(ctx, agent.Signal{
			Program: "claude", Kind: agent.SignalStatusLine, Time: now, Ancestors: []int{os.Getpid()}, SessionID: sessionID,
			Window: claudeWindow, Quotas: []agent.Quota{quotaAt(now, 5*time.Hour), quotaAt(now, 7*24*time.Hour)},
		})
		if !pause.For(ctx, wait) {
			return
		}
	}
}

// quotaAt makes up a limit that is used too slowly to run out. All agents get the same figure.
func quotaAt(now time.Time, period time.Duration) agent.Quota {
	start := now.Truncate(period)
	return agent.Quota{Time: now, Period: period, UsedPercent: float64(25 + 45*now.Sub(start)/period), Resets: start.Add(period)}
}
