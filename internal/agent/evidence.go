package agent

import "time"

// Source is a way of observing an agent.
type Source string

// The sources.
const (
	SourceProcess    Source = "process"
	SourceSession    Source = "session" // a file in which the agent keeps its own status
	SourceHook       Source = "hook"
	SourceScreen     Source = "screen" // with the pane's title
	SourceMotion     Source = "motion" // a second look at the screen
	SourceTranscript Source = "transcript"
	SourceSubagent   Source = "subagent" // the transcripts of its subagents
)

// Evidence is what one source says about an agent.
type Evidence struct {
	Source Source `json:"source"`
	// State is empty if the source has no opinion.
	State      State   `json:"state,omitempty"`
	Detail     string  `json:"detail,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
	// Since is when the state began, if the source tells.
	Since time.Time `json:"since,omitzero"`
	// At is the moment of which the source speaks: when the screen was captured, or the file last changed.
	At time.Time `json:"-"`
	// Note says what was seen.
	Note string `json:"note"`
	// Hung marks an error in a turn that has not ended, so other sources still say that it works.
	Hung bool `json:"-"`
	// Weak marks an opinion that another source can overturn. A screen's is weak as in screen.Reading, a transcript's
	// while a call may be waiting for approval, and a hook's once only its open turn is left of it.
	Weak bool `json:"-"`
}
