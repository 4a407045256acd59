package shell

import (
	"path"
	"slices"
	"strings"
)

// Run is a program that a command line would start, without the wrappers around it (env, sudo, timeout, xargs).
type Run struct {
	Name    string // without its folder; empty for a bare redirection
	Program string // as it was called
	Args    []Word // without the program
	Dir     string // the working folder; it starts with $ where that cannot be known

	Piped  []*Run   // the programs of the stage before it in a pipeline
	Next   *Run     // the first program of the stage after it
	Input  Word     // a here-document or here-string
	Reads  []Word   // the targets of <
	Writes []Output // where standard output is redirected, and other descriptors unless to /dev/null
	// Captured says that its output goes into a substitution, and so is not shown.
	Captured bool

	// For a shell or an interpreter: the code that it is given, and the file that holds it, if there is one.
	Code       Word
	ScriptFile string

	Setting

	size int // see measure
}

// Setting is what a program takes over from the commands around it.
type Setting struct {
	Elevator      string // sudo, doas, su, pkexec or run0
	User          string // whom the elevator turns into; empty for root
	ReadsPassword bool   // sudo takes the password from its input
	Host          string // the machine that ssh runs it on
	InContainer   bool
	Via           *Run // the program that takes it to that machine or container
	// Env has the NAME=value of the variables that the command line gives it. A file that was sourced is "env_file=FILE".
	Env        []string
	Background bool
	Function   string // the function whose body holds it
	Loop       *Loop  // the loop around it; of several, the one that lasts longest
}

// Loop is a for, while or until loop, or the watch command.
type Loop struct {
	Counted bool // it goes through a list or a range
	Endless bool // its condition always holds, and nothing in it breaks out
	Sleeps  bool
}

// Word is an argument, expanded as far as the command line itself allows. The home folder is written ~, and an
// expansion whose value is unknown stays as $NAME or $(…).
type Word struct {
	Text      string
	From      []*Run   // the programs whose output is part of it
	Variables []string // the variables in it that the command line does not set
}

// Output is a file that a redirection writes.
type Output struct {
	Path    string
	Appends bool
	Stdout  bool
}

// Runs lists the programs that the command line would start in dir, as Tracer.Follow does. complete is false if some
// of the line was not understood or passed a limit.
func (s *Script) Runs(dir string) (runs []*Run, complete bool) {
	var t Tracer
	runs = t.Follow(s, &Run{Dir: dir})
	return runs, t.Gap() == nil
}

// maxSources bounds Sources, so that asking it of every run stays linear.
const maxSources = 64

// Sources lists the programs whose output reaches this one, by pipe or substitution, directly or through others.
func (r *Run) Sources() []*Run {
	return Upstream(r.directSources())
}

// Upstream lists the given programs and their sources.
func Upstream(runs []*Run) []*Run {
	var found []*Run
	add := func(more []*Run) {
		for _, run := range more {
			if len(found) < maxSources && !slices.Contains(found, run) {
				found = append(found, run)
			}
		}
	}
	add(runs)
	for i := 0; i < len(found) && len(found) < maxSources; i++ {
		add(found[i].directSources())
	}
	return found
}

func (r *Run) directSources() []*Run {
	sources := slices.Concat(r.Piped, r.Input.From)
	for _, words := range [][]Word{r.Args, r.Reads} {
		for _, word := range words {
			if len(sources) < maxSources {
				sources = append(sources, word.From...)
			}
		}
	}
	return sources
}

// Arg is the text of an argument, or empty if there are not that many.
func (r *Run) Arg(i int) string {
	if i < len(r.Args) {
		return r.Args[i].Text
	}
	return ""
}

// HasArg reports whether any argument is one of the given words.
func (r *Run) HasArg(words ...string) bool {
	return slices.ContainsFunc(r.Args, func(arg Word) bool { return slices.Contains(words, arg.Text) })
}

// String is the program and its arguments, for showing. It may hold secrets.
func (r *Run) String() string {
	words := []string{r.Elevator, r.Name}
	for _, arg := range r.Args {
		words = append(words, arg.Text)
	}
	return strings.TrimSpace(strings.Join(words, " "))
}

// Path resolves a file name against the program's working folder.
func (r *Run) Path(name string) string { return Resolve(r.Dir, name) }

// Resolve makes a file name absolute and clean. A leading ~ stays, as does a leading expansion of unknown value.
func Resolve(dir, name string) string {
	if name == "" {
		return ""
	}
	if !strings.ContainsAny(name[:1], "/~$") && dir != "" {
		name = dir + "/" + name
	}
	if name[0] == '$' {
		start, rest, _ := strings.Cut(name, "/")
		return strings.TrimSuffix(start+path.Clean("/"+rest), "/")
	}
	if name[0] != '~' {
		return path.Clean(name)
	}
	// Standing in /home lets ~/.. come out as the folder above.
	cleaned := path.Clean("/home/" + name)
	if strings.HasPrefix(cleaned, "/home/~") {
		return strings.TrimPrefix(cleaned, "/home/")
	}
	return cleaned
}
