package secret

import (
	"slices"
	"strings"

	"agentwatch/internal/text/ascii"
)

const (
	maxHeader = 1024 // bytes
	maxTitle  = 40
)

// cell is a range of a line, without blanks and quotes.
type cell struct{ start, end int }

// table is what a header says of the rows below it.
type table struct {
	delimiter string // two spaces for columns that are aligned
	roles     []role
	offsets   []int // of each title in its line
}

// findInTables finds the values in a column whose title names a secret: CSV, Markdown, and what SQL and cloud tools
// print. text is raw after flatten.
func findInTables(text, raw string) []Match {
	var matches []Match
	var current *table
	for start := 0; start < len(text); {
		end := indexFrom(text, start, '\n')
		if current != nil {
			found, isRow := current.secretsIn(text[start:rowEnd(raw, start, end)])
			for _, m := range found {
				matches = append(matches, Match{Kind: m.Kind, Start: start + m.Start, End: start + m.End})
			}
			if !isRow {
				current = nil
			}
		}
		if current == nil && end < len(text) {
			current = readHeader(text[headerStart(raw, start, end):end])
		}
		start = end + 1
	}
	return matches
}

// headerStart leaves out the document before a JSON string, of which raw[start:end] ends in the first line.
func headerStart(raw string, start, end int) int {
	start = max(start, end-maxHeader-1)
	if raw[end] == '\n' || strings.IndexByte(raw[start:end], '"') < 0 {
		return start
	}
	for i := end - 1; i > start; i-- {
		if raw[i] == '"' && raw[i-1] != '\\' {
			return i + 1
		}
	}
	return start
}

// rowEnd leaves out the document after a JSON string, of which raw[start:end] starts with the last line.
func rowEnd(raw string, start, end int) int {
	if start == 0 || raw[start-1] == '\n' {
		return end
	}
	for i := indexFrom(raw[:end], start, '"'); i < end; i = indexFrom(raw[:end], i+1, '"') {
		if raw[i-1] != '\\' {
			return i
		}
	}
	return end
}

// isRule recognises the lines that are drawn between rows.
func isRule(line string) bool {
	return strings.ContainsAny(line, "-=─━═") && !strings.ContainsFunc(line[numberEnd(line):], func(r rune) bool {
		return r < 128 && ascii.IsAlnum(byte(r))
	})
}

// numberEnd is the length of the number that a tool puts before each line of a file, or else 0.
func numberEnd(line string) int {
	start := skip(line, 0, 8, isBlank)
	end := skip(line, start, 7, ascii.IsDigit)
	switch {
	case end > start && strings.HasPrefix(line[end:], "→"):
		return end + len("→")
	case end > start && start > 0 && strings.HasPrefix(strings.TrimLeft(line[end:], " "), "\t"):
		return indexFrom(line, end, '\t') + 1
	}
	return 0
}

// readHeader returns nil unless the line is a row of titles, of which one names a secret.
func readHeader(line string) *table {
	if len(line) > maxHeader || !mayBeHeader(line) {
		return nil
	}
	for _, delimiter := range []string{"|", "│", "┃", "\t", ",", ";", "  "} {
		t := &table{delimiter: delimiter}
		titles := 0
		for _, c := range t.cells(line) {
			title := line[c.start:c.end]
			if len(title) > maxTitle || strings.Count(title, " ") > 3 || strings.Contains(title, ".") {
				titles = 0
				break
			}
			t.roles, t.offsets = append(t.roles, roleOfTitle(title)), append(t.offsets, c.start)
			titles += min(len(title), 1)
		}
		if titles >= 2 && slices.Max(t.roles) > harmless {
			return t
		}
	}
	return nil
}

// mayBeHeader reports whether a line has part of a secret's name, and none of the signs of code.
func mayBeHeader(line string) bool {
	var recent uint32
	found := false
	for i := range len(line) {
		if signsOfCode[line[i]] {
			return false
		}
		switch recent = recent<<8&0xffffff | uint32(line[i]|0x20); recent {
		case 'p'<<16 | 'a'<<8 | 's', 'p'<<16 | 'w'<<8 | 'd', 's'<<16 | 'e'<<8 | 'c', 't'<<16 | 'o'<<8 | 'k',
			'k'<<16 | 'e'<<8 | 'y':
			found = true
		}
	}
	return found
}

var signsOfCode = [256]bool{'=': true, '{': true, '}': true, '[': true, ']': true, '<': true, '>': true, ':': true}

func roleOfTitle(title string) role {
	if found := roleOf(strings.ToLower(title)); found > plainKey {
		return found
	}
	if found := roleOf(title); found > plainKey && title != "KEY" {
		return found
	}
	return harmless
}

func (t *table) cells(line string) []cell {
	var cells []cell
	for at := numberEnd(line); at <= len(line) && len(cells) < maxHeader/4; {
		from := at
		if quote := skip(line, at, 8, func(c byte) bool { return c == ' ' }); strings.HasPrefix(line[quote:], `"`) {
			from = indexFrom(line, quote+1, '"')
		}
		end := len(line)
		if i := strings.Index(line[from:], t.delimiter); i >= 0 {
			end = from + i
		}
		const padding = " \t\r\"'`*"
		content := strings.TrimLeft(line[at:end], padding)
		start := end - len(content)
		if content = strings.TrimRight(content, padding); content != "" || t.delimiter != "  " {
			cells = append(cells, cell{start, start + len(content)})
		}
		at = end + len(t.delimiter)
	}
	return cells
}

// secretsIn returns the secrets of a line, and whether it is a row at all.
func (t *table) secretsIn(line string) (matches []Match, isRow bool) {
	if isRule(line) {
		return nil, true
	}
	cells := t.cells(line)
	aligned := t.delimiter == "  "
	if len(cells) != len(t.roles) && (!aligned || len(cells) < 2) {
		return nil, false
	}
	for i, c := range cells {
		if len(cells) != len(t.roles) {
			if i = slices.Index(t.offsets, c.start); i < 0 {
				continue
			}
		}
		value := line[c.start:c.end]
		if kind := kindInColumn(t.roles[i], value, t.delimiter); kind != "" {
			matches = append(matches, Match{Kind: kind, Start: c.start, End: c.end})
		}
	}
	return matches, true
}

func kindInColumn(title role, value, delimiter string) string {
	if title == harmless || !all(value, func(c byte) bool { return isWordChar(c) || c == '=' }) || !isPassword(value) {
		return ""
	}
	// A list of names in code looks like CSV, and a word in a column may be a type or a remark.
	isWordInTable := len(value) >= 8 && all(value, isLower) && delimiter != "  " && delimiter != ","
	switch {
	case title == password && (isChosen(value) && classesOf(value)&(classLower|classUpper) != 0 &&
		!isTechnicalWord(value) || isWordInTable):
		return KindPassword
	case isToken(value), isUUID(value) && title >= token:
		return KindToken
	}
	return ""
}
