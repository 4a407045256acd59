package scrub

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
	"agentwatch/internal/text/secret"
)

const (
	minUserName  = 4
	maxUserNames = 256
)

// sharedAccounts name no person, and are words that a log uses for other things.
var sharedAccounts = strings.Fields(`user users root home admin administrator test tester node runner ubuntu debian
	vscode
	guest demo work build deploy docker agent assistant claude codex gemini developer project projects username name
	example sandbox workspace default public data code main true false null text type tool system index`)

// userNames are those of the home folders in a file, longest first.
type userNames []string

// learnUser has a name replaced outside paths too, as in a prompt or the output of ls -l.
func (s *scrubber) learnUser(name string) {
	if len(name) < minUserName || len(s.users) == maxUserNames || slices.Contains(s.users, name) ||
		strings.Trim(name, "0123456789.") == "" || slices.Contains(sharedAccounts, strings.ToLower(name)) {
		return
	}
	s.users = append(s.users, strings.Clone(name))
	slices.SortStableFunc(s.users, func(a, b string) int { return len(b) - len(a) })
}

// find finds the names where they are whole words, and do not name a JSON field.
func (u userNames) find(text string) []span {
	var spans []span
	for _, name := range u {
		var found []span
		for start := range offsets(text, name) {
			end := start + len(name)
			isWord := startsWord(text, start) && !secret.IsEscaped(text, start) &&
				(end == len(text) || !ascii.IsAlnum(text[end]))
			if isWord && !strings.HasPrefix(strings.TrimLeft(text[end:], `\`), `":`) {
				found = append(found, span{start: start, end: end, kind: KindUser})
			}
		}
		spans = addApart(spans, found)
	}
	return spans
}

func startsWord(text string, i int) bool {
	return i == 0 || !ascii.IsAlnum(text[i-1]) || secret.IsEscaped(text, i-1)
}
