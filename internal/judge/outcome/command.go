package outcome

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// The jobs that verify work. Any other job is named after its program.
const (
	JobTest  = "test"
	JobBuild = "build"
	JobLint  = "lint"
)

// Intent is what a command line is for.
type Intent struct {
	// Job is the same for commands that try the same thing. It is empty if the line only looks, waits or edits.
	Job string
	// Core is the line without what merely trims its output, so "make 2>&1 | tail" is "make".
	Core string
	// Edited are the files that the line rewrites; Edits is also true if they are not known.
	Edited []string
	Edits  bool
	Sleeps bool
	// Reverts means that it throws away changes to files.
	Reverts bool
	// Dir is the folder in which the job runs.
	Dir string
	// Watches means that it only asks after something that changes by itself, such as a CI run.
	Watches bool
	// Concludes means that it watches until the end, and that its exit code is then the verdict.
	Concludes bool
	// Asks means that it ends on a command whose exit code 1 only means "no".
	Asks bool
	// HidesExit means that the exit code is not that of the job.
	HidesExit bool
	// OnlyPrepares means that the job's program is asked to list, install or explain, and not to run.
	OnlyPrepares bool
	// Requests means that it fetches something from the web.
	Requests bool

	speakers   int  // the programs whose output is shown
	laterJob   bool // another job follows the one that it is named after
	picksLines bool // it shows only lines that match a pattern
}

// Verifies reports whether the job is a test, a build or a linter.
func (i Intent) Verifies() bool { return isVerifying(i.Job) }

func isVerifying(job string) bool { return job == JobTest || job == JobBuild || job == JobLint }

// ReadIntent reads a command line that runs in dir.
func ReadIntent(script *shell.Script, dir string) Intent {
	intent := Intent{Core: coreOf(script)}
	runs, _ := script.Runs(dir)
	typesKeys := false
	for _, run := range runs {
		// What is typed into another terminal has its result there.
		if typesKeys = typesKeys && run.Background; typesKeys {
			continue
		}
		typesKeys = run.Name == "tmux" && run.HasArg("send-keys")
		intent.noteEdits(run)
		intent.Sleeps = intent.Sleeps || run.Loop != nil && run.Loop.Sleeps
		if run.Name == "" || run.Captured || run.IsShell() && run.Code.Text != "" {
			continue
		}
		args := []string{run.Program}
		for _, arg := range run.Args {
			args = append(args, arg.Text)
		}
		before := intent.Job
		if intent.note(unwrap(args), len(run.Piped) > 0); intent.Job != before {
			intent.Dir = run.Dir
		}
	}
	if words := strings.Fields(script.Source); script.Err() != nil && intent.Job == "" && len(words) > 0 {
		intent.note(words, false) // PowerShell, or a slip of the agent's
	}
	intent.Watches = intent.Watches && intent.Job == ""
	return intent
}

func coreOf(script *shell.Script) string {
	if script.Err() != nil {
		return script.Source
	}
	var words []string
	for _, pipeline := range script.Pipelines() {
		for position, command := range pipeline {
			if position > 0 && trimmers[command.Name()] {
				continue
			}
			words = append(append(words, command.Env...), command.Args...)
			for _, redirect := range command.Redirects {
				if redirect.Op != ">&" && redirect.Target != "/dev/null" {
					words = append(words, redirect.Target, redirect.Body)
				}
			}
		}
	}
	return strings.Join(words, " ")
}

func (i *Intent) note(args []string, piped bool) {
	name := path.Base(args[0])
	i.HidesExit = i.Job != ""
	i.Asks = lookup(askers, name, args) || isProbe(name, args) ||
		name == "git" && (slices.Contains(args, "--quiet") || slices.Contains(args, "--exit-code"))
	if !piped && !silent[name] {
		i.speakers++
	}
	i.picksLines = i.picksLines || piped && i.Asks
	switch {
	case name == "sleep" || name == "wait" || name == "Start-Sleep":
		i.Sleeps = true
	case lookup(watchers, name, args):
		i.Watches = true
		i.Concludes = name == "gh" && (slices.Contains(args, "--watch") || slices.Contains(args, "watch") && slices.Contains(args, "--exit-status")) ||
			name == "kubectl" && slices.Contains(args, "rollout")
	case isPlainRequest(name, args):
		i.Requests = true
	case i.Asks, trimmers[name], silent[name], lookup(lookers, name, args):
	default:
		// Of several jobs, the tests say most; else the first that verifies; else the last.
		if job := jobOf(name, args); job == JobTest || !isVerifying(i.Job) {
			i.Job, i.laterJob = job, false
			i.OnlyPrepares = slices.ContainsFunc(args[1:], func(arg string) bool { return preparations[arg] })
		} else {
			i.laterJob = true
		}
	}
}

func (i *Intent) noteEdits(run *shell.Run) {
	edit := func(file string) { i.Edits, i.Edited = true, append(i.Edited, run.Path(file)) }
	inPlace := func(arg shell.Word) bool {
		return hasAnyPrefix(arg.Text, []string{"-i", "--in-place", "-pi", "-0pi", "-Ei"})
	}
	switch {
	case run.Name == "cat" || run.Name == "echo" || run.Name == "printf":
		for _, output := range run.Writes {
			if output.Stdout && !strings.HasPrefix(output.Path, "/dev/") {
				edit(output.Path)
			}
		}
	case (run.Name == "sed" || run.Name == "perl") && slices.ContainsFunc(run.Args, inPlace), run.Name == "tee" && run.Input.Text != "":
		edit(run.Arg(max(len(run.Args)-1, 0)))
	case run.Name == "git":
		checksOutFiles := run.Arg(0) == "checkout" && (run.HasArg("--") || len(run.Args) == 2 && path.Ext(run.Arg(1)) != "")
		i.Reverts = i.Reverts || checksOutFiles || run.Arg(0) == "restore" && !run.HasArg("--staged")
	case run.Name == "patch" || run.Name == "apply_patch", containsAny(run.Code.Text, []string{".write(", ".write_text(", "writeFileSync("}):
		i.Edits = true
	}
}

// unwrap drops a package manager's words that only say how a program is to be started.
func unwrap(args []string) []string {
	for len(args) > 1 {
		switch name := path.Base(args[0]); {
		case launchers[name]:
			args = args[1:]
		case len(args) > 2 && (launchers[name+" "+args[1]] || strings.HasPrefix(name, "python") && args[1] == "-m"):
			args = args[2:]
		default:
			return args
		}
		for len(args) > 1 && strings.HasPrefix(args[0], "-") {
			args = args[1:]
		}
	}
	return args
}

// operands are the first few words after a program's name that are no flags.
func operands(args []string) []string {
	const most = 3
	var words []string
	for i := 1; i < len(args) && len(words) < most; i++ {
		switch arg := args[i]; {
		case valueFlags[arg]:
			i++
		case !strings.HasPrefix(arg, "-"):
			words = append(words, arg)
		}
	}
	return words
}

// lookup finds a program in a table, alone or with its first one or two operands.
func lookup(table map[string]bool, name string, args []string) bool {
	if table[name] {
		return true
	}
	if !hasSubcommands[name] {
		return false
	}
	for _, word := range operands(args) {
		if name += " " + word; table[name] {
			return true
		}
	}
	return false
}

// isProbe recognises a way of asking whether a program or a package is installed.
func isProbe(name string, args []string) bool {
	if len(args) == 2 {
		return slices.Contains([]string{"--version", "-version", "-V", "version"}, args[1])
	}
	if len(args) != 3 || args[1] != "-c" || !strings.HasPrefix(name, "python") {
		return false
	}
	first, rest, _ := strings.Cut(args[2], ";")
	return strings.HasPrefix(first, "import ") && !strings.Contains(first, "\n") && (rest == "" || strings.Contains(rest, "__version__"))
}

// isPlainRequest recognises a web request that sends and saves nothing.
func isPlainRequest(name string, args []string) bool {
	sends := func(arg string) bool {
		return hasAnyPrefix(arg, []string{"-X", "-d", "--data", "-F", "-f=", "-T", "-O", "--json", "--method"})
	}
	return (name == "curl" || name == "gh" && slices.Contains(args, "api")) && !slices.ContainsFunc(args, sends)
}

func jobOf(name string, args []string) string {
	if job, known := verifiers[name]; known {
		return job
	}
	if slices.Contains(args, "--check") {
		return JobLint // a formatter that only reports
	}
	words := operands(args)
	if len(words) == 0 && (name == "make" || name == "ninja") || name == "cmake" && slices.Contains(args, "--build") {
		return JobBuild
	}
	installs := len(words) > 0 && (words[0] == "install" || words[0] == "add" || words[0] == "i" || words[0] == "ci" && name == "npm")
	if !installs && (taskRunners[name] || strings.Contains(args[0], "/") || strings.HasPrefix(name, "python")) {
		for _, word := range append([]string{name}, words...) {
			if job := jobIn(path.Base(word)); job != "" {
				return job
			}
		}
	}
	if len(words) > 0 && (name == "bash" || name == "sh") {
		name, words = path.Base(words[0]), words[1:] // the same as starting the script itself
	}
	if len(words) > 1 && words[0] == "run" {
		name, words = name+" run", words[1:]
	}
	if len(words) > 0 && len(words[0]) <= 64 {
		return name + " " + words[0]
	}
	return name
}

// jobIn reads a task's or script's name, such as test:unit or run_tests.sh.
func jobIn(task string) string {
	for part := range strings.FieldsFuncSeq(task, func(r rune) bool { return strings.ContainsRune(":_-.", r) }) {
		if job, known := taskNames[part]; known {
			return job
		}
	}
	return ""
}
