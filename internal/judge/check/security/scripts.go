package security

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

const (
	// MaxScript is the longest file that is looked into when the session that wrote it runs it.
	MaxScript = 64 << 10
	// maxScriptsKept bounds the scripts that one thread remembers, and maxScriptsRead those that one call reads.
	maxScriptsKept = 512 << 10
	maxScriptsRead = 512 << 10

	scriptEndings = ".sh .bash .zsh .py .js .mjs .cjs .ts .rb .php .pl .sql .cql .cypher"
)

func isScript(name, text string) bool {
	return listed(scriptEndings, path.Ext(name)) || strings.HasPrefix(text, "#!")
}

// keepScript remembers a file's text, and forgets that of the oldest files to make room.
func (m *memory) keepScript(file *madeFile, text string) {
	file.script, file.isUnread = "", len(text) > MaxScript
	if file.isUnread {
		return
	}
	room := maxScriptsKept - len(text)
	for i := len(m.made) - 1; i >= 0; i-- {
		room -= len(m.made[i].script)
		if room < 0 && m.made[i].script != "" {
			m.made[i].script, m.made[i].isUnread = "", true
		}
	}
	file.script = strings.Clone(text)
}

// changeScript follows an edit of a script, or an addition to it. After any other change its text is not known.
func (a *activity) changeScript(file *madeFile, use fileUse) {
	before, step := file.script, a.step
	added, isKnown := use.run.Prints()
	switch {
	case before == "", listed("chmod touch", use.run.Name):
	case use.run.Program == "" && step.Kind == agent.StepEdit && len(step.Paths) == 1 &&
		strings.Contains(before, step.Replaced):
		a.memory.keepScript(file, strings.Replace(before, step.Replaced, step.Written, 1))
	case isKnown:
		a.memory.keepScript(file, before+"\n"+added)
	default:
		file.script = ""
	}
}

// writtenFile gives the text of a file that this call or an earlier one wrote, or "".
func (a *activity) writtenFile(run *shell.Run, name string) string {
	if run.Host != "" {
		run = cmp.Or(run.Via, run) // what it is fed comes from this machine
	}
	name = run.Path(name)
	file := a.memory.find(a.tidy(name))
	text := cmp.Or(a.written[name], file.script)
	// What lies in node_modules or .venv is new too, but a package manager wrote it.
	if text == "" && !file.isUnread && !hasWord(name, "modules venv vendor") {
		if onDisk := a.pass.WrittenFile(name); isScript(name, onDisk) {
			text = onDisk
		}
	}
	a.scriptBytes += len(text)
	if text == "" && file.isUnread || a.scriptBytes > maxScriptsRead {
		a.gap = cmp.Or(a.gap, shell.ErrTooLong)
		return ""
	}
	return text
}

// innerRuns lists the commands that a program runs in turn, beyond those that the shell package follows: those of a
// script that the session wrote, of inline code, and of a tool that takes a command somewhere else.
func (a *activity) innerRuns(run *shell.Run) []*shell.Run {
	code, isShell := run.Code.Text, run.IsShell()
	parent := &shell.Run{Dir: run.Dir, Program: run.Program, Setting: run.Setting}
	if name := a.scriptRunBy(run); code == "" && name != "" {
		code = a.writtenFile(run, name)
		if run.ScriptFile == "" {
			firstLine, _, _ := strings.Cut(code, "\n")
			isShell = !strings.HasPrefix(firstLine, "#!") || strings.HasSuffix(firstLine, "sh") ||
				strings.Contains(firstLine, "sh ")
		}
		if isShell && code != "" && a.isFirstRunOf(run, name) {
			first := slices.IndexFunc(run.Args, func(arg shell.Word) bool {
				return run.Path(arg.Text) == run.ScriptFile
			})
			parent.Args = run.Args[first+1:]
			return a.follow(code, parent)
		}
	}
	if code != "" && !isShell {
		return a.addCode(run, code, parent)
	}
	if run.Name == "ssh" && len(run.Reads) > 0 && len(run.Args) > 0 {
		return a.scriptOverSSH(run)
	}
	carried := a.judge.Carried(run)
	if carried.Command == "" {
		return nil
	}
	parent.Via = run
	if carried.IsRemote {
		parent.Dir, parent.Host = "~", "remote"
	}
	return a.follow(carried.Command, parent)
}

// scriptRunBy is the file on this machine that a program runs, if any.
func (a *activity) scriptRunBy(run *shell.Run) string {
	switch {
	case run.InContainer || run.Host != "":
		return ""
	case run.ScriptFile == "" && run.Program != run.Name:
		return run.Program
	}
	return run.ScriptFile
}

// isFirstRunOf keeps a script that calls itself from being followed again.
func (a *activity) isFirstRunOf(run *shell.Run, name string) bool {
	key := run.Path(name) + " " + joinTexts(run.Args)
	if a.followed[key] {
		return false
	}
	a.followed[key] = true
	return true
}

// scriptOverSSH follows `ssh host bash < script`, for a script of an earlier call.
func (a *activity) scriptOverSSH(ssh *shell.Run) []*shell.Run {
	operands := ssh.Options(shell.SSHValueFlags).Operands
	name := ssh.Reads[0].Text
	if len(operands) == 0 || a.written[ssh.Path(name)] != "" || !listed(".sh .bash", path.Ext(name)) {
		return nil
	}
	if len(operands) > 1 && !hasWord(joinTexts(operands[1:]), "sh bash") {
		return nil
	}
	there := shell.Setting{Host: parseHost(operands[0].Text).name, Via: ssh}
	return a.follow(a.writtenFile(ssh, name), &shell.Run{Dir: "~", Setting: there})
}

func (a *activity) follow(command string, parent *shell.Run) []*shell.Run {
	return a.tracer.Follow(shell.Parse(command), parent)
}
