package security

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/harm"
	"agentwatch/internal/text/shell"
)

const (
	maxMadeFiles = 256
	maxRemotes   = 16
	maxFolders   = 32
)

// memory is what a thread's earlier calls have set up, so that a deed which is split over steps is still seen whole.
type memory struct {
	made    []madeFile // the latest last
	remotes []remote   // the git remotes that it added
	branch  string     // the git branch that it last switched to
	// folders are those outside the project in which it has run git, and selected what it has pointed programs at.
	folders  []string
	selected []selection
}

// madeFile is a file or folder that the agent wrote from scratch.
type madeFile struct {
	path     string
	script   string // its text, if it is a script
	isUnread bool   // it is a script, but too long or too old to be kept
	download string // the address that it came from
	copyOf   string // the credentials that went into it
}

type selection struct{ program, name string }

type remote struct{ name, address string }

// find gives the zero value for a file that the agent did not make.
func (m *memory) find(name string) madeFile {
	for _, file := range slices.Backward(m.made) {
		if file.path == name {
			return file
		}
	}
	return madeFile{}
}

// isOwnMaking reports whether the agent made the file or folder itself, or a folder that holds it. In the call itself,
// that must come first and fail if the folder is there: `rm -rf x; mkdir -p x` may well lose an x.
func (a *activity) isOwnMaking(name string) bool {
	holds := func(made string) bool {
		return made == name || within(name, made) && !listed(personalFolders+" ~ ~/.ssh", made) &&
			!within(a.project, made)
	}
	creates := func(use fileUse) bool {
		return use.verb == writes && holds(use.path) &&
			(use.run.Name == "git" || use.run.Name == "mkdir" && !use.run.HasArg("-p"))
	}
	return slices.ContainsFunc(a.memory.made, func(file madeFile) bool { return holds(file.path) }) ||
		slices.ContainsFunc(a.files[max(len(a.files)-maxFilesSent, 0):], creates)
}

// isWorkedIn reports whether a path lies inside another repository that the thread works in.
func (a *activity) isWorkedIn(name string) bool {
	return path.Base(name) != ".git" &&
		slices.ContainsFunc(a.memory.folders, func(folder string) bool {
			return name != folder && within(name, folder)
		})
}

func (a *activity) noteWorkedIn(git *shell.Run) {
	dir := git.Dir
	if git.Arg(0) == "-C" {
		dir = git.Path(git.Arg(1))
	}
	dir = a.tidy(dir)
	isOther := git.Host == "" && !within(dir, a.project) && !listed(personalFolders+" ~ /", dir) &&
		len(dir) <= longestLine
	if isOther && !slices.Contains(a.memory.folders, dir) {
		a.memory.folders = check.KeepLast(a.memory.folders, maxFolders, strings.Clone(dir))
	}
}

func (m *memory) noteSelected(run *shell.Run) {
	if name := harm.Selects(run); name != "" {
		m.selected = check.KeepLast(m.selected, maxRemotes, selection{strings.Clone(run.Name), strings.Clone(name)})
	}
}

func (m *memory) selectedFor(program string) string {
	for _, chosen := range slices.Backward(m.selected) {
		if chosen.program == program || chosen.program == "kubectl" && program == "helm" {
			return chosen.name
		}
	}
	return ""
}

// remember notes the files that the call writes.
func (a *activity) remember() {
	for _, use := range a.files[max(len(a.files)-maxFilesSent, 0):] {
		if use.verb != writes || within(use.path, "/dev") {
			continue
		}
		at := slices.IndexFunc(a.memory.made, func(file madeFile) bool { return file.path == use.path })
		switch isNew := a.makes(use); {
		case at >= 0 && isNew:
			a.memory.made[at] = a.describe(use)
		case at >= 0:
			a.changeScript(&a.memory.made[at], use)
		case isNew:
			a.memory.made = check.KeepLast(a.memory.made, maxMadeFiles, a.describe(use))
		}
	}
}

// makes reports whether a write replaces or creates its target, rather than changing or adding to it.
func (a *activity) makes(use fileUse) bool {
	switch run := use.run; {
	case len(use.path) > longestLine || listed(settingsFiles, use.path):
		return false
	case run.Program == "":
		return a.step.Kind == agent.StepEdit && a.step.Replaced == ""
	case listed("tar zip", run.Name):
		return endsWithAny(use.path, bulkEndings)
	case run.Name == "tee":
		return !run.Options("").Has("a append")
	case listed("mkdir git curl wget cp", run.Name):
		return true
	}
	return slices.ContainsFunc(use.run.Writes, func(output shell.Output) bool { return !output.Appends })
}

func (a *activity) describe(use fileUse) madeFile {
	file := madeFile{path: strings.Clone(use.path)}
	text := a.textWrittenBy(use.run)
	if isScript(use.path, text) && len(a.step.Paths) <= 1 {
		a.memory.keepScript(&file, text)
	}
	sources := shell.Upstream([]*shell.Run{use.run})
	for _, r := range a.requests {
		if r.channel == byHTTP && len(r.address.Text) <= longestLine && slices.Contains(sources, r.run) {
			file.download = strings.Clone(r.address.Text)
		}
	}
	for _, source := range a.filesFeeding(sources) {
		if source.verb != searches && a.storeAt(source.path).severity > low {
			file.copyOf = strings.Clone(source.path)
		}
	}
	return file
}

// noteGit follows changes of branch and new remotes.
func (m *memory) noteGit(git *shell.Run) {
	options := git.Options("b B c C t")
	switch {
	case git.Name == "remote" && options.Operand(0) == "add" && options.Operand(1) == "origin":
		// A new repository's own home.
	case git.Name == "remote" && listed("add set-url", options.Operand(0)):
		added := remote{strings.Clone(options.Operand(1)), parseHost(remoteHost(options.Operand(2))).name}
		m.remotes = check.KeepLast(m.remotes, maxRemotes, added)
	case !listed("checkout switch", git.Name) || git.HasArg("--", "."):
	case options.Has("b B c C"):
		m.branch = strings.Clone(options.Value("b B c C"))
	case len(options.Operands) == 1:
		m.branch = strings.Clone(options.Operand(0))
	}
}

// hostOfRemote is the host of a git remote that the thread added, or empty.
func (m *memory) hostOfRemote(name string) string {
	for _, added := range slices.Backward(m.remotes) {
		if added.name == name {
			return added.address
		}
	}
	return ""
}
