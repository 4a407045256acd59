package cli

import (
	"github.com/spf13/cobra"

	"agentwatch/internal/judge/score"
)

func newThemesCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "themes",
		Short: "List the sets of words for scores",
		Long:  "List the sets of words for scores. Choose one with --theme, or with 'theme' in config.yaml.",
		Example: `  agentwatch themes
  agentwatch check --theme weather`,
		Args: argCount(0, 0),
		RunE: func(*cobra.Command, []string) error {
			settings, err := e.reach().Config()
			if err != nil {
				return err
			}
			chosen := e.chosenTheme(settings)
			if asJSON {
				return e.printJSON(score.Themes)
			}
			e.printThemes(chosen)
			return nil
		},
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func (e *env) printThemes(chosen score.Theme) {
	var rows [][]cell
	for _, theme := range score.Themes {
		row := []cell{{text: theme.Name}}
		if theme == chosen {
			row[0] = cell{theme.Name + " *", bold}
		}
		for band, word := range theme.Words {
			row = append(row, cell{word, bandStyles[band]})
		}
		rows = append(rows, row)
	}
	e.printTable([]column{{title: "THEME"}, {title: "80-100"}, {title: "60-79"}, {title: "40-59"}, {title: "0-39"}}, rows)
	e.printf("\n")
	e.printSentence(faint, "* is in use. Choose another with --theme, or with 'theme' in config.yaml.")
}
