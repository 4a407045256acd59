package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

const longestName = 80

// assignment handles NAME=value, "name": "value", name: value, --name value and <name>value</name>.
func (s *scanner) assignment(start, end int) {
	text := s.text
	if start < s.nameEnd {
		return
	}
	if text[end-1] == '=' {
		end--
	}
	end = skip(text, end, longestName, isNameChar)
	s.nameEnd = end
	for limit := start - longestName; start > max(limit, 0) && isNameChar(text[start-1]) && !isEscapeLetter(text, start-1); {
		start--
	}
	name := text[start:end]
	if qualifier := wordBefore(text, start); strings.EqualFold(name, "key") && slices.Contains(spokenQualifiers, qualifier) {
		name = qualifier + "_key"
	}
	at, separator := readLink(text, start, end)
	if separator == apart || strings.HasSuffix(text[:start], markStart) {
		return
	}
	nameRole := roleOf(name)
	if nameRole == harmless {
		return
	}
	value := readLiteral(text, at)
	if opening, wrapped := wrappedLiteral(text, at); wrapped && separator != spaced {
		if value = readLiteral(text, opening); text[opening-1] == '(' || text[opening-1] == '[' {
			separator = beside // the argument may as well be a name or a prompt
		}
	}
	if nameRole == authorization {
		s.credentials(value.start)
		return
	}
	// In a shell, an env file or a query string, a bare word is a value. In source code it is a variable.
	inQuery := start > 0 && strings.IndexByte("?&;", text[start-1]) >= 0
	isShell := name[0] == '-' || separator == equals && (inQuery || name == strings.ToUpper(name))
	if !value.quoted && (separator == encoded || separator == colon && strings.Contains(text[end:at], `"`)) {
		value.end = skip(text, value.start, longest, isTokenChar) // in JSON, only a number has no quotes
	} else if !value.quoted {
		value.end = value.start + len(trimBare(text[value.start:value.end], inQuery))
	}
	content := text[value.start:value.end]
	if !value.quoted && len(content) >= longestPassword {
		s.nameEnd = value.end
	}
	if !value.quoted && isCode(content) {
		return
	}
	switch {
	case (separator == listed || separator == beside) && all(content, isUpper): // the name of a constant
	case separator == beside && (!isToken(content) || isUUID(content) || nameRole < token):
	case nameRole == password && acceptsPassword(text, value, separator, isShell):
		s.add(KindPassword, value.start, value.end)
	case nameRole == plainKey && (separator == colon || all(content, isHex) || len(content) < 24 || isUUID(content)):
	case nameRole == otherKey && (isUUID(content) || len(content) < 24 || strings.ContainsAny(content, ":.")):
	case nameRole == someKey && (isUUID(content) || len(content) < 20):
	case isToken(content), nameRole != someKey && isUUID(content) && entropy(content) > 3:
		s.add(KindToken, value.start, value.end)
	case nameRole == sharedSecret && len(content) >= 8 && isPassword(content) && separator != spaced && (isShell || value.quoted && isChosen(content)):
		s.add(KindToken, value.start, value.end)
	}
}

// trimBare takes the surrounding syntax off a value without quotes.
func trimBare(value string, inQuery bool) string {
	value, _, _ = strings.Cut(value, "</")
	if end := strings.IndexAny(value, "&;,"); end >= 0 && (inQuery || strings.Contains(value[end:], "=") || all(value[:end], ascii.IsDigit)) {
		value = value[:end]
	}
	if strings.Contains(value, "(") {
		return strings.TrimRight(value, ",;.")
	}
	return strings.TrimRight(value, ",;.:)]}&|")
}

// isCode recognises a call, an index, a selector or a pointer.
func isCode(value string) bool {
	value = strings.TrimLeft(value, "&*!")
	end := skip(value, 0, len(value), func(c byte) bool { return ascii.IsAlnum(c) || c == '_' || c == '.' })
	if end == 0 || ascii.IsDigit(value[0]) {
		return false
	}
	if end < len(value) {
		return hasAnyPrefix(value[end:], "(", "[", "{", "<", "::", "->", "?.") && !hasRandomRun(value)
	}
	return strings.Contains(value, ".") && isWords(value)
}

// isChosen reports whether value has the digits or symbols that people put in passwords and leave out of names.
func isChosen(value string) bool {
	return !strings.Contains(value, " ") && strings.ContainsAny(value, "0123456789!@#$%^&*+")
}

func acceptsPassword(text string, value literal, separator link, isShell bool) bool {
	content := text[value.start:value.end]
	if !isPassword(content) {
		return false
	}
	rest := text[value.end:]
	endsLine := rest == "" || hasAnyPrefix(rest, "\n", "\r", `\n`, `\r`, `"`, `\"`, `\\`)
	switch {
	case separator == said:
		return len(content) >= 8 && isChosen(content) && ascii.IsAlnum(content[0]) && !strings.Contains(content, "-")
	case separator == listed:
		return value.quoted && isChosen(content)
	case value.quoted:
		return isShell || !strings.Contains(content, " ") || isPassphrase(content)
	case separator == spaced:
		// Manuals say "--password PASS" and "the --password option".
		return isChosen(content) || len(content) >= 8 && content != strings.ToUpper(content) && content[0] != '-' &&
			!slices.Contains([]string{"argument", "parameter", "requires", "specifies"}, content)
	case separator == enclosed:
		return strings.HasPrefix(rest, "</")
	case isShell, separator == encoded, separator == beside:
		return true
	case isChosen(content):
		return len(content) >= 6 && strings.IndexByte("*&!@", content[0]) < 0 && (separator != assigned || endsLine) || isToken(content)
	}
	return separator != assigned && endsLine && len(content) >= 8 && all(content, func(c byte) bool { return isLower(c) || c == '-' })
}

// isPassphrase tells a few plain words from a label or a message about passwords.
func isPassphrase(value string) bool {
	return strings.Count(value, " ") >= 3 && !strings.Contains(value, "pass") &&
		all(value, func(c byte) bool { return isLower(c) || ascii.IsDigit(c) || c == ' ' })
}

func isUUID(value string) bool {
	return len(value) == 36 && strings.Count(value, "-") == 4 && value[8] == '-' && value[23] == '-'
}

// wordBefore gives, in lower case, the word that one space parts from text[at:].
func wordBefore(text string, at int) string {
	if at == 0 || text[at-1] != ' ' {
		return ""
	}
	start := at - 1
	for start > max(at-16, 0) && isNameChar(text[start-1]) && !isEscapeLetter(text, start-1) {
		start--
	}
	return strings.ToLower(text[start : at-1])
}

// wrappedLiteral finds the quote of b"…", ["…"] and SecretStr("…").
func wrappedLiteral(text string, at int) (opening int, found bool) {
	opening = skip(text, at, 24, func(c byte) bool { return ascii.IsLetter(c) || c == '.' || c == ':' || c == '@' })
	switch {
	case opening > at && strings.HasPrefix(text[opening:], "("):
		opening++
	case opening == at && strings.HasPrefix(text[at:], "["):
		opening++
	case opening != at+1 || strings.IndexByte("bru@", text[at]) < 0:
		return 0, false
	}
	return opening, opensQuote(text, opening)
}
