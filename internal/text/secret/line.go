package secret

import (
	"strings"

	"agentwatch/internal/text"
)

// Line makes untrusted text fit to be shown on one line: no escape sequence, line break or secret.
func Line(s string) string {
	if strings.Contains(s, "\n") {
		s = Mask(text.Safe(s)) // some secrets are known only by starting a line
	}
	return Mask(text.OneLine(s))
}
