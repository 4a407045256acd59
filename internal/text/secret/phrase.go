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
		if c := text[i] | 0x20; c != 'p' && c != 'm' || text[i+1]|0x20 != 'a' && text[i+1]|0x20 != 'h' && text[i+1]|0x20 != 'n' {
			continue
		}
		var start, end int
		switch {
		case hasPrefixFold(text[i:], "pass"):
			nameEnd := skip(text, i, longestName, isNameChar)
			if start, end = findAppPassword(text, nameEnd); start == end {
				start, end = findSaidPassword(text, text[i:nameEnd], nameEnd)
			}
			i = nameEnd - 1
		case hasPrefixFold(text[i:], "mnemonic"), hasPrefixFold(text[i:], "phrase"):
			start, end = findRecoveryWords(text, skip(text, i, longestName, isNameChar))
		}
		if end > start {
			matches, i = append(matches, Match{Kind: KindPassword, Start: start, End: end}), end-1
		}
	}
	return matches
}

// findAppPassword looks for "qkzv hmtx bwjr pcfd" shortly after text[at].
func findAppPassword(text string, at int) (start, end int) {
	const length = len("qkzv hmtx bwjr pcfd")
	for i := at + 1; i+length <= len(text) && i < at+cueAfter; i++ {
		gap := text[i+4]
		if gap != ' ' && gap != '-' || text[i+9] != gap || text[i+14] != gap || ascii.IsAlnum(text[i-1]) {
			continue
		}
		value := text[i : i+length]
		isWhole := i+length == len(text) || !ascii.IsAlnum(text[i+length])
		if letters := strings.ReplaceAll(value, string(gap), ""); isWhole && len(letters) == 16 && all(letters, isLower) && oddness(value) >= 0.3 {
			return i, i + length
		}
	}
	return 0, 0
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
	if !strings.EqualFold(name, "password") && !strings.EqualFold(name, "passphrase") || !hasAnyPrefix(text[at:], " is ", " is: ") {
		return 0, 0
	}
	value := readLiteral(text, skip(text, at+len(" is "), labelReach, func(c byte) bool { return c == ' ' }))
	content := strings.TrimRight(text[value.start:value.end], " ")
	if !value.quoted {
		content = strings.TrimRight(content, ".,")
		rest := text[value.start+len(content):]
		endsClause := rest == "" || hasAnyPrefix(rest, "\n", " \n", ". ", ".\n", ", ", `"`) || rest == "."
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
	return len(word) >= minCandidate && all(word, ascii.IsLetter) && !slices.Contains(adjectives, strings.ToLower(word)) &&
		!slices.ContainsFunc(adjectiveEndings, describes)
}

var (
	adjectiveEndings = strings.Fields(`ed ing ly ble ful less ous ive ent ant ary ory al ic ter ger where ext`)
	adjectives       = strings.Fields(`correct strong secure insecure unsafe simple complex random unique common public private
		broken stolen forgotten written chosen absent better enough itself inside`)
)
