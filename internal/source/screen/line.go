package screen

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// line is one row of the screen. Styles are kept by column, so they survive edits that keep the columns.
type line struct {
	text   string // without styles and trailing spaces
	number int    // from 1
	width  int
	indent int
	spans  []span
}

// span is a style that holds from its column to that of the next span.
type span struct {
	column int
	style  style
}

// narrow ignores the locale, as tmux does for characters of ambiguous width.
var narrow = runewidth.Condition{StrictEmojiNeutral: true}

// isDrawing reports whether r is a box-drawing or block character.
func isDrawing(r rune) bool { return r >= 0x2500 && r <= 0x259f }

func runeWidth(r rune) int {
	if r < 0x300 || isDrawing(r) {
		return 1
	}
	return narrow.RuneWidth(r)
}

func textWidth(s string) int {
	width := 0
	for _, r := range s {
		width += runeWidth(r)
	}
	return width
}

func (l *line) setText(text string, width int) {
	l.text = strings.TrimRight(text, " ")
	l.width = width - (len(text) - len(l.text))
	l.indent = len(l.text) - len(strings.TrimLeft(l.text, " "))
}

func (l line) blank() bool { return l.text == "" }

// content is the text without its indentation.
func (l line) content() string { return l.text[l.indent:] }

// rule reports whether the line starts as a horizontal rule or the edge of a frame does.
func (l line) rule() bool {
	count := 0
	for _, r := range l.content() {
		if !isDrawing(r) || count == 4 {
			break
		}
		count++
	}
	return count == 4
}

// edge is rule for the edge of a box, which may have a label near its start.
func (l line) edge() bool { return l.rule() || strings.HasPrefix(l.content(), "──") }

// wordy reports whether the line holds text, rather than nothing or a rule.
func (l line) wordy() bool { return !l.blank() && !l.rule() }

func (l line) columnOf(offset int) int { return textWidth(l.text[:offset]) }

func (l line) styleAt(column int) style {
	var found style
	for _, s := range l.spans {
		if s.column > column {
			break
		}
		found = s.style
	}
	return found
}

// between keeps the text in the columns from left up to right, in its place.
func (l line) between(left, right int) line {
	if l.indent >= left && l.width <= right {
		return l
	}
	var kept strings.Builder
	column := 0
	for _, r := range l.text {
		width := runeWidth(r)
		if column+width > right {
			break
		}
		if column < left {
			kept.WriteString("  "[:width])
		} else {
			kept.WriteRune(r)
		}
		column += width
	}
	l.setText(kept.String(), column)
	return l
}

// from keeps the text from a column on, and moves it to the first.
func (l line) from(column int) line {
	kept := l.between(column, maxColumns)
	kept.spans = []span{{style: l.styleAt(column)}}
	for _, s := range l.spans {
		if s.column > column {
			kept.spans = append(kept.spans, span{s.column - column, s.style})
		}
	}
	kept.setText(kept.text[min(column, len(kept.text)):], max(kept.width-column, 0))
	return kept
}

// withoutDecoration blanks out these marks where they have a colour of their own, which typed text has not.
func (l line) withoutDecoration(marks string, styled bool) line {
	if !strings.ContainsAny(l.text, marks) {
		return l
	}
	var kept strings.Builder
	column := 0
	for _, r := range l.text {
		width := runeWidth(r)
		if strings.ContainsRune(marks, r) && (!styled || l.styleAt(column).fg != 0) {
			kept.WriteString("  "[:width])
		} else {
			kept.WriteRune(r)
		}
		column += width
	}
	l.setText(kept.String(), column)
	return l
}

// withoutLast drops the last character if it is one of these.
func (l line) withoutLast(characters string) line {
	r, size := utf8.DecodeLastRuneInString(l.text)
	if size == 0 || !strings.ContainsRune(characters, r) {
		return l
	}
	l.setText(l.text[:len(l.text)-size], l.width-runeWidth(r))
	return l
}

const frameSides = "│┃║"

// unframed blanks out the sides of the frames around the line, however many are nested.
func (l line) unframed() line {
	for {
		r, size := utf8.DecodeRuneInString(l.content())
		if size == 0 || !strings.ContainsRune(frameSides, r) {
			return l
		}
		l.setText(l.text[:l.indent]+" "+l.text[l.indent+size:], l.width)
		l = l.withoutLast(frameSides)
	}
}

// wrapsInto reports whether next's first word would not have fitted on l, in text wrapped at the limit column.
func (l line) wrapsInto(next line, limit int) bool {
	if !l.wordy() || !next.wordy() {
		return false
	}
	word, _, _ := strings.Cut(next.content(), " ")
	return l.width+1+textWidth(word) > limit-wrapSlack
}

// wrapSlack allows for the padding that programs keep at the right.
const wrapSlack = 2

// joint is what stood between two halves of a wrapped line: a space, unless the break is inside a word.
func joint(before, after line, limit int) string {
	last, _ := utf8.DecodeLastRuneInString(before.text)
	first, _ := utf8.DecodeRuneInString(after.content())
	tail := before.text[strings.LastIndexByte(before.text, ' ')+1:]
	head, _, _ := strings.Cut(after.content(), " ")
	switch {
	case last == '/' && len(tail) > 1,
		unspaced(last) && unspaced(first),
		before.width >= limit-wrapSlack && textWidth(tail+head) > limit-wrapSlack-after.indent:
		return ""
	}
	return " "
}

// unspaced reports whether r is of a script that is written without spaces.
func unspaced(r rune) bool {
	return r > 0x2e80 && runeWidth(r) == 2 && !unicode.Is(unicode.Hangul, r)
}

// unwrap gives the text of lines as it was before it was wrapped at the limit column. A full line followed by a real
// line break looks just like a wrapped one, so a text that has any real break keeps them all: joining two lines of a
// command would change what it does.
func unwrap(lines []line, limit int) string {
	lines = trimBlank(lines)
	margin, wrapped := maxColumns, true
	for i, l := range lines {
		if !l.blank() {
			margin = min(margin, l.indent)
		}
		wrapped = wrapped && (i == 0 || lines[i-1].wrapsInto(l, limit))
	}
	var text strings.Builder
	for i, l := range lines {
		switch {
		case i == 0:
			text.WriteString(l.content())
		case wrapped:
			text.WriteString(joint(lines[i-1], l, limit) + l.content())
		default:
			text.WriteString("\n" + l.text[min(margin, len(l.text)):])
		}
	}
	return text.String()
}

func trimBlankEnd(lines []line) []line {
	for len(lines) > 0 && lines[len(lines)-1].blank() {
		lines = lines[:len(lines)-1]
	}
	return lines
}

func trimBlank(lines []line) []line {
	for len(lines) > 0 && lines[0].blank() {
		lines = lines[1:]
	}
	return trimBlankEnd(lines)
}

func mapLines(lines []line, change func(line) line) []line {
	changed := make([]line, len(lines))
	for i, l := range lines {
		changed[i] = change(l)
	}
	return changed
}

// lastWritten returns the end of lines that holds the last count lines that are not blank.
func lastWritten(lines []line, count int) []line {
	start := len(lines)
	for ; start > 0 && count > 0; start-- {
		if !lines[start-1].blank() {
			count--
		}
	}
	return trimBlank(lines[start:])
}

// foldSpace turns each run of white space into one space.
func foldSpace(s string) string { return strings.Join(strings.Fields(s), " ") }
