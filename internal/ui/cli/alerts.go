package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/notify"
	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon/alerting"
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
	result, err := e.sendTestAlert(ctx)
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

// sendTestAlert leaves it to the daemon if there is one, since its environment may not be this one.
func (e *env) sendTestAlert(ctx context.Context) (api.AlertTest, error) {
	dirs, err := e.dirs()
	if err != nil {
		return api.AlertTest{}, err
	}
	settings, err := e.config()
	if err != nil {
		return api.AlertTest{}, err
	}
	asking, cancel := context.WithTimeout(ctx, notify.Timeout+5*time.Second)
	defer cancel()
	result, err := api.NewClient(dirs.State).TestAlerts(asking)
	if !errors.Is(err, api.ErrNotRunning) {
		return result, err
	}
	e.remark("only the daemon sends real alerts, and it is not running; start it with 'agentwatch daemon start'")
	around := alerting.Surroundings{Getenv: e.getenv, Sockets: e.sockets(), Agents: func() []agent.Agent {
		look, err := e.look(ctx, false)
		if err != nil {
			return nil // the servers in the usual place are still told
		}
		return look.Snapshot().Agents
	}}
	return api.AlertTest{Destinations: around.Test(ctx, settings)}, nil
}
