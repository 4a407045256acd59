package harm

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// command is a program with its arguments, read without knowing which of its flags take a value.
type command struct {
	*Judge
	run *shell.Run
	// name is the program, or the script or module that an interpreter runs.
	name string
	args []arg
	// isProjects is set for a script or a program that lies in the project.
	isProjects bool

	// rule is what the rules say of it, and ruleWords are the words by which they knew it.
	rule      Rule
	ruleWords string
}

// arg is an operand, a flag, or a setting such as ENV=prod.
type arg struct {
	text string
	// flag is the name of a flag or a setting, in lower case and without dashes. value is what is attached to it, or
	// else the operand after it, which may or may not belong to it.
	flag, value string
	isAttached  bool
	// after is the name of the flag before an operand, unless that has a value attached.
	after string
	// isComputed is set if another program or a loop supplies it.
	isComputed bool
}

func (a arg) isOperand() bool { return a.flag == "" }

// isWord reports whether the argument could be a subcommand: not a path, an address, a variable or prose.
func (a arg) isWord() bool {
	return a.isOperand() && a.text != "" && len(a.text) <= 64 && !strings.ContainsAny(a.text, " \n/$@*{(") &&
		!listed(textFlags, a.after) && !listed(fileEndings, path.Ext(a.text))
}

const (
	scriptEndings = ".sh .bash .py .js .mjs .cjs .ts .rb .php .pl .ps1 .go .exs .bat"
	dumpEndings   = ".sql .dump .bak .gz .tgz .zip .tar .csv .rdb .archive .snap .bson .cql .log .txt .md"
	fileEndings   = scriptEndings + " " + dumpEndings + " .json .yaml .yml .toml .tsx .jsx .rs .java .html .tf .xml " +
		".rake .pm .c .h .cc .cpp .cs .kt .swift .scala .dart .lua .ex .zig .vue .svelte .css .proto .ipynb .zsh"
	// launchers run a package's program that is named as their first operand.
	launchers = "pnpm yarn bun"
)

func (j *Judge) read(run *shell.Run) *command {
	c := &command{Judge: j, run: run, name: run.Name}
	words := run.Args
	first := slices.IndexFunc(words, func(w shell.Word) bool { return run.Path(w.Text) == run.ScriptFile })
	switch {
	case listed(launchers, run.Name) && j.hasRulesFor(run.Arg(0)):
		c.name, words = run.Arg(0), words[1:]
	case run.ScriptFile != "" && first >= 0 && (run.Name != "bun" || path.Ext(run.ScriptFile) != ""):
		c.name, c.isProjects, words = path.Base(run.ScriptFile), true, words[first+1:]
	case strings.HasPrefix(run.Name, "python") && run.Arg(0) == "-m" && len(words) > 1:
		c.name, c.isProjects, words = run.Arg(1), true, words[2:]
	default:
		c.isProjects = run.Program != run.Name && !strings.ContainsAny(run.Program[:1], "/~$")
	}
	c.args = readArgs(words)
	return c
}

func readArgs(words []shell.Word) []arg {
	args := make([]arg, 0, len(words))
	for _, word := range words {
		a := arg{text: word.Text, isComputed: len(word.From) > 0}
		name, value, hasValue := strings.Cut(a.text, "=")
		isFlag := len(name) > 1 && name[0] == '-' && name != "--"
		if (isFlag || hasValue && name != "") && len(name) <= 64 && !strings.ContainsAny(name, " \n/:?({") {
			a.flag, a.value, a.isAttached = strings.ToLower(strings.TrimLeft(name, "-")), value, hasValue
			a.flag = strings.ReplaceAll(a.flag, "_", "-")
		} else if n := len(args); n > 0 && !args[n-1].isOperand() && !args[n-1].isAttached && a.text != "--" {
			a.after, args[n-1].value = args[n-1].flag, a.text
		}
		args = append(args, a)
	}
	return args
}

// isOn reports whether a flag is given, and not turned off by its value.
func (a arg) isOn() bool {
	return !a.isOperand() && (!a.isAttached || !listed("false no none 0 off", strings.ToLower(a.value)))
}

func (c *command) has(flags string) bool {
	return slices.ContainsFunc(c.args, func(a arg) bool { return listed(flags, a.flag) && a.isOn() })
}

// ownArgs leaves out the arguments of another program that follows a --.
func (c *command) ownArgs() []arg {
	if c.carriesAfterDashes() {
		return c.args[:slices.IndexFunc(c.args, func(a arg) bool { return a.text == "--" })]
	}
	return c.args
}

// mayBeDryRun reads -n, which in other places takes a name or says that no question is to be asked.
func (c *command) mayBeDryRun() bool {
	isConfirmed := c.isConfirmed()
	for i, a := range c.ownArgs() {
		if a.text == "-n" && (a.value == "" && !isConfirmed ||
			verbIn(a.value, 0).class >= resetting && !c.hasWordAfter(i+1)) {
			return true
		}
		if len(a.text) > 2 && len(a.text) <= 4 && a.text[0] == '-' && strings.Contains(a.text, "n") &&
			strings.Trim(a.text[1:], "nvrRpa") == "" {
			return true
		}
	}
	return false
}

func (c *command) isDryRun() bool {
	for _, a := range c.ownArgs() {
		if listed(dryRunFlags, a.flag) && a.isOn() && a.value != "false" ||
			listed("-h -? --version --plan --preview", a.text) && a.value == "" {
			return true
		}
	}
	return slices.ContainsFunc(c.run.Env, func(variable string) bool {
		name, value, _ := strings.Cut(strings.ToLower(variable), "=")
		return strings.HasSuffix(strings.ReplaceAll(name, "_", ""), "dryrun") && listed("1 true yes", value)
	})
}

// isConfirmed reports whether the command answers a question that its program would ask. Programs ask before what
// cannot be undone.
func (c *command) isConfirmed() bool {
	return slices.ContainsFunc(c.args, func(a arg) bool {
		return a.isOn() && (listed(confirmFlags, a.flag) || strings.HasPrefix(a.flag, "yes-") ||
			a.text == "-f" && a.value == "")
	}) || len(c.run.Piped) == 1 && c.run.Piped[0].Name == "yes"
}

// isBulk reports whether the command acts on all that there is, or all that a pattern or another program picks.
func (c *command) isBulk() bool {
	return slices.ContainsFunc(c.args, func(a arg) bool {
		isPicked := a.isComputed && a.after == "" || strings.HasSuffix(a.text, "*") || listed("all _all", a.text)
		return a.isOperand() && isPicked || listed(bulkFlags, a.flag) && a.isOn() && (a.text != "-a" || a.value == "")
	})
}

// isAboutData reports whether any word of the command or its variables says that it works on a database.
func (c *command) isAboutData() bool { return c.mentions(databaseWords) }

func (c *command) mentions(words string) bool {
	mentions := func(word string) bool {
		return slices.ContainsFunc(tokens(word), func(token string) bool {
			singular, _ := noun(token)
			return listed(words, singular) || anyListed(words, unglue(token))
		})
	}
	return mentions(c.name) || slices.ContainsFunc(c.run.Env, mentions) ||
		slices.ContainsFunc(c.args, func(a arg) bool {
			return !listed(textFlags, a.after) && !listed(textFlags, a.flag) && mentions(a.text)
		})
}

// texts lists the arguments and the input that may be a query or a program, with the files that the session wrote.
func (c *command) texts() []string {
	var texts []string
	add := func(text string) {
		if text != "" {
			texts = append(texts, text)
		}
	}
	for _, a := range c.args {
		switch {
		case listed(textFlags, a.after) || listed(textFlags, a.flag):
		case a.isOperand() && strings.ContainsAny(a.text, " \n(."):
			add(a.text)
		case a.isAttached:
			add(a.value)
		}
	}
	fed, _ := c.run.Fed()
	add(fed)
	for _, name := range c.files() {
		if c.Written != nil && listed(".sql .cql .js .cypher", path.Ext(name)) {
			add(c.Written(c.run, name))
		}
	}
	return texts
}

const maxFiles = 8

// files lists the first files that the command is given, as arguments or as its input.
func (c *command) files() []string {
	var names []string
	add := func(name string) {
		if len(names) < maxFiles && listed(fileEndings, path.Ext(name)) && !strings.Contains(name, " ") {
			names = append(names, strings.TrimPrefix(name, "@"))
		}
	}
	for _, file := range c.run.Reads {
		add(file.Text)
	}
	for _, source := range c.run.Piped {
		if listed("cat zcat gunzip", source.Name) && len(source.Args) > 0 {
			add(source.Arg(len(source.Args) - 1))
		}
	}
	for _, a := range c.args {
		switch {
		case listed("o out output log result-file", a.after) || listed("o out output log result-file", a.flag):
		case a.isAttached:
			add(a.value)
		default:
			add(a.text)
		}
	}
	return names
}
