package screen

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"agentwatch/internal/text"
	"agentwatch/internal/text/yamldoc"
)

// Place is a line of a detector file.
type Place struct {
	File string
	Line int
}

// FileError says why a detector file was left out.
type FileError struct {
	Place
	Message string
}

func (e *FileError) Error() string {
	return fmt.Sprintf("%s:%d: %s", e.File, max(e.Line, 1), e.Message)
}

func (p Place) errorf(format string, args ...any) *FileError {
	return &FileError{Place: p, Message: fmt.Sprintf(format, args...)}
}

// UnmarshalYAML compiles the expression as it is read, so that an error has its line.
func (e *expr) UnmarshalYAML(node ast.Node) error {
	return e.decode(node, func(s string) string { return s })
}

// UnmarshalYAML reads literal text.
func (p *phrase) UnmarshalYAML(node ast.Node) error { return (*expr)(p).decode(node, regexp.QuoteMeta) }

func (e *expr) decode(node ast.Node, toSource func(string) string) error {
	place := Place{Line: node.GetToken().Position.Line}
	var source string
	switch scalar := node.(type) {
	case *ast.StringNode:
		source = scalar.Value
	case *ast.LiteralNode:
		source = strings.TrimSuffix(scalar.Value.Value, "\n")
	case ast.ScalarNode:
		source = scalar.GetToken().Value
	default:
		return place.errorf("expected text here; put it in single quotes")
	}
	compiled, err := compileExpr(toSource(source))
	if err != nil {
		return place.errorf("%v", err)
	}
	*e = *compiled
	return nil
}

// source is a decoded file that can still say where its values stand.
type source struct {
	def  definition
	file string
	root ast.Node
	// builtIn files are trusted to load, and not listed as the user's.
	builtIn bool
}

func decodeFile(file File) (*source, *FileError) {
	src := &source{file: file.Name, builtIn: file.BuiltIn}
	data := text.Decode(file.Data)
	if line := tabIndentedLine(data); line > 0 {
		return nil, Place{file.Name, line}.errorf("this line is indented with a tab, which YAML forbids; use spaces")
	}
	root, fault := yamldoc.Parse(data)
	if fault != nil {
		return nil, Place{file.Name, fault.Line}.errorf("%s", fault.Problem)
	}
	if src.root = root; root == nil {
		return nil, Place{file.Name, 1}.errorf("the file is empty; it needs at least 'format: %d' and 'program: NAME'", FormatVersion)
	}
	// The version comes first: a newer format's keys would only be reported as unknown.
	var versioned struct {
		Format int `yaml:"format"`
	}
	if yaml.NodeToValue(src.root, &versioned) == nil && versioned.Format > FormatVersion {
		return nil, src.at("format").errorf("format %d is newer than this agentwatch reads (%d); upgrade agentwatch", versioned.Format, FormatVersion)
	}
	if err := yaml.NodeToValue(src.root, &src.def, yaml.Strict()); err != nil {
		return nil, src.yamlError(err)
	}
	src.notePlaces()
	return src, nil
}

func tabIndentedLine(data []byte) int {
	for i, l := range bytes.Split(data, []byte("\n")) {
		rest := bytes.TrimLeft(l, " \t")
		if len(rest) > 0 && rest[0] != '#' && bytes.IndexByte(l[:len(l)-len(rest)], '\t') >= 0 {
			return i + 1
		}
	}
	return 0
}

func (s *source) yamlError(err error) *FileError {
	if ours, ok := errors.AsType[*FileError](err); ok {
		ours.File = s.file
		return ours
	}
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		return Place{s.file, mismatch.Token.Position.Line}.errorf("expected %s here", describeType(mismatch.DstType))
	}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return Place{s.file, located.GetToken().Position.Line}.errorf("%s", located.GetMessage())
	}
	return Place{s.file, 1}.errorf("%v", err)
}

// at finds a value by its YAML path, and falls back on the first line.
func (s *source) at(path string) Place {
	place := Place{s.file, 1}
	if parsed, err := yaml.PathString("$." + path); err == nil {
		if node, err := parsed.FilterNode(s.root); err == nil && node != nil {
			place.Line = node.GetToken().Position.Line
		}
	}
	return place
}

func (s *source) notePlaces() {
	d := &s.def
	note := func(i *item, list string, index int) { i.Place = s.at(fmt.Sprintf("%s[%d]", list, index)) }
	for i := range d.Identify {
		note(&d.Identify[i].Item, "identify", i)
	}
	for i := range d.Patterns {
		note(&d.Patterns[i].Item, "patterns", i)
	}
	for i := range d.Regions {
		note(&d.Regions[i].Item, "regions", i)
	}
	for i := range d.Layout.Boxes {
		note(&d.Layout.Boxes[i].Item, "layout.boxes", i)
	}
	for i := range d.Keys.Message.Holds {
		note(&d.Keys.Message.Holds[i].Item, "keys.message.holds", i)
	}
	for i := range d.Keys.Dialogs {
		note(&d.Keys.Dialogs[i].Item, "keys.dialogs", i)
	}
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "text"
	case reflect.Slice:
		return "a list"
	case reflect.Pointer:
		return describeType(t.Elem())
	}
	return "keys with values"
}
