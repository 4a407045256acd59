package screen

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	defaultFooterLines = 4
	// headerReach is how far above the top of a box its header may start.
	headerReach = 4
)

// box is the live input box, by indexes into the screen's lines.
type box struct {
	rule *boxRule
	// start is the first line that belongs to the box, prompt the first of the draft, and bottom the one after it.
	start, prompt, bottom int
}

// find looks for the box from the end of the screen, since only a footer may follow a live one.
func (rule *boxRule) find(lines []line) *box {
	if rule.Bottom == nil {
		return rule.endingAt(lines, len(lines))
	}
	footerLeft := rule.FooterLines
	if footerLeft == 0 {
		footerLeft = defaultFooterLines
	}
	for i := len(lines) - 1; i > 0 && footerLeft >= 0; i-- {
		if rule.Bottom.matchesLine(lines[i]) {
			if found := rule.endingAt(lines, i); found != nil {
				return found
			}
		}
		if lines[i].blank() {
			continue
		}
		if rule.Footer != nil && !rule.Footer.matchesLine(lines[i]) {
			return nil
		}
		footerLeft--
	}
	return nil
}

func (rule *boxRule) endingAt(lines []line, bottom int) *box {
	for i := bottom - 1; i >= 0; i-- {
		if rule.Bottom.matchesLine(lines[i]) && !rule.Prompt.matchesLine(lines[i]) {
			return nil // the box ends there, if at all
		}
		if rule.Prompt.matchesLine(lines[i]) {
			if start, ok := rule.startAbove(lines, i, bottom); ok {
				return rule.unlessRuledOut(lines, &box{rule: rule, start: start, prompt: i, bottom: bottom})
			}
		}
		if !rule.Body.matchesLine(lines[i]) {
			return nil
		}
	}
	return nil
}

// startAbove checks the top and the header of a box whose draft starts at the prompt line.
func (rule *boxRule) startAbove(lines []line, prompt, bottom int) (int, bool) {
	start := prompt
	if rule.Top != nil {
		var top line // a box may touch the top of the screen
		if prompt > 0 {
			top = lines[prompt-1]
		}
		if !rule.Top.matchesLine(top) {
			return 0, false
		}
		if isEdge := !top.blank() && !strings.ContainsFunc(top.text, unicode.IsLetter); isEdge || top.edge() {
			if bottom < len(lines) && lines[bottom].rule() && !sameWidth(top, lines[bottom]) {
				return 0, false
			}
			start--
		}
	}
	if rule.Header == nil {
		return start, true
	}
	for i := start - 1; i >= max(start-headerReach-1, 0); i-- {
		if rule.Header.matchesLine(lines[i]) {
			return i, true
		}
	}
	return 0, false
}

// sameWidth allows for a label in one rule whose characters the program measured otherwise.
func sameWidth(a, b line) bool { return max(a.width-b.width, b.width-a.width) <= 4 }

func (rule *boxRule) unlessRuledOut(lines []line, found *box) *box {
	if rule.Not != nil && rule.Not.find(newRegion(lines[found.prompt:])) != nil {
		return nil
	}
	return found
}

// rightEdge is the column at which a box with a drawn bottom ends. Text beyond it is a side panel.
func (b *box) rightEdge(lines []line) int {
	if b.bottom == len(lines) || !lines[b.bottom].rule() {
		return maxColumns
	}
	bottom := lines[b.bottom]
	if gap := strings.Index(bottom.content(), "   "); gap >= 0 {
		return bottom.columnOf(bottom.indent + gap)
	}
	return bottom.width
}

// typed gives the lines of the box without its marks and edges, and the column at which they wrap.
func (b *box) typed(lines []line, screenWidth int) ([]line, int) {
	end := b.bottom
	if isSet(b.rule.InfoLine) {
		// The program's own text is the box's last paragraph; it may wrap.
		for end > b.prompt && !lines[end-1].unframed().blank() {
			end--
		}
	}
	var typed []line
	for i, l := range lines[b.prompt:end] {
		mark := b.rule.Body
		if i == 0 {
			mark = b.rule.Prompt
		}
		if found := mark.overLine().FindStringIndex(l.text); found != nil {
			l = l.between(l.columnOf(found[1]), maxColumns)
		}
		if b.rule.Trim.matchesLine(l) {
			l = l.between(0, l.columnOf(b.rule.Trim.overLine().FindStringIndex(l.text)[0]))
		}
		typed = append(typed, l)
	}
	return trimBlank(typed), min(b.rightEdge(lines), screenWidth)
}

// draft is what the user has typed into the box: no placeholder and no suggestion.
func (v *view) draft() string {
	if v.box == nil {
		return ""
	}
	typed, limit := v.box.typed(v.lines, v.width)
	layout := &v.def.Layout
	if v.screen.styled && isSet(layout.Suggestions) && !slices.ContainsFunc(typed, hasCursorInGrey) {
		// Without colours a placeholder is not muted, but it still stands after the cursor.
		if typed = withoutGhost(typed); len(typed) == 0 || !startsAfterCursor(typed[0]) {
			return unwrap(typed, limit)
		}
	}
	text := unwrap(typed, limit)
	if layout.Placeholder.matchesText(foldSpace(text)) {
		return ""
	}
	return text
}

func startsAfterCursor(l line) bool {
	return slices.ContainsFunc(l.spans, func(s span) bool { return s.style.cursor && s.column < l.indent })
}

// hasCursorInGrey reports whether the program's cursor stands on or after grey text. It never enters a suggestion, so
// that grey is the colour in which the theme draws a draft.
func hasCursorInGrey(l line) bool {
	return slices.ContainsFunc(l.spans, func(s span) bool {
		text := l.styleAt(min(s.column, l.width-1))
		return s.style.cursor && !l.blank() && s.column >= l.indent && text.muted() && !text.faint
	})
}

// withoutGhost cuts off the muted text at the end of the box, which the program offers and nobody typed.
func withoutGhost(typed []line) []line {
	for sawGhost := false; len(typed) > 0; typed = typed[:len(typed)-1] {
		last := typed[len(typed)-1]
		column := last.width
		for text := last.text; text != ""; {
			r, size := utf8.DecodeLastRuneInString(text)
			width := runeWidth(r)
			style := last.styleAt(column - width)
			switch {
			case r == ' ', width == 0:
			case r == ']' && standsForContent(text):
				return append(typed[:len(typed)-1:len(typed)-1], last.between(0, column))
			case style.muted():
				sawGhost = true
			case style.cursor && sawGhost: // the ghost's first letter lies under the cursor
			default:
				return append(typed[:len(typed)-1:len(typed)-1], last.between(0, column))
			}
			text, column = text[:len(text)-size], column-width
		}
	}
	return nil
}

// standsForContent reports whether text ends in a marker for pasted text or an image, which is the user's even
// when it is drawn muted.
func standsForContent(text string) bool {
	marker := text[strings.LastIndexByte(text, '[')+1:]
	return strings.HasPrefix(marker, "Pasted") || strings.HasPrefix(marker, "Image")
}
