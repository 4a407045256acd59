package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxValues bounds the values that one word can stand for.
	maxValues = 256
	// UnknownOutput stands for a substitution whose output is unknown.
	UnknownOutput = "$(…)"
	// madeTemp stands for the name that mktemp prints.
	madeTemp = "/tmp/tmp.XXXXXXXXXX"
)

// fields expands an argument into the arguments that it gives.
func (t *Tracer) fields(word *syntax.Word, f frame) []Word {
	if word == nil {
		return nil
	}
	var fields []Word
	add := func(value Word, text string) bool {
		fields = append(fields, value.withText(text))
		if len(fields) > maxArgs {
			t.miss(ErrTooMany)
		}
		return len(fields) <= maxArgs
	}
	for _, value := range t.word(word, f) {
		texts := slices.Values(t.braces(word, value.Text))
		if len(value.Text) > 0 && isBareExpansion(word) {
			texts = strings.FieldsSeq(value.Text)
		}
		for text := range texts {
			if !add(value, text) {
				return fields
			}
		}
	}
	return fields
}

// isBareExpansion reports whether the word is one unquoted expansion, which the shell splits at white space.
func isBareExpansion(word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	switch word.Parts[0].(type) {
	case *syntax.ParamExp, *syntax.CmdSubst:
		return true
	}
	return false
}

// braces expands an unquoted list such as /{etc,usr}.
func (t *Tracer) braces(word *syntax.Word, text string) []string {
	hasList := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		literal, ok := part.(*syntax.Lit)
		return ok && strings.Contains(literal.Value, "{") && strings.Contains(literal.Value, ",")
	})
	if !hasList {
		return []string{text}
	}
	before, rest, _ := strings.Cut(text, "{")
	list, after, closed := strings.Cut(rest, "}")
	commas := strings.Count(list, ",")
	if !closed || commas == 0 || !t.spend(commas*(wordCost+len(before)+len(after))) {
		return []string{text}
	}
	var texts []string
	for item := range strings.SplitSeq(list, ",") {
		texts = append(texts, before+item+after)
	}
	return texts
}

func (t *Tracer) single(word *syntax.Word, f frame) Word {
	if word == nil {
		return Word{}
	}
	return t.word(word, f)[0]
}

// word gives each value that a word can have, and at least one.
func (t *Tracer) word(word *syntax.Word, f frame) []Word {
	values := t.parts(word.Parts, escapesAny, f)
	if len(word.Parts) == 0 || !strings.HasPrefix(values[0].Text, "~") {
		return values
	}
	literal, isLiteral := word.Parts[0].(*syntax.Lit)
	written := strings.TrimLeft(f.script.asWritten(word), `"'\`)
	home := t.variables["HOME"]
	for i, value := range values {
		switch {
		case isLiteral && strings.HasPrefix(literal.Value, "~"):
			if len(home) == 1 && strings.HasPrefix(value.Text+"/", "~/") {
				values[i].Text = home[0].Text + value.Text[1:]
			}
		case written == `~"` || written == "~'" || written == "~":
			// A quoted tilde names a stray folder. With a path after it, it is meant for a program to expand.
			values[i].Text = "./~"
		}
	}
	return values
}

func (t *Tracer) parts(parts []syntax.WordPart, escapes string, f frame) []Word {
	if len(parts) == 1 {
		return t.part(parts[0], escapes, f)
	}
	// Parts with one value are gathered first. Joining each to all before it would take quadratic time.
	values := []Word{{}}
	var gathered Word
	var text strings.Builder
	for _, part := range parts {
		next := t.part(part, escapes, f)
		if len(next) == 1 {
			text.WriteString(next[0].Text)
			gathered = join(gathered, next[0].withText(""))
			continue
		}
		values = t.combine(t.combine(values, []Word{gathered.withText(text.String())}), next)
		gathered = Word{}
		text.Reset()
	}
	if len(values) == 1 {
		return []Word{join(values[0], gathered.withText(text.String()))}
	}
	return t.combine(values, []Word{gathered.withText(text.String())})
}

// combine joins each start to each end. If that gives too many, each is only used once: the usual cause is one loop's
// variable that stands twice in a word.
func (t *Tracer) combine(starts, ends []Word) []Word {
	count, isPaired := len(starts)*len(ends), len(starts)*len(ends) > maxValues
	if isPaired {
		count = max(len(starts), len(ends))
	}
	var joined []Word
	for i := range count {
		start, end := starts[i/len(ends)], ends[i%len(ends)]
		if isPaired {
			start = starts[i%len(starts)]
		}
		if !t.spend(wordCost + len(start.Text) + len(end.Text)) {
			break
		}
		joined = append(joined, join(start, end))
	}
	if len(joined) == 0 {
		return starts
	}
	return joined
}

func join(start, end Word) Word {
	return Word{
		Text:      start.Text + end.Text,
		From:      concatSome(start.From, end.From),
		Variables: concatSome(start.Variables, end.Variables),
	}
}

// concatSome gives the first maxSources items of both lists.
func concatSome[T any](first, second []T) []T {
	if len(second) == 0 || len(first) >= maxSources {
		return first
	}
	return slices.Concat(first, second[:min(len(second), maxSources-len(first))])
}

func (t *Tracer) part(part syntax.WordPart, escapes string, f frame) []Word {
	switch part := part.(type) {
	case *syntax.Lit:
		return []Word{{Text: unescape(part.Value, escapes)}}
	case *syntax.SglQuoted:
		return []Word{{Text: quotedText(part)}}
	case *syntax.DblQuoted:
		return t.parts(part.Parts, escapesInQuotes, f)
	case *syntax.ParamExp:
		return t.parameter(part, f)
	case *syntax.CmdSubst:
		return []Word{outputOf(t.substitute(part.Stmts, f))}
	case *syntax.ProcSubst:
		return []Word{{Text: "/dev/fd/63", From: t.substitute(part.Stmts, f)}}
	case *syntax.ExtGlob:
		return []Word{{Text: f.script.asWritten(part)}}
	}
	t.inside(part, f)
	return []Word{{Text: UnknownOutput}}
}

func quotedText(quoted *syntax.SglQuoted) string {
	if !quoted.Dollar {
		return quoted.Value
	}
	// Without arguments, Format only decodes the escapes.
	text, _, err := expand.Format(&expand.Config{}, quoted.Value, nil)
	if err != nil {
		return quoted.Value
	}
	return text
}

func (t *Tracer) substitute(statements []*syntax.Stmt, f frame) []*Run {
	f.captured, f.writes, f.input, f.reads = true, nil, Word{}, nil
	return t.started(func() { t.keepingDir(func() { t.statements(statements, f) }) })
}

// outputOf is what the programs print, where that is known.
func outputOf(runs []*Run) Word {
	output := Word{Text: UnknownOutput, From: runs}
	if len(runs) == 0 {
		return output
	}
	last := runs[len(runs)-1]
	switch {
	case last.Name == "mktemp":
		output.Text = madeTemp
	case last.Name == "pwd" && last.Dir != "":
		output.Text = last.Dir
	case Listed("which command", last.Name) && len(last.Args) > 0:
		output.Text = last.Args[len(last.Args)-1].Text
	case len(runs) == 1:
		if text, known := last.Prints(); known {
			output.Text = strings.TrimRight(text, "\n")
		}
	}
	return output
}

func (t *Tracer) parameter(param *syntax.ParamExp, f frame) []Word {
	if param.Param == nil {
		t.inside(param, f)
		return []Word{{Text: UnknownOutput}}
	}
	name := param.Param.Value
	values := t.lookUp(name)
	var fallback []Word
	keepsValue := !param.Length && !param.Excl && param.Repl == nil && param.Slice == nil
	if param.Exp != nil {
		if param.Exp.Word != nil {
			fallback = t.word(param.Exp.Word, f)
		}
		switch param.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			if len(values) == 0 && len(fallback) > 0 && fallback[0].Text != "" {
				return []Word{join(fallback[0], Word{Variables: []string{name}})}
			}
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			return []Word{{Text: UnknownOutput}}
		case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		default:
			keepsValue = false
		}
	}
	switch {
	case param.Length:
		return []Word{{Text: UnknownOutput}}
	case len(values) == 0 || t.spent > maxTraced || !t.spend(sizeOf(values)):
		return []Word{{Text: "$" + name, Variables: []string{name}}}
	case !keepsValue:
		return []Word{values[0].withText("$" + name)}
	}
	return slices.Clone(values)
}

func sizeOf(words []Word) (size int) {
	for _, word := range words {
		size += wordCost + len(word.Text)
	}
	return size
}

func (t *Tracer) lookUp(name string) []Word {
	if values := t.variables[name]; len(values) > 0 {
		return values
	}
	switch {
	case name == "HOME":
		return []Word{{Text: "~"}}
	case name == "TMPDIR":
		return []Word{{Text: "/tmp"}}
	case name == "IFS":
		return []Word{{Text: " "}}
	case name == "PWD" && t.dir != "":
		return []Word{{Text: t.dir}}
	}
	return nil
}
