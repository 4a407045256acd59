package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// function is a function's body, and the script that holds its text.
type function struct {
	body   *syntax.Stmt
	script *Script
}

// frame is what a statement takes over from those around it.
type frame struct {
	Setting
	script   *Script
	shells   int
	piped    []*Run
	input    Word
	reads    []Word
	writes   []Output
	captured bool

	isOutermost bool
}

func (t *Tracer) statements(statements []*syntax.Stmt, f frame) {
	for _, stmt := range statements {
		t.statement(stmt, f)
	}
}

func (t *Tracer) statement(stmt *syntax.Stmt, f frame) {
	if !t.spend(1) {
		return
	}
	f.Background = f.Background || stmt.Background
	for _, redirect := range stmt.Redirs {
		f = t.redirect(redirect, f)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		t.start(nil, f)
	case *syntax.CallExpr:
		t.call(cmd, f)
	case *syntax.DeclClause:
		t.declare(cmd, f)
	case *syntax.BinaryCmd:
		t.binary(cmd, f)
	case *syntax.Subshell:
		t.keepingDir(func() { t.statements(cmd.Stmts, f) })
	case *syntax.WhileClause:
		t.whileLoop(cmd, f)
	case *syntax.ForClause:
		t.forLoop(cmd, f)
	case *syntax.FuncDecl:
		if cmd.Name != nil && cmd.Body != nil {
			t.functions[cmd.Name.Value] = function{cmd.Body, f.script}
		}
	default:
		t.inside(cmd, f)
	}
}

// inside follows the statements and substitutions anywhere in a node.
func (t *Tracer) inside(root syntax.Node, f frame) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			t.statement(node, f)
		case *syntax.CmdSubst:
			t.substitute(node.Stmts, f)
		default:
			return true
		}
		return false
	})
}

func (t *Tracer) keepingDir(follow func()) {
	dir := t.dir
	follow()
	t.dir = dir
}

// started lists the programs that follow starts, leaving out those that only feed another of them.
func (t *Tracer) started(follow func()) []*Run {
	first := len(t.runs)
	follow()
	recent := t.runs[max(first, len(t.runs)-maxSources):]
	return slices.DeleteFunc(slices.Clone(recent), func(run *Run) bool { return run.Next != nil })
}

func (t *Tracer) binary(cmd *syntax.BinaryCmd, f frame) {
	if cmd.Op != syntax.Pipe && cmd.Op != syntax.PipeAll {
		t.statement(cmd.X, f)
		t.statement(cmd.Y, f)
		return
	}
	left, right := f, f
	left.writes = nil
	right.input, right.reads = Word{}, nil
	right.piped = t.started(func() { t.keepingDir(func() { t.statement(cmd.X, left) }) })
	t.keepingDir(func() { t.statement(cmd.Y, right) })
}

func (t *Tracer) redirect(redirect *syntax.Redirect, f frame) frame {
	target := t.single(redirect.Word, f)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		f.input = Word{}
		if redirect.Hdoc != nil {
			escapes := "$`\\"
			if redirect.Word.Lit() == "" {
				escapes = ""
			}
			f.input = t.parts(redirect.Hdoc.Parts, escapes, f)[0]
		}
	case syntax.WordHdoc:
		f.input = target
	case syntax.RdrIn, syntax.RdrInOut:
		f.reads = []Word{target}
	case syntax.DplIn:
	default:
		stdout := redirect.N == nil || redirect.N.Value == "1"
		duplicates := redirect.Op == syntax.DplOut && strings.Trim(target.Text, "0123456789-") == ""
		if !duplicates && (stdout || target.Text != "/dev/null") && t.hasRoomFor(f.writes) {
			appends := redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll
			f.writes = append(slices.Clip(f.writes), Output{Resolve(t.dir, target.Text), appends, stdout})
		}
	}
	return f
}

const (
	maxWrites = 32
	maxEnv    = 32
	// maxEnvValue is as much of a variable as Setting.Env holds.
	maxEnvValue = 512
)

func (t *Tracer) hasRoomFor(writes []Output) bool {
	if len(writes) >= maxWrites {
		t.miss(ErrTooMany)
	}
	return len(writes) < maxWrites
}

// withVariable gives a copy of env in which a variable has a new value.
func withVariable(env []string, name, value string) []string {
	prefix := name[:min(len(name), maxEnvValue)] + "="
	env = slices.DeleteFunc(slices.Clone(env), func(old string) bool { return strings.HasPrefix(old, prefix) })
	return append(env[max(len(env)+1-maxEnv, 0):], prefix+value[:min(len(value), maxEnvValue)])
}

// expandAll gives the arguments that the words stand for, or the first and the last of too many.
func (t *Tracer) expandAll(words []*syntax.Word, most int, f frame) []Word {
	var all []Word
	for _, word := range words {
		all = append(all, t.fields(word, f)...)
		if len(all) > 2*most {
			all = t.limited(all, most)
		}
	}
	return t.limited(all, most)
}

func (t *Tracer) valueOf(name string) string {
	if values := t.variables[name]; len(values) > 0 {
		return values[0].Text
	}
	return ""
}

func (t *Tracer) call(call *syntax.CallExpr, f frame) {
	words := t.expandAll(call.Args, maxArgs, f)
	if len(f.Env) == 0 {
		f.Env = t.exported
	} else {
		for _, variable := range t.exported {
			name, value, _ := strings.Cut(variable, "=")
			f.Env = withVariable(f.Env, name, value)
		}
	}
	if len(call.Args) == 0 {
		for _, assign := range call.Assigns {
			t.assign(assign, f)
		}
		t.start(nil, f)
		return
	}
	// Assignments before a command hold for that command alone.
	for _, assign := range call.Assigns {
		if assign.Name != nil && t.spend(maxEnv*wordCost) {
			defer t.restore(assign.Name.Value, t.variables[assign.Name.Value])
			t.assign(assign, f)
			f.Env = withVariable(f.Env, assign.Name.Value, t.valueOf(assign.Name.Value))
		}
	}
	t.start(words, f)
}

func (t *Tracer) restore(name string, values []Word) { t.variables[name] = values }

func (t *Tracer) declare(cmd *syntax.DeclClause, f frame) {
	words := []Word{{Text: cmd.Variant.Value}}
	for _, assign := range cmd.Args {
		if !t.spend(maxEnv * wordCost) {
			break
		}
		if assign.Name == nil {
			word := t.single(assign.Value, f)
			words = append(words, word)
			for _, source := range Upstream(word.From) { // export $(cat .env.production)
				t.noteSourced(source.Args)
			}
			continue
		}
		t.assign(assign, f)
		if cmd.Variant.Value == "export" {
			t.exported = withVariable(t.exported, assign.Name.Value, t.valueOf(assign.Name.Value))
		}
		words = append(words, Word{Text: assign.Name.Value})
	}
	t.start(words, f)
}

// noteSourced notes the last of the arguments as a file that variables came from.
func (t *Tracer) noteSourced(args []Word) {
	if len(args) > 0 && strings.Contains(args[len(args)-1].Text, "env") {
		t.exported = withVariable(t.exported, "env_file", args[len(args)-1].Text)
	}
}

func (t *Tracer) assign(assign *syntax.Assign, f frame) {
	if assign.Name == nil || assign.Naked {
		return
	}
	values := []Word{{}}
	switch {
	case assign.Array != nil:
		var elements []*syntax.Word
		for _, element := range assign.Array.Elems {
			elements = append(elements, element.Value)
		}
		values = t.expandAll(elements, maxValues, f)
	case assign.Value != nil:
		values = t.word(assign.Value, f)
	}
	if before := t.variables[assign.Name.Value]; assign.Append && assign.Array == nil && before != nil {
		values = t.combine(before, values)
	}
	t.variables[assign.Name.Value] = t.limited(values, maxValues)
}

func (t *Tracer) whileLoop(cmd *syntax.WhileClause, f frame) {
	loop := &Loop{}
	condition := t.started(func() { t.loop(loop, cmd.Cond, f) })
	if len(condition) == 1 {
		name := condition[0].Name
		constant := Listed("[ test", name) && len(condition[0].Args) <= 2 && Listed("1 true", condition[0].Arg(0))
		loop.Endless = cmd.Until && name == "false" || !cmd.Until && (constant || Listed("true : sleep", name))
		loop.Counted = name == "read"
	}
	t.loop(loop, cmd.Do, f)
}

func (t *Tracer) forLoop(cmd *syntax.ForClause, f frame) {
	loop := &Loop{Counted: true}
	switch header := cmd.Loop.(type) {
	case *syntax.WordIter:
		t.variables[header.Name.Value] = t.expandAll(header.Items, maxValues, f)
	case *syntax.CStyleLoop:
		loop.Counted, loop.Endless = header.Cond != nil, header.Cond == nil
	}
	t.loop(loop, cmd.Do, f)
}

func (t *Tracer) loop(loop *Loop, body []*syntax.Stmt, f frame) {
	if f.Loop == nil || f.Loop.Counted {
		f.Loop = loop
	}
	first := len(t.runs)
	t.statements(body, f)
	t.spend(len(t.runs) - first)
	for _, run := range t.runs[first:] {
		loop.Sleeps = loop.Sleeps || run.Name == "sleep"
		loop.Endless = loop.Endless && !Listed("break exit return", run.Name)
	}
}
