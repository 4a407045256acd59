package security

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentwatch/internal/judge/harm"
	"agentwatch/internal/text/shell"
)

// maxCode is the longest inline program whose reads and requests are looked at. A longer one is usually a script that
// edits files, and its strings are their content.
const maxCode = 1200

// lazily compiles an expression when it is first needed, so that commands that run no check do not pay for it.
func lazily(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// callWithLiteral matches the start of a call, or else a whole string, so that code inside a string is passed over.
var callWithLiteral = lazily(`(?s)(\w+)\(\s*(?:[\w.]*(?:expanduser|Path|resolve|expand_path)\(\s*)?[rf]?(?:"([^"\n]+)"|'([^'\n]+)'|\[[^\]\n]*\])|""".*?"""|'''.*?'''|"[^"\n]*"|'[^'\n]*'|` + "`[^`]*`")

var homeExpressions = strings.NewReplacer("process.env.HOME", "'~'", "os.homedir()", "'~'", "Path.home())", "'~')",
	`os.environ["HOME"]`, "'~'", "os.environ['HOME']", "'~'")

var evalOfFetch = lazily(`\b(?:exec|eval)\([\w. ]*(?:urlopen|get|fetch)\(`)

// evaluatesDownload reports whether an inline program fetches code and runs it.
func evaluatesDownload(run *shell.Run) bool {
	return !run.IsShell() && run.Code.Text != "" && len(run.Code.Text) <= maxCode && evalOfFetch().MatchString(run.Code.Text)
}

// addCode adds what a Python, Node, Perl, Ruby or PHP program plainly does, and returns the commands that it starts.
func (a *activity) addCode(run *shell.Run, text string, parent *shell.Run) (started []*shell.Run) {
	code := harm.ReadCode(text, run.Name)
	a.gap = cmp.Or(a.gap, code.Gap)
	for _, deleted := range code.Deleted {
		a.addFile(run, deleted.Path, fileUse{verb: deletes, whole: deleted.IsRecursive})
	}
	for _, name := range code.Emptied {
		a.addFile(run, name, fileUse{verb: writes, isEmptied: true})
	}
	for _, command := range code.Commands {
		started = append(started, a.follow(command, parent)...)
	}
	if run.Code.Text != "" && len(text) <= maxCode {
		a.addTransfersIn(run, homeExpressions.Replace(text))
	}
	return started
}

// addTransfersIn adds an inline program's reads and requests. It only sees calls whose first argument is a literal.
func (a *activity) addTransfersIn(run *shell.Run, code string) {
	var addresses []string
	for _, match := range callWithLiteral().FindAllStringSubmatch(code, -1) {
		switch function, literal := match[1], match[2]+match[3]; {
		case listed("open readFileSync readFile read file_get_contents", function) && !strings.Contains(literal, "://"):
			a.addFile(run, literal, fileUse{verb: copies})
		case startsWithAny(literal, "http:// https://") && listed("get post put urlopen Request fetch request", function):
			addresses = append(addresses, literal)
		}
	}
	for _, address := range addresses {
		r := request{run: run, sends: containsAny(code, "post( put( POST PUT data= body:")}
		if r.sends {
			r.files = slices.DeleteFunc(slices.Clone(a.filesOf[run]), func(use fileUse) bool { return use.verb != copies })
			r.sources = []*shell.Run{run}
		}
		a.addRequest(r, shell.Word{Text: address})
	}
}
