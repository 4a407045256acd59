package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/text"
)

// steady reduces each character on whose width terminals disagree, such as a joined emoji, to one on which they agree.
// Otherwise it would push every border to its right out of place.
func steady(s string) string {
	// What stood on both sides of something that is left out may then join.
	for before := ""; s != before && !isSimple(s); {
		before = s
		var out strings.Builder
		for s != "" {
			shown, taken := steadyStart(s)
			out.WriteString(shown)
			s = s[taken:]
		}
		s = out.String()
	}
	return s
}

// steadyStart gives what stands for the first bytes of s.
func steadyStart(s string) (shown string, taken int) {
	cluster, width := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	if isSimple(cluster) || cluster == "\n" {
		return cluster, len(cluster)
	}
	runes, sum := []rune(cluster), 0
	for _, r := range runes {
		sum += ansi.StringWidthWc(string(r))
	}
	first := string(runes[0])
	switch {
	case joins(first, " "): // a sign that takes in whatever follows, and would hide it
		return "?", len(first)
	case width == 0:
	case isFlagLetter(runes[0]):
		for _, r := range slices.DeleteFunc(runes, func(r rune) bool { return !isFlagLetter(r) }) {
			shown += string(r - flagLetterA + 'A')
		}
	case joins(" ", first): // a skin tone by itself would become one with the span before
		shown = "?"
	case sum == width:
		shown = cluster
	case text.Width(first) == ansi.StringWidthWc(first):
		shown = first
	default:
		shown = "?"
	}
	return shown, len(cluster)
}

func joins(left, right string) bool {
	cluster, _ := ansi.FirstGraphemeCluster(left+right, ansi.GraphemeWidth)
	return cluster != left
}

const flagLetterA = 0x1F1E6

func isFlagLetter(r rune) bool { return r >= flagLetterA && r < flagLetterA+26 }
