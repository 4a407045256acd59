package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"agentwatch/internal/text"
)

// Error is a fault in the config. It never quotes a value, which may be a secret.
type Error struct {
	File    string
	Line    int    // 0 if unknown
	Key     string // such as alerts[0].after; empty for a fault of syntax
	Problem string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprintf(":%d", e.Line)
	}
	if e.Key != "" {
		place += ": " + e.Key
	}
	return place + ": " + e.Problem
}

// Invalid is the error for a key's value. Parse adds the file and the line.
func Invalid(key, format string, args ...any) error {
	return &Error{Key: key, Problem: fmt.Sprintf(format, args...)}
}

// Rule tests what this package cannot know, such as the names of the checks. It reports a wrong value with Invalid.
type Rule func(Config) error

// Load reads config.yaml. Without that file it gives the defaults.
func Load(dirs Dirs, rules ...Rule) (Config, error) {
	data, err := readAtMost(dirs.File(), mostBytes+1)
	if len(data) > mostBytes {
		return Config{}, fmt.Errorf("%s is larger than the 1 MiB that a config may have; check that it is the right file", dirs.File())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("cannot read the config: %w; make it a readable file, or remove it", err)
	}
	return Parse(dirs, data, rules...)
}

const mostBytes = 1 << 20

func readAtMost(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// Parse reads the text of a config. A key that is absent or has no value keeps its default.
func Parse(dirs Dirs, data []byte, rules ...Rule) (Config, error) {
	config := Default(dirs)
	decoder := decoder{lines: map[string]int{}, anchors: map[string]ast.Node{}}
	root, err := parseYAML(text.Decode(data))
	if err == nil {
		err = decoder.decode(root, reflect.ValueOf(&config).Elem(), "")
	}
	if err == nil {
		err = config.validate(dirs)
	}
	for _, rule := range rules {
		if err == nil {
			err = rule(config)
		}
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = dirs.File()
		if fault.Line == 0 {
			fault.Line = decoder.line(fault.Key)
		}
	}
	if err != nil {
		return Config{}, err
	}
	return config, nil
}

// noBreakSpace matches one that is in no comment and no quotes.
var noBreakSpace = text.LazyRegexp(`(?m)^[^#"'\n]*\x{A0}`)

func parseYAML(data []byte) (ast.Node, error) {
	if line := text.TooDeepAt(data); line > 0 {
		return nil, &Error{Line: line, Problem: "nested too deeply; check that it is the right file"}
	}
	// Text copied from a web page has these, and YAML takes them for letters.
	if at := noBreakSpace().FindIndex(data); at != nil {
		return nil, &Error{Line: 1 + bytes.Count(data[:at[0]], []byte("\n")), Problem: "a no-break space (U+00A0); type an ordinary space in its place"}
	}
	file, err := parser.ParseBytes(data, 0)
	if err != nil {
		const advice = "; check the quotes, the brackets and the indentation, which must be spaces and not tabs"
		fault := &Error{Problem: "not valid YAML" + advice}
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			fault.Line = syntax.GetToken().Position.Line
			fault.Problem = "not valid YAML (" + text.OneLine(syntax.GetMessage()) + ")" + advice
		}
		return nil, fault
	}
	var root ast.Node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			return nil, &Error{Line: document.Body.GetToken().Position.Line, Problem: "a second document; remove the --- before it"}
		}
		root = document.Body
	}
	return root, nil
}

// line is the line of a key or, if it was not written, of the nearest section around it.
func (d *decoder) line(key string) int {
	for d.lines[key] == 0 && key != "" {
		key = key[:max(strings.LastIndexAny(key, ".["), 0)]
	}
	return d.lines[key]
}
