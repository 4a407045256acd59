// Package secret finds and masks credentials in untrusted text. Every function is safe for concurrent use.
//
// One pass looks for keywords. A provider's keyword leads to that provider's rule from betterleaks, which is parsed and
// compiled only then; a general one (password, token, ://) leads to a rule written here. Nothing is ever sent anywhere
// to be validated, and no comment in the text can switch a rule off.
//
// Masking adds a second pass, which starts from the words that look random and weighs the words around them, and the
// values that are Known from elsewhere in the session.
package secret

import (
	"cmp"
	"slices"
)

// Kinds of secret that belong to no provider. Any other kind is the name of a provider's rule, such as "github-pat".
const (
	KindPrivateKey    = "private-key"
	KindPassword      = "password"
	KindURLPassword   = "url-password"
	KindAuthorization = "authorization-header"
	KindCookie        = "session-cookie"
	KindToken         = "generic-api-key"
	KindFileValue     = "credentials-file"
	KindRandom        = "random-token" // nothing says what it is
	KindUnchecked     = "unchecked"    // only while part of a session is unread
)

// Match is one secret: the value alone, without the name or flag that announces it.
type Match struct {
	Kind       string
	Start, End int // byte offsets
	// Specific says that the value has a provider's own format or is a private key. Otherwise only its surroundings
	// suggest a secret, which is enough to mask it but weak ground for an alarm.
	Specific bool
	// Value is set for a known value, which the text may hold encoded or in part.
	Value string
}

// Find returns the secrets that their form or their own name gives away, in order and without overlap. Masking goes
// further. It sees through colour sequences and JSON escapes of any depth, and a match never cuts an escape in two or
// takes in the quote that ends a JSON string.
func Find(s string) []Match {
	view := Unescape(s)
	return view.matchesIn(s, scan(view.Text))
}

// matchesIn moves matches in the view to s, the text that it was made from.
func (v View) matchesIn(s string, matches []Match) []Match {
	for i, m := range matches {
		start, end := v.Source(m.Start, m.End)
		matches[i].Start, _ = escapeAround(s, start)
		_, matches[i].End = escapeAround(s, end)
	}
	return merge(matches)
}

// scanner is the state of one pass over a text.
type scanner struct {
	text    string
	matches []Match
	// How far each kind of rule has read, so that a text made of keywords still takes linear time.
	nameEnd, keyEnd, commandEnd int
	commandFlags                *passwordFlag // of the command that was read to commandEnd
	ruleEnd                     map[*rule]int
}

func scan(text string) []Match {
	s := scanner{text: text}
	keywords().visit(&s)
	return merge(s.matches)
}

func (s *scanner) add(kind string, start, end int) {
	s.matches = append(s.matches, Match{Kind: kind, Start: start, End: end, Specific: kind == KindPrivateKey})
}

// merge joins matches that overlap. A specific kind wins over a general one.
func merge(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	merged := matches[:0]
	for _, m := range matches {
		if len(merged) == 0 || m.Start >= merged[len(merged)-1].End {
			merged = append(merged, m)
			continue
		}
		last := &merged[len(merged)-1]
		last.End = max(last.End, m.End)
		if m.Specific && !last.Specific || last.Kind == KindToken && m.Kind != KindUnchecked || last.Kind == KindUnchecked {
			last.Kind, last.Specific = m.Kind, m.Specific
		}
	}
	return merged
}
