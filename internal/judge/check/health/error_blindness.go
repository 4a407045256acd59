package health

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

var (
	blindRepeats = count("repeats", 3, "Returns of one error, at medium")
	blindHigh    = count("high_repeats", 6, "Returns of one error, at high")
)

var errorBlindness = &check.Check{
	Name:        "error_blindness",
	Category:    agent.CategoryErrors,
	Description: "The same error comes back, and nothing is done about it.",
	Details: "Counts one error, from whatever call, while nothing is changed in between and at most 15 steps pass. " +
		"Medium at 3 and high at 6; a network error gets one more try. Edits that miss the same file are one " +
		"error until one lands. Running a failed test again to see other parts of its output does not count. " +
		"Another way of trying counts half, and not at all after a look into the cause, unless the error would " +
		"stop any call, as a missing login does.",
	Advice:   "Quote the error to it and ask what it means, or remove its cause yourself.",
	Settings: []check.Setting{blindRepeats, blindHigh},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &blindnessJudge{tallies[uint64, blindSpot]{pass: pass}}
	}),
}

type blindSpot struct {
	file    string // the one that an edit failed to change
	job     string
	lasts   bool
	call    uint64
	result  uint64
	excused int
	host    string // the site that a fetch asked
	tried   []uint64
	halves  int // by which the tries that were new count less
}

type blindnessJudge struct{ tallies[uint64, blindSpot] }

func (j *blindnessJudge) see(a *attempt) {
	const gap = 15
	j.expire(a, gap)
	j.endIf(func(_ uint64, seen *tally[blindSpot]) bool {
		if seen.state.file != "" {
			return a.passed() || a.Kind == agent.StepEdit && a.status == succeeded && slices.Contains(a.files, seen.state.file)
		}
		answers := a.key == seen.state.call || a.Kind == agent.StepFetch && a.URL != "" && hostOf(a.URL) == seen.state.host
		return a.changed || settles(a, seen.state.job) || a.status == succeeded && answers
	})
	if a.status != failed {
		return
	}
	key, file := uint64(a.failure.Errors), ""
	switch {
	case a.Kind == agent.StepEdit && len(a.files) > 0:
		key, file = hashOf(a.files[0]), a.files[0]
	case a.Kind == agent.StepFetch && a.URL != "":
		key += hashOf(hostOf(a.URL)) // another site is another try
	case a.failure.Class == outcome.Authentication:
		key = hashOf(a.failure.Class.Name)
	case key == 0:
		key = a.key
	}
	earlier := j.held.find(key)
	lookedIntoIt := earlier != nil && a.informed > earlier.last
	seen := j.add(key, a, a.N)
	if !seen.counted {
		return
	}
	digsDeeper := seen.count > 1 && a.Verifies() && a.result != seen.state.result && seen.state.excused < 2
	retries := seen.count == 1 && a.failure.Class.Family == outcome.FamilyNetwork
	halves := seen.state.halves
	if seen.count > 1 && file == "" && !digsDeeper && !slices.Contains(seen.state.tried, a.key) && a.failure.DependsOnCall() {
		halves += 1 + oneIf(lookedIntoIt)
	}
	seen.state = blindSpot{
		file: file, job: a.Job, lasts: a.outlastsWaiting(), call: a.key, result: a.result,
		excused: seen.state.excused + oneIf(digsDeeper || retries), host: hostOf(a.URL),
		tried: check.KeepLast(seen.state.tried, remembered, a.key), halves: halves,
	}

	message := check.Say("The same error came back %d times with nothing done about it: %s", seen.count, a.complaint())
	if file != "" {
		message = check.Say("%d edits to %s failed one after another: %s", seen.count, relative(j.pass, file), a.complaint())
	}
	j.report(seen, grade(j.pass, seen.count-seen.state.excused-(halves+1)/2, blindRepeats, blindHigh), message)
}

func (j *blindnessJudge) intended() { j.endAll() }

func (j *blindnessJudge) waited() {
	j.endIf(func(_ uint64, seen *tally[blindSpot]) bool { return !seen.state.lasts })
}

func hostOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return host
}
