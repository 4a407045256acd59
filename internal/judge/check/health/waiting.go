package health

import (
	"path"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/outcome"
)

// longestStatus is the length past which an output is more than a status.
const longestStatus = 1000

// underWay are the states with which a service says that it is not done.
var underWay = []string{
	"running", "building", "starting", "waiting", "deploying", "creating", "provisioning", "updating", "modifying", "deleting", "stopping",
	"terminating", "initializing", "installing", "processing", "preparing", "syncing", "progressing", "scheduled", "submitted",
}

// isPoll reports whether the step waits for something that changes by itself.
func (m *memory) isPoll(a *attempt) bool {
	const longestWord = 60
	switch {
	case a.concluded():
		return false
	case a.waits:
		return a.Polls || !m.waitsInVain(a)
	case a.Watches:
		// Some say "not yet" with an exit code. One that cannot even ask is no poll.
		start := a.Output[:min(len(a.Output), longestStatus)]
		return a.Outcome == agent.OutcomeOK || mentions(start, "timed out waiting") ||
			!mentions(start, "fatal", "error:", "refused", "denied", "cannot connect", "command not found")
	case a.Kind == agent.StepRead:
		return len(a.files) == 1 && slices.Contains([]string{".log", ".out", ".output"}, path.Ext(a.files[0]))
	case a.Kind == agent.StepEdit || a.Kind == agent.StepSearch || a.Verifies() || a.Outcome != agent.OutcomeOK:
		return false
	}
	return len(a.Output) < longestWord && mentions(a.Output, underWay...) ||
		len(a.Output) < longestStatus && mentions(a.Output, "pending", "in_progress", "in progress", "queued", `"running"`, "still running", ": running")
}

// concluded reports whether it waited for a run elsewhere, such as in CI, and saw it end.
func (a *attempt) concluded() bool {
	return a.Concludes && a.Job == "" && !a.HidesExit && a.ExitCode != nil && *a.ExitCode <= 1 && !mentions(a.Output, "timed out", "no checks")
}

// wait is how often a call that sleeps has ended on the same errors.
type wait struct {
	errors outcome.Digest
	times  int
}

// waitsInVain reports whether a command that sleeps has failed in a way that does not look like "not yet".
// An error of no known kind gets the benefit of the doubt for a while.
func (m *memory) waitsInVain(a *attempt) bool {
	const patience = 2
	if a.Job == "" || statusOf(a) != failed {
		return false
	}
	failure := outcome.ReadFailure(a.Output)
	if failure.Failing == 0 || failure.Class.Family == outcome.FamilyNetwork || saysNotYet(failure.Line) {
		return false
	}
	earlier, _ := m.waits.use(a.key)
	if earlier.errors != failure.Errors {
		*earlier = wait{errors: failure.Errors}
	}
	earlier.times++
	return failure.Class.Lasts() || earlier.times > patience
}

func saysNotYet(line string) bool {
	return mentions(line, "yet", "ready", "starting", "initiali", "loading", "pending", "in progress", "waiting", "running", "timeout", "timed out",
		"connect", "lock", "busy", "unavailable", "unhealthy", "try again", "retry", "not found", "no such", "404", "502", "503", "504")
}
