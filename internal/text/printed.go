package text

import (
	"strings"
	"unicode"
)

// Printed is s without what a screen adds, moves or drops as it lays a text out: white space, frames and invisible
// characters. It is the same at any width.
func Printed(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r >= 0x2500 && r <= 0x259f {
			return -1
		}
		return r
	}, s)
}
