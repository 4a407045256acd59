package manual

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentwatch/internal/ui/cli/usage"
)

var escapeMarkdown = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "~", `\~`).Replace

// Reference is docs/commands.md.
func Reference(root *cobra.Command) string {
	var page strings.Builder
	page.WriteString("# Commands\n\n<!-- Made from the commands' help by `go test ./scripts/manual -update`. -->\n\n" +
		"`AGENT` is a name, an id, a pane (`%3`, `work:1.0`) or the start of one. Data goes to stdout and remarks to stderr.\n" +
		"\n| Command | Does |\n|---|---|\n")
	for _, cmd := range usage.Children(root) {
		fmt.Fprintf(&page, "| [`%s`](#%s) | %s |\n", cmd.Name(), pageName(cmd), escapeMarkdown(cmd.Short))
	}
	writeExits(&page, root)
	for _, cmd := range usage.Commands(root) {
		writeSection(&page, cmd)
	}
	return page.String()
}

func writeSection(page *strings.Builder, cmd *cobra.Command) {
	level := "##"
	if cmd.HasParent() && cmd.Parent().HasParent() {
		level = "###"
	}
	fmt.Fprintf(page, "\n%s %s\n\n`%s`", level, cmd.CommandPath(), usage.Synopsis(cmd))
	for _, alias := range cmd.Aliases {
		fmt.Fprintf(page, ", or `%s`", alias)
	}
	page.WriteString("\n")
	for _, paragraph := range usage.Description(cmd) {
		if usage.IsIndented(paragraph) {
			fmt.Fprintf(page, "\n```\n%s\n```\n", paragraph)
		} else {
			fmt.Fprintf(page, "\n%s\n", escapeMarkdown(paragraph))
		}
	}
	writeOptions(page, "Flag", usage.Options(cmd.LocalNonPersistentFlags()))
	writeOptions(page, "Flag, also for the commands below", usage.Options(cmd.PersistentFlags()))
	fmt.Fprintf(page, "\n```sh\n%s\n```\n", usage.Example(cmd))
}

func writeOptions(page *strings.Builder, title string, all []usage.Option) {
	if len(all) > 0 {
		fmt.Fprintf(page, "\n| %s | Meaning |\n|---|---|\n", title)
	}
	for _, o := range all {
		fmt.Fprintf(page, "| `%s` | %s |\n", strings.ReplaceAll(strings.TrimSpace(o.Names+" "+o.Value), "|", `\|`), escapeMarkdown(o.Help))
	}
}

func writeExits(page *strings.Builder, root *cobra.Command) {
	page.WriteString("\n## Exit codes\n\n" + usage.CommonExits + " `hook` and `statusline` always exit with 0.\n\n| Command | 1 | 2 |\n|---|---|---|\n")
	for _, cmd := range usage.Commands(root) {
		if exits := append(usage.Exits(cmd), usage.Exit{}); len(exits) > 1 {
			name := strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
			fmt.Fprintf(page, "| `%s` | %s | %s |\n", name, escapeMarkdown(exits[0].Meaning), escapeMarkdown(exits[1].Meaning))
		}
	}
}
