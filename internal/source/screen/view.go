package screen

import (
	"slices"
	"strings"
	"unicode"
)

// view is a screen as one detector sees it: cut into history, dialog, box and footer.
type view struct {
	screen *Screen
	def    *definition
	// lines and width are the screen's, without its decoration, scrollbar and side panels.
	lines   []line
	width   int
	box     *box
	panel   *panel
	history []line
	regions map[regionName]*region
	// sideMayHaveFocus is set beside a list at the left, which keys may go to.
	sideMayHaveFocus bool
}

func newView(s *Screen, def *definition) *view {
	v := &view{screen: s, def: def, lines: s.lines, width: s.width, regions: map[regionName]*region{}}
	if marks := def.Layout.Decoration; marks != "" {
		v.lines = trimBlankEnd(mapLines(v.lines, func(l line) line { return l.withoutDecoration(marks, s.styled) }))
	}
	v.cutSidePanels()
	if bar := def.Layout.Scrollbar; bar != "" {
		last := widest(v.lines)
		v.lines = trimBlankEnd(mapLines(v.lines, func(l line) line {
			if l.width == last && !l.rule() {
				l = l.withoutLast(bar)
			}
			return l
		}))
	}
	for i := range def.Layout.Boxes {
		if v.box = def.Layout.Boxes[i].find(v.lines); v.box != nil {
			break
		}
	}
	v.history = v.lines
	if v.box != nil {
		if edge := v.box.rightEdge(v.lines); edge < v.width && isSet(def.Layout.Dialog.Filled) {
			v.lines = mapLines(v.lines, func(l line) line { return l.between(0, edge) })
		}
		v.history = v.lines[:v.box.start]
	}
	if v.panel = v.findPanel(); v.panel != nil {
		v.history = nil // what lies above a dialog says nothing about now
	}
	v.history = trimBlank(v.history)
	return v
}

func (v *view) region(name regionName) *region {
	r, known := v.regions[name]
	if !known {
		r = v.cutRegion(name)
		v.regions[name] = r
	}
	return r
}

func (v *view) cutRegion(name regionName) *region {
	switch name {
	case regionTitle:
		return v.screen.titleRegion()
	case regionScreen:
		return v.screen.wholeRegion()
	case regionLastLine:
		return newRegion(lastWritten(v.lines, 1))
	case regionHistory:
		return newRegionByLine(v.history)
	case regionTail:
		return newRegion(lastWritten(v.history, tailLines))
	case regionStatus, regionLastEntry:
		status, last := v.lastEntries()
		v.regions[regionStatus], v.regions[regionLastEntry] = newRegion(status), newRegion(last)
		return v.regions[name]
	case regionBox, regionEdges, regionRowAbove, regionDraft, regionFooter:
		return v.cutBoxRegion(name)
	case regionDialog, regionHeading, regionQuestion, regionOptions, regionHints:
		return v.panel.cutRegion(name)
	}
	for _, rule := range v.def.Regions {
		if regionName(rule.Item.Name) == name {
			return firstCapture(rule.Capture, v.region(rule.From))
		}
	}
	return nil
}

func (v *view) cutBoxRegion(name regionName) *region {
	if v.box == nil {
		return nil
	}
	switch name {
	case regionBox:
		return newRegion(v.lines[v.box.prompt:v.box.bottom])
	case regionRowAbove:
		return newRegion(trimBlank(v.lines[max(v.box.start-1, 0):v.box.start]))
	case regionDraft:
		return textRegion(v.draft())
	}
	around := slices.Concat(v.lines[v.box.start:v.box.prompt], v.lines[v.box.bottom:])
	if name == regionEdges {
		return newRegion(slices.DeleteFunc(around, func(l line) bool { return !l.edge() }))
	}
	return newRegion(slices.DeleteFunc(around, func(l line) bool { return l.blank() || l.edge() }))
}

// lastEntries gives the status line, if one follows the last entry of the history, and that entry.
func (v *view) lastEntries() (status, last []line) {
	layout := &v.def.Layout
	end := len(v.history)
	for i := end - 1; i >= 0; i-- {
		head := v.history[i]
		starts := layout.Entry.matchesLine(head)
		if layout.Entry == nil {
			starts = !head.blank() && (i == 0 || v.history[i-1].blank())
		}
		if !starts {
			continue
		}
		entry := trimBlankEnd(v.history[i:end])
		end = i
		switch {
		case layout.Skip.matchesLine(head):
		case !layout.Status.matchesLine(head):
			return status, entry
		case status == nil:
			status = entry
		}
	}
	return status, trimBlankEnd(v.history[:end]) // an entry whose start has scrolled away
}

// wordsAtEnd is the letters of the last lines. Logos that move and clocks that tick leave it alone.
func wordsAtEnd(lines []line) string {
	var words strings.Builder
	for _, l := range lastWritten(lines, progressLines) {
		for _, r := range l.content() {
			if unicode.IsLetter(r) {
				words.WriteRune(r)
			}
		}
	}
	return words.String()
}

const progressLines = 12

func (s *Screen) titleRegion() *region {
	if s.title == nil && s.Title != "" {
		var p parser
		s.title = newRegion(trimBlank([]line{p.parseLine(s.Title)}))
	}
	return s.title
}

func (s *Screen) wholeRegion() *region {
	if s.whole == nil {
		s.whole = newRegionByLine(s.lines)
	}
	return s.whole
}

// viewFor keeps the last view, since the detector that identifies a screen reads it next.
func (s *Screen) viewFor(def *definition) *view {
	if s.view == nil || s.view.def != def {
		s.view = newView(s, def)
	}
	return s.view
}
