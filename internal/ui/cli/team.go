package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/daemon/teams"
	"agentwatch/internal/source/harness"
)

func newTeamCommand(e *env) *cobra.Command {
	var asJSON bool
	var query teams.Query
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Show each team's roster, who waits or idles, and the last verdicts",
		Long: "Show each team's roster, who waits or idles, and what its lead was last told. A team is a project with " +
			harness.RosterFile + ". With team.enabled, the daemon tells its lead who needs attention.",
		Example: "  agentwatch team\n  agentwatch team --verdicts 50 --json",
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if query.Verdicts < 0 || query.Verdicts > api.MostVerdicts {
				return fmt.Errorf("--verdicts is %d; give a number from 0 to %d", query.Verdicts, api.MostVerdicts)
			}
			query.Dir, _ = os.Getwd() // a folder that has gone has no roster
			found, err := e.reach().Teams(cmd.Context(), query)
			switch {
			case err != nil:
				return err
			case asJSON:
				return e.printJSON(found)
			}
			e.printTeams(found)
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	cmd.Flags().IntVar(&query.Verdicts, "verdicts", api.UsualVerdicts, "the `number` of each team's last verdicts to show")
	return cmd
}

func (e *env) printTeams(found agent.Teams) {
	for i := range found.Teams {
		if i > 0 {
			e.printf("\n")
		}
		e.printTeam(&found.Teams[i])
	}
	switch {
	case len(found.Teams) == 0:
		e.printSentence(plain, "No team: neither this folder nor any agent's project has "+harness.RosterFile+".")
	case !found.Enabled:
		e.remark("no lead is told anything; set team.enabled to true in the config, and run the daemon")
	case !found.Daemon:
		e.remark("no lead is told anything; run 'agentwatch daemon start'")
	}
}

func (e *env) printTeam(t *agent.Team) {
	summaryStyle := plain
	if len(t.Problems) > 0 || t.Paused {
		summaryStyle = yellow
	}
	e.printSentence(bold, e.tilde(t.Project))
	e.printSentence(summaryStyle, t.Summary)
	var rows [][]cell
	if t.Lead != nil {
		rows = append(rows, e.memberRow(t.Lead))
	}
	for i := range t.Members {
		rows = append(rows, e.memberRow(&t.Members[i]))
	}
	if len(rows) > 0 {
		e.printf("\n")
		e.printTable([]column{
			{title: "NAME", narrowest: 8}, {title: "ROLE", narrowest: 9, dropOrder: 3}, {title: "PROGRAM", dropOrder: 1},
			{title: "PANE", narrowest: 8, dropOrder: 4}, {title: "STATE"}, {title: "FOR", alignRight: true},
			{title: "CONTEXT", alignRight: true, dropOrder: 2}, {title: "CONCERNS", narrowest: 8},
		}, rows)
	}
	if len(t.Verdicts) > 0 {
		e.printf("\n")
	}
	for _, verdict := range t.Verdicts {
		stamp := verdict.Time.In(e.now().Location()).Format("Jan _2 15:04:05")
		e.printHanging(e.paint(faint, stamp), len(stamp)+columnGap, plain, verdict.Text)
	}
}

func (e *env) memberRow(m *agent.Member) []cell {
	var program, pane, held, used string
	var concerns []string
	state := cell{string(m.State), stateStyles[m.State]}
	if a := m.Agent; a != nil {
		program, pane = a.Program, cmp.Or(a.Address, "-")
	} else if m.State == agent.Unknown {
		state = cell{"not running", faint}
	}
	if !m.Since.IsZero() {
		held = shortDuration(e.now().Sub(m.Since))
	}
	if m.ContextUsed != nil {
		used = fmt.Sprintf("%.0f%%", 100**m.ContextUsed)
	}
	for _, concern := range m.Concerns {
		concerns = append(concerns, string(concern))
	}
	if m.Agent != nil && m.Agent.Muted != nil {
		concerns = append(concerns, "(muted)")
	}
	return []cell{
		{m.Name, bold}, {m.Role, plain}, {program, plain}, {pane, plain}, state, {held, plain}, {used, plain}, {strings.Join(concerns, " "), yellow},
	}
}
