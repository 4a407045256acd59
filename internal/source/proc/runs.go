package proc

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text"
)

// interpreter is a kind of program that runs the file which its arguments name.
type interpreter struct {
	// valueFlags take the next argument. With one of codeFlags no file is run.
	valueFlags, codeFlags []string
	// joinsFlags is set if "-ec" is "-e -c".
	joinsFlags bool
}

var (
	javaScript = &interpreter{
		valueFlags: strings.Fields(`-r --require --import --loader --experimental-loader --env-file --env-file-if-exists
			-C --conditions --disable-warning --title --watch-path --preload --cwd --config --tsconfig`),
		codeFlags: strings.Fields("-e --eval -p --print -c --check"),
	}
	python = &interpreter{valueFlags: []string{"-X", "-W"}, codeFlags: []string{"-c"}, joinsFlags: true}
	shell  = &interpreter{
		valueFlags: strings.Fields("-o -O --rcfile --init-file"), codeFlags: []string{"-c", "-n"}, joinsFlags: true,
	}
	// loader is the dynamic linker, through which a binary is started on a system that it was not built for.
	loader = &interpreter{valueFlags: strings.Fields("--library-path --preload --argv0")}

	interpreterName = text.LazyRegexp(`^\.?(?:(node(?:js)?(?:-?\d+)?|bun|deno|tsx)|((?:[Pp]ython|pypy)[\d.]*t?)` +
		`|((?:ba|da|z)?sh)|(ld-(?:linux|musl)[\w.-]*))(?:-wrapped|\.exe)?$`)
)

func interpreterAt(file string) *interpreter {
	groups := interpreterName().FindStringSubmatch(path.Base(file))
	for i, kind := range []*interpreter{javaScript, python, shell, loader} {
		if groups != nil && groups[i+1] != "" {
			return kind
		}
	}
	return nil
}

// interpreter gives the kind that the process is, or nil. It has renamed itself if only its executable tells.
func (p *Process) interpreter() (kind *interpreter, renamed bool) {
	if len(p.Args) == 0 {
		return nil, false
	}
	if kind := interpreterAt(p.Args[0]); kind != nil {
		return kind, false
	}
	return interpreterAt(p.Executable), true
}

// IsJavaScript reports whether the process is Node, Bun or Deno.
func (p *Process) IsJavaScript() bool {
	kind, _ := p.interpreter()
	return kind == javaScript
}

// IsShell reports whether the process is a shell, or a script that one runs.
func (p *Process) IsShell() bool {
	kind, _ := p.interpreter()
	return kind == shell
}

// Runs gives the names and paths of what the process runs, and that program's arguments. For an interpreter it is
// the script, so "node /usr/bin/gemini -p hi" runs gemini with "-p hi".
func (p *Process) Runs() (paths, args []string) {
	if len(p.Args) == 0 {
		return []string{p.Name}, nil
	}
	// A program may rename itself in either place, and a script gives its own name to its process.
	paths, args = []string{p.Args[0], p.Name}, p.Args[1:]
	kind, renamed := p.interpreter()
	if kind == nil {
		return append(paths, p.Executable), args
	}
	isModule := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case kind.isOneOf(kind.codeFlags, arg):
			return paths, args
		case kind.isOneOf(kind.valueFlags, arg):
			i++
		case arg == "run" || strings.HasPrefix(arg, "-"):
			isModule = kind == python && kind.isOneOf([]string{"-m"}, arg)
		case renamed && !strings.Contains(arg, "/"):
			return paths, args // this is an argument of its own
		default:
			return append([]string{scriptPath(arg, isModule)}, paths...), args[i+1:]
		}
	}
	return paths, args
}

func (i *interpreter) isOneOf(flags []string, arg string) bool {
	if i.joinsFlags && len(arg) > 2 && arg[0] == '-' && arg[1] != '-' && !slices.Contains(i.valueFlags, arg[:2]) {
		arg = "-" + arg[len(arg)-1:]
	}
	return slices.Contains(flags, arg)
}

// scriptPath writes a Python module, or a package that Deno runs from npm, as the path that it would have.
func scriptPath(script string, isModule bool) string {
	if name, isPackage := strings.CutPrefix(script, "npm:"); isPackage {
		if version := strings.LastIndexByte(name, '@'); version > 0 {
			name = name[:version]
		}
		return "/node_modules/" + name + "/"
	}
	if isModule && strings.Contains(script, ".") {
		return "/" + strings.ReplaceAll(script, ".", "/") + ".py"
	}
	return script
}
