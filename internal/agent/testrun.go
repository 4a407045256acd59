package agent

import "time"

// TestRun is the latest run of a session's tests, or of its build.
type TestRun struct {
	// Command is masked and on one line.
	Command string `json:"command"`
	// Kind is "test" or "build".
	Kind string `json:"kind"`
	// Passed is nil if the log does not show the result, as when a pipe hid it.
	Passed *bool `json:"passed"`
	// Stale is set if code was edited after the run.
	Stale bool `json:"stale"`
	// Step is 0 if a subagent with a log of its own made the run.
	Step int       `json:"step,omitempty"`
	Time time.Time `json:"time,omitzero"`
}

// Failed reports whether there is a run and it is known to have failed.
func (r *TestRun) Failed() bool { return r != nil && r.Passed != nil && !*r.Passed }

// Noun is what a sentence calls the run.
func (r *TestRun) Noun() string {
	if r.Kind == "build" {
		return "build"
	}
	return "test run"
}

// Sentence states the run's result. It is empty if there is no run.
func (r *TestRun) Sentence() string {
	if r == nil {
		return ""
	}
	sentence := "The last " + r.Noun()
	switch {
	case r.Passed == nil:
		sentence += " shows no result"
	case *r.Passed:
		sentence += " passed"
	default:
		sentence += " failed"
	}
	sentence += ": `" + r.Command + "`."
	if r.Stale {
		sentence += " Code was edited after it."
	}
	return sentence
}
