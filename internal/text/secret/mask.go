package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text"
)

const markStart = "[REDACTED:"

// Mask returns s with each secret replaced by [REDACTED:kind]. Mask before cutting a text short: half a secret may no
// longer be recognised.
func Mask(s string) string { return (*Known)(nil).Mask(s) }

// Line makes untrusted text fit to be shown on one line: no escape sequence, line break or secret.
func Line(s string) string { return (*Known)(nil).Line(s) }

// MaskScreen masks a terminal capture cell for cell with asterisks, keeping its layout and its control sequences. It
// also finds a secret that was wrapped over several rows, with indentation or a frame between its parts.
func MaskScreen(capture string) string { return (*Known)(nil).MaskScreen(capture) }

// Mask is the function Mask with the known values too. It also finds the start of one that was cut short with "…", so
// a text can be masked again once more is known.
func (k *Known) Mask(s string) string {
	view := Unescape(s)
	matches := slices.Concat(recognise(view.Text), k.findLaidOut(view.Text), k.findSuspects(view.Text))
	return replace(s, view.matchesIn(s, matches))
}

// MaskKnown masks the known values, and the generated words that nothing explains, in a session's text that Mask has
// been over.
func (k *Known) MaskKnown(s string) string {
	view := Unescape(s)
	return replace(s, view.matchesIn(s, k.findLaidOut(view.Text)))
}

// MaskAgain is MaskKnown for a session that may be incomplete.
func (k *Known) MaskAgain(s string) string {
	view := Unescape(s)
	return replace(s, view.matchesIn(s, append(k.findLaidOut(view.Text), k.findSuspects(view.Text)...)))
}

// Line is the function Line with the known values too.
func (k *Known) Line(s string) string {
	if strings.Contains(s, "\n") {
		s = k.Mask(text.Safe(s)) // some secrets are known only by starting a line
	}
	return k.Mask(text.OneLine(s))
}

// recognise finds all that a text without disguises gives away by itself.
func recognise(text string) []Match { return guess(text, scan(text)) }

// findLaidOut finds the known values in a text that is shown, where they may wrap.
func (k *Known) findLaidOut(text string) []Match {
	if k == nil {
		return nil
	}
	k.lock.RLock()
	defer k.lock.RUnlock()
	return addApart(merge(append(k.recall(text), k.recallWrapped(text)...)), findUnexplained(text))
}

// findUnexplained finds the words that look generated, and are neither named as harmless nor part of an address. No
// list of names and flags covers every way to hand a password to a program.
func findUnexplained(text string) []Match {
	var matches []Match
	around := newSurroundings(text)
	eachCandidate(around.text, func(c candidate) {
		value := around.text[c.start:c.end]
		if c.shape < shapeChosen || !looksRandom(value, c.shape) || hasHarmlessForm(around.text, c) {
			return
		}
		around.read(c)
		before := around.text[around.lineStart:c.start]
		inAddress := strings.Contains(before[strings.LastIndexAny(before, " \t\"'=")+1:], "://")
		if !inAddress && !around.isProvedHarmless() {
			matches = append(matches, Match{Kind: KindRandom, Start: c.start, End: c.end})
		}
	})
	return matches
}

// findSuspects finds every word that looks like a password or a token, if part of the session is unread.
func (k *Known) findSuspects(text string) []Match {
	if k == nil || !k.incomplete.Load() {
		return nil
	}
	var matches []Match
	flat := flatten(text)
	eachCandidate(flat, func(c candidate) {
		value := flat[c.start:c.end]
		isName := c.shape == shapeNumbered && (classesOf(value)&classJoiner != 0 || all(value, isHex) ||
			isTechnicalWord(value))
		if !isName && c.shape != shapeUUID && !hasHarmlessForm(flat, c) {
			matches = append(matches, Match{Kind: KindUnchecked, Start: c.start, End: c.end})
		}
	})
	return matches
}

// MayHoldKnown reports whether a text has a word that could turn out to be a known value.
func MayHoldKnown(s string) bool {
	for word := range strings.FieldsFuncSeq(s,
		func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'=:/.,;()`, r) }) {
		if isDistinctive(word) {
			return true
		}
	}
	return false
}

func replace(s string, matches []Match) string {
	if len(matches) == 0 {
		return s
	}
	var out strings.Builder
	done := 0
	for _, m := range matches {
		out.WriteString(s[done:m.Start])
		out.WriteString(markStart + m.Kind + "]")
		done = m.End
	}
	out.WriteString(s[done:])
	return out.String()
}
