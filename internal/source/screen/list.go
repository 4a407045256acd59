package screen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentwatch/internal/text"
)

// list is where a dialog's options are, by indexes into its lines. Without rows, start and end still part the head
// from the hints.
type list struct {
	start, end int
	rows       []row
}

// row is the place of one option's label.
type row struct {
	index  int // of its first line
	column int
	number int // 0 if it shows none
	cursor bool
	// ticked is set if a box before its number is.
	ticked bool
	// described is set when the lines under the label are known to be no part of it.
	described bool
	// button is the label of an option that shares its line with the others.
	button string
	// keyed buttons are pressed by a letter, so their colour is no selection.
	keyed bool
}

func (l list) shifted(by int) list {
	l.start, l.end, l.rows = l.start+by, l.end+by, slices.Clone(l.rows)
	for i := range l.rows {
		l.rows[i].index += by
	}
	return l
}

// scrollMarks stand where the cursor would, on the first or last row of a list that has more.
const scrollMarks = "↑↓▲▼"

// radioMarks stand where the cursor would, on each option that is not selected.
const radioMarks = "○◯"

// parseRow reads a line as "[cursor] [[box] number.] label".
func parseRow(l line, index int, cursors string) row {
	r := row{index: index, column: l.indent}
	rest := l.content()
	skip := func(size int) {
		trimmed := strings.TrimLeft(rest[size:], " ")
		r.column += textWidth(rest[:len(rest)-len(trimmed)])
		rest = trimmed
	}
	first, size := utf8.DecodeRuneInString(rest)
	if strings.HasPrefix(rest[size:], " ") && strings.ContainsRune(cursors+scrollMarks+radioMarks, first) {
		r.cursor = strings.ContainsRune(cursors, first)
		skip(size)
	}
	if box := boxBeforeNumber(rest); box != "" {
		r.ticked = box != "[ ]"
		skip(len(box))
	}
	digits := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	if digits > 0 && digits <= 3 && endsNumber(rest[digits:]) {
		r.number = number(rest[:digits])
		skip(digits + 1)
	}
	return r
}

// boxBeforeNumber gives the tick box with which a text starts, if an option's number follows it.
func boxBeforeNumber(text string) string {
	for _, box := range []string{"[ ]", "[✓]", "[x]"} {
		if rest, found := strings.CutPrefix(text, box); found {
			if after := strings.TrimLeft(rest, " 0123456789"); len(rest)-len(after) > 1 && endsNumber(after) {
				return box
			}
		}
	}
	return ""
}

// endsNumber reports whether text is what follows an option's number. A label that is too long for its line squeezes
// out the space before it.
func endsNumber(text string) bool {
	if len(text) < 2 || text[0] != '.' && text[0] != ')' {
		return false
	}
	return text[1] == ' ' || text[1] >= 'A' && text[1] <= 'Z'
}

// findList finds the options nearest to the end of the lines. A numbered list with neither a cursor nor a hint under
// it may be mere text, so it counts only if the lines are known to be a dialog.
func findList(lines []line, rule *dialogRule, isDialog bool) list {
	rows := make([]row, len(lines))
	lastCursor, lastNumbered := -1, -1
	fieldTop, fieldBottom := findField(lines, rule)
	for i, l := range lines {
		if rows[i] = parseRow(l, i, rule.Cursor); i > fieldTop && i < fieldBottom {
			rows[i].cursor, rows[i].number = false, 0
		}
		if rows[i].cursor {
			lastCursor = i
		}
		if rows[i].number > 0 {
			lastNumbered = i
		}
	}
	if found, ok := findButtons(lines, rule.Buttons); ok && found.start >= max(lastCursor, lastNumbered) {
		return found
	}
	if lastNumbered >= 0 {
		found := numberedList(lines, rows, lastNumbered, rule)
		if lastCursor >= 0 && rows[lastCursor].number > 0 {
			// Numbers further down may be part of an option's description.
			if around := numberedList(lines, rows, lastCursor, rule); around.end > lastNumbered {
				return around
			}
		}
		// The cursor may be on a button directly under the numbers.
		if lastCursor == found.end && rows[lastCursor].column > lines[found.start].indent+2 {
			found.end++
		}
		hinted := isDialog || slices.ContainsFunc(lines[found.end:], rule.Hint.matchesLine)
		if lastCursor < found.end && (lastCursor >= found.start || hinted && len(found.rows) > 1) {
			return found
		}
	}
	if lastCursor >= 0 && rows[lastCursor].number == 0 {
		if found := spacedList(lines, rows, lastCursor, rule); len(found.rows) > 1 {
			return found
		}
		return plainList(lines, rows, lastCursor, rule)
	}
	return list{start: len(lines), end: len(lines)}
}

// findField gives the edges of a field for text at the end of a dialog. Its prompt is no cursor, and its text no list.
func findField(lines []line, rule *dialogRule) (top, bottom int) {
	for i := len(lines) - 1; i >= 0 && rule.Field != nil; i-- {
		switch {
		case !rule.Field.matchesLine(lines[i]):
		case bottom == 0:
			bottom = i
		case parseRow(lines[i+1], i+1, rule.Cursor).cursor:
			return i, bottom
		default:
			return 0, 0
		}
	}
	return 0, 0
}

// numberedList collects the rows that count up and down from the anchor with only their own text between them.
func numberedList(lines []line, rows []row, anchor int, rule *dialogRule) list {
	column := rows[anchor].column
	limit := widest(lines) - wrapSlack
	belongs := func(i int) bool {
		// Most programs indent the rest of a label to its start, but some wrap it under its number.
		return !lines[i].wordy() || lines[i].indent >= column-1 ||
			i > 0 && lines[i].indent >= max(column-4, 1) && lines[i-1].wrapsInto(lines[i], limit)
	}
	walk := func(step int) (found []row) {
		want := rows[anchor].number + step
		for i := anchor + step; i >= 0 && i < len(lines) && want > 0; i += step {
			if rows[i].number == want && max(rows[i].column-column, column-rows[i].column) <= 1 {
				found = append(found, rows[i])
				want += step
			} else if underNumber := lines[i].indent >= max(column-3, 1); !underNumber && !belongs(i) {
				break
			}
		}
		return found
	}
	above := walk(-1)
	slices.Reverse(above)
	found := list{rows: slices.Concat(above, rows[anchor:anchor+1], walk(1))}
	found.start, found.end = found.rows[0].index, found.rows[len(found.rows)-1].index+1
	for found.end < len(lines) && lines[found.end].wordy() && belongs(found.end) && !rule.Hint.matchesLine(lines[found.end]) {
		found.end++
	}
	return found
}

// countsHidden reports whether the line stands for the options out of sight, as "↑ 3 more" does.
func (l line) countsHidden() bool { return hiddenCount().MatchString(l.content()) }

var hiddenCount = text.LazyRegexp(`^[` + scrollMarks + `] \d+ more\b`)

// plainList collects the lines around the cursor whose text starts in the same column as its label.
func plainList(lines []line, rows []row, cursor int, rule *dialogRule) list {
	column := rows[cursor].column
	aligned := func(i int) bool {
		// A tick before the cursor's label moves the other labels by two columns.
		return i >= 0 && i < len(lines) && lines[i].wordy() && !rows[i].cursor &&
			rows[i].column >= column && rows[i].column <= column+2 && !rule.Hint.matchesLine(lines[i])
	}
	found := list{start: cursor, end: cursor + 1}
	for aligned(found.start - 1) {
		found.start--
	}
	for aligned(found.end) {
		found.end++
	}
	for i := found.start; i < found.end; i++ {
		isDescription := i != found.start && lines[i].styleAt(lines[i].indent).faint
		if i == cursor || !isDescription && !lines[i].countsHidden() {
			found.rows = append(found.rows, rows[i])
		}
	}
	return found
}

// spacedList collects options that are paragraphs, each a label above its description, with one blank line between.
// The last may lack a description, if the others' are played down and it is not.
func spacedList(lines []line, rows []row, cursor int, rule *dialogRule) list {
	aligned := func(i int) bool {
		return i >= 0 && i < len(lines) && lines[i].wordy() && rows[i].column == rows[cursor].column &&
			!rule.Hint.matchesLine(lines[i]) && !lines[i].countsHidden()
	}
	muted := func(i int) bool { return lines[i].styleAt(rows[i].column).muted() }
	found := list{start: cursor, end: cursor + 1}
	for aligned(found.start-1) || aligned(found.start-2) && lines[found.start-1].blank() {
		found.start--
	}
	for aligned(found.end) || aligned(found.end+1) && lines[found.end].blank() {
		found.end++
	}
	for i := found.start; i < found.end; i++ {
		startsParagraph := i == found.start || lines[i-1].blank()
		if !startsParagraph || lines[i].blank() {
			continue
		}
		mayBeBare := i == found.end-1 && !muted(i) && !slices.ContainsFunc(found.rows, func(r row) bool { return !muted(r.index + 1) })
		if !aligned(i+1) && !mayBeBare {
			return list{}
		}
		found.rows = append(found.rows, rows[i])
		found.rows[len(found.rows)-1].described = true
	}
	if !slices.ContainsFunc(found.rows, func(r row) bool { return r.index == cursor }) {
		return list{}
	}
	return found
}

// findButtons finds options that stand side by side on one of the last lines.
func findButtons(lines []line, button *expr) (list, bool) {
	if button == nil {
		return list{}, false
	}
	for i := len(lines) - 1; i >= max(len(lines)-mostHintLines, 0); i-- {
		if !button.mayMatch(lines[i].text) {
			continue
		}
		matches := button.overLine().FindAllStringSubmatchIndex(lines[i].text, -1)
		if len(matches) < 2 {
			continue
		}
		found := list{start: i, end: i + 1}
		for _, match := range matches {
			start, end := captured(match)
			found.rows = append(found.rows, row{
				index: i, column: lines[i].columnOf(start), button: lines[i].text[start:end],
				cursor: strings.Contains(lines[i].text[match[0]:start], "●"),
				keyed:  strings.Contains(lines[i].text[match[0]:start], "["),
			})
		}
		return found, true
	}
	return list{}, false
}
