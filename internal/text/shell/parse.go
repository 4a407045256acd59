package shell

import (
	"errors"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Limits on the size of a syntax tree, and on the recursion over it: Go cannot recover from an exhausted stack.
const (
	maxSource    = 1 << 20
	maxOperators = 100_000
	maxWords     = 200_000
	maxDepth     = 1000 // levels of the tree; each stage of a pipeline adds two
	maxFrames    = 4000 // calls on the parser's stack
	// maxNesting keeps the time linear: a word holds the text of all that is nested in it.
	maxNesting = 32
)

// operators are the characters that can start a statement, a redirection or an expansion.
const operators = ";|&\n({$`<>"

// The reasons for which a command line is not followed whole. Each ends the sentence "It …".
var (
	ErrSyntax  = errors.New("has a syntax error")
	ErrTooLong = errors.New("is too long")
	ErrTooDeep = errors.New("is nested too deeply")
	ErrTooMany = errors.New("has too many programs or arguments")
)

func (s *Script) parse() {
	s.text = shorten(s.Source)
	s.statements, s.err = parseAs(syntax.LangBash, s.text)
	if errors.Is(s.err, ErrSyntax) {
		// Agents use the person's own shell, which on macOS is zsh.
		if statements, err := parseAs(syntax.LangZsh, s.text); err == nil {
			s.statements, s.err = statements, nil
		}
	}
	if s.err != nil {
		s.unparsed = s.text[s.parsedBytes():]
	}
	if len(s.text) < len(s.Source) {
		s.err = ErrTooLong
	}
}

// parsedBytes is where the statements end, with their here-documents.
func (s *Script) parsedBytes() (end int) {
	for _, stmt := range s.statements[max(len(s.statements)-1, 0):] {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if redirect, ok := node.(*syntax.Redirect); ok && redirect.Hdoc != nil {
				end = max(end, lineEnd(s.text, min(int(redirect.Hdoc.End().Offset()), len(s.text))))
			}
			return true
		})
		end = max(end, int(stmt.End().Offset()))
	}
	return min(end, len(s.text))
}

// shorten leaves out the middle of a command line that is over a limit. What makes a line long is usually one
// here-document or string, and then the two ends still parse as one.
func shorten(source string) string {
	isSmall := len(source) <= maxOperators
	if isSmall || len(source) <= maxSource && countOperators(source) <= maxOperators && countWords(source) <= maxWords {
		return source
	}
	kept := min(maxSource/8, len(source)/4)
	for countOperators(source[:kept])+countOperators(source[len(source)-kept:]) > maxOperators/2 {
		kept /= 2
	}
	return ends(source, kept)
}

// ends joins the first and the last bytes of a command line, at a separator if there is one near.
func ends(source string, kept int) string {
	start, end := source[:kept], source[len(source)-kept:]
	for _, separator := range []string{"\n", ";", "|", " "} {
		last, first := strings.LastIndex(start, separator), strings.Index(end, separator)
		if last > kept/2 && first >= 0 && first < kept/2 {
			return start[:last] + end[first:]
		}
	}
	return strings.ToValidUTF8(start+end, "")
}

func countOperators(source string) (count int) {
	for i := range len(operators) {
		count += strings.Count(source, operators[i:i+1])
	}
	return count
}

func countWords(source string) (count int) {
	for range strings.FieldsSeq(source) {
		count++
	}
	return count
}

// shallowReader fails once its caller has recursed too far. The parser has no such limit, but reads 1 KiB at a time.
type shallowReader struct{ source *strings.Reader }

func (r shallowReader) Read(into []byte) (int, error) {
	if r.source.Size() > maxDepth && runtime.Callers(maxFrames, make([]uintptr, 1)) > 0 {
		return 0, ErrTooDeep
	}
	return r.source.Read(into)
}

// parseAs returns the statements before the first error.
func parseAs(language syntax.LangVariant, source string) (statements []*syntax.Stmt, failure error) {
	parser := syntax.NewParser(syntax.Variant(language))
	for stmt, err := range parser.StmtsSeq(shallowReader{strings.NewReader(source)}) {
		switch {
		case failure != nil:
		case errors.Is(err, ErrTooDeep):
			failure = ErrTooDeep
		case err != nil:
			failure = ErrSyntax
		case len(source) > 2*maxNesting && isTooDeep(stmt):
			failure = ErrTooDeep
		default:
			statements = append(statements, stmt)
		}
	}
	return statements, failure
}

func isTooDeep(root syntax.Node) (tooDeep bool) {
	nesting := make([]int, 1, 32) // the substitutions around each node from the root to here
	syntax.Walk(root, func(node syntax.Node) bool {
		substitutions := nesting[len(nesting)-1]
		switch node.(type) {
		case nil:
			nesting = nesting[:len(nesting)-1]
			return true
		case *syntax.CmdSubst, *syntax.ProcSubst:
			substitutions++
		}
		tooDeep = tooDeep || substitutions > maxNesting || len(nesting) > maxDepth
		if !tooDeep {
			nesting = append(nesting, substitutions)
		}
		return !tooDeep
	})
	return tooDeep
}
