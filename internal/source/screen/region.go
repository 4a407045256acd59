package screen

import "strings"

// regionName names a part of the screen that a pattern may look at.
type regionName string

const (
	regionTitle     regionName = "title"
	regionScreen    regionName = "screen"
	regionLastLine  regionName = "last_line"
	regionHistory   regionName = "history"
	regionTail      regionName = "tail"
	regionLastEntry regionName = "last_entry"
	regionStatus    regionName = "status"
	regionBox       regionName = "box"
	regionEdges     regionName = "edges"
	regionRowAbove  regionName = "row_above"
	regionDraft     regionName = "draft"
	regionFooter    regionName = "footer"
	regionDialog    regionName = "dialog"
	regionHeading   regionName = "heading"
	regionQuestion  regionName = "question"
	regionOptions   regionName = "options"
	regionHints     regionName = "hints"
)

var builtInRegions = []regionName{
	regionTitle, regionScreen, regionLastLine, regionHistory, regionTail, regionLastEntry, regionStatus, regionBox,
	regionEdges, regionRowAbove, regionDraft, regionFooter,
	regionDialog, regionHeading, regionQuestion, regionOptions, regionHints,
}

// tailLines is how many written lines at the end of the history make the tail.
const tailLines = 3

// region is some lines of a screen as one text. A nil region is one that this screen does not have.
type region struct {
	lines []line
	text  string
	// byLine makes expressions see one line at a time, which is far quicker on a large region.
	byLine bool
}

func newRegion(lines []line) *region {
	if len(lines) == 0 {
		return nil
	}
	size := len(lines)
	for _, l := range lines {
		size += len(l.text)
	}
	var text strings.Builder
	text.Grow(size)
	for i, l := range lines {
		if i > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(l.text)
	}
	return &region{lines: lines, text: text.String()}
}

func newRegionByLine(lines []line) *region {
	r := newRegion(lines)
	if r != nil {
		r.byLine = true
	}
	return r
}

// textRegion makes a region of text that has no place on the screen.
func textRegion(text string) *region {
	if text == "" {
		return nil
	}
	var lines []line
	for part := range strings.SplitSeq(text, "\n") {
		var l line
		l.setText(part, textWidth(part))
		lines = append(lines, l)
	}
	return newRegion(lines)
}

// locate gives the index of the line that holds the offset, and the offset within it.
func (r *region) locate(offset int) (index, within int) {
	index = strings.Count(r.text[:offset], "\n")
	return index, offset - (strings.LastIndexByte(r.text[:offset], '\n') + 1)
}

// part gives the text from start to end as a region of its own, in its place on the screen.
func (r *region) part(start, end int) *region {
	first, left := r.locate(start)
	last, right := r.locate(end)
	lines := append([]line(nil), r.lines[first:last+1]...)
	lines[len(lines)-1] = r.lines[last].between(0, r.lines[last].columnOf(right))
	lines[0] = lines[0].between(r.lines[first].columnOf(left), maxColumns)
	return newRegion(lines)
}

// firstWritten gives the line and column of the first character from start on that is not white space.
func (r *region) firstWritten(start, end int) (line, int) {
	start = end - len(strings.TrimLeft(r.text[start:end], " \n"))
	index, within := r.locate(start)
	return r.lines[index], r.lines[index].columnOf(within)
}

// oneLine is the region's text with its white space folded.
func (r *region) oneLine() string {
	if r == nil {
		return ""
	}
	return foldSpace(r.text)
}
