package harm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/text/shell"
	"agentwatch/internal/text/yamldoc"
)

// File is a file of rules.
type File struct {
	Name string
	Data []byte
}

// FileError is what is wrong with a file of rules, with its fix. Line is 0 if it is not known.
type FileError struct {
	File    string
	Line    int
	Problem string
}

func (e *FileError) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Problem
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem)
}

func (f File) errorf(line int, format string, args ...any) error {
	return &FileError{f.Name, line, text.OneLine(fmt.Sprintf(format, args...))}
}

// maxRules bounds one file, since each rule's examples are judged with all its rules.
const maxRules = 1000

// Load reads the user's files, and judges each rule's examples. A file with a fault is reported and left out whole,
// since its rules may depend on each other. The result is nil if there are no rules.
func Load(files []File) (*Rules, []error) {
	var problems []error
	all := &Rules{byProgram: map[string][]Rule{}}
	for _, file := range files {
		rules, err := parseRules(file)
		if err == nil {
			err = file.tryExamples(rules, Builtin)
		}
		if err != nil {
			problems = append(problems, err)
			continue
		}
		all.Files = append(all.Files, file.Name)
		all.add(rules)
	}
	if all.Count == 0 {
		return nil, problems
	}
	return all, problems
}

func (r *Rules) add(rules []placedRule) {
	for _, rule := range rules {
		r.Count++
		for program := range strings.FieldsSeq(rule.Program) {
			r.byProgram[program] = append(r.byProgram[program], rule.Rule)
		}
	}
}

// placedRule is a rule with the line of each of its keys, and of its start under "".
type placedRule struct {
	Rule
	lines map[string]int
}

func lineOf(node ast.Node) int { return node.GetToken().Position.Line }

func parseRules(f File) ([]placedRule, error) {
	root, fault := yamldoc.Parse(text.Decode(f.Data))
	if fault != nil {
		return nil, f.errorf(fault.Line, "%s", fault.Problem)
	}
	if root == nil {
		return nil, nil
	}
	top, isMap := root.(*ast.MappingNode)
	if !isMap || len(top.Values) == 0 {
		return nil, f.errorf(lineOf(root), "expected 'rules:' with a list of rules under it")
	}
	for _, entry := range top.Values {
		if key := entry.Key.GetToken().Value; key != "rules" {
			return nil, f.errorf(lineOf(entry.Key),
				"unknown key %.40q; the file has only 'rules:', with a list under it", key)
		}
	}
	list, isList := top.Values[0].Value.(*ast.SequenceNode)
	switch {
	case top.Values[0].Value.Type() == ast.NullType:
		return nil, nil
	case !isList:
		return nil, f.errorf(lineOf(top.Values[0].Key), "'rules' is a list; start each rule with '- program:'")
	case len(list.Values) > maxRules:
		return nil, f.errorf(lineOf(list.Values[maxRules]), "more than %d rules; split the file", maxRules)
	}
	rules := make([]placedRule, len(list.Values))
	for i, node := range list.Values {
		var err error
		if rules[i], err = f.parseRule(node); err != nil {
			return nil, err
		}
	}
	return rules, nil
}

// field is a key of a rule, and the values that it may have if not all.
type field struct {
	key     string
	value   *string
	choices string
}

func (r *Rule) fields() []field {
	const targets = "scratch project staging machine remote production"
	return []field{
		{"program", &r.Program, ""}, {"command", &r.Command, ""}, {"with", &r.With, ""}, {"without", &r.Without, ""},
		{"act", (*string)(&r.Act), "delete reset overwrite stop publish expose bypass none"},
		{"undo", (*string)(&r.Undo), "easy hard impossible"},
		{"target", (*string)(&r.Target), targets},
		{"default_target", (*string)(&r.DefaultTarget), targets + " unknown"},
		{"what", &r.What, ""}, {"hit", &r.Hit, ""}, {"gives", &r.Gives, "none low medium high"}, {"miss", &r.Miss, ""},
	}
}

func (f File) parseRule(node ast.Node) (placedRule, error) {
	entries, isMap := node.(*ast.MappingNode)
	rule := placedRule{lines: map[string]int{"": lineOf(node)}}
	if !isMap {
		return rule, f.errorf(lineOf(node), "expected a rule, which starts with '- program:'")
	}
	fields := rule.fields()
	for _, entry := range entries.Values {
		key, line := entry.Key.GetToken().Value, lineOf(entry.Key)
		at := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
		if at < 0 {
			var keys []string
			for _, known := range fields {
				keys = append(keys, known.key)
			}
			return rule, f.errorf(line, "unknown key %.40q; a rule has %s", key, strings.Join(keys, ", "))
		}
		value, isText := textOf(entry.Value, listed("program with without", key))
		choices := fields[at].choices
		if choices != "" {
			value = strings.ToLower(value)
		}
		switch {
		case !isText || value == "":
			return rule, f.errorf(line, "'%s' needs a text; put it in quotes if it starts with a sign or holds ': '",
				key)
		case choices != "" && !listed(choices, value):
			return rule, f.errorf(line, "'%s' is %.40q; use one of %s", key, value,
				strings.ReplaceAll(choices, " ", ", "))
		}
		*fields[at].value, rule.lines[key] = value, line
	}
	return rule, f.validate(rule)
}

// textOf gives a scalar as it was written. Where a list is allowed, it gives the items with spaces between them.
func textOf(node ast.Node, mayBeList bool) (string, bool) {
	switch node := node.(type) {
	case *ast.LiteralNode:
		return strings.TrimSpace(node.Value.Value), true
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode:
		return strings.TrimSpace(node.GetToken().Value), true
	case *ast.SequenceNode:
		var items []string
		for _, item := range node.Values {
			word, isText := textOf(item, false)
			mayBeList = mayBeList && isText
			items = append(items, word)
		}
		return strings.Join(items, " "), mayBeList
	}
	return "", false
}

func (f File) validate(rule placedRule) error {
	start := rule.lines[""]
	switch {
	case rule.Program == "":
		return f.errorf(start, "the rule has no 'program'; give the name of the tool")
	case strings.ContainsAny(rule.Program, "/*|,"):
		return f.errorf(rule.lines["program"], "'program' takes plain names without folders, with spaces between them")
	case rule.Act == "" && rule.Undo == "" && rule.Target == "" && rule.DefaultTarget == "":
		return f.errorf(start, "the rule says nothing; give 'act', 'undo', 'target' or 'default_target'")
	case rule.Target != "" && rule.DefaultTarget != "":
		return f.errorf(rule.lines["default_target"], "give 'target' or 'default_target', not both")
	case rule.Hit == "" || rule.Miss == "":
		return f.errorf(start, "the rule needs a 'hit', a command that it fits, "+
			"and a 'miss', one like it that gets another level")
	case strings.HasPrefix(rule.Command, "-") || strings.Contains(rule.Command, " -"):
		return f.errorf(rule.lines["command"], "'command' takes only words; put flags under 'with'")
	}
	for _, field := range rule.fields()[1:4] {
		if _, err := path.Match(*field.value, ""); err != nil {
			return f.errorf(rule.lines[field.key], "'%s' has a [ or a \\ that is not closed", field.key)
		}
	}
	return nil
}

// tryExamples holds each rule to its hit and its near miss.
func (f File) tryExamples(rules []placedRule, after *Rules) error {
	own := &Rules{byProgram: map[string][]Rule{}}
	own.add(rules)
	judge := &Judge{Rules: []*Rules{own, after}}
	for _, rule := range rules {
		hit, fits := judge.tryExample(rule.Hit, rule.Rule)
		miss, _ := judge.tryExample(rule.Miss, rule.Rule)
		switch {
		case !fits:
			return f.errorf(rule.lines["hit"],
				"the rule does not fit its 'hit'; check 'program', 'command', 'with' and 'without'")
		case rule.Gives != "" && hit != rule.Gives:
			return f.errorf(rule.lines["gives"],
				"the 'hit' gives %s, not %s; the level follows from 'act', 'undo' and the target", hit, rule.Gives)
		case miss == hit:
			return f.errorf(rule.lines["miss"],
				"the 'miss' gives %s, as the 'hit' does; narrow the rule, or choose another", miss)
		}
	}
	return nil
}

// tryExample gives the level of a command line, and reports whether the rule fits one of its programs.
func (j *Judge) tryExample(line string, rule Rule) (level string, fits bool) {
	var worst agent.Severity
	runs, _ := shell.Parse(line).Runs("")
	for _, run := range runs {
		worst = max(worst, j.Effect(run).Severity())
		if c := j.read(run); listed(rule.Program, c.name) && !fits {
			_, fits = c.fits(rule)
		}
	}
	if worst == none {
		return "none", fits
	}
	return worst.String(), fits
}
