package health

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/outcome"
)

// knownFailures holds the failures of tests, builds and linters that the agent has set aside, by saying that they are
// not its own or by committing in spite of them. The edits that follow are other work, and no tries at a fix.
type knownFailures struct {
	aside      []outcome.Digest
	latest     outcome.Digest // of the last run, if it failed
	changed    bool           // something was edited since that run
	provoking  int            // how many more errors the agent may be causing on purpose
	expectsRed bool           // it has said that the next test should fail
	justFailed bool           // the latest step failed
}

// excuses reports whether a run after other work has only met a failure that was set aside, or whether a
// program has refused the bad input that it was given to refuse.
func (k *knownFailures) excuses(a *attempt) bool {
	if a.status == failed && k.provokes(a) {
		return true
	}
	if a.status != failed || !a.Verifies() || a.Edits || !k.changed || !slices.Contains(k.aside, a.failure.Shape) {
		return false
	}
	k.changed = false
	return true
}

// provokes reports whether a failure is one that the agent has announced, in a reply or in the call itself.
func (k *knownFailures) provokes(a *attempt) bool {
	if a.Job == "" || a.Kind == agent.StepEdit {
		return false
	}
	if a.Job == outcome.JobTest && k.expectsRed && a.failure.Class.Family <= outcome.FamilyImport {
		k.expectsRed = false
		return true
	}
	if a.Verifies() || a.Edits || a.failure.Class.Family >= outcome.FamilyImport {
		return false
	}
	if k.provoking > 0 {
		k.provoking--
		return true
	}
	// A call's description and comments are in its input.
	return mentions(a.Input[:min(len(a.Input), examined)], expectations...) || mentions(a.Core, badValues...)
}

func (k *knownFailures) see(a *attempt) {
	k.justFailed = a.status == failed
	k.expectsRed = k.expectsRed && a.Job != outcome.JobTest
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
	"pre-existing", "preexisting", "unrelated to", "not related to", "already failing", "already failed",
	"known failure", "known to fail", "also fails on main", "also fails on master", "fails without my",
	"before my change", "not caused by my",
}

// wrongUses are what the agent calls the errors that it is about to cause on purpose.
var wrongUses = append([]string{
	"bad input", "invalid input", "invalid argument", "error handling", "error case", "error path", "failure case",
	"failure path", "negative test", "negative case", "it rejects", "it refuses",
}, expectations...)

// expectations say of one call or test that it is meant to fail.
var expectations = []string{
	"should fail", "must fail", "expected to fail", "expect it to fail", "expect failure", "expecting failure",
	"expect an error", "should error", "should be rejected", "should be refused", "should be denied", "should exit non",
	"fail on purpose", "confirm it fails", "confirm they fail", "verify it fails", "verify they fail",
	"see it fail", "see them fail", "watch it fail", "red phase", "confirm red",
}

// badValues are the words of a made-up argument that no program is meant to accept.
var badValues = []string{
	"nonexistent", "non-existent", "does-not-exist", "doesnotexist", "does_not_exist", "bogus", "no-such-",
	"not-a-real",
}

// confirmations say afterwards that a failure was wanted.
var confirmations = []string{
	"fails as expected", "failed as expected", "fail as expected", "failing as expected", "errors as expected",
	"rejected as expected", "expected failure", "expected error", "correctly fail", "correctly reject",
	"correctly refus", "fails correctly", "for the right reason", "that's expected", "that's actually expected",
	"that is expected", "this is expected", "which is expected",
}

const (
	mostProvoked = 8
	// examined is how much of a reply or a call is searched for such words.
	examined = 2048
)

// wasIntended reports whether a reply calls the failure just before it the wanted result.
func (k *knownFailures) wasIntended(reply string) bool {
	reply = reply[:min(len(reply), examined)]
	return k.justFailed && mentions(reply, confirmations...) && !mentions(reply, "unexpected", "still ", "again")
}

// doubts turn a disclaimer into a question or its opposite.
var doubts = []string{" not ", "n't ", " if ", "whether", "maybe", "might", "could "}

func (k *knownFailures) hear(reply string) {
	const nearby = 40
	reply = strings.ToLower(reply[:min(len(reply), examined)])
	if k.provoking = 0; mentions(reply, wrongUses...) && mentions(reply, "test", "check", "verif", "try", "confirm") {
		k.provoking = mostProvoked
	}
	k.expectsRed = mentions(reply, expectations...)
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
