// Package manual writes the command reference and the man pages from the tree of commands.
package manual

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"agentwatch/internal/ui/cli/usage"
)

// ManPages gives a page for each command, by file name.
func ManPages(root *cobra.Command, version string, date time.Time) map[string]string {
	pages := map[string]string{}
	for _, cmd := range usage.Commands(root) {
		pages[pageName(cmd)+".1"] = manPage(cmd, version, date)
	}
	return pages
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

// rootSections end the first page.
const rootSections = `.SH FILES
.TP
\(ti/.config/agentwatch/
config.yaml, and detectors of your own. XDG_CONFIG_HOME moves it.
.TP
\(ti/.local/state/agentwatch/
The history. XDG_STATE_HOME moves it.
.TP
\(ti/.cache/agentwatch/
The daemon's log, and what can be made again. XDG_CACHE_HOME moves it.
`

func manPage(cmd *cobra.Command, version string, date time.Time) string {
	var page strings.Builder
	write := func(format string, texts ...string) {
		args := make([]any, len(texts))
		for i, text := range texts {
			args[i] = escapeRoff(text)
		}
		fmt.Fprintf(&page, format+"\n", args...)
	}
	const verbatim = ".PP\n.RS 2\n.nf\n%s\n.fi\n.RE"
	// Flags and paths must not be hyphenated.
	write(".TH %s 1 "+date.Format(time.DateOnly)+" \"%s\"\n.nh\n.ad l", strings.ToUpper(pageName(cmd)), version)
	write(".SH NAME\n%s \\- %s", pageName(cmd), cmd.Short)
	write(".SH SYNOPSIS\n\\fB%s\\fR%s [FLAGS]", cmd.CommandPath(), strings.TrimPrefix(usage.Synopsis(cmd), cmd.CommandPath()))
	write(".SH DESCRIPTION")
	for i, paragraph := range usage.Description(cmd) {
		switch {
		case usage.IsIndented(paragraph):
			write(verbatim, paragraph)
		case i > 0:
			write(".PP\n%s", paragraph)
		default:
			write("%s", paragraph)
		}
	}
	for _, alias := range cmd.Aliases {
		write(".PP\nIt is also called \\fB%s\\fR.", alias)
	}
	for i, sub := range usage.Children(cmd) {
		if i == 0 {
			write(".SH COMMANDS")
		}
		write(".TP\n\\fB%s\\fR(1)\n%s", pageName(sub), sub.Short)
	}
	write(".SH OPTIONS")
	for _, o := range append(usage.Options(cmd.LocalFlags()), usage.Options(cmd.InheritedFlags())...) {
		write(".TP\n\\fB%s\\fR \\fI%s\\fR\n%s", o.Names, o.Value, o.Help)
	}
	write(".SH EXIT STATUS\n%s", usage.CommonExits)
	for _, exit := range usage.Exits(cmd) {
		write(".TP\n%s\n%s", strconv.Itoa(exit.Code), exit.Meaning)
	}
	write(".SH EXAMPLES\n.nf\n%s\n.fi", usage.Example(cmd))
	if cmd.HasParent() {
		write(".SH SEE ALSO\n\\fB%s\\fR(1)", pageName(cmd.Parent()))
	} else {
		page.WriteString(rootSections)
	}
	return page.String()
}

// escapeRoff keeps a text from being read as a request, and its signs as they are typed, so that they can be copied.
func escapeRoff(text string) string {
	var out strings.Builder
	previous := '\n'
	for _, r := range text {
		switch escape := roffEscapes[r]; {
		case escape != "":
			out.WriteString(escape)
		case r > '~':
			fmt.Fprintf(&out, `\[u%04X]`, r)
		case r == '.' && previous == '\n':
			out.WriteString(`\&.`)
		default:
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
}

var roffEscapes = map[rune]string{'\\': `\e`, '-': `\-`, '\'': `\(aq`, '"': `\(dq`, '`': `\(ga`, '~': `\(ti`, '^': `\(ha`}
