package health

import (
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

// TestRuns keeps a log's latest run of tests and its latest build, over all its threads. The zero value is ready.
type TestRuns struct {
	test, build *agent.TestRun
	lastEdit    time.Time
}

// Check raises nothing, but keeps the runs up to date. As a check it shares the others' reading of each command.
func (t *TestRuns) Check() *check.Check {
	watch := func(pass *check.Pass) check.Handlers {
		return check.Handlers{Result: func(step *check.Step) { t.see(attempts.Of(pass, step)) }}
	}
	return &check.Check{Name: "test_runs", Category: agent.CategoryProgress, Watch: watch}
}

// Last is the latest run of tests, or nil. A build stands for it if no tests ran, or if it failed after they passed.
func (t *TestRuns) Last() *agent.TestRun {
	last := t.test
	if last == nil || t.build.Failed() && !last.Failed() {
		last = t.build
	}
	if last == nil {
		return nil
	}
	return new(*last)
}

// LastEdit is when code was last edited, or zero.
func (t *TestRuns) LastEdit() time.Time { return t.lastEdit }

func (t *TestRuns) see(a *attempt) {
	if a.Outcome != agent.OutcomeOK && a.Outcome != agent.OutcomeFailed {
		return
	}
	isCode := func(file string) bool { return !isProse(file) && !isScratch(file, a.Step.Dir) }
	editsCode := a.Reverts || a.Edits && (len(a.files) == 0 || slices.ContainsFunc(a.files, isCode))
	if editsCode && a.Outcome == agent.OutcomeOK {
		t.lastEdit = a.Ended
		for _, run := range []*agent.TestRun{t.test, t.build} {
			if run != nil {
				run.Stale = true
			}
		}
	}
	if a.Job != outcome.JobTest && a.Job != outcome.JobBuild || a.Polls || a.OnlyPrepares {
		return
	}
	run := &agent.TestRun{
		Command: check.Quote(a.Command), Kind: a.Job, Passed: a.Passed(a.Result), Step: a.N, Time: a.Ended,
	}
	if a.Job == outcome.JobTest {
		t.test, t.build = run, nil
	} else {
		t.build = run
	}
}

// isScratch recognises a temporary file outside the session's folder.
func isScratch(file, dir string) bool {
	isTemporary := strings.HasPrefix(file, "/tmp/") || strings.Contains(file, "/var/folders/")
	return isTemporary && !strings.HasPrefix(file, dir+"/")
}
