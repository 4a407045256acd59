package secret

import (
	"encoding/base64"
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

// credentials handles the value of an Authorization header, with or without a scheme.
func (s *scanner) credentials(start int) {
	end := skip(s.text, start, longest, isTokenChar)
	scheme := strings.ToLower(s.text[start:end])
	hasScheme := slices.Contains([]string{"bearer", "basic", "token", "bot", "apikey", "api-key", "key", "ssws", "negotiate", "ntlm"}, scheme)
	if hasScheme {
		start = skipBlanks(s.text, end)
		end = skip(s.text, start, longest, func(c byte) bool { return isTokenChar(c) || c == ':' || c == '|' || c == '%' })
	}
	if end-start >= longestPassword {
		s.nameEnd = end
	}
	value := strings.TrimRight(s.text[start:end], ".:|")
	if isToken(value) || scheme == "basic" && isBasic(value) || hasScheme && len(value) >= 8 && isChosen(value) && !isStandIn(value) {
		s.add(KindAuthorization, start, start+len(value))
	}
}

func isBasic(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	return err == nil && strings.Contains(string(decoded), ":")
}

func (s *scanner) bearer(_, end int) {
	value := strings.TrimRight(s.text[end:skip(s.text, end, longest, isTokenChar)], ".")
	if isToken(value) {
		s.add(KindAuthorization, end, end+len(value))
	}
}

// cookie handles a Cookie or Set-Cookie header, also as a field of an object or an option.
func (s *scanner) cookie(_, end int) {
	if at := skip(s.text, end, 24, func(c byte) bool { return strings.IndexByte(`\"':=[] `, c) >= 0 }); at > end {
		s.cookies(at)
	}
}

// cookies masks the generated values in name=value; name=value.
func (s *scanner) cookies(at int) {
	for {
		name := skip(s.text, at, 2, isBlank)
		sign := skip(s.text, name, longestName, func(c byte) bool { return isNameChar(c) || c == '.' })
		if !strings.HasPrefix(s.text[sign:], "=") {
			return
		}
		end := skip(s.text, sign+1, longest, func(c byte) bool { return isTokenChar(c) || c == '%' })
		if isToken(s.text[sign+1 : end]) {
			s.add(KindCookie, sign+1, end)
		}
		if !strings.HasPrefix(s.text[end:], ";") {
			return
		}
		at = end + 1
	}
}

// url handles scheme://user:password@host and scheme://token@host.
func (s *scanner) url(_, start int) {
	end := skip(s.text, start, 2048, func(c byte) bool { return c > ' ' && strings.IndexByte("/\"'`\\<>", c) < 0 })
	at := strings.LastIndexByte(s.text[start:end], '@')
	if at < 0 {
		s.urlWithSlashInPassword(start, end)
		return
	}
	user, value, hasPassword := strings.Cut(s.text[start:start+at], ":")
	if isToken(user) && len(user) >= 20 && (!hasPassword || value == "" || value == "x-oauth-basic") {
		s.add(KindURLPassword, start, start+len(user))
		return
	}
	// host:8080?to=a@b has a port, not a password.
	port := skip(value, 0, 5, ascii.IsDigit)
	if isPassword(value) && !strings.ContainsAny(user, "?#[") && (port == 0 || !hasAnyPrefix(value[port:], "?", ",")) {
		s.add(KindURLPassword, start+at-len(value), start+at)
	}
}

// urlWithSlashInPassword handles a base64 password that nobody encoded, so that the host seems to end inside it.
func (s *scanner) urlWithSlashInPassword(start, slash int) {
	user, beforeSlash, ok := strings.Cut(s.text[start:slash], ":")
	if !ok || all(beforeSlash, ascii.IsDigit) {
		return
	}
	start += len(user) + 1
	end := skip(s.text, start, longestPassword, isBase64)
	if strings.HasPrefix(s.text[end:], "@") && isToken(s.text[start:end]) {
		s.add(KindURLPassword, start, end)
	}
}

// quotedPassword handles the string after words that announce one, such as SQL's IDENTIFIED BY.
func (s *scanner) quotedPassword(_, end int) {
	if value := readLiteral(s.text, end); value.quoted && s.text[value.start-1] != '`' && isPassword(s.text[value.start:value.end]) {
		s.add(KindPassword, value.start, value.end)
	}
}

// dataSource handles user:password@tcp(host), as Go's MySQL driver writes an address.
func (s *scanner) dataSource(at, _ int) {
	from := max(at-longestName, 0)
	start := from + strings.LastIndexAny(s.text[from:at], ": \n\"'`\\") + 1
	if start > from && s.text[start-1] == ':' && s.text[at-1] != ']' && isPassword(s.text[start:at]) {
		s.add(KindURLPassword, start, at)
	}
}

// loginPair handles auth=("user", "password") and SetBasicAuth(user, "password").
func (s *scanner) loginPair(_, end int) {
	comma := skip(s.text, end, longestName, func(c byte) bool { return c > ' ' && c != ',' && c != ')' })
	if strings.HasPrefix(s.text[comma:], ",") {
		s.quotedPassword(0, skipBlanks(s.text, comma+1))
	}
}
