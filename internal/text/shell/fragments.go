package shell

import "strings"

const (
	// maxFragmentStages is the longest pipeline that stays one fragment.
	maxFragmentStages = 16
	keywords          = "if then elif else fi while until do done esac time ! { }"
)

// fragments cuts text that does not parse into its simple commands and short pipelines, so that each can be parsed
// alone. Quoted text stays with its command, and comments and the bodies of here-documents are left out.
func fragments(text string) []string {
	var found []string
	var quote byte
	start, stages, delimiter := 0, 0, ""
	cut := func(end int, closer string) {
		if fragment := withoutKeywords(text[start:end]); fragment != "" {
			found = append(found, fragment+closer)
		}
		start, stages = end+1, 0
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '#' && (i == start || text[i-1] == ' '):
			cut(i, "")
			i = lineEnd(text, i) - 1
			start = i + 1
		case strings.HasPrefix(text[i:], "<<<"):
			i += 2
		case strings.HasPrefix(text[i:], "<<"):
			cut(i, "")
			word := strings.TrimLeft(text[i+2:], "- ")
			if end := strings.IndexAny(word, " \n;|&<>)"); end >= 0 {
				i = len(text) - len(word) + end - 1
				start, delimiter = i+1, strings.Trim(word[:end], `"'\`)
			}
		case c == '\n':
			cut(i, "")
			i = bodyEnd(text, i, delimiter)
			start, delimiter = i+1, ""
		case c == '|' && stages < maxFragmentStages && !strings.HasPrefix(text[i+1:], "|") && i > start:
			stages++
		case c == '&' && i > 0 && text[i-1] == '>':
		case strings.IndexByte(";&|()`", c) >= 0:
			cut(i, "")
		}
	}
	if start < len(text) {
		cut(len(text), strings.Trim(string(quote), "\x00"))
	}
	return found
}

func lineEnd(text string, from int) int {
	if length := strings.IndexByte(text[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(text)
}

// bodyEnd is the end of the here-document that starts after the line break at, if there is a delimiter.
func bodyEnd(text string, at int, delimiter string) int {
	for delimiter != "" && at < len(text) {
		start := at + 1
		at = lineEnd(text, start)
		if strings.TrimSpace(text[start:at]) == delimiter {
			break
		}
	}
	return at
}

func withoutKeywords(fragment string) string {
	for {
		fragment = strings.TrimSpace(fragment)
		first, rest, _ := strings.Cut(fragment, " ")
		if !Listed(keywords, first) {
			return strings.TrimRight(fragment, "$<>| ")
		}
		fragment = rest
	}
}
