package secret

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// MaskScreen is the function MaskScreen with the known values too.
func (k *Known) MaskScreen(capture string) string {
	view := Unescape(capture)
	matches := scan(view.Text)
	matches = merge(append(matches, findWrapped(view.Text, matches)...))
	matches = withContinuations(view.Text, guess(view.Text, matches), matches)
	matches = merge(slices.Concat(matches, k.findLaidOut(view.Text), k.recallEnds(view.Text),
		k.findSuspects(view.Text)))
	if len(matches) == 0 {
		return capture
	}
	var out strings.Builder
	done := 0
	for _, m := range matches {
		start, end := view.Source(m.Start, m.End)
		out.WriteString(capture[done:start])
		blankOut(&out, capture[start:end])
		done = end
	}
	out.WriteString(capture[done:])
	return out.String()
}

func blankOut(out *strings.Builder, s string) {
	for s != "" {
		cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
		size := max(len(cluster), 1)
		if s[0] == escape {
			size = 1 + sequenceLength(s[1:])
		}
		if r, _ := utf8.DecodeRuneInString(s); r == escape || isMargin(r) {
			out.WriteString(s[:size])
		} else {
			out.WriteString(strings.Repeat("*", width))
		}
		s = s[size:]
	}
}

// isMargin recognises what surrounds the text of a row: spaces, box drawing and block elements.
func isMargin(r rune) bool { return unicode.IsSpace(r) || r >= 0x2500 && r <= 0x259F || r == '|' }

// row is the text of a screen row, without its margins.
type row struct {
	text  string
	start int // offset in the screen
	right int // column after the text
}

func splitRows(screen string) (rows []row, width int) {
	offset, atWidth := 0, 0
	for line := range strings.Lines(screen) {
		upToText := strings.TrimRightFunc(line, isMargin)
		text := strings.TrimLeftFunc(upToText, isMargin)
		rows = append(rows, row{text: text, start: offset + len(upToText) - len(text), right: utf8.RuneCountInString(upToText)})
		offset += len(line)
		if cells := utf8.RuneCountInString(strings.TrimRight(line, " \r\n")); cells > width {
			width, atWidth = cells, 1
		} else if cells == width {
			atWidth++
		}
	}
	if atWidth < 2 {
		width = 0 // one long row says nothing about the terminal
	}
	return rows, width
}

// The most rows that are joined to one.
const longRun, shortRun = 64, 3

// findWrapped joins each row to those that may continue it, and returns the parts of the secrets that this reveals.
func findWrapped(screen string, known []Match) []Match {
	rows, width := splitRows(screen)
	var parts []Match
	joinedTo := 0
	for i := 0; i+1 < len(rows); i++ {
		if rows[i].text == "" || rows[i+1].text == "" {
			continue
		}
		for len(known) > 0 && known[0].End < rows[i].start+len(rows[i].text) {
			known = known[1:]
		}
		complete := len(known) > 0 && known[0].Start < rows[i].start+len(rows[i].text)
		// A long token fills whole rows, which then hold no space.
		last, most := i+1, longRun
		if i < joinedTo && fillsRow(rows[i], rows[i-1]) {
			most = shortRun // these rows were already read as part of a longer run
		}
		for last+1 < len(rows) && last-i < most && rows[last+1].text != "" && fillsRow(rows[last], rows[last-1]) {
			last++
		}
		if most == longRun {
			joinedTo = last
		}
		full := width >= 30 && rows[i].right >= width-4
		// The last row may be no part of the token, and would spoil a rule that counts its length.
		for end := max(last-1, i+1); end <= last; end++ {
			parts = append(parts, findAcross(rows[i:end+1], "", full, complete)...)
			parts = append(parts, findAcross(rows[i:end+1], " ", false, false)...)
		}
	}
	return parts
}

func fillsRow(r, above row) bool {
	return !strings.Contains(r.text, " ") && len(r.text) >= 12 && r.right >= above.right-4 && above.right >= 24
}

// findAcross scans rows as one line, with gap after the first. It is told whether the first row reaches the edge of the
// screen, and whether it ends in a secret that needs no continuation.
func findAcross(rows []row, gap string, full, complete bool) []Match {
	var joined strings.Builder
	joined.WriteString(rows[0].text + gap)
	for _, r := range rows[1:] {
		joined.WriteString(r.text)
	}
	var parts []Match
	for _, m := range scan(joined.String()) {
		if m.End <= len(rows[0].text) {
			continue
		}
		offset := 0
		for i, r := range rows {
			start, end := max(m.Start-offset, 0), min(m.End-offset, len(r.text))
			if offset += len(r.text); i == 0 {
				offset += len(gap)
			}
			if start >= end {
				continue
			}
			// The first word of an unrelated row would extend any token of open length.
			if i > 0 && start == 0 && startsAfresh(r.text) && !full && (complete || !m.Specific || i > 1 || m.Start >= len(rows[0].text)) {
				if i == 1 && m.Start < len(rows[0].text) {
					parts = parts[:len(parts)-1]
				}
				break
			}
			parts = append(parts, Match{Kind: m.Kind, Start: r.start + start, End: r.start + end})
		}
	}
	return parts
}

// startsAfresh reports whether a row begins like a line of its own: with a word, a name, a list number or a symbol.
func startsAfresh(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	if name, value, ok := strings.Cut(first, "="); ok && strings.Trim(value, `="'`) != "" {
		return !hasRandomRun(name)
	}
	first = strings.TrimRight(first, ".,:)")
	if len(first) <= 1 || first[0] >= utf8.RuneSelf {
		return true
	}
	plainCase := first[1:] == strings.ToLower(first[1:]) || len(first) > 3 && first == strings.ToUpper(first)
	return plainCase && !isChosen(first) && (len(first) == 2 || isWords(first))
}

// withContinuations adds to each guess that ends its row the start of the next row, unless that is a line of its own.
// The sure matches have been followed over their rows already.
func withContinuations(screen string, matches, sure []Match) []Match {
	if len(matches) == len(sure) {
		return matches
	}
	rows, _ := splitRows(screen)
	var parts []Match
	for i := 0; i+1 < len(rows); i++ {
		end, next := rows[i].start+len(rows[i].text), rows[i+1]
		at, endsRow := slices.BinarySearchFunc(matches, end, func(m Match, end int) int { return m.End - end })
		if endsRow && !slices.Contains(sure, matches[at]) && next.text != "" && next.right <= rows[i].right &&
			!startsAfresh(next.text) {
			parts = append(parts, Match{Kind: matches[at].Kind, Start: next.start,
				End: next.start + skip(next.text, 0, longest, isWordChar)})
		}
	}
	return merge(append(matches, parts...))
}
