package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// findPhrases finds the passwords that are made of words, and so look like nothing: an app password in four groups, a
// wallet's recovery words, and what a sentence calls a password. text has been through flatten.
func findPhrases(text string) []Match {
	var matches []Match
	for i := 0; i+keyLength <= len(text); i++ {
		if phraseFirsts[text[i]]&phraseSeconds[text[i+1]] == 0 {
			continue
		}
		var start, end int
		switch c := text[i] | 0x20; {
		case text[i] == ' ' && i+10 < len(text) && text[i+5] == ' ' && text[i+10] == ' ',
			text[i] == '-' && i+10 < len(text) && text[i+5] == '-' && text[i+10] == '-':
			start, end = readAppPassword(text, i-4)
		case c == 'p' && text[i+1]|0x20 == 'a' && hasPrefixFold(text[i:], "pass"):
			nameEnd := skip(text, i, len("passphrase"), ascii.IsLetter)
			start, end = findSaidPassword(text, text[i:nameEnd], nameEnd)
		case c == 'm' && text[i+1]|0x20 == 'n' && hasPrefixFold(text[i:], "mnemonic"),
			c == 'p' && text[i+1]|0x20 == 'h' && hasPrefixFold(text[i:], "phrase"):
			start, end = findRecoveryWords(text, skip(text, i, longestName, isNameChar))
		}
		if end > start {
			matches, i = append(matches, Match{Kind: KindPassword, Start: start, End: end}), end-1
		}
	}
	return matches
}

// phraseFirsts and phraseSeconds share a bit for each two bytes at which findPhrases has something to look at.
var phraseFirsts, phraseSeconds = func() (firsts, seconds [256]uint8) {
	for bit, pair := range [][2]string{{" -", "abcdefghijklmnopqrstuvwxyz"}, {"pP", "aAhH"}, {"mM", "nN"}} {
		for _, c := range pair[0] {
			firsts[c] |= 1 << bit
		}
		for _, c := range pair[1] {
			seconds[c] |= 1 << bit
		}
	}
	return firsts, seconds
}()

// readAppPassword reads "qkzv hmtx bwjr pcfd" at text[at:], if the words around it speak of an account.
func readAppPassword(text string, at int) (start, end int) {
	end = at + len("qkzv hmtx bwjr pcfd")
	if at < 0 || end > len(text) || !startsWord(text, at) || end < len(text) && ascii.IsAlnum(text[end]) {
		return 0, 0
	}
	for i := at; i < end; i += 5 {
		if !all(text[i:i+4], isLower) {
			return 0, 0
		}
	}
	// Some are nearly as smooth as four short words. Quotes around them, or a plain name, make up for that.
	name := strings.ToLower(text[max(at-2*labelReach, 0):at])
	isSetOff := strings.ContainsAny(name[max(len(name)-2, 0):], `=:"'`) ||
		strings.Contains(name, "pass") && !isWords(text[at:end]) ||
		strings.HasSuffix(name, "password is ")
	if odd := oddness(text[at:end]); odd < 0.2 || odd < 0.4 && !isSetOff {
		return 0, 0
	}
	before := text[max(at-cueAfter, 0):at]
	if strongest(wordsIn(text, at-len(before), min(end+cueAfter, len(text)), nil)) < cueAccount &&
		!strings.Contains(before, "@") {
		return 0, 0
	}
	return at, end
}

// findRecoveryWords reads the twelve or more words that follow a name at text[at].
func findRecoveryWords(text string, at int) (start, end int) {
	const minWords, shortest, longest = 12, 3, 8
	start = skip(text, at, labelReach, func(c byte) bool { return !ascii.IsAlnum(c) })
	if hasAnyPrefix(text[start:], "is ", "is:") {
		start = skip(text, start+len("is"), labelReach, func(c byte) bool { return !ascii.IsAlnum(c) })
	}
	if start == at+1 && text[at] == ' ' {
		return 0, 0
	}
	words := 0
	for next := start; ; next = end + 1 {
		wordEnd := skip(text, next, longest+1, isLower)
		if word := text[next:wordEnd]; len(word) < shortest || len(word) > longest || word == "the" || word == "and" {
			break
		}
		if words, end = words+1, wordEnd; !strings.HasPrefix(text[end:], " ") {
			break
		}
	}
	if words < minWords {
		return 0, 0
	}
	return start, end
}

// findSaidPassword reads the value in "the password is swordfish" and in `the passphrase is "a few plain words"`.
func findSaidPassword(text, name string, at int) (start, end int) {
	if !strings.EqualFold(name, "password") && !strings.EqualFold(name, "passphrase") ||
		!hasAnyPrefix(text[at:], " is ", " is: ") {
		return 0, 0
	}
	value := readLiteral(text, skip(text, at+len(" is "), labelReach, func(c byte) bool { return c == ' ' }))
	content := strings.TrimRight(text[value.start:value.end], " ")
	if !value.quoted {
		content = strings.TrimRight(content, ".,")
		rest := text[value.start+len(content):]
		endsClause := rest == "" || hasAnyPrefix(rest, "\n", " \n", ". ", ".\n", ", ", `"`, `."`) || rest == "."
		if !endsClause || !isPhrase(content) && !mayBeNoun(content) {
			return 0, 0
		}
	}
	if len(content) > maxChosen || !isPassword(content) || strings.Contains(content, markStart) {
		return 0, 0
	}
	return value.start, value.start + len(content)
}

// mayBeNoun tells "the password is marmalade" from what is said about a password.
func mayBeNoun(word string) bool {
	describes := func(ending string) bool { return strings.HasSuffix(word, ending) }
	return len(word) >= minCandidate && all(word, ascii.IsLetter) &&
		!slices.Contains(adjectives, strings.ToLower(word)) &&
		!slices.ContainsFunc(adjectiveEndings, describes)
}

var (
	adjectiveEndings = strings.Fields(`ed ing ly ble ful less ous ive ent ant ary ory al ic ter ger where ext`)
	adjectives       = strings.Fields(`correct strong secure insecure unsafe simple complex random unique common public
		private
		broken stolen forgotten written chosen absent better enough itself inside`)
)
