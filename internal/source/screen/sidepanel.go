package screen

import (
	"cmp"
	"slices"
	"strings"
)

// A side panel is a column beside the conversation, such as a diff or a list of sessions. It is cut off before a screen
// is read, since its text would join every line.

const (
	minSidePanelRows = 8
	// maxBarRows is how many rows above and below a filled panel may run across it, as a row of tabs does.
	maxBarRows = 2
	// minSideWidth is the least width of either part of the screen.
	minSideWidth = 16
	maxSideWidth = 48
	divider      = "│"

	gutterWidth    = 2
	minAlignedRows = 5
	// maxNoticeRows is how many rows a passing notice may cover, across the gutter.
	maxNoticeRows = 6
)

// cutSidePanels leaves the conversation's part of the screen, starting in the first column.
func (v *view) cutSidePanels() {
	for range 2 { // one on each side
		column, rows, isDrawn := findDivider(v.lines, v.width)
		if !isDrawn && isSet(v.def.Layout.Dialog.Filled) {
			column, rows = cmp.Or(findFilledEdge(v.lines, v.width), findGutter(v.lines, v.width)), len(v.lines)
		}
		if column == 0 {
			return
		}
		beside, width := v.lines[:rows], column
		// The conversation has the wider part, give or take, and a program with a list at its left may give that half.
		maxLeft := v.width * 2 / 5
		if v.def.Layout.BoxHasFocus != nil {
			maxLeft = v.width * 11 / 20
		}
		switch {
		case column >= maxLeft:
			beside = mapLines(beside, func(l line) line { return l.between(0, column) })
		case isDrawn:
			beside, width = withoutMargin(beside, column+1), v.width-column-1
			v.sideMayHaveFocus = !slices.ContainsFunc(lastWritten(v.lines, maxFooterLines), v.def.Layout.BoxHasFocus.matchesLine)
		default:
			beside, width = mapLines(beside, func(l line) line { return l.from(column) }), v.width-column
		}
		if rows == len(v.lines) {
			v.width = width
		}
		v.lines = trimBlankEnd(append(beside, v.lines[rows:]...))
	}
}

// withoutMargin keeps the lines from a column on, or from the next if that one is empty all the way down.
func withoutMargin(lines []line, column int) []line {
	if !slices.ContainsFunc(lines, func(l line) bool { return !l.between(column, column+1).blank() }) {
		column++
	}
	return mapLines(lines, func(l line) line { return l.from(column) })
}

// findDivider finds a line that runs down from the first row to the last, or to a rule across the screen.
func findDivider(lines []line, width int) (column, rows int, found bool) {
	if len(lines) < minSidePanelRows {
		return 0, 0, false
	}
	first := lines[0]
	isFramed := func(l line) bool { return l.indent < minSideWidth && strings.HasPrefix(l.content(), divider) }
	if !slices.ContainsFunc(lines[:minSidePanelRows], func(l line) bool { return !isFramed(l) }) {
		return 0, 0, false // a frame or a table whose top is out of sight
	}
	for offset, r := range first.text {
		if string(r) != divider {
			continue
		}
		column = first.columnOf(offset)
		if column < minSideWidth || width-column < minSideWidth {
			continue
		}
		ends := func(l line) bool { return l.between(column, column+1).content() != divider }
		if rows = slices.IndexFunc(lines, ends); rows < 0 {
			return column, len(lines), true
		}
		if rows >= minSidePanelRows && lines[rows].rule() && lines[rows].indent == 0 && lines[rows].width > column+1 {
			return column, rows, true
		}
	}
	return 0, 0, false
}

// findFilledEdge finds the column at which the background changes, all the way down the screen, or 0.
func findFilledEdge(lines []line, width int) int {
	if len(lines) < minSidePanelRows+2*maxBarRows {
		return 0
	}
	inner := lines[maxBarRows : len(lines)-maxBarRows]
	// The first and the last rows tell a panel from a tall dialog or a tall message, which have a margin.
	for _, p := range inner[0].patches() {
		lacksEdge := func(l line) bool { return l.styleAt(p.left).bg == l.styleAt(p.left-1).bg }
		reachesEnd := !lacksEdge(lines[0]) || !lacksEdge(lines[len(lines)-1])
		if p.left >= minSideWidth && width-p.left >= minSideWidth && reachesEnd && !slices.ContainsFunc(inner, lacksEdge) {
			return p.left
		}
	}
	return 0
}

// findGutter finds a panel whose colour is the screen's, as in some themes, by the empty columns that part the two. It
// gives their first, or 0.
func findGutter(lines []line, width int) int {
	if len(lines) < minSidePanelRows+2*maxBarRows {
		return 0
	}
	isGutter := func(column int) bool {
		crossing := 0
		for _, l := range lines {
			if !l.between(column, column+gutterWidth).blank() {
				crossing++
			}
		}
		return crossing <= maxNoticeRows
	}
	end := lastWritten(lines, maxFooterLines)
	// At the left, a panel holds nothing where the conversation has its box.
	left := slices.MinFunc(slices.DeleteFunc(slices.Clone(end), line.blank), func(a, b line) int { return a.indent - b.indent })
	if column := left.indent - gutterWidth; column >= minSideWidth && column < width/3 && isGutter(column) {
		return column
	}
	// At the right, its lines start in one column, down to the end of the screen.
	for column := max(width-maxSideWidth, width*3/5); column <= width-minSideWidth/2; column++ {
		startsHere := func(l line) bool {
			return l.width > column+gutterWidth && l.between(column, maxColumns).indent == column+gutterWidth
		}
		crossesEnd := func(l line) bool { return !l.between(column, column+gutterWidth).blank() }
		if !slices.ContainsFunc(end, startsHere) || slices.ContainsFunc(end, crossesEnd) {
			continue
		}
		aligned := slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !startsHere(l) })
		if len(aligned) >= minAlignedRows && isGutter(column) {
			return column
		}
	}
	return 0
}
