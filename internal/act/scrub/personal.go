package scrub

import (
	"iter"
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
	"agentwatch/internal/text/secret"
)

// Kinds of personal data.
const (
	KindEmail = "email"
	KindUser  = "user"
	KindPhone = "phone"
	KindCard  = "card"
	KindSSN   = "ssn"
)

func isNumber(kind string) bool { return kind == KindPhone || kind == KindCard || kind == KindSSN }

// offsets yields where part occurs in text.
func offsets(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			i := strings.Index(text[from:], part)
			if from += i; i < 0 || !yield(from) {
				return
			}
		}
	}
}

// nameEnd returns the end of the letters, digits and given punctuation at text[start:], less a full stop.
func nameEnd(text string, start int, punctuation string) int {
	end := start
	for end < min(len(text), start+255) && (ascii.IsAlnum(text[end]) || strings.IndexByte(punctuation, text[end]) >= 0) {
		end++
	}
	return start + len(strings.TrimRight(text[start:end], ".-"))
}

// notDomains end names that only look like addresses: icon@2x.png, getty@tty1.service.
var notDomains = strings.Fields("png jpg jpeg gif svg webp js mjs ts tsx jsx rb go php html css json yaml yml txt tgz gz zip patch service socket timer local")

func findEmails(text string) []span {
	var spans []span
	done := 0
	for at := range offsets(text, "@") {
		start := at
		for start > max(done, at-64) && (ascii.IsAlnum(text[start-1]) || strings.IndexByte("._%+-", text[start-1]) >= 0) && !secret.IsEscaped(text, start-1) {
			start--
		}
		for start < at && !ascii.IsAlnum(text[start]) {
			start++ // the + of a diff is not part of an address
		}
		end := nameEnd(text, at+1, ".-")
		local, domain := text[start:at], strings.ToLower(text[at+1:end])
		dot := strings.LastIndexByte(domain, '.')
		ending := domain[dot+1:]
		if local == "" || local == "git" || local == "noreply" || dot < 1 || len(ending) < 2 ||
			strings.ContainsAny(ending, "0123456789-") || slices.Contains(notDomains, ending) {
			continue
		}
		spans, done = append(spans, span{start: start, end: end, kind: KindEmail}), end
	}
	return spans
}

// findHomeUsers finds the name in /home/NAME, /Users/NAME and C:\Users\NAME, and in the -home-NAME-project that
// Claude Code makes of a path.
func findHomeUsers(text string) []span {
	var spans []span
	for _, folder := range []string{"home", "Users"} {
		var found []span
		for at := range offsets(text, folder) {
			start := at + len(folder)
			if at == 0 || start == len(text) || text[start] != text[at-1] || !isRootFolder(text, at) {
				continue
			}
			separator, punctuation := text[start], "._-"
			if separator == '-' {
				punctuation = ""
			}
			for start < len(text) && text[start] == separator {
				start++
			}
			end := nameEnd(text, start, punctuation)
			for end < len(text) && text[end] >= 0xc3 && text[end] <= 0xdf { // a letter with an accent, or of another alphabet
				end = nameEnd(text, min(end+2, len(text)), punctuation)
			}
			cutsEscape := separator == '\\' && (start-at-len(folder))%2 == 1 && text[max(at-2, 0)] == '\\'
			if name := text[start:end]; name != "" && name[0] != '.' && name != "Shared" && name != "linuxbrew" && !cutsEscape {
				found = append(found, span{start: start, end: end, kind: KindUser})
			}
		}
		spans = addApart(spans, found)
	}
	return spans
}

// isRootFolder tells /home from src/pages/home.
func isRootFolder(text string, at int) bool {
	before := text[:at-1]
	switch text[at-1] {
	case '\\':
		return strings.HasSuffix(strings.TrimRight(before, `\`), ":") && text[at] == 'U'
	case '/', '-':
		if slices.ContainsFunc([]string{"/c", "/var", "/usr", "/export", "/Data", "-I", "-L"}, func(s string) bool { return strings.HasSuffix(before, s) }) {
			return true
		}
		return startsWord(text, at-1) && !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "@") &&
			(text[at-1] == '/' || !strings.HasSuffix(before, "-"))
	}
	return false
}
