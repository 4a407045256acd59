package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// ink is what survives of a text in a terminal: programs wrap and compose it in their own ways, and disagree with tmux
// about the width of symbols. So, unlike text.Printed, it has no accents and no symbols beyond ASCII.
func ink(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r > ' ' && r < 0x7f {
			return r
		}
		return -1
	}, norm.NFD.String(s))
}

// tellingBytes is how much of a text's ink tells it from another text.
const tellingBytes = 24

// ending is the end of some ink, which stays in sight when a field scrolls.
func ending(ink string) string {
	start := max(len(ink)-tellingBytes, 0)
	for start > 0 && !utf8.RuneStart(ink[start]) {
		start--
	}
	return ink[start:]
}
