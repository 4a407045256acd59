// Package shell parses a command line into the commands that it would run. It never runs anything.
//
// Script.Pipelines gives the commands as written. Script.Runs follows them as a shell would, through wrappers, nested
// shells, variables and changes of folder.
package shell

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Script is a command line, parsed once, when first asked about. It is safe for concurrent use.
type Script struct {
	Source string

	parsed     sync.Once
	text       string // what was parsed: Source, or its two ends
	statements []*syntax.Stmt
	unparsed   string // the text from the statement with an error on
	err        error

	collected sync.Once
	pipelines []Pipeline
}

// Pipeline is one or more commands, each feeding the next.
type Pipeline []Command

// Command is a simple command.
type Command struct {
	// Args are its words without their quotes. Expansions stay as written: "$HOME/x" is $HOME/x.
	Args      []string
	Env       []string // the NAME=value words before it
	Redirects []Redirect
}

// Redirect is one redirection of a command.
type Redirect struct {
	Op     string // as written, without a descriptor: ">", ">>", "<", "<<", "<<<", ">&", "&>" and so on
	Target string
	Body   string // the text of a here-document
}

// Parse wraps a command line. The work is put off until a method needs it.
func Parse(source string) *Script { return &Script{Source: source} }

// Pipelines lists every pipeline, those in loops, groups and substitutions too; an outer one comes first.
// After a syntax error it holds the statements before the error, and of very many only the first.
func (s *Script) Pipelines() []Pipeline {
	s.parsed.Do(s.parse)
	s.collected.Do(func() {
		for _, stmt := range s.statements[:min(len(s.statements), maxRuns)] {
			s.collect(stmt)
		}
	})
	return s.pipelines
}

// Commands lists the commands of all pipelines.
func (s *Script) Commands() []Command {
	var commands []Command
	for _, pipeline := range s.Pipelines() {
		commands = append(commands, pipeline...)
	}
	return commands
}

// Err is ErrSyntax, ErrTooLong or ErrTooDeep if the line could not be parsed whole.
func (s *Script) Err() error {
	s.parsed.Do(s.parse)
	return s.err
}

// Name is the program's name without its folder, or empty for a bare assignment or redirection.
func (c Command) Name() string {
	if len(c.Args) == 0 {
		return ""
	}
	return path.Base(c.Args[0])
}

// WritesFile reports whether the redirection sends output to a file other than /dev/null.
func (r Redirect) WritesFile() bool {
	duplicatesDescriptor := r.Op == ">&" && strings.Trim(r.Target, "0123456789-") == ""
	return strings.Contains(r.Op, ">") && !duplicatesDescriptor && r.Target != "/dev/null"
}

// Join writes an argument list as the command line that gives it.
func Join(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n\r'\"\\$`;&|<>()*?[]{}#~!") {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func (s *Script) collect(root *syntax.Stmt) {
	piped := map[*syntax.Stmt]bool{}
	syntax.Walk(root, func(node syntax.Node) bool {
		stmt, ok := node.(*syntax.Stmt)
		if !ok || piped[stmt] {
			return true
		}
		var pipeline Pipeline
		for _, stage := range stages(stmt, piped, nil) {
			if command, ok := s.command(stage); ok {
				pipeline = append(pipeline, command)
			}
		}
		if len(pipeline) > 0 {
			s.pipelines = append(s.pipelines, pipeline)
		}
		return true
	})
}

// stages flattens a pipeline, and marks its statements so that none is taken for a pipeline of its own.
func stages(stmt *syntax.Stmt, piped map[*syntax.Stmt]bool, found []*syntax.Stmt) []*syntax.Stmt {
	piped[stmt] = true
	if pipe, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && (pipe.Op == syntax.Pipe || pipe.Op == syntax.PipeAll) {
		return stages(pipe.Y, piped, stages(pipe.X, piped, found))
	}
	return append(found, stmt)
}

func (s *Script) command(stmt *syntax.Stmt) (Command, bool) {
	var command Command
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		for _, assign := range cmd.Assigns {
			command.Env = append(command.Env, s.assignment(assign))
		}
		for _, word := range cmd.Args {
			command.Args = append(command.Args, s.word(word))
		}
	case *syntax.DeclClause:
		command.Args = []string{cmd.Variant.Value}
		for _, assign := range cmd.Args {
			command.Args = append(command.Args, s.assignment(assign))
		}
	}
	for _, r := range stmt.Redirs {
		redirect := Redirect{Op: r.Op.String(), Target: s.word(r.Word)}
		if r.Hdoc != nil {
			redirect.Body = s.parts(r.Hdoc.Parts, "")
		}
		command.Redirects = append(command.Redirects, redirect)
	}
	return command, len(command.Args)+len(command.Env)+len(command.Redirects) > 0
}
