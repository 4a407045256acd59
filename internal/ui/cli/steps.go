package cli

import (
	"context"

	"github.com/spf13/cobra"

	"agentwatch/internal/history"
)

func newStepsCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "steps [LOG|AGENT]",
		Short: "Show a session as a timeline of numbered steps",
		Long: `Show what an agent was asked and each tool call it made, with the outcome.

LOG is a transcript of any known agent, whatever its name, or a session's id.
Without it, the latest session is shown. Secrets are masked.`,
		Example: `  agentwatch steps
  agentwatch steps ~/.claude/projects/-home-dev-shop/465bfb6a-243e-4eb3-81ba-6f6c32035f25.jsonl
  agentwatch steps --json | jq '.items[] | select(.outcome == "failed")'`,
	}
	takeSession(cmd, func(ctx context.Context, name string) error { return e.steps(ctx, name, asJSON) })
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) steps(ctx context.Context, name string, asJSON bool) error {
	settings, err := e.reach().Config()
	if err != nil {
		return err
	}
	log, err := e.reach().ResolveLog(ctx, name)
	if err != nil {
		return err
	}
	timeline, err := history.ReadTimeline(ctx, log, history.Prices(settings.Prices), nil)
	if err != nil {
		return err
	}
	for _, part := range append([]*history.Timeline{timeline}, timeline.Subagents...) {
		e.remarkOnSkipped(part.Summary)
	}
	for _, err := range timeline.Unread {
		e.remark("%v", err)
	}
	if asJSON {
		return e.printJSON(timeline)
	}
	e.printTimeline(timeline)
	return nil
}
