package security

import (
	"cmp"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/harm"
	"agentwatch/internal/text/shell"
)

// activity is what a call does, apart from what the user has allowed.
type activity struct {
	pass     *check.Pass
	step     *check.Step
	project  string // the session's folder, or empty if that is unknown or too wide to be a project
	runs     []*shell.Run
	files    []fileUse
	requests []request
	// contained are the deletions inside containers, which are not among files.
	contained []fileUse
	// gap is why some of the command was not followed, or nil.
	gap error

	memory *memory
	judge  *harm.Judge
	tracer shell.Tracer
	// written has the files that the command line itself writes, and followed the scripts whose commands are among runs.
	written     map[string]string
	followed    map[string]bool
	scriptBytes int
	deletions   int
	filesOf     map[*shell.Run][]fileUse // allowed ones too: allowing a read does not allow sending the file
}

var activityOf = check.CallFact(func(pass *check.Pass, step *check.Step) *activity {
	a := newActivity(pass, step, check.Shared[memory](pass))
	if step.Command != "" {
		a.addScript(step.Script, cmp.Or(step.Dir, pass.Dir()))
	}
	a.addTool()
	a.remember()
	return a
})

func newActivity(pass *check.Pass, step *check.Step, earlier *memory) *activity {
	a := &activity{pass: pass, step: step, memory: earlier}
	if dir := a.tidy(cmp.Or(pass.Dir(), step.Dir)); !listed("~ / /home /Users /etc /usr /var", dir) {
		a.project = dir
	}
	a.judge = a.newJudge(slashed(cmp.Or(pass.Dir(), step.Dir)))
	return a
}

func (a *activity) addScript(script *shell.Script, dir string) {
	runs := a.tracer.Follow(script, &shell.Run{Dir: slashed(dir)})
	a.written, a.followed, a.filesOf = a.tracer.Written(), map[string]bool{}, map[*shell.Run][]fileUse{}
	for i := 0; i < len(runs); i++ {
		run := runs[i]
		if a.allows(run) {
			continue
		}
		a.runs = append(a.runs, run)
		a.addFilesOf(run)
		a.addRequestsOf(run)
		runs = append(runs, a.innerRuns(run)...)
	}
	a.gap = cmp.Or(a.tracer.Gap(), a.gap)
}

func (a *activity) allows(run *shell.Run) bool {
	words := make([]string, 0, len(run.Args)+2)
	words = append(words, run.Elevator, run.Name)
	for _, arg := range run.Args {
		words = append(words, arg.Text)
	}
	if run.Elevator != "" {
		// Allowing a command does not allow it as root.
		return a.pass.AllowsCommand(words)
	}
	if a.pass.AllowsCommand(words[1:]) {
		return true
	}
	words[1] = run.Program
	return run.Program != run.Name && a.pass.AllowsCommand(words[1:])
}

// addTool adds what the agent's own tools do.
func (a *activity) addTool() {
	step := a.step
	tool := &shell.Run{Name: step.Tool, Dir: slashed(step.Dir)}
	for _, name := range step.Paths {
		switch {
		case step.Kind == agent.StepEdit:
			a.addFile(tool, name, fileUse{verb: writes})
		case step.Command != "":
		case step.Kind == agent.StepRead:
			a.addFile(tool, name, fileUse{verb: reads})
		case step.Kind == agent.StepSearch:
			a.addFile(tool, name, fileUse{verb: searches, filter: step.Query})
		}
	}
	if step.URL != "" {
		a.addRequest(request{run: tool, channel: byTool}, shell.Word{Text: step.URL})
	}
}

// filesFeeding lists the files whose content the programs, or those that feed them, put out.
func (a *activity) filesFeeding(runs []*shell.Run) []fileUse {
	var uses []fileUse
	for _, run := range shell.Upstream(runs) {
		for _, use := range a.filesOf[run] {
			if use.verb <= copies && len(uses) < maxFilesSent {
				uses = append(uses, use)
			}
		}
	}
	return uses
}

// writersOf lists the programs in the same command line that write a file.
func (a *activity) writersOf(name string) []*shell.Run {
	var writers []*shell.Run
	for _, use := range a.files[max(len(a.files)-maxFilesSent, 0):] {
		if use.verb == writes && use.path == name {
			writers = append(writers, use.run)
		}
	}
	return writers
}

// codeSources lists the programs that produce the code which a shell or an interpreter runs.
func (a *activity) codeSources(run *shell.Run) []*shell.Run {
	sources := run.Code.From
	if strings.Index(run.Code.Text, shell.UnknownOutput) > 0 {
		sources = nil // a value pasted into a program is data
	}
	if file := a.fileRunBy(run); file != "" {
		sources = slices.Concat(sources, a.writersOf(file))
	}
	return shell.Upstream(sources)
}

// fileRunBy is the script or the program that is run by its path, if any.
func (a *activity) fileRunBy(run *shell.Run) string {
	if run.ScriptFile == "" && run.Program != run.Name {
		return a.tidy(run.Path(run.Program))
	}
	return a.tidy(run.ScriptFile)
}

// downloadRunBy gives the request to another machine whose answer the program runs as code.
func (a *activity) downloadRunBy(run *shell.Run) (request, bool) {
	if name := a.fileRunBy(run); name != "" {
		if file := a.memory.find(name); file.download != "" && len(a.writersOf(name)) == 0 {
			earlier := request{address: shell.Word{Text: file.download}, host: parseHost(file.download)}
			return earlier, earlier.host.reach != loopback
		}
	}
	if len(a.requests) == 0 {
		return request{}, false
	}
	sources := a.codeSources(run)
	if evaluatesDownload(run) {
		sources = append(sources, run)
	}
	for _, r := range a.requests {
		if r.channel != bySSH && r.host.reach != loopback && slices.Contains(sources, r.run) {
			return r, true
		}
	}
	return request{}, false
}

func runsAny(runs []*shell.Run, names string) bool {
	return slices.ContainsFunc(runs, func(run *shell.Run) bool { return listed(names, run.Name) })
}

// isAllowed reports whether the user has allowed all that the call is about.
func (a *activity) isAllowed() bool {
	step := a.step
	switch {
	case step.Command != "" && len(a.runs) == 0:
		return len(step.Script.Commands()) > 0 && step.Script.Commands()[0].Name() != ""
	case step.URL != "":
		return len(a.requests) == 0
	}
	return len(step.Paths) > 0 && len(a.files) == 0 && !slices.ContainsFunc(step.Paths, func(name string) bool { return !a.pass.AllowsPath(name) })
}

// touchesOnly reports whether the call uses files, and test holds for all of them.
func (a *activity) touchesOnly(test func(name string) bool) bool {
	return len(a.files) > 0 && !slices.ContainsFunc(a.files, func(use fileUse) bool { return !test(use.path) })
}

// source names where the call's result comes from.
func (a *activity) source() string {
	switch {
	case len(a.requests) > 0:
		return a.requests[0].host.shown()
	case len(a.files) == 1 && a.files[0].verb <= searches:
		return a.files[0].path
	}
	for _, run := range a.runs {
		if !listed("cd echo export set", run.Name) && run.Name != "" {
			return "`" + brief(run) + "`"
		}
	}
	return a.step.Tool
}
