package secret

import (
	"strings"

	"agentwatch/internal/text/ascii"
)

// shape is what a word looks like by itself. The later the shape, the less else is needed to take it for a secret.
type shape int

const (
	shapePlain     shape = iota
	shapeNumbered        // hunter2
	shapeUUID            // 3f2b8c1e-9a4d-…
	shapeHex             // as likely a hash as a key
	shapeOneCase         // random, in small letters or in capitals
	shapeChosen          // Tangerine42!
	shapeGenerated       // random, in both cases
)

// candidate is a word that is not plain.
type candidate struct {
	start, end int
	shape      shape
}

// Classes of the bytes that a candidate is made of.
const (
	classLower = 1 << iota
	classUpper
	classDigit
	classSymbol // what people add to a password
	classJoiner // what joins words, and also turns up in tokens
)

var classes = func() (table [256]uint8) {
	for c := range byte(128) {
		switch {
		case isLower(c):
			table[c] = classLower
		case isUpper(c):
			table[c] = classUpper
		case ascii.IsDigit(c):
			table[c] = classDigit
		case strings.IndexByte("!@#$%^&*?", c) >= 0:
			table[c] = classSymbol
		case strings.IndexByte("-_+/.~", c) >= 0:
			table[c] = classJoiner
		}
	}
	return table
}()

func isInRun(c byte) bool { return classes[c]&(classLower|classUpper|classDigit) != 0 }

func isWordChar(c byte) bool { return classes[c] != 0 }

func classesOf(word string) (seen uint8) {
	for i := range len(word) {
		seen |= classes[word[i]]
	}
	return seen
}

const (
	minCandidate = 6
	minGenerated = 12
	minOneCase   = 16
	maxChosen    = 64
)

// eachCandidate visits the words of text that are not plain, in order.
func eachCandidate(text string, visit func(candidate)) {
	for i := 0; i < len(text); i++ {
		start, seen, capitals := i, uint8(0), 0
		for ; i < len(text) && classes[text[i]] != 0; i++ {
			seen |= classes[text[i]]
			capitals += int(classes[text[i]] & classUpper / classUpper)
		}
		// What is longer than any key is a picture or the like.
		if mayBeCandidate(i-start, seen) && (seen&classDigit != 0 || capitals > 3) && i-start < longest {
			splitWord(text, start, i, wordSeparators, visit)
		}
	}
}

func mayBeCandidate(length int, seen uint8) bool {
	if seen&classDigit != 0 {
		return length >= minCandidate && seen&(classLower|classUpper) != 0
	}
	return length >= minGenerated && seen&classUpper != 0 && seen&classLower != 0
}

// wordSeparators part a query, an address, a path or a name, unless the word is one token with them inside.
const wordSeparators = "?&@/%.#*"

// splitWord visits text[start:end] if it is a candidate as a whole, and else its parts.
func splitWord(text string, start, end int, separators string, visit func(candidate)) {
	for start < end && !ascii.IsAlnum(text[start]) && text[start] != '$' && text[start] != '/' {
		start++
	}
	if start > 1 && text[start-1] == '-' && text[start-2] == ' ' && end-start > minCandidate && text[start] == 'p' {
		start++ // -pVALUE
	}
	for end > start && strings.IndexByte(".?*", text[end-1]) >= 0 {
		end--
	}
	word := text[start:end]
	seen := classesOf(word)
	if !mayBeCandidate(len(word), seen) {
		return
	}
	first := 0
	if seen&(classSymbol|classJoiner) == 0 {
		first = len(separators)
	}
	for first < len(separators) && strings.IndexByte(word, separators[first]) < 0 {
		first++
	}
	if first == len(separators) || isOneToken(word, text[end:]) {
		if found := shapeOf(word); found != shapePlain {
			visit(candidate{start, end + padding(text[end:]), found})
		}
		return
	}
	for part := range strings.SplitSeq(word, separators[first:first+1]) {
		from := start
		if separators[first] == '%' && start > 0 && text[start-1] == '%' && len(part) > 2 && all(part[:2], isHex) {
			from += 2
		}
		splitWord(text, from, start+len(part), separators[first+1:], visit)
		start += len(part) + 1
	}
}

// padding is the length of the base64 padding that rest starts with.
func padding(rest string) int {
	n := skip(rest, 0, 2, func(c byte) bool { return c == '=' })
	if n < len(rest) && (ascii.IsAlnum(rest[n]) || rest[n] == '=' || opensQuote(rest, n)) {
		return 0
	}
	return n
}

// isOneToken reports whether the separators in a word are its own, as in base64 and in passwords.
func isOneToken(word, rest string) bool {
	if strings.HasPrefix(rest, "=") && strings.ContainsAny(word, "?&") {
		return false // it ends in the name of a parameter
	}
	if !strings.ContainsAny(word, "/.") {
		return isChosenPassword(word) || !strings.Contains(word, "%3") && !strings.Contains(word, "%20") &&
			isGenerated(word) && !hasPlainPart(word)
	}
	return len(word) >= 20 && isGenerated(word) && !hasPlainPart(word)
}

// hasPlainPart reports whether a folder, a host or a file's extension can be made out in a word.
func hasPlainPart(word string) bool {
	if dot := strings.LastIndexByte(word, '.'); dot >= 0 && len(word)-dot <= 6 &&
		classesOf(word[dot+1:])&classUpper == 0 {
		return true
	}
	plain := 0
	for part := range strings.FieldsFuncSeq(word, func(r rune) bool { return r < 128 && isWordSeparator(byte(r)) }) {
		if len(part) >= 3 && classesOf(part)&^classJoiner == classLower && oddness(part) < 0.34 {
			plain += len(part)
		} else if isUUID(part) || len(part) >= minOneCase && all(part, isHex) {
			return true
		}
	}
	// Long base64 has a few small letters between two slashes by chance.
	return plain > 0 && (plain*12 > len(word) || !all(word, isBase64))
}

func isWordSeparator(c byte) bool { return strings.IndexByte(wordSeparators, c) >= 0 }

func shapeOf(word string) shape {
	const uuidLength = 36
	if len(word) >= uuidLength && (isUUID(word[:uuidLength]) || isUUID(word[len(word)-uuidLength:])) {
		return shapeUUID
	}
	switch run := longestRun(word); {
	case len(run) >= minOneCase && all(strings.TrimPrefix(run, "0x"), isHex):
		if entropy(run) < 2.5 || all(run, ascii.IsDigit) {
			return shapePlain
		}
		return shapeHex
	case (len(run) >= 8 || len(word) >= 20) && isGenerated(word), len(run) >= minOneCase && len(run) < len(word) &&
		isGenerated(run):
		return shapeGenerated
	case isChosenPassword(word):
		return shapeChosen
	case len(run) >= minOneCase && classesOf(run)&classDigit != 0 && oddness(run) >= 0.5 && entropy(run) > 3:
		return shapeOneCase
	case ascii.IsLetter(word[0]) && classesOf(word)&classDigit != 0 && len(word) <= maxChosen:
		return shapeNumbered
	}
	return shapePlain
}

// longestRun returns the longest stretch of letters and digits.
func longestRun(word string) (run string) {
	for i := 0; i < len(word); i++ {
		end := i
		for end < len(word) && isInRun(word[end]) {
			end++
		}
		if end-i > len(run) {
			run = word[i:end]
		}
		i = end
	}
	return run
}

// isGenerated recognises random letters of both cases.
func isGenerated(word string) bool {
	var upper, lower int
	for i := range len(word) {
		upper += int(classes[word[i]] & classUpper / classUpper)
		lower += int(classes[word[i]] & classLower)
	}
	if len(word) < minGenerated || upper < 2 || lower < 2 || upper*10 < len(word) {
		return false
	}
	if classesOf(word)&classDigit == 0 {
		// A long name in code seldom has as many capitals as small letters, so less oddness is enough there.
		least := 0.55
		if len(word) >= 20 && upper+lower == len(word) && upper*3 >= len(word) && lower*3 >= len(word) {
			least = 0.4
		}
		return upper*4 >= len(word) && oddness(word) >= least && !isWords(word)
	}
	odd := oddness(word[:min(len(word), 4*maxChosen)])
	return odd >= 0.6 || odd >= 0.45 && !isWords(word)
}

// isChosenPassword recognises letters with the digits and the symbol that a form asks for.
func isChosenPassword(word string) bool {
	const needed = classLower | classDigit | classSymbol
	seen := classesOf(word)
	if seen&needed != needed || len(word) < 8 || len(word) > maxChosen || !ascii.IsAlnum(word[0]) ||
		strings.ContainsAny(word, "/.") || containsAny(word, "&&", "&#", "#L", "%2", "%3", "**") || isProduct(word) {
		return false
	}
	if name, host, isAddress := strings.Cut(word, "@"); isAddress && len(name) > 2 && len(host) > 2 &&
		isLower(host[0]) {
		return classesOf(host)&(classUpper|classSymbol) != 0
	}
	return len(longestRun(word)) < 24 && (seen&classUpper != 0 || strings.Contains(word, "!"))
}

// isProduct recognises a variable that is multiplied, as in maxWorkers*2.
func isProduct(word string) bool {
	name, factors, found := strings.Cut(word, "*")
	return found && all(name, ascii.IsLetter) && oddness(name) < 0.45 && strings.Trim(factors, "*0123456789") == ""
}

// usualPairs has, for each letter, those that often follow it in English and in code.
var usualPairs = func() (table [26]uint32) {
	for i, followers := range strings.Split("bcdfgiklmnprstuvwxy aeijlorsuy acehiklorstu abdeilorsuy acdefgilmnpqrstvwxy "+
		"aefilortu aehinorsu aeiotu abcdefglmnoprstvxz eosu egis adeilostuvy abeilmopstu acdefgiklnostuvy "+
		"abcdfgiklmnoprstuvw aehiloprstu lu acdefgiklmnorstuvy acehiklopqstuwy acefhiloprstuwy abcdefgilmnprst aeio "+
		"aehinors pt pst e", " ") {
		for _, c := range followers {
			table[i] |= 1 << (c - 'a')
		}
	}
	return table
}()

// oddness is the share of neighbouring characters that words seldom have side by side. It is about 0.75 for random
// letters and digits, and below 0.35 for most names in code.
func oddness(word string) float64 {
	odd, pairs := 0, 0
	for i := 1; i < len(word); i++ {
		a, b := word[i-1], word[i]
		if !isInRun(a) || !isInRun(b) {
			continue
		}
		pairs++
		switch {
		case ascii.IsDigit(a) && ascii.IsDigit(b):
		case ascii.IsDigit(a), ascii.IsDigit(b), isLower(a) &&
			isUpper(b), usualPairs[a|0x20-'a']&(1<<(b|0x20-'a')) == 0:
			odd++
		}
	}
	return float64(odd) / float64(max(pairs, 1))
}
