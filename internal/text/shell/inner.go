package shell

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
)

const shells = "sh bash zsh dash ksh ash fish"

// interpreter says how a program other than a shell is given its code.
type interpreter struct {
	codeFlags   string
	valueFlags  string // codeFlags among them
	moduleFlags string // with these it runs something installed
	checkFlags  string // as typed; with these it only checks the syntax of its script
}

var interpreters = map[string]interpreter{
	"python":  {codeFlags: "c", valueFlags: "c m W X", moduleFlags: "m"},
	"node":    {codeFlags: "e p eval print", valueFlags: "e p eval print r require import", checkFlags: "-c --check"},
	"perl":    {codeFlags: "e E", valueFlags: "e E I M", checkFlags: "-c -wc -cw"},
	"ruby":    {codeFlags: "e", valueFlags: "e r I", checkFlags: "-c -wc -cw"},
	"php":     {codeFlags: "r", valueFlags: "r d c", checkFlags: "-l --syntax-check"},
	"bun":     {codeFlags: "e p eval print", valueFlags: "e p eval print r preload cwd filter"},
	"tsx":     {codeFlags: "e p eval print", valueFlags: "e p eval print r require import tsconfig"},
	"ts-node": {codeFlags: "e p eval print", valueFlags: "e p eval print r require P project"},
}

// IsShell reports whether the program reads its code as shell commands.
func (r *Run) IsShell() bool { return Listed(shells+" eval source .", r.Name) }

// runInner follows the commands that a program is told to run.
func (t *Tracer) runInner(run *Run, words []Word, f frame) {
	switch name := run.Name; {
	case t.functions[run.Program].body != nil && f.Function != run.Program:
		t.callFunction(run, f)
	case name == "tmux":
		sub := run.Subcommand("L S f")
		if Listed("new new-session new-window neww split-window splitw send-keys send", sub.Name) {
			words := parseOptions(sub.Args, "s n c t x y e l", true).Operands
			f.Background = true
			t.follow(joinWords(slices.DeleteFunc(slices.Clone(words), func(key Word) bool { return Listed("Enter C-m", key.Text) })), f)
		}
	case Listed(shells, name):
		options := parseOptions(run.Args, "o O rcfile", true)
		if options.Has("n version help") {
			return
		}
		if options.Has("c") && len(options.Operands) > 0 {
			run.Code = options.Operands[0]
			t.setPositional(options.Operands[1:])
		} else {
			t.findCode(run, options.Operands, options.Has("s"))
			if run.ScriptFile != "" {
				t.setPositional(options.Operands)
			}
			f.piped, f.input = nil, Word{}
		}
		t.follow(run.Code, f)
	case name == "source" || name == ".":
		t.noteSourced(run.Args[:min(len(run.Args), 1)])
		t.findCode(run, run.Args, false)
		t.follow(run.Code, f)
	case name == "eval":
		run.Code = joinWords(run.Args)
		t.follow(run.Code, f)
	case name == "trap" && len(run.Args) > 1:
		t.follow(run.Args[0], f)
	case name == "su" || name == "runuser":
		options := run.Options("c command s shell u user g")
		f.Elevator, f.User = "su", strings.TrimPrefix(options.Operand(max(len(options.Operands)-1, 0)), "root")
		f.User = strings.TrimPrefix(f.User, "-")
		t.follow(joinWords(options.Values("c command")), f)
	case name == "find":
		t.findActions(run, f)
	case name == "ssh" || name == "autossh":
		t.remote(run, f)
	case Listed("docker podman nerdctl docker-compose kubectl oc", name):
		t.contained(run, f)
	case strings.Contains(run.Program, "/") && t.files[run.Path(run.Program)].From != nil:
		t.findCode(run, words, false)
		if first, _, _ := strings.Cut(run.Code.Text, "\n"); !strings.HasPrefix(first, "#!") || strings.HasSuffix(first, "sh") {
			t.setPositional(words)
			t.follow(run.Code, f)
		}
	default:
		t.interpret(run)
	}
}

func (t *Tracer) callFunction(call *Run, f frame) {
	if f.shells++; f.shells > maxShells {
		t.miss(ErrTooDeep)
		return
	}
	called := t.functions[call.Program]
	f.Function, f.script = call.Program, called.script
	t.setPositional(slices.Concat([]Word{{Text: call.Program}}, call.Args))
	t.statement(called.body, f)
}

func (t *Tracer) interpret(run *Run) {
	if run.Name == "deno" && run.Arg(0) == "eval" {
		run.Code = joinWords(run.Options("ext").Operands[1:])
	}
	language, interprets := interpreters[strings.TrimRight(run.Name, "0123456789.")]
	if !interprets {
		return
	}
	options := parseOptions(run.Args, language.valueFlags, true)
	ownArgs := run.Args[:len(run.Args)-len(options.Operands)]
	switch {
	case options.Has(language.codeFlags):
		run.Code = joinWords(options.Values(language.codeFlags))
	case slices.ContainsFunc(ownArgs, func(arg Word) bool { return Listed(language.checkFlags, arg.Text) }):
	case !options.Has(language.moduleFlags):
		t.findCode(run, options.Operands, false)
	}
}

func (t *Tracer) setPositional(args []Word) {
	for i := range 10 {
		t.variables[strconv.Itoa(i)] = args[min(i, len(args)):min(i+1, len(args))]
	}
	t.variables["@"] = slices.Clone(args[min(1, len(args)):])
}

// codeCost is what a byte of a script counts for each time that it is run, since the checks read it closely.
const codeCost = 8

// findCode looks for a program's code in the file that its first operand names, or else on its standard input.
func (t *Tracer) findCode(run *Run, operands []Word, fromInput bool) {
	if fromInput || len(operands) == 0 || Listed("- /dev/stdin", operands[0].Text) {
		operands = run.Reads
	}
	switch {
	case len(operands) == 0 && run.Input.Text != "":
		run.Code = run.Input
	case len(operands) == 0:
		run.Code = printedBy(run.Piped)
	case operands[0].Text == "/dev/fd/63":
		run.Code = printedBy(operands[0].From)
	default:
		run.ScriptFile = run.Path(operands[0].Text)
		if code := t.files[run.ScriptFile]; t.spend(codeCost * len(code.Text)) {
			run.Code = code
		}
	}
}

func printedBy(runs []*Run) Word {
	printed := Word{From: runs}
	if len(runs) == 1 {
		printed.Text, _ = runs[0].Prints()
	}
	return printed
}

func (t *Tracer) follow(code Word, f frame) {
	// An unknown output inside the code would be taken for a command of its own.
	if source := strings.ReplaceAll(code.Text, UnknownOutput, "$OUTPUT"); source != "" && source != "$OUTPUT" {
		t.variables["OUTPUT"] = []Word{code.withText(UnknownOutput)}
		t.script(Parse(source), f)
	}
}

func joinWords(words []Word) Word {
	var joined Word
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
		joined = join(joined, word.withText(""))
	}
	return joined.withText(strings.Join(texts, " "))
}

// findActions follows each -exec of a find.
func (t *Tracer) findActions(find *Run, f frame) {
	for args := find.Args; ; {
		start := slices.IndexFunc(args, func(arg Word) bool { return Listed("-exec -execdir -ok -okdir", arg.Text) })
		if start < 0 {
			return
		}
		args = args[start+1:]
		end := slices.IndexFunc(args, func(arg Word) bool { return arg.Text == ";" || arg.Text == "+" })
		if end < 0 {
			end = len(args)
		}
		if !t.spend(wordCost) {
			return
		}
		t.startInner(fillItems(args[:end], "{}", outputOf([]*Run{find})), f)
		args = args[end:]
	}
}

func (t *Tracer) startInner(words []Word, f frame) {
	if f.shells++; f.shells > maxShells {
		t.miss(ErrTooDeep)
	} else if len(words) > 0 {
		t.start(words, f)
	}
}

// SSHValueFlags are the flags of ssh that take a value.
const SSHValueFlags = "B b c D E e F I i J L l m O o p Q R S W w"

func (t *Tracer) remote(ssh *Run, f frame) {
	operands := parseOptions(ssh.Args, SSHValueFlags, true).Operands
	if len(operands) == 0 {
		return
	}
	code := joinWords(parseOptions(operands[1:], SSHValueFlags, true).Operands)
	host := operands[0].Text
	there := frame{Setting: Setting{Host: host[strings.LastIndexByte(host, '@')+1:], Via: ssh}, shells: f.shells}
	there.input, there.captured = t.inputOf(ssh), f.captured
	if code.Text == "" {
		code, there.input = there.input, Word{}
	}
	exported := t.exported
	t.dir, t.exported = "~", nil
	t.follow(code, there)
	t.exported = exported
}

// inputOf is the text on a program's standard input, also from a file that the same line wrote.
func (t *Tracer) inputOf(run *Run) Word {
	switch {
	case run.Input.Text != "":
		return run.Input
	case len(run.Reads) > 0:
		return t.files[run.Path(run.Reads[0].Text)]
	}
	text, _ := run.Fed()
	return Word{Text: text}
}

func (t *Tracer) contained(run *Run, f frame) {
	sub := run.Subcommand("H host c context n namespace kubeconfig f file p project-name")
	if Listed("compose container", sub.Name) {
		sub = sub.Subcommand("f file p project-name profile env-file")
	}
	if !Listed("run exec", sub.Name) {
		return
	}
	command := parseOptions(sub.Args, containerValueFlags, true).Operands
	if dashes := slices.IndexFunc(sub.Args, func(arg Word) bool { return arg.Text == "--" }); Listed("kubectl oc", run.Name) && dashes >= 0 {
		command = sub.Args[dashes:]
	}
	if len(command) > 1 {
		t.dir, f.InContainer, f.Elevator, f.writes = "$WORKDIR", true, "", nil
		f.Via = run
		t.startInner(command[1:], f)
	}
}

// noteWritten remembers what a program writes to a file, in case the file is run later in the same line.
func (t *Tracer) noteWritten(run *Run) {
	for _, output := range run.Writes {
		if output.Stdout && !strings.HasPrefix(output.Path, "/dev/") {
			t.write(output.Path, printedBy([]*Run{run}), output.Appends)
		}
	}
	if run.Name == "tee" {
		options := run.Options("")
		for _, file := range options.Operands[:min(len(options.Operands), maxWrites)] {
			t.write(run.Path(file.Text), printedBy([]*Run{run}), options.Has("a append"))
		}
	}
}

func (t *Tracer) write(name string, content Word, appends bool) {
	if before := t.files[name]; appends && before.Text != "" && t.spend(len(before.Text)) {
		content = join(before.withText(before.Text+"\n"), content)
	}
	if t.spend(len(content.Text)) {
		t.files[name] = content
	}
}

// Prints is the text that the program prints, if the command line itself holds it.
func (r *Run) Prints() (text string, known bool) { return r.prints(maxShells) }

// prints looks back through at most so many stages of a pipeline.
func (r *Run) prints(stages int) (text string, known bool) {
	switch r.Name {
	case "echo":
		args := r.Args
		for len(args) > 0 && Listed("-n -e -ne -en -E", args[0].Text) {
			args = args[1:]
		}
		return joinWords(args).Text, true
	case "printf":
		if len(r.Args) > 1 && Listed(`%s %s\n %b`, r.Arg(0)) {
			return joinWords(r.Args[1:]).Text, true
		}
		return strings.ReplaceAll(r.Arg(0), `\n`, "\n"), len(r.Args) == 1
	case "cat":
		if len(r.Options("").Operands) > 0 {
			return "", false
		}
		return r.fed(stages)
	case "tee":
		return r.fed(stages)
	case "base64":
		encoded, known := r.fed(stages)
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
		if known && err == nil && r.Options("").Has("d D decode") {
			return string(decoded), true
		}
	}
	return "", false
}

// Fed is the text on the program's standard input, if the command line itself holds it.
func (r *Run) Fed() (text string, known bool) { return r.fed(maxShells) }

func (r *Run) fed(stages int) (text string, known bool) {
	switch {
	case r.Input.Text != "":
		return r.Input.Text, true
	case len(r.Piped) == 1 && stages > 0:
		return r.Piped[0].prints(stages - 1)
	}
	return "", false
}
