package screen

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// mostHintLines is how many written lines may follow the options of a live dialog.
	mostHintLines = 12
	// narrowestPane keeps a screen of short lines from being taken for a narrow one on which they wrap.
	narrowestPane = 32
	// unmarkedHeadLines is how far up a dialog is taken to reach when nothing marks its top.
	unmarkedHeadLines = 12
)

// panel is a dialog on the screen, without its frames: the head, the list of options, and the hints under them.
type panel struct {
	lines []line
	list  list
	// limit is the column at which the dialog's text wraps.
	limit int
	// bounded is set when the head is known to hold none of the history.
	bounded bool
	// topless is set when it reaches the first row with nothing to mark its top, which may then have scrolled away.
	topless bool
}

func (p *panel) head() []line { return trimBlank(p.lines[:p.list.start]) }

func (v *view) findPanel() *panel {
	rule := &v.def.Layout.Dialog
	if isSet(rule.Filled) && v.screen.styled {
		if lines := v.findFloating(); lines != nil {
			p := &panel{lines: mapLines(lines, line.unframed), bounded: true}
			p.limit = widest(lines)
			p.list = findList(p.lines, rule, true)
			return p
		}
	}
	if v.box == nil {
		return v.panelAtEnd(v.lines, rule.Top)
	}
	if rule.AboveBox == nil {
		return nil
	}
	// Above a live box lies the history, where anything may be quoted. Only a marked top and a list count there.
	above := trimBlankEnd(v.lines[:v.box.start])
	top, marked := rule.findTop(above, len(above), rule.AboveBox)
	if !marked {
		return nil
	}
	p := v.panelAtEnd(above[top:], rule.AboveBox)
	if p == nil || len(p.list.rows) < 2 {
		return nil
	}
	return p
}

// panelAtEnd finds the dialog that ends where the area ends.
func (v *view) panelAtEnd(area []line, topMark *expr) *panel {
	rule := &v.def.Layout.Dialog
	bare := mapLines(area, line.unframed)
	found := findList(bare, rule, v.box != nil)
	if !rule.endsDialog(area[found.end:]) {
		found = list{start: len(area), end: len(area)}
	}
	top, marked := rule.findTop(area, found.start, topMark)
	if len(found.rows) == 0 {
		// A page without a list is a dialog only if it names keys at its end.
		ending := lastWritten(bare, tailLines)
		hint := slices.IndexFunc(ending, rule.Hint.matchesLine)
		if hint < 0 {
			return nil
		}
		found.start = ending[hint].number - area[0].number
		if found.end = found.start; !rule.endsDialog(area[found.end:]) {
			return nil
		}
		top, marked = rule.findTop(area, found.start, topMark)
	}
	bounded := marked || top == 0 && rule.History != nil
	if !marked {
		top = guessTop(bare, top, found.start, bounded)
	}
	p := &panel{lines: bare[top:], list: found.shifted(-top), bounded: bounded, limit: max(v.width, narrowestPane)}
	p.topless = !marked && top == 0
	if marked && area[top].rule() {
		p.limit = area[top].width
		if slices.ContainsFunc(area[top+1:], func(l line) bool { return l.unframed().indent != l.indent }) {
			p.limit -= 2 // the frame's side and padding
		}
	}
	return p
}

// endsDialog reports whether these lines can be all that follows the options of a live dialog.
func (rule *dialogRule) endsDialog(after []line) bool {
	written := 0
	for _, l := range after {
		if rule.History.matchesLine(l) {
			return false
		}
		if l.unframed().wordy() {
			written++
		}
	}
	return written <= mostHintLines
}

// findTop goes up from a line to the mark of the dialog's top. Failing that it gives the line under the history.
func (rule *dialogRule) findTop(area []line, from int, mark *expr) (top int, marked bool) {
	for i := from - 1; i >= 0; i-- {
		if mark.matchesLine(area[i]) {
			return i, true
		}
		if rule.History.matchesLine(area[i]) {
			return i + 1, false
		}
	}
	return 0, false
}

// guessTop takes a dialog without a mark to start under the nearest gap of two lines above its text.
func guessTop(lines []line, highest, listStart int, bounded bool) int {
	end := len(trimBlankEnd(lines[:listStart]))
	if !bounded {
		highest = max(highest, end-unmarkedHeadLines)
	}
	for i := end - 1; i-2 >= highest; i-- {
		if lines[i-1].blank() && lines[i-2].blank() {
			return i
		}
	}
	return highest
}

func widest(lines []line) int {
	width := 0
	for _, l := range lines {
		width = max(width, l.width)
	}
	return width
}

func (p *panel) cutRegion(name regionName) *region {
	if p == nil {
		return nil
	}
	wordy := func(lines []line) []line {
		return slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return !l.wordy() })
	}
	switch name {
	case regionHeading:
		return newRegion(p.heading())
	case regionQuestion:
		return newRegion(p.question())
	case regionOptions:
		return newRegion(wordy(p.lines[p.list.start:p.list.end]))
	case regionHints:
		return newRegion(wordy(p.lines[p.list.end:]))
	}
	return newRegion(wordy(p.lines))
}

// heading is the first line of text, with the lines that it wraps into.
func (p *panel) heading() []line {
	head := p.head()
	start := slices.IndexFunc(head, func(l line) bool { return l.wordy() && strings.ContainsFunc(l.text, unicode.IsLetter) })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(head) && head[end-1].wrapsInto(head[end], p.limit) {
		end++
	}
	return head[start:end]
}

// question is the sentence nearest to the options that ends in a question mark.
func (p *panel) question() []line {
	head := p.head()
	if rows := p.list.rows; len(rows) > 0 && rows[0].button != "" {
		head = p.lines[:p.list.end] // a prompt may have its answers on the same line
	}
	for end := len(head) - 1; end >= 0; end-- {
		l := head[end]
		mark := strings.Index(l.text+" ", "? ")
		if mark < 0 {
			mark = strings.Index(l.text, "？")
		}
		if mark <= l.indent || strings.Contains(l.text[strings.LastIndexByte(l.text[:mark], ' ')+1:mark], "://") {
			continue
		}
		start := end
		for start > 0 && head[start-1].wrapsInto(head[start], p.limit) && !endsSentence(head[start-1].text) {
			start--
		}
		return append(slices.Clone(head[start:end]), l.between(0, l.columnOf(mark)+runeWidth([]rune(l.text[mark:])[0])))
	}
	return nil
}

func endsSentence(text string) bool { return strings.ContainsAny(text[len(text)-1:], ".:!") }
