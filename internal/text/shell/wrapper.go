package shell

import (
	"path"
	"slices"
	"strings"
)

// wrapper is a program that runs the rest of its arguments as a command.
type wrapper struct {
	valueFlags string
	operands   int    // those before the command, such as timeout's duration
	inertFlags string // with these it runs nothing
	elevates   bool
	detaches   bool
}

const containerValueFlags = "e env env-file v volume mount w workdir u user p publish name network net entrypoint " +
	"platform m memory cpus l label h hostname add-host cap-add cap-drop security-opt device restart pull gpus tmpfs " +
	"pid ipc shm-size ulimit volumes-from"

var wrappers = map[string]wrapper{
	"sudo":        {valueFlags: "u g p C D R T U user group prompt chdir", inertFlags: "l list v validate k K V version e edit", elevates: true},
	"doas":        {valueFlags: "u C", elevates: true},
	"pkexec":      {valueFlags: "user", elevates: true},
	"run0":        {valueFlags: "u user g group D chdir", elevates: true},
	"env":         {valueFlags: "u unset C chdir S split-string"},
	"command":     {inertFlags: "v V"},
	"builtin":     {},
	"exec":        {valueFlags: "a"},
	"busybox":     {},
	"noglob":      {},
	"time":        {valueFlags: "f o format output"},
	"timeout":     {valueFlags: "s k signal kill-after", operands: 1},
	"gtimeout":    {valueFlags: "s k signal kill-after", operands: 1},
	"nohup":       {detaches: true},
	"setsid":      {detaches: true},
	"nice":        {valueFlags: "n adjustment"},
	"ionice":      {valueFlags: "c n"},
	"stdbuf":      {valueFlags: "i o e"},
	"unbuffer":    {},
	"caffeinate":  {valueFlags: "t w"},
	"taskset":     {operands: 1},
	"flock":       {valueFlags: "w E timeout", operands: 1},
	"strace":      {valueFlags: "e o p s"},
	"sshpass":     {valueFlags: "p f d P"},
	"torsocks":    {},
	"proxychains": {valueFlags: "f"},
	"xargs":       {valueFlags: "I J n P L s d E a max-args max-procs delimiter arg-file"},
	"parallel":    {valueFlags: "j n jobs"},
	"watch":       {valueFlags: "n interval"},
	"npx":         {valueFlags: "p package"},
	"bunx":        {valueFlags: "p package"},
	"uvx":         {valueFlags: "from with p python"},
	"uv run":      {valueFlags: "with p python project directory env-file extra group"},
	"poetry run":  {},
	"pnpm exec":   {},
	"pnpm dlx":    {},
	"bundle exec": {},
	"pipenv run":  {},
	"pipx run":    {valueFlags: "spec python"},
	"npm exec":    {valueFlags: "p package w workspace"},
	"yarn exec":   {},
	"yarn dlx":    {valueFlags: "p package"},
	"cross-env":   {},
}

const maxWrappers = 16

// start notes the program that words would start, and follows whatever that program runs in turn.
func (t *Tracer) start(words []Word, f frame) {
	dir := t.dir
	for wrappers := 0; t.spend(len(words)); wrappers++ {
		rest, unwrapped := t.unwrap(words, &f)
		if !unwrapped {
			break
		}
		if wrappers == maxWrappers {
			t.miss(ErrTooDeep)
			break
		}
		words = t.limited(rest, maxArgs)
	}
	run := &Run{Dir: t.dir, Piped: f.piped, Input: f.input, Reads: f.reads, Writes: f.writes, Captured: f.captured, Setting: f.Setting}
	if len(words) > 0 {
		run.Program, run.Name, run.Args = words[0].Text, programName(words[0].Text), words[1:]
	}
	if len(words)+len(f.writes)+len(f.reads) > 0 && t.spend(run.measure()) {
		t.runs = append(t.runs, run)
		for _, source := range f.piped {
			if source.Next == nil {
				source.Next = run
			}
		}
		t.runInner(run, words, f)
		t.noteWritten(run)
	}
	if !Listed("eval source .", run.Name) {
		t.dir = dir
	}
	t.applyBuiltin(run)
}

// programName drops a program's folder, and the version that npx allows.
func programName(program string) string {
	if program == "" {
		return ""
	}
	name := strings.TrimSuffix(path.Base(program), ".exe")
	if at := strings.IndexByte(name, '@'); at > 0 {
		return name[:at]
	}
	return name
}

// unwrap takes one wrapper off the front of a command, and notes in f what it changes.
func (t *Tracer) unwrap(words []Word, f *frame) (rest []Word, unwrapped bool) {
	if len(words) < 2 {
		return nil, false
	}
	name, args := programName(words[0].Text), words[1:]
	wrap, wraps := wrappers[name]
	if !wraps && Listed("run exec dlx", args[0].Text) {
		wrap, wraps = wrappers[name+" "+args[0].Text]
		args = args[1:]
	}
	if !wraps {
		return nil, false
	}
	options := parseOptions(args, wrap.valueFlags, true)
	rest = options.Operands[min(wrap.operands, len(options.Operands)):]
	for len(rest) > 0 && (rest[0].Text == "-" || isAssignment(rest[0].Text)) {
		if variable, value, assigns := strings.Cut(rest[0].Text, "="); assigns && t.spend(maxEnv*wordCost) {
			f.Env = withVariable(f.Env, variable, value)
		}
		rest = rest[1:]
	}
	if name == "env" && options.Has("S split-string") {
		rest = slices.Concat([]Word{{Text: "eval"}}, options.Values("S split-string"), rest)
	}
	if len(rest) == 0 || options.Has(wrap.inertFlags) {
		return nil, false
	}
	f.Background = f.Background || wrap.detaches
	switch {
	case wrap.elevates:
		f.Elevator, f.User = name, strings.TrimPrefix(options.Value("u user"), "root")
		f.ReadsPassword = options.Has("S stdin")
	case name == "env" && options.Has("C chdir"):
		t.dir = Resolve(t.dir, options.Value("C chdir"))
	case name == "xargs" || name == "parallel":
		item := f.input
		if item.Text == "" {
			item = outputOf(f.piped)
		}
		rest = fillItems(rest, options.Value("I J"), item)
		f.piped, f.input = nil, Word{}
	case name == "watch":
		f.Loop = &Loop{Endless: true, Sleeps: true}
		rest = slices.Concat([]Word{{Text: "eval"}}, rest)
	case name == "flock" && rest[0].Text == "-c":
		rest = slices.Concat([]Word{{Text: "sh"}}, rest)
	}
	return rest, true
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, "/ -")
}

// fillItems puts what xargs reads into its command: in place of the marker, or else at the end.
func fillItems(command []Word, marker string, item Word) []Word {
	filled := slices.Clone(command)
	if marker == "" {
		for field := range strings.FieldsSeq(item.Text) {
			filled = append(filled, item.withText(field))
			if len(filled) > maxArgs {
				break
			}
		}
		return filled
	}
	if item.Text == UnknownOutput || len(item.Text) > maxItem {
		item.Text = "$ITEM" // the command may be handed to a shell, so this has to parse
	}
	for i, word := range filled {
		if strings.Contains(word.Text, marker) {
			filled[i] = join(word, item).withText(strings.Replace(word.Text, marker, item.Text, maxShells))
		}
	}
	return filled
}

// maxItem is the longest item that is copied into a command.
const maxItem = 256

// applyBuiltin follows the commands that change the shell's own state.
func (t *Tracer) applyBuiltin(run *Run) {
	switch run.Name {
	case "cd", "pushd":
		target := run.Options("").Operand(0)
		switch target {
		case "":
			target = t.lookUp("HOME")[0].Text
		case "-":
			target = t.lastDir
		}
		t.dir, t.lastDir = Resolve(t.dir, target), t.dir
		if len(t.dir) > maxDir {
			t.dir = "$PWD"
		}
	case "popd":
		t.dir = t.lastDir
	case "read":
		for _, name := range run.Options("d n N p t u").Operands {
			t.variables[name.Text] = []Word{{Text: "$" + name.Text, From: []*Run{run}}}
		}
	case "unset":
		for _, name := range run.Args {
			delete(t.variables, name.Text)
			isUnset := func(variable string) bool { return strings.HasPrefix(variable, name.Text+"=") }
			t.exported = slices.DeleteFunc(slices.Clone(t.exported), isUnset)
		}
	}
}
