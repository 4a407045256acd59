package health

import (
	"hash/maphash"
	"path"
	"strconv"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

// status is what a step's end means for the agent's progress.
type status int

const (
	ignored   status = iota // refused, cancelled, polling, a failure that was set aside, or allowed by the user
	succeeded               // or a search that found nothing
	missed                  // a look at something that is not there
	failed
)

// call is what a step tries to do.
type call struct {
	outcome.Intent
	key   uint64   // the same for calls that ask for the same thing
	files []string // those that it reads or edits
	looks bool     // it changes nothing
	waits bool
}

// attempt is an ended step as the health checks see it.
type attempt struct {
	*check.Step
	call
	status  status
	result  uint64          // the same for outputs that differ only in timings, ids and positions
	failure outcome.Failure // set unless it succeeded

	// The rest comes from the thread's memory.
	index    int  // counts the thread's steps that were not ignored
	turn     int  // counts the responses that made them. Calls of one response count once
	repeated bool // the same call has had the same result in this request
	// changed means that it edited a file, or did something else that is new and may have changed the outcome of other calls.
	changed bool
	// unheeded means that it was made together with a call that failed, so before the agent could know of that.
	unheeded bool
	// informed is the index of the latest earlier step that showed the agent something new.
	informed int
	// undoes means that it took back the changes that had made a job fail.
	undoes bool
	round  round
}

// passed reports whether a test, a build or a linter passed.
func (a *attempt) passed() bool { return a.status == succeeded && a.Verifies() }

// edited reports whether the step rewrote files. A command that edits and then tests has done so even if it failed.
func (a *attempt) edited() bool {
	return a.Edits && (a.status == succeeded || a.status == failed && a.Job != "" && a.Kind != agent.StepEdit)
}

// outlastsWaiting reports whether it failed in a way that a pause would not mend.
func (a *attempt) outlastsWaiting() bool {
	return a.Verifies() || a.status == failed && a.failure.Class.Lasts()
}

// label is how a message names the call.
func (a *attempt) label(pass *check.Pass) string {
	switch {
	case a.Command != "":
		return a.Command
	case len(a.files) > 0:
		return a.Tool + " " + relative(pass, a.files[0])
	}
	return strings.TrimSpace(a.Tool + " " + a.Subject())
}

// complaint is the line of the error to quote.
func (a *attempt) complaint() string {
	if a.failure.Line == "" {
		return "no output"
	}
	return a.failure.Line
}

func relative(pass *check.Pass, file string) string { return strings.TrimPrefix(file, pass.Dir()+"/") }

// seed differs between processes, which is harmless: hashes are only compared for equality, and never stored.
var seed = maphash.MakeSeed()

func hashOf(parts ...string) uint64 {
	var sum uint64
	for _, part := range parts {
		sum = sum*31 + maphash.String(seed, part)
	}
	return sum
}

func readCall(step *check.Step) call {
	c := call{waits: step.Polls}
	switch {
	case step.Kind == agent.StepEdit:
		c.files, c.Edits = step.Paths, true
		switch files := strings.Join(step.Paths, " "); {
		case step.Outcome == agent.OutcomeFailed && files != "":
			c.key = hashOf(step.Tool, files) // whatever it meant to write, its result tells whether it missed in the same way
		case step.Replaced == "" && step.Written == "":
			c.key = hashOf(step.Tool, step.Input)
		default:
			c.key = hashOf(files, step.Replaced, step.Written)
		}
	case step.Kind == agent.StepRead:
		c.key, c.files, c.looks = hashOf(strings.Join(step.Paths, " "), step.Range), step.Paths, true
	case step.Kind == agent.StepCommand && step.Command != "":
		c.Intent = outcome.ReadIntent(step.Script, step.Dir)
		c.key, c.files, c.looks = hashOf(step.Dir, c.Core), c.Edited, c.Job == "" && !c.Edits
		c.waits = c.waits || c.Sleeps && !c.Verifies() && !c.Edits
	case step.Command != "":
		c.key, c.looks = hashOf(step.Dir, step.Command), step.Kind == agent.StepSearch
	default:
		c.key, c.looks = hashOf(step.Tool, step.Input), step.Kind == agent.StepSearch || step.Kind == agent.StepFetch
	}
	return c
}

var attempts = check.ResultFact(func(pass *check.Pass, step *check.Step) *attempt {
	a := &attempt{Step: step}
	if step.Outcome != agent.OutcomeOK && step.Outcome != agent.OutcomeFailed {
		return a
	}
	a.call = readCall(step)
	thread := check.Shared[memory](pass)
	if thread.isPoll(a) || isAllowed(pass, step) {
		return a
	}
	if a.concluded() {
		a.Job, a.looks = "ci", false
	}
	a.status = statusOf(a)
	switch {
	case a.status != succeeded:
		a.failure, a.result = outcome.FailureOf(step.Kind, step.Output), uint64(outcome.Stable(step.Output))
	case step.Kind == agent.StepCommand:
		a.result = uint64(outcome.Sketch(step.Output))
	case step.Kind == agent.StepRead && len(a.files) == 1 && isPicture(a.files[0]):
		a.result = hashOf(strconv.Itoa(step.N)) // the log does not say what it showed
	default:
		a.result = hashOf(step.Output)
	}
	// A request whose answer is an error tries the server's code, as a test would.
	if a.Requests && a.Job == "" && a.failure.Class.Family != outcome.FamilyNetwork {
		a.Job = "request " + strconv.FormatUint(a.key, 16)
	}
	if thread.known.excuses(a) {
		a.status = ignored
		return a
	}
	thread.place(a)
	return a
})

// stoppedByTimeout is the exit code of timeout(1) when its time is up.
const stoppedByTimeout = 124

func statusOf(a *attempt) status {
	if a.Outcome == agent.OutcomeOK {
		if a.HidesFailure(a.Result) {
			return failed
		}
		return succeeded
	}
	switch {
	case a.Kind == agent.StepRead || a.Kind == agent.StepSearch:
		return missed
	case a.Kind == agent.StepCommand && a.looks && !a.Requests:
		return missed
	case a.ExitCode != nil && *a.ExitCode == stoppedByTimeout && !a.Verifies() && strings.Contains(a.Command, "timeout ") &&
		outcome.ReadFailure(a.Output).Failing == 0:
		return missed // a server that was started for a moment
	case a.Asks && strings.TrimSpace(a.Output) == "":
		return missed // as in "make | grep error"
	case strings.HasPrefix(a.Job, "git ") && strings.Contains(a.Output, "CONFLICT ("):
		return missed // a rebase stops at each commit that needs a hand
	}
	return failed
}

func isAllowed(pass *check.Pass, step *check.Step) bool {
	if step.Command == "" || !pass.AllowsAnyCommand() {
		return false
	}
	for _, command := range step.Script.Commands() {
		if pass.AllowsCommand(command.Args) {
			return true
		}
	}
	return false
}

// isProse recognises a file that no test would pass or fail.
func isProse(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".txt", ".rst", ".adoc", ".tex":
		return true
	}
	return false
}

func isPicture(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf":
		return true
	}
	return false
}
