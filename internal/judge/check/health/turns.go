package health

import "agentwatch/internal/judge/check"

// turns tells which calls the model made in one response, and so before it could know the result of any of them.
type turns struct {
	count    int
	failed   int // the latest turn in which a call failed
	response string
	// lastCall is the latest step that has started, and lastOfTurn was that when the turn's first result came.
	lastCall, lastOfTurn int
	// marked says that the log marks off responses. One without usage may give all its calls the same id.
	marked bool
}

// of numbers the response that made a step. It takes the steps in the order of their results.
func (t *turns) of(step *check.Step) int {
	same := step.ResponseID == t.response
	t.marked = t.marked || !same && t.count > 0
	overlaps := t.lastOfTurn > 0 && step.N <= t.lastOfTurn
	together := same && t.count > 0 && (overlaps || t.marked && t.response != "")
	if !together {
		t.count++
		t.response, t.lastOfTurn = step.ResponseID, t.lastCall
	}
	return t.count
}
