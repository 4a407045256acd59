package screen

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// rules is the Detector that a file defines.
type rules struct {
	def  *definition
	info Info
}

func (r *rules) Info() Info { return r.info }

func (r *rules) Identify(s *Screen) Identity {
	var id Identity
	for i := range r.def.Identify {
		sign := &r.def.Identify[i]
		if !s.mayHold(&sign.Test) {
			continue
		}
		v := s.viewFor(r.def)
		found, ok := v.try(&sign.Test)
		if !ok {
			continue
		}
		match := found.describe(sign.Item.Name, &sign.Test)
		match.Confidence = sign.Confidence
		id.Matches = append(id.Matches, match)
		id.Confidence = max(id.Confidence, sign.Confidence)
		region := sign.Test.Condition.Region
		if region == regionScreen || region == regionTitle || sign.Confidence <= LeastConfidence {
			continue
		}
		if id.Footing = FootingBottom; v.box != nil {
			id.Footing = FootingBox
		}
	}
	return id
}

// mayHold rules a test out by its clues alone, before the screen is cut into regions.
func (s *Screen) mayHold(t *test) bool {
	possible := func(c *condition) bool {
		if c.Region == regionTitle {
			return c.expression().find(s.titleRegion()) != nil
		}
		whole := s.wholeRegion()
		return whole != nil && (c.Region == regionDraft || c.expression().mayMatch(whole.text))
	}
	for i := range t.And {
		if !possible(&t.And[i]) {
			return false
		}
	}
	return possible(&t.Condition)
}

func (c *condition) expression() *expr { return cmp.Or(c.Match, (*expr)(c.Contains)) }

// hit is where a condition held.
type hit struct {
	region  *region
	offsets []int
}

func (v *view) try(t *test) (hit, bool) {
	found, ok := v.check(&t.Condition)
	if !ok {
		return hit{}, false
	}
	for i := range t.And {
		if _, holds := v.check(&t.And[i]); !holds {
			return hit{}, false
		}
	}
	for i := range t.Unless {
		if _, holds := v.check(&t.Unless[i]); holds {
			return hit{}, false
		}
	}
	return found, true
}

func (v *view) check(c *condition) (hit, bool) {
	found := hit{region: v.region(c.Region)}
	if found.offsets = c.expression().find(found.region); found.offsets == nil {
		return hit{}, false
	}
	if len(c.Style) == 0 {
		return found, true
	}
	l, column := found.region.firstWritten(found.offsets[0], found.offsets[1])
	return found, slices.ContainsFunc(c.Style, func(name styleName) bool { return v.hasStyle(l.styleAt(column), name) })
}

func (v *view) hasStyle(s style, name styleName) bool {
	switch name {
	case styleMuted:
		return s.muted()
	case styleRed:
		return s.red()
	case styleBold:
		return s.bold
	case styleColoured:
		return s.fg != 0
	}
	return !v.screen.styled
}

func (h hit) describe(name string, t *test) Match {
	l, _ := h.region.firstWritten(captured(h.offsets))
	return Match{Pattern: name, Reason: t.Reason, Region: string(t.Condition.Region), Line: l.number, Text: l.content()}
}

// message is the paragraph in which the match lies, from its first letter or digit.
func (h hit) message() string {
	start, _ := h.region.locate(h.offsets[0])
	lines := mapLines(h.region.lines, line.unframed)
	for start < len(lines)-1 && lines[start].blank() {
		start++
	}
	end := start + 1
	for start > 0 && !lines[start-1].blank() {
		start--
	}
	for end < len(lines) && !lines[end].blank() {
		end++
	}
	isMark := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '[' && r != '{' }
	return strings.TrimLeftFunc(newRegion(lines[start:end]).oneLine(), isMark)
}
