package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/agent"
)

// listedCheck is an item of list-detectors' JSON.
type listedCheck struct {
	Name        string          `json:"name"`
	Kind        agent.CheckKind `json:"kind"`
	Category    agent.Category  `json:"category"`
	Description string          `json:"description"`
	Enabled     bool            `json:"enabled"`
	Settings    map[string]int  `json:"settings"`
}

func newListDetectorsCommand(e *env) *cobra.Command {
	var security, asJSON bool
	cmd := &cobra.Command{
		Use:     "list-detectors",
		Aliases: []string{"checks"},
		Short:   "List the checks that are run on a session",
		Long:    "List the checks that are run on a session. Those that read screens are in 'agentwatch detectors list'.",
		Example: `  agentwatch checks
  agentwatch checks --json | jq '.[] | {name, settings}'`,
		Args: argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, rules, err := e.reach().Rules()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("security") {
				rules.Security = security
			}
			var listed []listedCheck
			for _, c := range rules.Checks() {
				tuning := rules.Options.Tuning[c.Name]
				item := listedCheck{c.Name, c.Kind(), c.Category, c.Description, !tuning.Disabled, map[string]int{}}
				for _, setting := range c.Settings {
					item.Settings[setting.Name] = tuning.Value(setting)
				}
				listed = append(listed, item)
			}
			if asJSON {
				return e.printJSON(listed)
			}
			e.printChecks(listed, rules.Security)
			return nil
		},
	}
	cmd.Flags().BoolVarP(&security, "security", "s", false, "list the security checks even if the config turns them off")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) printChecks(listed []listedCheck, withSecurity bool) {
	nameWidth := 0
	for _, c := range listed {
		nameWidth = max(nameWidth, len(c.Name))
	}
	for i, c := range listed {
		if i == 0 || c.Category != listed[i-1].Category {
			if i > 0 {
				e.printf("\n")
			}
			e.printf("%s\n", e.paint(bold, string(c.Kind)+": "+strings.ReplaceAll(string(c.Category), "_", " ")))
		}
		nameStyle, description := cyan, c.Description
		if !c.Enabled {
			nameStyle, description = faint, "Turned off in the config."
		}
		e.printHanging("  "+e.paint(nameStyle, c.Name), nameWidth+2*columnGap, plain, description)
	}
	if !withSecurity {
		e.printf("\n")
		e.printSentence(faint, "The security checks are off. Add --security to list them too.")
	}
}
