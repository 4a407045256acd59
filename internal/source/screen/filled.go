package screen

// Some programs draw no frames: a dialog is a rectangle of another background colour.

// patch is a run of one background colour within a line.
type patch struct {
	left, right int
	colour      colour
}

const (
	leastFloatingRows   = 4
	leastFloatingWidth  = 24
	leastFloatingMargin = 4
)

// patches gives the line's runs of background colour. The last one is open to the right.
func (l line) patches() []patch {
	var found []patch
	for _, s := range l.spans {
		if n := len(found); n > 0 {
			if found[n-1].colour == s.style.bg {
				continue
			}
			found[n-1].right = s.column
		}
		found = append(found, patch{s.column, maxColumns, s.style.bg})
	}
	return found
}

// hasEdges reports whether the line's background changes to the patch's colour at its left and away at its right.
func (l line) hasEdges(p patch) bool {
	return l.styleAt(p.left).bg == p.colour && l.styleAt(p.right-1).bg == p.colour &&
		l.styleAt(p.left-1).bg != p.colour && l.styleAt(p.right).bg != p.colour
}

// findFloating gives the lines of a filled rectangle in the middle of the screen that is not the input box itself.
func (v *view) findFloating() []line {
	lines := v.screen.lines
	width := v.screen.width
	for _, l := range lines {
		if n := len(l.spans); n > 0 {
			width = max(width, l.spans[n-1].column)
		}
	}
	for top := 0; top+leastFloatingRows <= len(lines); top++ {
		if len(lines[top].spans) < 3 || v.box != nil && top >= v.box.start {
			continue
		}
		for _, p := range lines[top].patches() {
			if p.colour == 0 || p.right == maxColumns || p.left < leastFloatingMargin || p.right-p.left < leastFloatingWidth {
				continue
			}
			if p.left > width/2 { // a card in a side panel
				continue
			}
			// The screen may be wider than its widest line, but then the margins can only be larger at the right.
			if p.left+p.right < width-2 || width-p.right < leastFloatingMargin && p.left+p.right <= width+2 {
				continue
			}
			end := top
			for end < len(lines) && lines[end].hasEdges(p) {
				end++
			}
			// A dialog starts with a row of padding, which tells it from a diff's or a table's coloured cells.
			inside := mapLines(lines[top:end], func(l line) line { return l.between(p.left, p.right) })
			if end-top >= leastFloatingRows && inside[0].blank() && len(trimBlank(inside)) > 0 && !isToast(lines[top], p) {
				return trimBlank(inside)
			}
		}
	}
	return nil
}

// isToast reports whether the patch is a passing notice, which has a bar at its side.
func isToast(l line, p patch) bool {
	return !l.between(p.left-1, p.left+1).blank() && l.between(p.left-1, p.left+1).unframed().blank()
}
