// Package yamldoc parses a YAML file that a person has written, and says how to mend one that is not valid.
package yamldoc

import (
	"bytes"
	"errors"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"agentwatch/internal/text"
)

// Fault is what is wrong, with its fix. Line is 0 if it is not known.
type Fault struct {
	Line    int
	Problem string
}

// noBreakSpaceAt gives the line of one that is in no comment and no quotes, or 0.
func noBreakSpaceAt(data []byte) int {
	for i, line := range bytes.Split(data, []byte("\n")) {
		if before, _, found := bytes.Cut(line, []byte("\u00a0")); found && !bytes.ContainsAny(before, `#"'`) {
			return i + 1
		}
	}
	return 0
}

// Parse gives the one document in the data, or nil if there is none.
func Parse(data []byte) (ast.Node, *Fault) {
	if line := text.TooDeepAt(data); line > 0 {
		return nil, &Fault{line, "nested too deeply; check that it is the right file"}
	}
	// Text copied from a web page has these, and YAML takes them for letters.
	if line := noBreakSpaceAt(data); line > 0 {
		return nil, &Fault{line, "a no-break space (U+00A0); type an ordinary space in its place"}
	}
	file, err := parser.ParseBytes(data, 0)
	if err != nil {
		const advice = "; check the quotes, the brackets and the indentation, which must be spaces and not tabs"
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			return nil, &Fault{syntax.GetToken().Position.Line, "not valid YAML (" + text.OneLine(syntax.GetMessage()) + ")" + advice}
		}
		return nil, &Fault{Problem: "not valid YAML" + advice}
	}
	var root ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, &Fault{document.Body.GetToken().Position.Line, "a second document; remove the --- before it"}
		}
		root = document.Body
	}
	return root, nil
}
