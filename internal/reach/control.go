package reach

import (
	"context"
	"errors"
	"os"

	"agentwatch/internal/agent"
	"agentwatch/internal/watch"
)

// MayGrantControl keeps a watched agent from getting round agents_may with a sign-in.
func (sc Scope) MayGrantControl(ctx context.Context) error {
	settings, err := sc.Config()
	if err != nil || settings.AgentsMay.Send && settings.AgentsMay.Answer {
		return err
	}
	detectors, _ := sc.Detectors() // a broken file of the user's leaves the built-in ones
	if caller := watch.Identify(ctx, detectors, agent.Caller{PID: os.Getpid()}); caller.Agent != "" || caller.Unknown {
		return errors.New("an agent gets no control unless agents_may allows both send and answer; run this in your own terminal")
	}
	return nil
}
