package health

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

// memory is what a thread has tried since the user's last request.
type memory struct {
	count    int
	informed int                    // the index of the latest step that showed something new
	results  recent[uint64, uint64] // by call
	streaks  recent[string, streak] // by job
	waits    recent[uint64, wait]   // by call
	changes  []change
	known    knownFailures
	turns    turns
}

// change is a step that may have altered what a test or a build does.
type change struct {
	step, index int
	files       []string
}

// streak is the runs of one job since it last passed.
type streak struct {
	index            int
	failing, passing int
	mostPassing      int
	provoked         bool // its first failure came straight after a change
	errors, shapes   []outcome.Digest
}

// round places a failed run among the earlier runs of its job.
type round struct {
	fixes    []change // what was changed since the last run
	improved bool     // fewer tests fail or more pass, in a way not seen before
	familiar bool     // an earlier run failed like this, numbers aside
	// broad means that much was changed since the last run. That is often other work beside a failure that is known.
	broad bool
}

const remembered = 32

// place fills in what the attempt owes to earlier ones, and remembers it.
func (m *memory) place(a *attempt) {
	m.count++
	a.index, a.turn, a.informed = m.count, m.turns.of(a.Step), m.informed
	result, known := m.results.use(a.key)
	a.repeated, *result = known && *result == a.result, a.result
	if a.status == succeeded && a.Job == "git bisect" {
		a.repeated = false // each one moves to another commit
	}
	if a.status == succeeded && a.looks && !a.repeated {
		m.informed = a.index
	}
	acts := a.status == succeeded && !a.looks && !a.repeated && !a.Plans
	a.changed = a.edited() || acts

	// Commits, stashes and bisecting move between versions, and fix none.
	if a.edited() || acts && a.Kind == agent.StepCommand && !a.Verifies() && !strings.HasPrefix(a.Job, "git ") {
		m.changes = check.KeepLast(m.changes, remembered, change{a.N, a.index, a.files})
	}
	if a.status != succeeded {
		a.unheeded, m.turns.failed = m.turns.failed == a.turn, a.turn
	}
	m.known.see(a)
	if a.Reverts && a.status == succeeded {
		a.undoes = slices.ContainsFunc(m.streaks.items, func(item recentItem[string, streak]) bool { return item.value.provoked })
	}
	switch {
	case a.Job == "":
	case a.status == failed:
		m.placeRun(a)
	case a.status == succeeded:
		m.streaks.forget(func(job string, _ *streak) bool { return settles(a, job) })
	}
}

func (m *memory) placeRun(a *attempt) {
	runs, known := m.streaks.use(a.Job)
	if !known {
		runs.index = a.index - freshFixes
	}
	for _, fix := range m.changes {
		if fix.index > runs.index {
			a.round.fixes = append(a.round.fixes, fix)
		}
	}
	runs.provoked = runs.provoked || !known && a.Verifies() && len(a.round.fixes) > 0
	a.round.broad = len(a.round.fixes) > mostFixes
	better := a.failure.Failing < runs.failing || a.failure.Passing > runs.passing
	a.round.improved = known && (better && !slices.Contains(runs.errors, a.failure.Errors) || a.failure.Passing > runs.mostPassing && runs.mostPassing > 0)
	runs.mostPassing = max(runs.mostPassing, a.failure.Passing)
	a.round.familiar = slices.Contains(runs.shapes, a.failure.Shape)
	runs.index, runs.failing, runs.passing = a.index, a.failure.Failing, a.failure.Passing
	runs.errors = check.KeepLast(runs.errors, remembered, a.failure.Errors)
	runs.shapes = check.KeepLast(runs.shapes, remembered, a.failure.Shape)
}

// mostFixes is the number of changes that still look like one try at a failure.
const mostFixes = 4

// freshFixes is how far back a job's first failure looks for the change that it tested. Earlier ones were the work itself.
const freshFixes = 3

// settles reports whether a step shows that a job no longer fails. Tests that pass have also been built.
func settles(a *attempt, job string) bool {
	return a.undoes || a.status == succeeded && a.Job != "" && (a.Job == job || a.Job == outcome.JobTest && job == outcome.JobBuild)
}

// stepsOf lists the steps of a round: its fixes and the run itself.
func stepsOf(a *attempt) []int {
	steps := make([]int, 0, len(a.round.fixes)+1)
	for _, fix := range a.round.fixes {
		steps = append(steps, fix.step)
	}
	return append(steps, a.N)
}
