package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// link is what stands between a name and its value. The looser it is, the more the value must look like a secret.
type link int

const (
	apart    link = iota // nothing links them
	equals               // NAME=value
	assigned             // name = value
	colon                // name: value
	enclosed             // <name>value</name>
	encoded              // name%3Dvalue
	listed               // "name", "value"
	spaced               // --name value
	said                 // the name is value
	beside               // name value
)

// readLink returns where the value of the name text[start:end] begins, and how the two are linked.
func readLink(text string, start, end int) (int, link) {
	at := end
	if skipBlanks(text, end) == end {
		at = skip(text, end, 16, func(c byte) bool { return strings.IndexByte(`\"'[]`, c) >= 0 })
	}
	closed := at > end
	if at = skipBlanks(text, at); at == len(text) {
		return 0, apart
	}
	if value, ok := valueField(text, at); ok {
		return value, colon
	}
	if value, ok := afterType(text, at); ok {
		return value, assigned
	}
	rest := text[at:]
	switch {
	case hasAnyPrefix(rest, "==", "::"):
		return 0, apart
	case hasAnyPrefix(rest, ":=", "=>", "?="):
		return valueAfter(text, at+2), assigned
	case strings.HasPrefix(rest, "||="):
		return valueAfter(text, at+3), assigned
	case rest[0] == '=' && at == end:
		return at + 1, equals
	case rest[0] == '=':
		return valueAfter(text, at+1), assigned
	case hasAnyPrefix(rest, ":** ", "**: "):
		return at + len(":** "), colon // bold in Markdown
	case rest[0] == ':':
		return valueAfter(text, at+1), colon
	case strings.HasPrefix(rest, "："):
		return valueAfter(text, at+len("：")), colon
	case hasPrefixFold(rest, "%3D"):
		return at + len("%3D"), encoded
	case rest[0] == '>' && (closed || start > 0 && text[start-1] == '<'):
		return at + 1, enclosed
	case strings.HasPrefix(rest, "</key>"): // a property list
		if value := skipSpace(text, at+len("</key>")); strings.HasPrefix(text[value:], "<string>") {
			return value + len("<string>"), enclosed
		}
	case rest[0] == ',' && closed && (strings.HasPrefix(text[start:], "--") || strings.HasSuffix(strings.TrimRight(text[:start], `\"'#`), "(")):
		return skipBlanks(text, at+1), listed // an argument list, or Set("name", "value")
	case rest[0] == '(' && at == end && opensQuote(text, at+1):
		return at + 1, listed
	case hasAnyPrefix(rest, "|| ", "?? ") && opensQuote(text, at+3):
		return at + 3, listed // a default
	case at > end && hasAnyPrefix(rest, "is ", "is: "):
		return skipBlanks(text, at+len("is ")), said
	case at > end && hasAnyPrefix(rest, "set to ", "has been set to ", "was set to "):
		return at + strings.Index(rest, "to ") + len("to "), said
	case closed && rest[0] == '{': // a variable of Terraform
		if value := skipSpace(text, at+1); strings.HasPrefix(text[value:], "default ") {
			return skip(text, value+len("default "), 16, func(c byte) bool { return c == ' ' || c == '=' }), listed
		}
	case at > end && !closed:
		return readBlankLink(text, start, end, at)
	}
	return 0, apart
}

// readBlankLink is readLink where only blanks follow the name, up to text[at].
func readBlankLink(text string, start, end, at int) (int, link) {
	name, before, rest := text[start:end], text[max(start-60, 0):start], text[at:]
	switch {
	case strings.HasPrefix(rest, "| "):
		return skipBlanks(text, at+1), beside // a table's next cell
	case strings.HasSuffix(before, "secret set ") && hasAnyPrefix(rest, "-b ", "--body "):
		return at + strings.IndexByte(rest, ' ') + 1, spaced
	case strings.HasPrefix(name, "--"):
		if next := skipSpace(text, skip(text, at, 2, func(c byte) bool { return c == '\\' })); rest[0] == '\\' && text[next-1] == ' ' {
			return next, spaced // a continued line
		}
		return at, spaced
	case strings.EqualFold(name, "password") && (rest[0] == '\'' || strings.Contains(before, "login ") && strings.Contains(before, "machine ")):
		return at, spaced // SQL, or .netrc
	case strings.EqualFold(name, "password") && strings.HasSuffix(before, ":") && opensQuote(text, at):
		return at, listed // a Lisp's keyword
	case strings.EqualFold(name, "password"):
	case name == "requirepass", strings.HasSuffix(before, " set "), strings.HasSuffix(before, "ENV "):
		return at, spaced
	case (slices.Contains([]string{"define", "setenv", "setx"}, wordBefore(text, start)) || strings.HasSuffix(name, "Password")) && opensQuote(text, at):
		return at, listed
	case strings.ContainsAny(name[:1], "-_"), strings.Contains(name, "_"), strings.HasSuffix(name, "authtoken"), strings.HasSuffix(before, "."):
		return at, beside // the name is no word of a sentence
	}
	return 0, apart
}

// valueAfter skips the blanks after an operator. A string that a formatter has moved down, or a block of YAML, is on the
// next line.
func valueAfter(text string, operator int) int {
	at := skipBlanks(text, operator)
	block := skip(text, at, 2, func(c byte) bool { return c == '|' || c == '>' || c == '-' })
	next := skipSpace(text, block)
	if next == skipBlanks(text, block) || !isBlank(text[next-1]) && !isEscapeLetter(text, next-1) {
		return at
	}
	if value := readLiteral(text, next); block > at || value.quoted && !strings.HasPrefix(strings.TrimLeft(text[value.end:], `\"'`), ":") {
		return next
	}
	return at
}

// afterType finds the string in a declaration with a type: name: Optional[str] = "…", or Go's name string = "…".
func afterType(text string, at int) (int, bool) {
	class := ascii.IsLetter
	if strings.HasPrefix(text[at:], ": ") {
		at, class = at+2, func(c byte) bool { return ascii.IsLetter(c) || strings.IndexByte("&'[]?| ", c) >= 0 }
	}
	sign := skipBlanks(text, skip(text, at, 24, class))
	if sign == at || text[sign-1] != ' ' || !strings.HasPrefix(text[sign:], "= ") || !strings.Contains(strings.ToLower(text[at:sign]), "str") {
		return 0, false
	}
	return sign + 2, true
}

// valueField finds the value of a name that is itself a value: {"name": "DB_PASSWORD", "value": …}, or the same in YAML
// or in the attributes of XML.
func valueField(text string, at int) (int, bool) {
	if hasPrefixFold(text[at:], "value=") && opensQuote(text, at+len("value=")) {
		return at + len("value="), true
	}
	if !hasAnyPrefix(text[at:], ",", "\n", "\r") && !isEscapeLetter(text, at) {
		return 0, false
	}
	field := skip(text, at, 80, func(c byte) bool { return c <= ' ' || strings.IndexByte(`,\nrt"`, c) >= 0 })
	if !hasPrefixFold(text[field:], "value") {
		return 0, false
	}
	sign := skip(text, field+len("value"), 16, func(c byte) bool { return c == '\\' || c == '"' })
	if !strings.HasPrefix(text[sign:], ":") {
		return 0, false
	}
	return skipBlanks(text, sign+1), true
}
