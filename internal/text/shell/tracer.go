package shell

import (
	"cmp"
	"slices"
)

// Limits on one command line, with all that it hands to other shells.
const (
	maxRuns   = 8192
	maxArgs   = 8192     // of one program
	maxShells = 8        // shells inside shells
	maxTraced = 16 << 20 // bytes that are parsed, expanded and given to programs
	wordCost  = 64       // what a word counts for beside its text
	maxDir    = 1024

	// A line that passes a limit still has its last statements followed, each with an allowance of its own.
	lastStatements = 32
	lastRuns       = 16
	lastTraced     = 64 << 10
)

// Tracer follows command lines as a shell would, and notes what they would start. All that one Tracer follows shares
// one set of limits. The zero value is ready for use.
type Tracer struct {
	runs      []*Run
	spent     int
	spareRuns int
	gap       error

	variables map[string][]Word // a loop's variable or an array has several values
	exported  []string          // as Setting.Env
	files     map[string]Word   // what the script has written so far, by path
	functions map[string]function
	dir       string
	lastDir   string
}

// Follow lists the programs that a script would start, each after those that feed it. It takes every branch, and each
// loop's body once. The script has the folder, the setting and the arguments of parent.
func (t *Tracer) Follow(script *Script, parent *Run) []*Run {
	first := len(t.runs)
	t.variables, t.files, t.functions = map[string][]Word{}, map[string]Word{}, map[string]function{}
	t.dir, t.lastDir, t.exported = parent.Dir, "", nil
	if len(parent.Args) > 0 {
		t.setPositional(slices.Concat([]Word{{Text: parent.Program}}, parent.Args))
	}
	t.script(script, frame{Setting: parent.Setting, isOutermost: first == 0})
	return slices.Clip(t.runs[first:])
}

// Gap is the first reason for which something was not followed: ErrSyntax, ErrTooLong, ErrTooDeep or ErrTooMany. It is
// nil if all was.
func (t *Tracer) Gap() error { return t.gap }

// Written gives the text of the files that the last script wrote, by path, as far as it holds that text itself.
func (t *Tracer) Written() map[string]string {
	texts := make(map[string]string, len(t.files))
	for name, content := range t.files {
		texts[name] = content.Text
	}
	return texts
}

func (t *Tracer) miss(reason error) { t.gap = cmp.Or(t.gap, reason) }

// spend takes bytes from the budget, and reports whether there were that many left.
func (t *Tracer) spend(bytes int) bool {
	t.spent += bytes
	if t.spent > maxTraced || len(t.runs) >= maxRuns+t.spareRuns {
		t.miss(ErrTooMany)
		return false
	}
	return true
}

// script follows the statements that parse, and then the fragments of the rest.
func (t *Tracer) script(script *Script, f frame) {
	f.shells++
	if f.shells > maxShells {
		t.miss(ErrTooDeep)
		return
	}
	isOutermost := f.isOutermost
	if !isOutermost {
		if t.spent+treeCost(script.Source) > maxTraced && len(script.Source) > 4*keptOfNested {
			t.miss(ErrTooLong)
			script = Parse(ends(script.Source, keptOfNested))
		}
		if !t.spend(treeCost(script.Source)) {
			return
		}
	}
	t.miss(script.Err())
	f.script, f.isOutermost = script, false
	rest := fragments(script.unparsed)
	count := len(script.statements) + len(rest)
	for i := range count {
		if isOutermost && i >= count-lastStatements {
			t.spent = min(t.spent, maxTraced-lastTraced)
			t.spareRuns = max(t.spareRuns, len(t.runs)+lastRuns-maxRuns)
		}
		if i < len(script.statements) {
			t.statement(script.statements[i], f)
		} else if t.spend(wordCost) {
			inner := f
			inner.script = Parse(rest[i-len(script.statements)])
			inner.script.parsed.Do(inner.script.parse)
			t.statements(inner.script.statements, inner)
		}
	}
}

// keptOfNested is how much is read at each end of code for another shell that is too large for the budget.
const keptOfNested = 2 << 10

// treeCost is about the memory that the syntax tree of code for another shell takes, beside that of the outer one.
func treeCost(source string) int {
	return len(source) + wordCost/2*countWords(source) + 2*wordCost*countOperators(source)
}

// limited keeps the first and the last of too many values.
func (t *Tracer) limited(values []Word, most int) []Word {
	if len(values) <= most {
		return values
	}
	t.miss(ErrTooMany)
	return append(values[:most/2], values[len(values)-most/2:]...)
}

// measure sets and returns the bytes that must be read to judge the run: its own, and those of its largest source.
func (r *Run) measure() int {
	own, largest := len(r.Dir), 0
	for _, words := range [][]Word{r.Args, r.Reads, {{Text: r.Program, From: r.Piped}, r.Input}} {
		for _, word := range words {
			own += wordCost + len(word.Text) + len(word.From)*wordCost
			for _, source := range word.From {
				largest = max(largest, source.size)
			}
		}
	}
	for _, output := range r.Writes {
		own += wordCost + len(output.Path)
	}
	for _, variable := range r.Env {
		own += len(variable)
	}
	r.size = max(own, largest)
	return own + largest
}
