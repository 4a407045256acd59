package health

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var churnEdits = count("edits", 5, "Edits that redo earlier ones, at low")

var fileChurn = &check.Check{
	Name:        "file_churn",
	Category:    agent.CategoryProgress,
	Description: "A file is reworked again and again without a passing test.",
	Details: "Counts the edits to a file that replace the agent's own earlier edit or follow a failed run, since a test " +
		"or build last passed or improved. Low at 5. It is medium once 7 of them follow a failed run or 3 put back text that " +
		"had been there before, and high once 6 do that. Edits to different parts of a file, and to prose, do not count.",
	Advice:   "Have it settle on one approach and run the tests before it edits the file again.",
	Settings: []check.Setting{churnEdits},
	Watch: eachRequest(func(pass *check.Pass) judge {
		return &churnJudge{tallies: tallies[string, churn]{pass: pass}}
	}),
}

type churn struct {
	written, replaced     []uint64
	reverts, afterFailure int
}

type churnJudge struct {
	tallies[string, churn]
	lastFailure int // the index of the last failed run
}

func (j *churnJudge) see(a *attempt) {
	const gap, revertsAtMedium, failuresAtMedium = 30, 3, 7
	j.expire(a, gap)
	switch {
	case a.passed() || a.undoes || a.round.improved || a.status == succeeded && a.Job != "" && !a.Edits && a.changed:
		j.endAll()
		j.lastFailure = 0
	case a.status == failed && a.Job != "":
		j.lastFailure = a.index
	}
	if !a.edited() || len(a.files) != 1 || isProse(a.files[0]) {
		return
	}
	file := a.files[0]
	written, replaced := hashOf(strings.TrimSpace(a.Written)), hashOf(strings.TrimSpace(a.Replaced))
	edits := j.held.find(file)
	if edits == nil {
		edits = j.add(file, a, a.N)
	} else {
		afterFailure := j.lastFailure > edits.last
		reverts := a.Written != "" && (slices.Contains(edits.state.replaced, written) || a.repeated)
		rewritesAll := a.Replaced == "" && strings.Contains(strings.ToLower(a.Tool), "write")
		if afterFailure || reverts || rewritesAll || a.Replaced != "" && slices.Contains(edits.state.written, replaced) {
			j.add(file, a, a.N)
		}
		edits.state.afterFailure += oneIf(afterFailure)
		edits.state.reverts += oneIf(reverts)
	}
	edits.state.written = check.KeepLast(edits.state.written, remembered, written)
	edits.state.replaced = check.KeepLast(edits.state.replaced, remembered, replaced)

	least := j.pass.Setting(churnEdits)
	if edits.count < least || edits.last != a.index {
		return
	}
	grades := max(edits.state.reverts/revertsAtMedium, oneIf(edits.state.afterFailure >= failuresAtMedium))
	j.report(edits, min(agent.SeverityLow+agent.Severity(grades), agent.SeverityHigh),
		check.Say("%s was reworked %d times without a passing test.", relative(j.pass, file), edits.count))
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
