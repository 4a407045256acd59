package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"agentwatch/internal/text"
	"agentwatch/internal/text/yamldoc"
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
	config, err := Parse(dirs, data, rules...)
	if err == nil {
		config.RiskRules = ReadRiskRules(dirs)
	}
	return config, err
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

func parseYAML(data []byte) (ast.Node, error) {
	root, fault := yamldoc.Parse(data)
	if fault != nil {
		return nil, &Error{Line: fault.Line, Problem: fault.Problem}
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
