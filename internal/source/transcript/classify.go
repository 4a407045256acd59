package transcript

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

// viewer is a program that only looks at files.
type viewer struct {
	kind agent.StepKind
	// valueFlags are the flags that take the next word.
	valueFlags string
	// takesPattern means that the first operand is a pattern or a script, unless -e or -f gives that.
	takesPattern bool
	// actingFlags start the flags with which it changes or runs something.
	actingFlags []string
}

const grepValueFlags = "-e -f -m -A -B -C --include --exclude --exclude-dir --regexp --context --max-count"

var viewers = map[string]viewer{
	"cat":   {kind: agent.StepRead},
	"bat":   {kind: agent.StepRead, valueFlags: "-r -l --line-range --language"},
	"nl":    {kind: agent.StepRead, valueFlags: "-b -n -s -v -w"},
	"less":  {kind: agent.StepRead},
	"head":  {kind: agent.StepRead, valueFlags: "-n -c"},
	"tail":  {kind: agent.StepRead, valueFlags: "-n -c", actingFlags: []string{"-f", "-F", "--follow"}},
	"sed":   {kind: agent.StepRead, valueFlags: "-e", takesPattern: true, actingFlags: []string{"-i", "--in-place", "-f"}},
	"grep":  {kind: agent.StepSearch, valueFlags: grepValueFlags, takesPattern: true},
	"egrep": {kind: agent.StepSearch, valueFlags: grepValueFlags, takesPattern: true},
	"rg":    {kind: agent.StepSearch, valueFlags: grepValueFlags + " -g -t -T -M --glob --type --max-depth", takesPattern: true, actingFlags: []string{"--pre"}},
	"fd":    {kind: agent.StepSearch, valueFlags: "-e -t -d -E", takesPattern: true, actingFlags: []string{"-x", "-X", "--exec"}},
	"find":  {kind: agent.StepSearch, actingFlags: []string{"-exec", "-ok", "-delete", "-fprint", "-fls"}},
	"ls":    {kind: agent.StepSearch},
	"tree":  {kind: agent.StepSearch, valueFlags: "-L -I -P", actingFlags: []string{"-o"}},
}

// filters only reshape what is piped into them, and labels only print; neither changes what a command line is for.
var (
	filters = []string{"wc", "sort", "uniq", "cut", "tr", "column", "jq"}
	labels  = []string{"echo", "printf", "pwd", "true"}
)

// classify works out what follows from a call's arguments in the same way for every program.
func classify(step *agent.Step) {
	step.Paths = slices.DeleteFunc(slices.Clone(step.Paths), func(name string) bool { return name == "" })
	if step.Kind == "" {
		step.Kind = agent.StepOther
	}
	step.Plans = step.Plans || step.Kind == agent.StepOther && namesPlanning(step.Tool)
	if step.Kind == agent.StepCommand && mayOnlyView(step.Command) {
		classifyViewing(step)
	}
	for i, name := range step.Paths {
		step.Paths[i] = resolve(step.Dir, name)
		if step.Kind == agent.StepRead && step.Skill == "" && path.Base(name) == "SKILL.md" {
			if folder := path.Dir(step.Paths[i]); strings.Contains(folder, "/skills/") {
				step.Skill = path.Base(folder)
			}
		}
	}
}

// namesPlanning recognises the words by which most programs and MCP servers call the tools for an agent's own notes.
func namesPlanning(tool string) bool {
	tool = strings.ToLower(tool[strings.LastIndex(tool, "__")+1:])
	return slices.ContainsFunc([]string{"todo", "plan", "think", "intent"}, func(word string) bool { return strings.Contains(tool, word) })
}

// maxViewingBytes is the longest command line that can count as a read or a search. The monitor's loop reads logs,
// so what is parsed here must be small.
const maxViewingBytes = 8 << 10

// mayOnlyView saves parsing most command lines.
func mayOnlyView(command string) bool {
	if len(command) > maxViewingBytes {
		return false
	}
	program, _, _ := strings.Cut(strings.TrimSpace(command), " ")
	_, views := viewers[path.Base(program)]
	return views || program == "cd" || slices.Contains(labels, program)
}

// classifyViewing makes the step a read or a search if its command line does nothing else.
func classifyViewing(step *agent.Step) {
	script := shell.Parse(step.Command)
	if script.Err() != nil {
		return
	}
	var kind agent.StepKind
	var paths, selectors []string
	dir := step.Dir
	for _, pipeline := range script.Pipelines() {
		for position, command := range pipeline {
			name := command.Name()
			view, views := viewers[name]
			switch {
			case slices.ContainsFunc(command.Redirects, shell.Redirect.WritesFile):
				return
			case name == "cd" && len(command.Args) == 2:
				dir = resolve(dir, command.Args[1])
			case slices.Contains(labels, name):
			case position > 0 && slices.Contains(filters, name):
				selectors = append(selectors, command.Args...)
			case !views || view.acts(command):
				return
			default:
				files, options := view.split(command)
				selectors = append(selectors, options...)
				for _, file := range files {
					paths = append(paths, resolve(dir, file))
				}
				if position == 0 && kind != agent.StepSearch {
					kind = view.kind
				}
			}
		}
	}
	if kind == agent.StepSearch || (kind == agent.StepRead && len(paths) > 0) {
		step.Kind, step.Paths = kind, paths
	}
	if step.Kind == agent.StepRead {
		step.Range = strings.Join(selectors, " ")
	}
}

func (v viewer) acts(command shell.Command) bool {
	for _, arg := range command.Args[1:] {
		if slices.ContainsFunc(v.actingFlags, func(flag string) bool { return strings.HasPrefix(arg, flag) }) {
			return true
		}
	}
	return command.Name() == "sed" && !onlyPrintsLines(command.Args[1:])
}

// onlyPrintsLines recognises the likes of sed -n '10,20p'; other scripts can write files and run commands.
func onlyPrintsLines(args []string) bool {
	script := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if script < 0 || !slices.Contains(args, "-n") {
		return false
	}
	between := strings.HasPrefix(args[script], "/") && strings.HasSuffix(args[script], "/p")
	return between || strings.Trim(args[script], "0123456789,;$+p ") == ""
}

// split tells a command's files from the words that say which part of them is wanted.
func (v viewer) split(command shell.Command) (files, options []string) {
	args := command.Args[1:]
	needsPattern := v.takesPattern && !slices.ContainsFunc(args, func(arg string) bool {
		return arg == "-e" || arg == "-f" || arg == "--files"
	})
	for i := 0; i < len(args); i++ {
		isFlag := strings.HasPrefix(args[i], "-")
		switch {
		case command.Name() == "find" && (isFlag || args[i] == "(" || args[i] == "!"):
			return files, args[i:]
		case isFlag && i+1 < len(args) && slices.Contains(strings.Fields(v.valueFlags), args[i]):
			options = append(options, args[i], args[i+1])
			i++
		case isFlag:
			options = append(options, args[i])
		case needsPattern:
			options, needsPattern = append(options, args[i]), false
		default:
			files = append(files, args[i])
		}
	}
	return files, options
}

// resolve makes a path absolute. One that the shell would expand, or a Windows one, stays as it is.
func resolve(dir, name string) string {
	switch {
	case name == "" || name[0] == '~' || name[0] == '$' || strings.Contains(name, `:\`):
		return name
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// foundNothing recognises a search whose exit code 1 only means "no match".
func foundNothing(step *agent.Step) bool {
	return step.Kind == agent.StepSearch && step.Outcome == agent.OutcomeFailed &&
		step.ExitCode != nil && *step.ExitCode == 1 && strings.TrimSpace(step.Output) == ""
}
