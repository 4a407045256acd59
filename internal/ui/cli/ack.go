package cli

import (
	"fmt"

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
			acked, err := e.reach().Ack(cmd.Context(), args[0], request)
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
	if acked.Agent.Scores.SkipSecurity() {
		summary += " Security was not checked."
	}
	e.printSentence(plain, summary)
}
