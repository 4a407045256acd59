package screen

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// Common signs of work are those that belong to no vendor: a spinner, a timer, a hint to interrupt. They count for every
// detector, so that work which is drawn in a new way does not pass for an idle box. One frame shows them only on the
// program's own lines, as a reply may quote anything. motion.go has the signs that take two frames.

const (
	// maxFooterLines tells a footer from a list or a page of help under the box.
	maxFooterLines = 4
	// maxStatusLines is how many lines a status line and its remarks may have, and maxStatusIndent how far in they start.
	maxStatusLines  = 3
	maxStatusIndent = 3
)

const (
	// A part of a line starts at a bracket, a separator, a rule or a gap, and ends at one.
	partStart = `(?:^ *|[(\[·•|│,─━…] *|\.\.\. | [-–—] |  )`
	partEnd   = `(?:$| *[)\]·•|│,─━]| [-–—] |  )`
	oneKey    = `[<\[]?(?:esc|escape|⎋|(?:ctrl|alt|shift) ?[+-] ?\w+|[\^⌃]\w|f\d\d?)[>\]]?`
	anyKey    = oneKey + `(?:(?: ?/ ?| or )` + oneKey + `)?`
	// theTurn is what a hint may say that its key ends.
	theTurn = `(?: (?:generating|(?:the )?(?:agent|generation|request|response|run|task|turn)))?`
	// activity is a word such as "Thinking", or any words that trail off.
	activity = `(?:\p{Lu}\pL+ing\b|\pL[^·•|│]{0,60}(?:…|\.\.\.))`
)

var (
	interruptHint = text.LazyRegexp(`(?i)` + partStart + `(?:(?:(?:press|hit) )?` + anyKey +
		`(?: again| twice| esc)?:? (?:to )?(interrupt\.?|stop|abort|cancel)` + theTurn +
		`|(interrupt)(?::| with) ` + anyKey + `)` + partEnd)
	// otherKeys marks the hints of a menu or a banner, where Esc ends no turn.
	otherKeys = text.LazyRegexp(`(?i)↑ ?/? ?↓|\b(?:enter|tab):? (?:to )?(?:accept|select|confirm|submit|open|complete)|/exit|to clear`)
	// Braille is drawn for nothing but a spinner, a bar or a picture. The other marks also stand for levels and results.
	spinnerWithWord = text.LazyRegexp(`^ *[⠁-⣾] +\pL|(?:^ *·|` + partStart +
		`(?:[⠁-⣿]{1,2}|[◐-◓◴-◷◜-◡🌑-🌘✢✳✶✻✽])) +` + activity)
	// setting is a footer's word that only looks like an activity.
	setting       = text.LazyRegexp(`(?i)\b(?:think|reason)ing(?::| )\s*(?:on|off|minimal|low|medium|x?high|max|auto)\b`)
	spinnerInRule = text.LazyRegexp(`[─━] [⠁-⣿] `)
	// A reply's first line has a mark in the same place, so the whole line must be the word and its timer.
	workWithTimer = text.LazyRegexp(`^[ ─━]*(?:\S )?\p{Lu}\pL+ing(?:…|\.\.\.)? \(?(?:\d+[hm] )*\d+s(?:\)| [·•] .*)?[ ─━]*$`)
)

// commonSigns are tried in order on each of the program's own lines.
var commonSigns = []struct {
	pattern pattern
	shows   func(v *view, l line) bool
}{
	{commonSign("any_interrupt_hint", "Beside the box, a key is named that interrupts"), (*view).hasInterruptHint},
	{commonSign("any_spinner", "A spinner beside the box"), func(_ *view, l line) bool {
		return spinnerWithWord().MatchString(setting().ReplaceAllString(l.text, "")) || spinnerInRule().MatchString(l.text)
	}},
	{commonSign("any_timer", "Beside the box, a timer says how long the work has taken"), func(_ *view, l line) bool {
		return workWithTimer().MatchString(l.text)
	}},
}

func (v *view) hasInterruptHint(l line) bool {
	found := interruptHint().FindStringSubmatchIndex(l.text)
	if found == nil || otherKeys().MatchString(l.text) {
		return false
	}
	// A reply often ends by saying how to stop a server. It may colour the key, but not the words around it.
	verb := max(found[2], found[4])
	inHistory := len(v.history) > 0 && l.number <= v.history[len(v.history)-1].number
	isPlain := v.screen.styled && !l.styleAt(l.columnOf(verb)).standsOut()
	return !inHistory || !isPlain || strings.HasPrefix(strings.ToLower(l.text[verb:]), "interrupt")
}

// regionNearBox is where a common sign is found. Detector files have no such region.
const regionNearBox regionName = "near_box"

func commonSign(name, reason string) pattern {
	return pattern{
		Item: item{Name: name}, State: agent.Working, Weight: new(decisive),
		Test: test{Condition: condition{Region: regionNearBox}, Reason: reason},
	}
}

// matchCommonSign finds a sign of work on a screen that the detector's own patterns take to be at rest.
func (v *view) matchCommonSign() (scored, bool) {
	if v.panel != nil || v.def.Kind == KindTool {
		return scored{}, false
	}
	for _, l := range v.ownLines() {
		if v.def.Layout.NotWork.matchesLine(l) {
			continue
		}
		for i := range commonSigns {
			if sign := &commonSigns[i]; sign.shows(v, l) {
				found := hit{region: newRegion([]line{l}), offsets: []int{0, len(l.text)}}
				return newScored(&sign.pattern, found), true
			}
		}
	}
	return scored{}, false
}

// ownLines are the lines in and around the box that neither the model nor the user wrote.
func (v *view) ownLines() []line {
	own := v.statusLines()
	if b := v.box; b != nil {
		own = append(own, v.lines[b.start:b.prompt]...)
		if v.draft() == "" {
			own = append(own, v.lines[b.prompt:b.bottom]...)
		}
		under := slices.DeleteFunc(slices.Clone(v.lines[b.bottom:]), line.blank)
		if len(under) > 1+maxFooterLines {
			under = under[:1]
		}
		own = append(own, under...)
	}
	return own
}

// statusLines are the lines at the end of the history that may be the program's report of its work.
func (v *view) statusLines() []line {
	var found []line
	if status := v.region(regionStatus); status != nil {
		found = append(found, status.lines[0])
	}
	if end := lastWritten(v.history, 2); len(end) > 1 && end[0].rule() && end[len(end)-1].rule() {
		return found // an earlier frame's box, left behind by a resize
	}
	last := lastParagraph(v.history)
	if v.box == nil { // the prompt is then part of the history
		last = lastWritten(v.history, maxStatusLines)
	}
	if len(last) > maxStatusLines && v.def.Layout.Entry == nil {
		return found
	}
	for _, l := range last[max(len(last)-maxStatusLines, 0):] {
		// A reply ends with a gap, so a line that touches the box is not one's last.
		touchesBox := v.box != nil && l.number+1 == v.lines[v.box.start].number
		if l.indent <= maxStatusIndent && (touchesBox || !v.continuesEntry(l)) && (!v.screen.styled || l.hasStyle()) {
			found = append(found, l)
		}
	}
	return found
}

// continuesEntry reports whether the line is indented under the start of an entry, as the rest of a reply is.
func (v *view) continuesEntry(l line) bool {
	entry := v.def.Layout.Entry
	if entry == nil || entry.matchesLine(l) {
		return strings.HasPrefix(l.content(), "┃")
	}
	for _, above := range slices.Backward(v.history) {
		if above.number < l.number && entry.matchesLine(above) {
			return l.indent > above.indent
		}
	}
	return l.indent > 0
}

// hasStyle reports whether any text of the line is bold, faint or coloured.
func (l line) hasStyle() bool {
	return slices.ContainsFunc(l.spans, func(s span) bool { return s.column < l.width && s.style.standsOut() })
}

func (s style) standsOut() bool { return s.fg != 0 || s.bold || s.faint }
