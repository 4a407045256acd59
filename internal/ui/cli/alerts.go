package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/ui/cli/usage"
)

func newAlertsCommand(e *env) *cobra.Command {
	var asJSON bool
	test := &cobra.Command{
		Use:         "test",
		Short:       "Send a made-up alert to every destination, and say what each did",
		Long:        "Send a made-up alert to every destination, and say what each did. If the daemon runs, it does the sending.",
		Annotations: usage.Verdicts("A destination failed, or none took the alert"),
		Example:     "  agentwatch alerts test",
		Args:        argCount(0, 0),
		RunE:        func(cmd *cobra.Command, _ []string) error { return e.testAlerts(cmd.Context(), asJSON) },
	}
	addJSONFlag(test, &asJSON)
	return group(&cobra.Command{Use: "alerts", Short: "Try the destinations of alerts", Example: test.Example}, test)
}

var attemptStyles = map[agent.AttemptResult]style{agent.AttemptSent: green, agent.AttemptSkipped: yellow, agent.AttemptFailed: red}

func (e *env) testAlerts(ctx context.Context, asJSON bool) error {
	result, err := e.reach().TestAlerts(ctx)
	if err != nil {
		return err
	}
	if asJSON {
		if err := e.printJSON(result); err != nil {
			return err
		}
	} else {
		// No table: it would cut the reasons.
		for _, attempt := range result.Destinations {
			line := strings.TrimSuffix(attempt.Destination+": "+attempt.Reason, ": ")
			e.printf("%s  %s\n", e.paint(attemptStyles[attempt.Result], fmt.Sprintf("%-7s", attempt.Result)), text.OneLine(line))
		}
	}
	some := func(want agent.AttemptResult) bool {
		return slices.ContainsFunc(result.Destinations, func(a agent.Attempt) bool { return a.Result == want })
	}
	switch {
	case some(agent.AttemptFailed):
		return exitCode(1)
	case !some(agent.AttemptSent):
		e.remark("no alert would reach you now; add a url, a webhook or a command under alerts in config.yaml")
		return exitCode(1)
	}
	return nil
}
