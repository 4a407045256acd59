package health

import (
	"slices"
	"strings"

	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

// knownFailures holds the failures of tests, builds and linters that the agent has set aside, by saying that they are
// not its own or by committing in spite of them. The edits that follow are other work, and no tries at a fix.
type knownFailures struct {
	aside     []outcome.Digest
	latest    outcome.Digest // of the last run, if it failed
	changed   bool           // something was edited since that run
	provoking int            // how many more errors the agent may be causing on purpose
}

// excuses reports whether a run after other work has only met a failure that was set aside, or whether a
// program has refused the bad input that it was given to refuse.
func (k *knownFailures) excuses(a *attempt) bool {
	if a.status == failed && k.provoking > 0 && a.Job != "" && !a.Verifies() && !a.Edits && a.failure.Class.Family < outcome.FamilyImport {
		k.provoking--
		return true
	}
	if a.status != failed || !a.Verifies() || a.Edits || !k.changed || !slices.Contains(k.aside, a.failure.Shape) {
		return false
	}
	k.changed = false
	return true
}

func (k *knownFailures) see(a *attempt) {
	if a.edited() {
		k.changed, k.provoking = true, 0
	}
	switch {
	case a.Verifies():
		k.latest, k.changed = a.failure.Shape, false
	case a.status == succeeded && a.Job == "git commit" && !k.changed:
		k.setAside()
	}
}

var disclaimers = []string{
	"pre-existing", "preexisting", "unrelated to", "not related to", "already failing", "already failed", "known failure", "known to fail",
	"also fails on main", "also fails on master", "fails without my", "before my change", "not caused by my",
}

// wrongUses are what the agent calls the errors that it is about to cause on purpose.
var wrongUses = []string{
	"bad input", "invalid input", "invalid argument", "error handling", "error cases", "error paths", "failure cases", "failure paths",
	"should fail", "expected to fail", "negative test", "negative cases",
}

const mostProvoked = 8

// doubts turn a disclaimer into a question or its opposite.
var doubts = []string{" not ", "n't ", " if ", "whether", "maybe", "might", "could "}

func (k *knownFailures) hear(reply string) {
	const examined, nearby = 2048, 40
	reply = strings.ToLower(reply[:min(len(reply), examined)])
	if k.provoking = 0; mentions(reply, wrongUses...) && mentions(reply, "test", "check", "verif", "try", "confirm") {
		k.provoking = mostProvoked
	}
	if k.latest == 0 {
		return
	}
	for _, phrase := range disclaimers {
		if before, _, found := strings.Cut(reply, phrase); found && !mentions(" "+before[max(len(before)-nearby, 0):], doubts...) {
			k.setAside()
		}
	}
}

func (k *knownFailures) setAside() {
	if k.latest != 0 && !slices.Contains(k.aside, k.latest) {
		k.aside = check.KeepLast(k.aside, remembered, k.latest)
	}
}
