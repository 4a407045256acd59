// Package tui is the terminal dashboard. It shows what the API says, passes on what the person asks, and decides nothing.
package tui

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

// Reviews is where verdicts and findings come from.
type Reviews interface {
	Watch(ctx context.Context, visit func(api.Agents)) error
	Findings(ctx context.Context, ref string) (*api.Review, error)
	Steps(ctx context.Context, ref string) (*api.Timeline, error)
}

// Live is the rest of what the dashboard uses of api.Client. It needs agents that run.
type Live interface {
	Status(ctx context.Context) (api.Status, error)
	Follow(ctx context.Context, after int64, visit func(agent.Event) bool) error
	Agent(ctx context.Context, query, socket string) (api.Detail, error)
	WatchScreen(ctx context.Context, ref string, visit func(api.Screen)) error
	Report(ctx context.Context, query api.ReportQuery) (api.Report, error)

	Answer(ctx context.Context, ref string, answer agent.Answer) (agent.Delivery, error)
	Send(ctx context.Context, ref string, message agent.Message) (agent.Delivery, error)
	Ack(ctx context.Context, ref string, ack api.Ack) (api.Acked, error)
	Mute(ctx context.Context, ref string, length time.Duration) (api.MuteReply, error)
	Unmute(ctx context.Context, ref string) (api.MuteReply, error)
}

// Link is one connection.
type Link struct {
	Reviews
	// Live is nil for a log.
	Live Live
	// DaemonRuns is set if this process watches for want of a daemon. Once it is true, the dashboard connects again.
	DaemonRuns func(context.Context) bool
	Close      func()
}

// Options are all that the dashboard needs from outside.
type Options struct {
	// Connect is called at the start, and again whenever the link is lost.
	Connect func(context.Context) (Link, error)
	// Scan reviews the same sessions as with `security: true`, for a link that does less.
	Scan func(context.Context) (Link, error)
	// Jump moves tmux to an agent. Advice is empty if the person now sees the pane.
	Jump func(context.Context, *agent.Agent) (advice string, err error)
	// ScoreWord and SecurityWord name the band of a score.
	ScoreWord, SecurityWord func(score int) string
	Getenv                  func(string) string

	// Only is the ref of the one agent to show. Empty means all.
	Only string
	// Security starts with Scan on. ChecksSecurity and SamplesConnections say what the link does without it.
	Security, ChecksSecurity, SamplesConnections bool
	// OnlyLog is set if a log is followed with no agent, so that there are no connections to sample.
	OnlyLog bool
	// Banner stays in the header, to say for example that this is a demo.
	Banner string
	// Popup closes the dashboard after a jump, as it would cover the pane.
	Popup bool
}

// Run shows the dashboard on this process's terminal until the person quits or the context ends.
func Run(outer context.Context, options Options) error {
	ctx, cancel := context.WithCancel(outer)
	defer cancel()
	link, err := options.Connect(ctx)
	if err != nil {
		return err
	}
	m := newModel(ctx, options)
	window := newDisplay(os.Stdout)
	program := tea.NewProgram(m, tea.WithOutput(window), tea.WithColorProfile(m.palette.profile), tea.WithoutSignalHandler())
	m.send, m.show = program.Send, window.show
	lost := make(chan error, 1)
	go func() {
		lost <- window.run(ctx)
		cancel()
	}()
	m.links.Go(func() { m.keepLinked(link) })
	context.AfterFunc(ctx, program.Quit)
	_, err = program.Run()
	cancel()
	m.links.Wait()
	if errors.Is(err, tea.ErrInterrupted) {
		return nil
	}
	return cmp.Or(err, <-lost)
}
