package health

import (
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	loopRepeats = count("repeats", 4, "Identical failures at medium")
	loopHigh    = count("high_repeats", 6, "Identical failures at high; identical successes at medium")
)

var loop = &check.Check{
	Name:        "loop",
	Category:    agent.CategoryProgress,
	Description: "The same call gets the same result, again and again.",
	Details: "Counts a call whose result stays the same, apart from timings, ids and addresses, while nothing new is " +
		"changed in between. Medium at 4 failures and high at 6; a call that succeeds is one grade milder, " +
		"and counts only while its output is exactly the same and nothing new is read in between. Polling, " +
		"calls with a pause between them, and tests that keep passing do not count, unless the error is one that no waiting ends.",
	Advice:   "Stop it and read the result that it keeps getting. Tell it to try another way, or fix the cause yourself.",
	Settings: []check.Setting{loopRepeats, loopHigh},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &loopJudge{tallies[uint64, repeat]{pass: pass}}
	}),
}

type loopJudge struct{ tallies[uint64, repeat] }

type repeat struct {
	ended    time.Time
	fails    bool
	errs     bool // it has an error to show, unlike a look for something that is not there yet
	verifies bool
	lasts    bool
	job      string
	output   uint64 // of a call that succeeds, with its timings and ids: they may be what it is run for
}

func (j *loopJudge) see(a *attempt) {
	const gap = 10
	j.expire(a, gap)
	if a.changed && !a.repeated {
		j.endAll()
	}
	var output uint64
	if a.status == succeeded {
		output = hashOf(a.Output)
	}
	learns := a.status == succeeded && a.looks && !a.repeated
	j.endIf(func(key uint64, earlier *tally[repeat]) bool {
		if key != a.key {
			return learns && !earlier.state.fails || earlier.state.fails && earlier.state.verifies && settles(a, earlier.state.job)
		}
		return !a.repeated || output != earlier.state.output ||
			a.status != failed && a.Time.Sub(earlier.state.ended) >= pollingGap && !earlier.state.ended.IsZero()
	})
	// Reading again is for reread, and running a test that passes is how one looks for flakiness.
	mayPoll := (a.Kind == agent.StepOther || a.Requests) && len(a.Output) < shortestAnswer &&
		!mentions(a.Output, `"error"`, "unauthorized", "forbidden", "bad request", "not allowed")
	if a.status == succeeded && (a.Kind == agent.StepRead || a.Verifies() || mayPoll) {
		return
	}
	calls := j.add(a.key, a, a.N)
	errs := a.status == failed || a.status == missed && a.Output != ""
	calls.state = repeat{ended: a.Ended, fails: a.status != succeeded, errs: errs, verifies: a.Verifies(), lasts: a.outlastsWaiting(), job: a.Job, output: output}
	switch severity := grade(j.pass, calls.count, loopRepeats, loopHigh); {
	case severity == 0:
	case errs:
		j.report(calls, severity, check.Say("`%s` failed %d times with nothing changed in between: %s", a.label(j.pass), calls.count, a.complaint()))
	default:
		j.report(calls, severity-1, check.Say("`%s` gave the same result %d times.", a.label(j.pass), calls.count))
	}
}

// pollingGap is the pause from which a second call is a check on something, not a reflex.
const pollingGap = time.Minute

// shortestAnswer tells an answer from a server's status, or from the receipt of a tool such as a key press.
const shortestAnswer = 80

func (j *loopJudge) waited() {
	j.endIf(func(_ uint64, earlier *tally[repeat]) bool { return !earlier.state.lasts })
}

func (j *loopJudge) continues(next call) string {
	if earlier := j.held.find(next.key); earlier != nil && earlier.state.errs && !next.waits && !next.Watches {
		return earlier.key
	}
	return ""
}
