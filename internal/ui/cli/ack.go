package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/spf13/cobra"

	"agentwatch/internal/api"
	"agentwatch/internal/history"
	"agentwatch/internal/text"
)

func newAckCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ack AGENT [CHECK]",
		Short: "Mark an agent's findings as seen",
		Long: "Mark an agent's active findings as seen, or only those of one check. They leave its verdict in the status and " +
			"raise no alert, unless they grow worse.",
		Example: "  agentwatch ack shop\n  agentwatch ack %3 secret_in_output",
		Args:    argCount(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			var request api.Ack
			if len(args) > 1 {
				request.Check = args[1]
				if err := history.KnownCheck(request.Check); err != nil {
					return err
				}
			}
			acked, err := e.ack(cmd.Context(), args[0], request)
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.printJSON(acked)
			}
			e.printAcked(acked, request.Check)
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// ack goes through any daemon that knows the agent, whichever servers it watches, so that it stops alerting.
func (e *env) ack(ctx context.Context, query string, request api.Ack) (api.Acked, error) {
	dirs, err := e.dirs()
	if err != nil {
		return api.Acked{}, err
	}
	far, query, err := e.findFar(ctx, query)
	if err != nil {
		return api.Acked{}, err
	}
	if far != nil {
		defer far.stop()
		return far.view.Ack(ctx, far.Agent, request)
	}
	found, err := e.findAgent(ctx, query)
	if err != nil {
		return api.Acked{}, err
	}
	acked, err := api.NewClient(dirs.State).Ack(ctx, found.Agent.ID, request)
	if errors.Is(err, api.ErrNotRunning) || api.HasStatus(err, http.StatusNotFound) || api.HasStatus(err, http.StatusServiceUnavailable) {
		return e.ackWithoutDaemon(ctx, found.Agent.ID, request)
	}
	return acked, err
}

func (e *env) ackWithoutDaemon(ctx context.Context, agentID string, request api.Ack) (acked api.Acked, err error) {
	_, rules, err := e.rules()
	if err != nil {
		return acked, err
	}
	look, err := e.look(ctx, true)
	if err != nil {
		return acked, err
	}
	found, err := look.Select(agentID)
	if err != nil {
		return acked, err
	}
	if !found.Agent.IsAgent() {
		return acked, fmt.Errorf("no agent runs in %s; 'agentwatch status' lists the agents", found.Agent.Address)
	}
	if found.Binding.Log == nil {
		return acked, fmt.Errorf("%s has no findings, because it has no known transcript: %s", found.Agent.Name, found.Binding.Why)
	}
	review, err := history.ReviewLog(ctx, *found.Binding.Log, rules)
	if err != nil {
		return acked, err
	}
	db, err := e.openStore(ctx)
	if err != nil {
		return acked, err
	}
	defer db.Close()
	if acked.Findings, err = review.Acknowledge(ctx, db, request.Check); err != nil {
		return acked, err
	}
	acks, err := db.Acks(ctx, review.Log.Key())
	review.ApplyAcks(acks)
	acked.Agent = found.Agent
	acked.Agent.Health = review.Health()
	return acked, err
}

func (e *env) printAcked(acked api.Acked, checkName string) {
	name := text.OneLine(acked.Agent.Name)
	if len(acked.Findings) == 0 {
		if checkName != "" {
			checkName = " of " + checkName
		}
		e.printSentence(plain, fmt.Sprintf("%s has no active finding%s that is not marked as seen already.", name, checkName))
		return
	}
	for _, finding := range acked.Findings {
		e.printSentence(faint, fmt.Sprintf("%s (%s): %s", finding.Check, finding.Severity, finding.Message))
	}
	summary := fmt.Sprintf("Marked %s of %s as seen.", counted(len(acked.Findings), "finding"), name)
	if verdict := acked.Agent.Verdict; verdict != nil {
		summary += fmt.Sprintf(" Its verdict is now %s.", *verdict)
	}
	e.printSentence(plain, summary)
}
