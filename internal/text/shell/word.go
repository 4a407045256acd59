package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// The characters that a backslash escapes, outside and inside double quotes.
const (
	escapesAny      = "any"
	escapesInQuotes = "$`\"\\"
)

func (s *Script) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return s.parts(word.Parts, escapesAny)
}

func (s *Script) parts(parts []syntax.WordPart, escapes string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, escapes))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(s.parts(part.Parts, escapesInQuotes))
		default:
			text.WriteString(s.asWritten(part))
		}
	}
	return text.String()
}

func (s *Script) assignment(assign *syntax.Assign) string {
	switch {
	case assign.Name == nil:
		return s.word(assign.Value)
	case assign.Naked || assign.Array != nil:
		return s.asWritten(assign)
	}
	return assign.Name.Value + "=" + s.word(assign.Value)
}

func (s *Script) asWritten(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(s.text))
	return s.text[min(int(node.Pos().Offset()), end):end]
}

func unescape(literal, escapes string) string {
	if escapes == "" || !strings.Contains(literal, `\`) {
		return literal
	}
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) {
			if escapes == escapesAny || strings.IndexByte(escapes, literal[i+1]) >= 0 {
				i++
			}
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
