package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzOneLine(f *testing.F) {
	for _, seed := range []string{"a\x1b[31mb\x1b]0;title\a\r\n\u202ec\x9b", "\xff\xfea\x00\r\x00", "\uFEFF日本\t語"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if line := OneLine(string(Decode([]byte(s)))); !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("got %q", line)
		}
	})
}
