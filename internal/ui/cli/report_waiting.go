package cli

import (
	"path/filepath"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/history"
)

// printWaiting is silent if no wait was recorded, which may only mean that no daemon ran.
func (e *env) printWaiting(report *history.Report) {
	waiting := report.Waiting
	if waiting == nil {
		return
	}
	e.printFacts(bold, "Agents waited "+shortSeconds(waiting.Seconds)+" for you", counted(waiting.Waits, "time"), "longest "+shortSeconds(waiting.LongestSeconds))
	var rows [][]cell
	for _, session := range waiting.Sessions[:min(len(waiting.Sessions), topRows)] {
		rows = append(rows, []cell{
			{text: shortSeconds(session.Seconds)},
			{text: session.Program},
			{text: ansi.Truncate(session.Session, shortSessionID, "")},
			{counted(session.Waits, "time"), faint},
			{filepath.Base(session.Project), faint},
		})
	}
	e.printIndented(rows)
	e.printf("\n")
}
