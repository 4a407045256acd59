package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/text"
)

func newExplainCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain AGENT",
		Short: "Show what each source says about an agent, and why one won",
		Long: "Show what each source says about an agent, and why one won.\n" +
			"AGENT is a name, an id, a pane (%3, work:1.0) or the start of one.",
		Example: "  agentwatch explain %3\n  agentwatch explain shop --json",
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			found, err := e.reach().Explain(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(found.Explanation)
			}
			e.printExplanation(found.Explanation)
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// disagrees reports whether a source's state cannot be true beside the result. Few sources can tell work from a wait
// for approval, or idleness from an error.
func disagrees(source, result agent.State) bool {
	atRest := func(s agent.State) bool { return s == agent.Idle || s == agent.Error }
	return source != "" && source != agent.Unknown && (result == agent.Unknown || atRest(source) != atRest(result))
}

func (e *env) printExplanation(x api.Explanation) {
	a := &x.Agent
	e.printField("Agent", fmt.Sprintf("%s (%s)", e.paint(bold, a.FullName()), a.Ref()))
	e.printField("Program", strings.TrimSpace(a.Program+" "+a.Version))
	if a.Pane != nil {
		e.printField("Pane", text.OneLine(fmt.Sprintf("%s (%s) on %s", a.Address, *a.Pane, a.Socket)))
	}
	if a.Via != "" {
		e.printField("Via", text.OneLine(a.Via)+"; it is listed from its screen alone, and takes no keys")
	}
	e.printField("Folder", text.OneLine(e.tilde(a.Dir)))
	if a.Transcript != nil {
		e.printField("Transcript", text.OneLine(e.tilde(*a.Transcript)))
	}
	e.printField("Asked", a.Asked)
	e.printField("Step", a.Step)
	e.printField("Reply", a.Reply)
	e.printField("Draft", text.Safe(a.BoxText))
	e.printDialog(a.Dialog)
	e.printField("State", e.stateLine(a.State, a.Detail, a.Confidence)+", for "+e.heldFor(a))
	e.printField("Because", x.Reason)
	e.printf("\n")
	for _, evidence := range x.Evidence {
		said := e.paint(stateStyles[evidence.State], string(cmp.Or(evidence.State, "no opinion")))
		if evidence.Source == x.Winner && evidence.State == a.State {
			said += " (wins)"
		} else if disagrees(evidence.State, a.State) {
			said += " (disagrees)"
		}
		e.printField(string(evidence.Source), said+": "+evidence.Note)
	}
	if len(x.Matches) > 0 {
		e.printf("\n")
		e.printMatches(x.Matches)
	}
}
