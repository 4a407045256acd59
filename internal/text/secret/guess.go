package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// guess adds to those found the secrets whose name stands apart from them: in a sentence, a table, an argument list or
// an enclosing object. That is enough to mask a value, but not to raise an alarm.
func guess(text string, found []Match) []Match { return newSurroundings(text).guess(found, nil) }

// guess also gives other, if it is not nil, the candidates that it finds neither secret nor harmless by their form.
func (s *surroundings) guess(found []Match, other func()) []Match {
	var matches []Match
	eachCandidate(s.text, func(c candidate) {
		if c.shape == shapeNumbered && !mayBeSimplePassword(s.text, c) ||
			c.shape == shapeUUID && followsIDField(s.text, c.start) ||
			hasHarmlessForm(s.text, c) {
			return
		}
		s.read(c)
		switch kind := s.suggestedKind(); {
		case kind != "" && !isStandIn(s.text[c.start:c.end]):
			matches = append(matches, Match{Kind: kind, Start: c.start, End: c.end})
		case other != nil:
			other()
		}
	})
	return addApart(addApart(merge(slices.Concat(found, findPhrases(s.text))), matches), findInTables(s.text, s.raw))
}

// mayBeSimplePassword spares the many words such as utf8, web-1 or a short hash a closer look.
func mayBeSimplePassword(text string, c candidate) bool {
	at, value := c.start, text[c.start:c.end]
	if classesOf(value)&classJoiner != 0 && !isUpper(value[0]) || all(value, isHex) {
		return false
	}
	for i := max(at-cueAfter, 0); i+1 < at; i++ {
		if text[i]|0x20 == 'p' && (text[i+1]|0x20 == 'w' || hasPrefixFold(text[i:], "pass")) || text[i] >= 0xe3 ||
			text[i] == 0xd0 {
			return true
		}
	}
	return false
}

// followsIDField does the same for the ids on every line of a log, as in "parentUuid":"…".
func followsIDField(text string, at int) bool {
	name := strings.TrimRight(text[max(at-2*labelReach, 0):at], `": `)
	return len(name) > 2 && strings.EqualFold(name[len(name)-2:], "id") &&
		!containsAny(strings.ToLower(name), "secret", "appid")
}

// suggestedKind is empty unless the words around the candidate make it a secret.
func (s *surroundings) suggestedKind() string {
	found := cueNone
	switch {
	case s.isLabelledHarmless():
	case s.shape == shapeNumbered:
		found = s.cueForNumbered()
	case s.shape >= shapeChosen:
		found = s.cueForRandom()
	default:
		found = s.cueForHashLike()
	}
	switch {
	case found == cueNone:
		return ""
	case found == cuePassword, s.shape == shapeChosen, found == cueAccount && s.end-s.start < 20:
		return KindPassword
	}
	return KindToken
}

// isLabelledHarmless reports whether the candidate's own name says that it is a hash or an id.
func (s *surroundings) isLabelledHarmless() bool {
	label := s.label()
	if s.isSealed() || s.shape == shapeHex && s.isTaggedChecksum() {
		return true
	}
	if label.cue == cueNone && len(s.before) > 1 && slices.Contains(linkWords, label.text) &&
		s.text[label.start-1] != '-' { // -A is no article
		label = s.before[len(s.before)-2]
	}
	if label.cue != cueHash && label.cue != cueID || s.shape == shapeChosen {
		return false
	}
	// In `set db/host X` or `-h host X` the word is another argument.
	isApart := strings.Trim(s.text[label.end:s.start], " ") == "" && (label.start == 0 || s.text[label.start-1] != '-')
	return !isApart || s.shape != shapeGenerated || label.cue == cueHash || label.text == "id" ||
		strongest(s.before) < cueToken
}

// isTaggedChecksum recognises "SHA256 (FILE) = X", whatever the file is called.
func (s *surroundings) isTaggedChecksum() bool {
	before := strings.TrimRight(s.text[s.lineStart:s.start], " =")
	return strings.HasSuffix(before, ")") && len(s.before) > 0 && s.before[0].cue == cueHash
}

// isSealed recognises the field in which a model's provider has signed or encrypted its reasoning. An agent needs that
// to resume the session.
func (s *surroundings) isSealed() bool {
	name := s.before[max(len(s.before)-2, 0):]
	return s.end-s.start >= maxChosen && strings.Contains(s.text[max(s.start-labelReach, 0):s.start], `":`) &&
		slices.ContainsFunc(name, func(w word) bool {
			return w.text == "signature" || w.text == "encrypted" ||
				w.text == "opaque"
		})
}

// linkWords stand between a name and its value in a sentence.
var linkWords = strings.Fields(`is was are be to now set as of at in changed updated reset still should will has been it
	its s the a new
	just currently ist lautet es est e la le de du da`)

// valueLabels name a value whose meaning another field gives.
var valueLabels = strings.Fields(`value val default string data text plaintext content result stringvalue current new
	old`)

// cueForRandom judges a word that nobody would write but as a secret or an id. Any sign of a secret will do.
func (s *surroundings) cueForRandom() cue {
	if found := max(strongest(s.before), strongest(s.after), strongest(s.prefixWords())); found >= cueToken {
		return found
	}
	inPath := s.start > 0 && s.text[s.start-1] == '/' || strings.HasPrefix(s.text[s.end:], "/")
	if inPath && !s.followsUser() {
		return s.cueInAddress()
	}
	if found, _ := nearest(s.above, cueToken); found.cue != cueNone {
		return found.cue
	}
	if hasCue(s.before, cueAccount) || hasCue(s.after, cueAccount) || s.followsUser() || s.followsShortFlag() {
		return cueAccount
	}
	if last, distance := nearest(s.above, cueAccount); last.cue != cueNone && distance <= 8 {
		return cueAccount
	}
	if s.isValueOfLaterName() || s.isInEnvironment() || hasProviderPrefix(s.text[s.start:s.end]) {
		return cueToken
	}
	return cueNone
}

// hasProviderPrefix recognises the form that most services give their keys: a few small letters, then a long random
// part.
func hasProviderPrefix(value string) bool {
	prefix := skip(value, 0, len(value)/4, isLower)
	return prefix >= 2 && value[prefix] == '_' && len(longestRun(value)) >= 20
}

// cueInAddress judges a part of a path. What follows an API's version directly is no resource, so it is a key.
func (s *surroundings) cueInAddress() cue {
	before := s.text[s.lineStart:s.start]
	before = before[strings.LastIndexAny(before, " \t\"'")+1:]
	last, distance := nearest(s.before, cueAccount)
	version := strings.TrimRight(before, "/0123456789")
	isVersioned := strings.HasSuffix(version, "/v") && len(before)-len(version) <= 2
	if strings.Contains(before, "://") && (isVersioned ||
		last.cue != cueNone && distance <= 5 && slices.Contains(secretPaths, last.text)) {
		return cueToken
	}
	return cueNone
}

// secretPaths are the parts of an address after which whoever knows the rest is let in.
var secretPaths = strings.Fields(`webhook webhooks hook hooks ping invite reset verify login activation auth`)

// prefixWords are those that a token starts with, as in key-3f2b….
func (s *surroundings) prefixWords() []word {
	value := s.text[s.start:s.end]
	return wordsIn(s.text, s.start, s.start+min(strings.Index(value, longestRun(value)), longestName), nil)
}

// followsUser recognises "ann@example.com / X", ann:X, ann/X@db and ann%X.
func (s *surroundings) followsUser() bool {
	before := s.text[s.lineStart:s.start]
	if strings.HasPrefix(s.text[s.end:], "@") && strings.TrimRight(before, ":/") != before {
		return true
	}
	if strings.HasSuffix(before, " / ") {
		return true
	}
	if strings.TrimSpace(before) == "" && s.lineStart > 0 {
		before = strings.TrimSpace(s.text[max(s.lineStart-longestName, 0):s.lineStart]) + " "
	}
	rest := strings.TrimRight(before, " ,:%|\t\"'")
	user := rest[strings.LastIndexAny(rest, " \t\n\"'=")+1:]
	if s.end-s.start > 32 || len(rest) == len(before) {
		return false
	}
	isJoined := len(rest)+1 == len(before) && strings.IndexByte(":%", before[len(rest)]) >= 0
	return strings.Contains(user, "@") && !strings.Contains(user, "/") ||
		isJoined && user != "" && isLower(user[len(user)-1])
}

// followsShortFlag recognises -p X, whatever the program. One letter does not say what it stands for.
func (s *surroundings) followsShortFlag() bool {
	before := strings.TrimRight(s.text[s.lineStart:s.start], " \t\"',=")
	n := len(before)
	return n >= 3 && strings.IndexByte("pPwWakKtTsSAx", before[n-1]) >= 0 && before[n-2] == '-' &&
		!isNameChar(before[n-3])
}

// isValueOfLaterName recognises {"value": X, "name": "DB_PASSWORD"}, and the data of a Kubernetes Secret.
func (s *surroundings) isValueOfLaterName() bool {
	below := s.text[s.end:min(s.end+4*cueReach, len(s.text))]
	if containsAny(s.text[max(s.start-4*cueReach, 0):s.start]+below, "kind: Secret", `"Secret"`, `"Secret "`) {
		return true
	}
	end := s.end + indexFrom(below[:min(len(below), cueAfter)], 0, '}')
	return slices.Contains(valueLabels, s.label().text) && strongest(wordsIn(s.text, s.end, end, nil)) >= cueToken
}

// isInEnvironment recognises NAME=X. What is random there and has no harmless name is mostly a key.
func (s *surroundings) isInEnvironment() bool {
	label := s.label()
	return label.text != "" && isUpper(s.text[label.end-1]) &&
		strings.TrimRight(s.text[label.end:s.start], `"' `) == "="
}

// cueForHashLike judges a word that is far more often a hash or an id. The nearest sign decides.
func (s *surroundings) cueForHashLike() cue {
	if s.start > 0 && s.text[s.start-1] == '@' {
		return cueNone // a pinned version
	}
	if found := strongest(s.prefixWords()); found >= cueToken {
		return found
	}
	if s.isLoginArgument() {
		return cueToken
	}
	reach := 8
	inPath := s.start > 0 && s.text[s.start-1] == '/'
	if inPath && s.cueInAddress() != cueNone {
		return cueToken
	}
	if inPath || s.shape == shapeUUID && !slices.Contains(linkWords, s.label().text) {
		reach = 3
	}
	words := s.before
	if len(words) == 0 && len(s.after) == 0 ||
		slices.Contains(valueLabels, s.label().text) && strongest(words) < cueToken {
		words = slices.Concat(s.above, words)
		reach *= 2
	}
	for i, w := range slices.Backward(words[max(len(words)-reach, 0):]) {
		isBareKey := w.text == "key" && s.isBareKey(words[max(len(words)-reach, 0):][:i], w)
		switch {
		case w.cue >= cueToken && !isBareKey:
			return w.cue
		case w.cue == cueHash, w.cue == cueID && w.text == "id":
			return cueNone
		}
	}
	if s.shape != shapeUUID && !inPath && !s.isPlacedAsHash() &&
		(s.isInEnvironment() || s.hasTokenLabel() || s.isValueOfLaterName() || s.isInSecretSection() ||
			s.isRemarkedOn()) {
		return cueToken
	}
	if len(s.after) > 1 && slices.Contains([]string{"is", "as"}, s.after[0].text) {
		if found := strongest(s.after[:min(len(s.after), 6)]); found >= cueToken && !hasCue(s.after, cueHash) &&
			!hasCue(s.before, cueHash) {
			return found
		}
	}
	return cueNone
}

// isLoginArgument recognises the operand that ends `TOOL login X` or `TOOL auth X`.
func (s *surroundings) isLoginArgument() bool {
	label := s.label()
	return slices.Contains([]string{"login", "auth", "authenticate"}, label.text) && label.start > s.lineStart &&
		s.text[label.start-1] == ' ' && s.text[label.end:s.start] == " " && !hasCue(s.before, cueHash) &&
		(len(s.after) == 0 || hasAnyPrefix(s.text[s.end:], " &&", ";", " |", " -", " 2>", "  "))
}

// isInSecretSection reports whether the candidate is a value below a heading such as "secrets:" or "[credentials]".
func (s *surroundings) isInSecretSection() bool {
	return slices.ContainsFunc(s.above, func(w word) bool {
		rest := strings.TrimLeft(s.text[w.end:s.start], `"':=[]{ `)
		return (w.cue >= cueToken || w.text == "keys" || w.text == "tokens") && strings.HasPrefix(rest, "\n")
	})
}

// isRemarkedOn reports whether a comment after the candidate speaks of a secret.
func (s *surroundings) isRemarkedOn() bool {
	return containsAny(s.text[s.end:s.lineEnd], " # ", " // ") && strongest(s.after) >= cueAccount
}

// tokenLabels are weak signs that are enough when they name the value itself.
var tokenLabels = strings.Fields(`api auth authorization oauth sess sid cookie license licence seed otp totp hmac
	private login jwt keys tokens`)

func (s *surroundings) hasTokenLabel() bool {
	label := s.label()
	name := s.text[s.lineStart:max(label.start, s.lineStart)]
	name = name[strings.LastIndexByte(name, ' ')+1:]
	inName := strings.HasSuffix(name, "-") && name[0] != '-' // such as a branch's
	return slices.Contains(tokenLabels, label.text) && (!inName || strings.ContainsAny(s.text[label.end:s.start], ":="))
}

// isBareKey recognises the "key" of a map or a cache, which has no word to say what it opens.
func (s *surroundings) isBareKey(before []word, key word) bool {
	isField := strings.HasPrefix(strings.TrimLeft(s.text[key.end:s.start], `"' `), ":") || s.shape == shapeUUID
	hasQualifier := len(before) > 0 && key.start-before[len(before)-1].end <= 1
	isCache := slices.ContainsFunc(before, func(w word) bool {
		return w.text == "cache" || w.text == "md" ||
			w.text == "sha"
	})
	return isCache || isField && !hasQualifier && strongest(before) < cueAccount
}

// cueForNumbered judges a word such as hunter2, which only a plain statement makes a password.
func (s *surroundings) cueForNumbered() cue {
	value := s.text[s.start:s.end]
	if isTechnicalWord(value) || !isPassword(value) ||
		hasAnyPrefix(s.text[s.end:], "(", "[", "/", "=", ":") ||
		len(s.text) > s.end+1 && s.text[s.end] == '.' && ascii.IsAlnum(s.text[s.end+1]) {
		return cueNone
	}
	words := s.before
	isValue := slices.Contains(valueLabels[:3], s.label().text) &&
		strings.ContainsAny(s.text[s.label().end:s.start], ":=>")
	if isValue || len(words) == 0 && len(s.after) == 0 && strings.TrimSpace(s.text[s.lineStart:s.start]) == "" {
		words = slices.Concat(s.above, words)
	}
	found, distance := nearest(words, cuePassword)
	if found.cue == cueNone || found.text == "pass" && !isValue && !strings.HasPrefix(s.text[found.end:], ":") {
		return cueNone
	}
	between, gap := words[len(words)-distance:], strings.TrimSpace(s.text[found.end:s.start])
	isSaid := distance > 0 && distance <= 6 &&
		slices.Contains([]string{"is", "to", "ist", "est"}, between[distance-1].text) &&
		!strings.ContainsAny(gap, ".(){};=")
	isBeside := distance == 0 && (found.text == "" || gap == "" && s.start-found.end == 1 && len(value) >= 8 ||
		gap == ":" && len(s.before) == 0)
	if isSaid || isBeside || isValue && distance <= 8 && !strings.Contains(gap, "}") {
		return cuePassword
	}
	return cueNone
}

// isTechnicalWord recognises a name with its version or size, such as python3 or sha256.
func isTechnicalWord(value string) bool {
	name := strings.ToLower(value[:skip(value, 0, len(value), ascii.IsLetter)])
	number := value[len(name):]
	return slices.Contains(numberedNames, name) && len(number) <= 2 ||
		slices.Contains(algorithms, name) && len(number) <= 5
}

var (
	numberedNames = strings.Fields(`python pip node ruby php java postgres postgresql mysql redis mongo sqlite ubuntu
		debian oauth
		http bzip gtk clang llvm worker server host field step line`)
	algorithms = strings.Fields(`sha base utf aes rsa ed argon pbkdf int uint float iso rfc amd arm win hs rs es x`)
)

// flatten turns the escapes in JSON strings, at any depth, into the line breaks, tabs and quotes that they stand for.
// Spaces keep every offset as it is.
func flatten(text string) string {
	i := strings.IndexByte(text, '\\')
	if i < 0 {
		return text
	}
	flat := []byte(text)
	for ; i < len(text); i = indexFrom(text, i, '\\') {
		start := i
		if i = skip(text, i, len(text), func(c byte) bool { return c == '\\' }); i == len(text) {
			break
		}
		end, last := i+1, byte(' ')
		switch text[i] {
		case 'n':
			last = '\n'
		case 't':
			last = '\t'
		case '"':
			last = '"'
		case 'u':
			if end = skip(text, end, 4, isHex); end < i+5 {
				continue
			}
		case 'r', 'b', 'f':
		default:
			continue
		}
		for j := start; j < end; j++ {
			flat[j] = ' '
		}
		flat[end-1], i = last, end
	}
	return string(flat)
}

// addApart adds those of extra that overlap nothing in matches. Both are in order, and so is the result.
func addApart(matches, extra []Match) []Match {
	if len(extra) == 0 {
		return matches
	}
	result := make([]Match, 0, len(matches)+len(extra))
	for _, e := range extra {
		for len(matches) > 0 && matches[0].End <= e.Start {
			result, matches = append(result, matches[0]), matches[1:]
		}
		if len(matches) == 0 || matches[0].Start >= e.End {
			result = append(result, e)
		}
	}
	return append(result, matches...)
}
