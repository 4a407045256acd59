package screen

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// clearConfidence is what a claim needs where no process backs it. It leaves out a shape that many programs draw.
const clearConfidence = 0.8

// Shown finds the agent that a screen clearly shows at work or waiting now, or nil. It is for a pane whose program's
// process cannot be seen. The agent that was shown before needs less proof, as its name may have scrolled away.
func (c Catalog) Shown(s *Screen, before Detector) Detector {
	if c.EndsInPrompt(s) {
		return nil
	}
	var best, kept Detector
	var claim Identity
	for _, d := range c {
		if d.Info().Kind != KindAgent {
			continue
		}
		id, wasShown := d.Identify(s), before != nil && d.Info().Program == before.Info().Program
		if id.Confidence < clearConfidence && !wasShown {
			continue
		}
		reading := d.Read(s)
		if reading.State == agent.Unknown || !c.isLive(s, &reading) {
			continue
		}
		hasOptions := reading.Dialog != nil && len(reading.Dialog.Options) > 1
		switch {
		case wasShown && id.Footing > FootingLeftOver:
			return d
		case wasShown:
			if hasOptions {
				kept = d
			}
		// A title or a banner outlives its program, and any installer can draw a menu under it.
		case id.Footing == FootingLeftOver && (!hasOptions || reading.Screen != agent.ScreenPermission):
		case id.Footing > claim.Footing || id.Footing == claim.Footing && id.Confidence > claim.Confidence:
			best, claim = d, id
		}
	}
	if kept != nil && claim.Footing < FootingBox {
		return kept
	}
	return best
}

// ReadRelayed is ReadAs for an agent that is known only by its screen. What it has left behind has no state.
func (c Catalog) ReadRelayed(program string, s *Screen) Reading {
	reading := c.ReadAs(program, s)
	if reading.State == agent.Unknown || !c.EndsInPrompt(s) && c.isLive(s, &reading) {
		return reading
	}
	return Reading{Program: program, State: agent.Unknown, Screen: agent.ScreenUnknown, Detail: "No longer shown"}
}

// isLive reports whether nothing but the agent has drawn below its box or its dialog. The screen has just been read.
func (c Catalog) isLive(s *Screen, reading *Reading) bool {
	v, from := s.view, 0
	switch {
	case v.box != nil: // the layout says what may follow it
		from = v.box.bottom
	case len(s.lines) == 0 || !mayEndDialog(s.lines[len(s.lines)-1]):
		return false
	default:
		for _, m := range reading.Matches {
			from = max(from, m.Line)
		}
	}
	return !slices.ContainsFunc(s.lines[min(from, len(s.lines)):], c.isPrompt)
}

// mayEndDialog is false for ordinary text in the first column, where shells and their commands write.
func mayEndDialog(l line) bool { return l.indent > 0 || l.rule() || dialogEnd().MatchString(l.text) }

// EndsInPrompt reports whether a shell's prompt is the last line, so that all above it is left over.
func (c Catalog) EndsInPrompt(s *Screen) bool {
	return len(s.lines) > 0 && c.isPrompt(s.lines[len(s.lines)-1])
}

func (c Catalog) isPrompt(l line) bool {
	// Agents indent a footer by two columns, and its user may have made it look like their prompt.
	if l.indent < 2 && powerlineEnd().MatchString(l.text) {
		return true
	}
	shell := c.Find(agent.Shell)
	if shell == nil || l.indent > 0 || l.blank() || option().MatchString(l.text) {
		return false
	}
	return shell.Identify(&Screen{lines: []line{l}, width: l.width}).Confidence > LeastConfidence
}

var (
	option = text.LazyRegexp(`^\S+ \d+\. `)
	// dialogEnd is an option, a frame's edge, or a hint that names a key.
	dialogEnd = text.LazyRegexp(`^\S+ \d+\. |^[│┃║╹]|[╯┘╝]$|(?i:\b(?:esc|enter|tab|ctrl)\b)|[↑↓]`)
	// powerlineEnd is the arrow that closes the segments of a themed prompt.
	powerlineEnd = text.LazyRegexp(`[\x{e0b0}\x{e0b4}](?: |$)`)
	// currentWindow is how tmux and GNU screen list the window on show, as in "0:claude*" and "0*$ bash".
	currentWindow = text.LazyRegexp(`(?:^|\s)\d+(?::? ?[^\s*]+ ?\*|\*\S* \S)|^\[[^\]]+\] +\d+:`)
)

// DropStatusBar leaves out the last line if it is the status bar of a tmux or a GNU screen at the far end of a relay.
func (s *Screen) DropStatusBar() {
	if len(s.lines) == 0 {
		return
	}
	last := s.lines[len(s.lines)-1]
	filled := slices.ContainsFunc(last.spans, func(s span) bool { return s.style.bg != 0 || s.style.cursor })
	if filled && currentWindow().MatchString(last.text) {
		s.lines, s.whole, s.view = trimBlankEnd(s.lines[:len(s.lines)-1]), nil, nil
	}
}
