package cli

import (
	"strings"

	"agentwatch/internal/text"
)

const (
	columnGap = 2
	indent    = "  "
)

type column struct {
	title      string
	alignRight bool
	// narrowest is the width down to which the column may be cut to fit the terminal; 0 means never.
	narrowest int
	// dropOrder, if above 0, lets the column go when cutting is not enough. The lowest goes first.
	dropOrder int
}

type cell struct {
	text  string
	style style
}

// printTable writes rows under their titles, fitted to the terminal. Cell text may be untrusted.
func (e *env) printTable(columns []column, rows [][]cell) {
	for _, line := range e.tableLines(columns, rows) {
		e.printf("%s\n", line)
	}
}

// tableLines gives the line of titles, then one line a row.
func (e *env) tableLines(columns []column, rows [][]cell) []string {
	titles := make([]cell, len(columns))
	for i, c := range columns {
		titles[i] = cell{c.title, faint}
	}
	rows = append([][]cell{titles}, rows...)
	widths := make([]int, len(columns))
	for _, row := range rows {
		for i := range row {
			row[i].text = text.OneLine(row[i].text)
			widths[i] = max(widths[i], text.Width(row[i].text))
		}
	}
	if e.columns > 0 {
		fitColumns(columns, widths, e.columns)
	}
	lines := make([]string, len(rows))
	for r, row := range rows {
		var line strings.Builder
		for i, c := range row {
			if widths[i] == 0 {
				continue
			}
			shown := text.Fit(c.text, widths[i])
			padding := strings.Repeat(" ", widths[i]-text.Width(shown))
			if columns[i].alignRight {
				line.WriteString(padding + e.paint(c.style, shown))
			} else {
				line.WriteString(e.paint(c.style, shown) + padding)
			}
			line.WriteString(strings.Repeat(" ", columnGap))
		}
		lines[r] = e.fitLine(strings.TrimRight(line.String(), " "))
	}
	return lines
}

// fitLine cuts a line to the terminal's width.
func (e *env) fitLine(line string) string {
	if e.columns == 0 {
		return line
	}
	return text.Fit(line, e.columns)
}

// fitColumns drops columns (width 0) until the rest can fit, then cuts the widest until they do.
func fitColumns(columns []column, widths []int, available int) {
	spare := func(i int) int {
		if columns[i].narrowest == 0 {
			return 0
		}
		return max(widths[i]-columns[i].narrowest, 0)
	}
	for {
		excess, allSpare, widest, drop := -columnGap-available, 0, 0, -1
		for i, c := range columns {
			if widths[i] == 0 {
				continue
			}
			excess += widths[i] + columnGap
			allSpare += spare(i)
			if spare(i) > spare(widest) {
				widest = i
			}
			if c.dropOrder > 0 && (drop < 0 || c.dropOrder < columns[drop].dropOrder) {
				drop = i
			}
		}
		switch {
		case excess > allSpare && drop >= 0:
			widths[drop] = 0
		case excess > 0 && allSpare > 0:
			widths[widest] = min(widths[widest]-1, max(available, columns[widest].narrowest))
		default:
			return
		}
	}
}

// printIndented writes rows of a figure, two names and two notes under a headline.
func (e *env) printIndented(rows [][]cell) {
	// An empty first column would vanish, so the indent is added afterwards.
	narrower := *e
	narrower.columns = max(e.columns-len(indent), 0)
	for _, line := range narrower.tableLines([]column{{alignRight: true}, {}, {}, {dropOrder: 2}, {dropOrder: 1}}, rows)[1:] {
		e.printf("%s%s\n", indent, line)
	}
}
