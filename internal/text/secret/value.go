package secret

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

func isUpper(c byte) bool  { return c >= 'A' && c <= 'Z' }
func isLower(c byte) bool  { return c >= 'a' && c <= 'z' }
func isHex(c byte) bool    { return ascii.IsDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isBase64(c byte) bool { return ascii.IsAlnum(c) || c == '+' || c == '/' || c == '=' }

func isNameChar(c byte) bool  { return ascii.IsAlnum(c) || c == '_' || c == '-' }
func isTokenChar(c byte) bool { return isBase64(c) || c == '_' || c == '-' || c == '.' || c == '~' }

// skip returns the offset after at most limit bytes of a class.
func skip(s string, from, limit int, class func(byte) bool) int {
	end := min(len(s), from+limit)
	for from < end && class(s[from]) {
		from++
	}
	return from
}

// skipEscapable returns the offset after some characters of a set, of which a tab or a line break may be escaped.
func skipEscapable(s string, from int, plain, escaped string) int {
	const most = 80
	for end := min(len(s), from+most); from < end; from++ {
		letter := skip(s, from, 16, func(c byte) bool { return c == '\\' })
		if letter > from && letter < len(s) && strings.IndexByte(escaped, s[letter]) >= 0 {
			from = letter
		} else if strings.IndexByte(plain, s[from]) < 0 {
			break
		}
	}
	return from
}

// skipBlanks stays on its line, and skipSpace does not.
func skipBlanks(s string, from int) int { return skipEscapable(s, from, " \t", "t") }
func skipSpace(s string, from int) int  { return skipEscapable(s, from, " \t\r\n", "trn") }

// opensQuote reports whether a string that is not empty starts at s[at].
func opensQuote(s string, at int) bool { return readLiteral(s, at).quoted }

func all(s string, class func(byte) bool) bool { return skip(s, 0, len(s), class) == len(s) }

// isEscapeLetter reports whether s[i] is the letter of \n, \r or \t.
func isEscapeLetter(s string, i int) bool {
	return i > 0 && i < len(s) && s[i-1] == '\\' && (s[i] == 'n' || s[i] == 'r' || s[i] == 't')
}

func startsWord(s string, i int) bool {
	return i == 0 || !ascii.IsAlnum(s[i-1]) || isEscapeLetter(s, i-1) || i >= 3 && s[i-3] == '%'
}

// hasRandomRun reports whether s has a stretch of letters and digits that a person is unlikely to have typed.
func hasRandomRun(s string) bool {
	for i := 0; i < len(s); i++ {
		end := skip(s, i, len(s), ascii.IsAlnum)
		if end-i >= 8 && isRandom(s[i:end]) {
			return true
		}
		i = end
	}
	return false
}

// isRandom tells a generated run from words by how often it changes between digits, capitals and small letters.
func isRandom(run string) bool {
	changes := 0
	for i := 1; i < len(run); i++ {
		if ascii.IsDigit(run[i]) != ascii.IsDigit(run[i-1]) || isLower(run[i-1]) && isUpper(run[i]) {
			changes++
		}
	}
	if changes >= 3 && changes*5 >= len(run) {
		return true
	}
	return len(run) >= 16 && !isWords(run) && (changes >= 2 || entropy(run) > 3.2)
}

// isWords reports whether most of s is pronounceable words, as in an identifier or a path.
func isWords(s string) bool {
	inWords, total := 0, 0
	for i := 0; i < len(s); {
		if !ascii.IsAlnum(s[i]) {
			i++
			continue
		}
		if ascii.IsDigit(s[i]) {
			i, total = skip(s, i, len(s), ascii.IsDigit), total+2 // the 25519 of a name weighs no more than its 2
			continue
		}
		end := skip(s, i+1, len(s), isLower)
		if isUpper(s[i]) && end == i+1 && (i == 0 || !ascii.IsAlnum(s[i-1])) {
			if capitals := skip(s, i, len(s), isUpper); capitals == len(s) || !ascii.IsAlnum(s[capitals]) {
				end = capitals
			}
		}
		if isPronounceable(s[i:end]) {
			inWords += end - i
		}
		total += end - i
		i = end
	}
	return inWords*10 >= total*7
}

func isPronounceable(word string) bool {
	vowels := 0
	for i := range len(word) {
		if strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			vowels++
		}
	}
	return len(word) >= 3 && len(word) <= 15 && vowels*5 >= len(word)
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) float64 {
	var counts [256]int32
	for i := range len(s) {
		counts[s[i]]++
	}
	total := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(s))
			total -= share * math.Log2(share)
		}
	}
	return total
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// isSample recognises the values that documentation uses. The markers are too long to turn up in a real token by chance.
func isSample(value string) bool {
	return containsAny(strings.ToLower(value), "example", "xxxxxx", "redacted", "placeholder", "abcdefghijklmnopqrstuvwxyz")
}

// isStandIn reports whether value stands for a secret without being one: a variable, a template, a path, a blank to fill.
func isStandIn(value string) bool {
	if value == "" || isSample(value) || strings.Count(value, value[:1]) == len(value) {
		return true
	}
	if containsAny(value, "${", "$(", "{{", "#{", "***", "•••", "://") || hasAnyPrefix(value, "--", "=", `\u`) {
		return true
	}
	if hasAnyPrefix(value, "<", "{", "[", "(") {
		return strings.ContainsAny(value, ">}])") || value[0] == '{' || !isChosen(value)
	}
	if hasRandomRun(value) && !isWords(value) && value[0] != '$' && strings.Count(value, "/") < 4 {
		return false
	}
	switch {
	case value[0] == '$':
		return len(value) > 1 && all(value[1:], func(c byte) bool { return isTokenChar(c) || c == ':' })
	case value[0] == '%':
		return len(value) <= 4 || value[1] == '(' || strings.HasSuffix(value, "%")
	case hasAnyPrefix(value, "/", "./", "../", "~/"):
		return true
	}
	lower := strings.ToLower(value)
	return containsAny(lower, "your", "changeme", "change-me", "change_me", "replace", "dummy", "fake", "xxx", "...", "…", "-here", "_here") ||
		slices.Contains(notPasswords, strings.Trim(lower, ".,:!?"))
}

// notPasswords follow "password" in code, schemas, messages and manuals.
var notPasswords = strings.Fields(`true false null none nil undefined empty unset string str text bytes bool boolean number
	required optional hidden masked secret token password passphrase pass passwd pwd test value user username include omit same-origin always
	never enabled disabled default prompt stdin incorrect invalid missing unknown expired changed accepted denied foo bar
	varchar inherit write read`)

// isPassword judges a value that is certainly a literal.
func isPassword(value string) bool {
	if len(value) < 4 || isStandIn(value) {
		return false
	}
	// "user_password", "newPassword" and "Password:" name a field.
	isName := all(value, func(c byte) bool { return ascii.IsLetter(c) || strings.IndexByte("_-.:/", c) >= 0 })
	isName = isName && (!all(value, ascii.IsLetter) || isLower(value[0]) && !all(value, isLower))
	return !isName || !containsAny(strings.ToLower(value), "passw", "passphrase", "pwd")
}

// isToken judges a value that should have been generated.
func isToken(value string) bool {
	return len(value) >= 12 && !strings.Contains(value, " ") && hasRandomRun(value) && !isWords(value) && !isStandIn(value)
}

// longestPassword is how far a value may hold any character. Beyond it, only a token goes on.
const longestPassword = 256

// literal is a value as it stands after a name or a flag.
type literal struct {
	start, end int
	quoted     bool
}

// readLiteral reads the quoted or bare value at text[at:], in text that may itself be the inside of JSON strings.
func readLiteral(text string, at int) literal {
	quote := skip(text, at, 32, func(c byte) bool { return c == '\\' })
	if quote < len(text) && strings.IndexByte("\"'`", text[quote]) >= 0 {
		// Python triples its quotes, and CSV doubles those within a cell.
		start, mark := quote+1, text[at:quote+1]
		for _, more := range []string{mark + mark, mark} {
			if rest, found := strings.CutPrefix(text[quote+1:], more); found && rest != "" && ascii.IsAlnum(rest[0]) {
				start += len(more)
			}
		}
		return readQuoted(text, start, text[quote], quote-at)
	}
	end := skip(text, at, longestPassword, func(c byte) bool { return c > ' ' && c != '"' && c != '\'' && c != '`' && c != '\\' })
	if end == at+longestPassword {
		end = skip(text, end, longest, isTokenChar)
	}
	return literal{start: at, end: end}
}

// nesting is the number of JSON strings that a quote is inside of. Each doubles the backslashes before it and adds one.
func nesting(backslashes int) int { return bits.TrailingZeros(^uint(backslashes)) }

// readQuoted reads up to the closing quote, which has as many backslashes before it (depth) as the opening one had.
func readQuoted(text string, start int, quote byte, depth int) literal {
	// What looked like an opening quote may close the string in which the name stood.
	if start == len(text) || text[start] <= ' ' || strings.IndexByte(",:;)]}", text[start]) >= 0 {
		return literal{start: start, end: start}
	}
	backslashes := 0
	for i := start; i < min(len(text), start+longest); i++ {
		c := text[i]
		switch {
		case c == '\\':
			backslashes++
			continue
		case c == '\n' || c == '\r' || c == 'n' && backslashes%2 == 1:
			return literal{start: start, end: i - backslashes}
		case c == '"' && (quote != '"' || nesting(backslashes) < nesting(depth)):
			return literal{start: start, end: i - backslashes}
		case c == '"' && nesting(backslashes) == nesting(depth):
			return literal{start: start, end: i - (1<<nesting(depth) - 1), quoted: true}
		case c == quote && c != '"' && backslashes == depth:
			return literal{start: start, end: i - depth, quoted: true}
		}
		backslashes = 0
	}
	return literal{start: start, end: skip(text, start, longest, isTokenChar)}
}
