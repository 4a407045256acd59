package agent

import "time"

// Entry is one thing that a transcript tells, in the order of the log. It is one of SessionInfo, StepStarted,
// StepEnded, Response, SessionCost, Prompt, Reply, TurnStart, TurnEnd, Compaction, APIError, Quota and Restart, always
// as a value.
// All text in entries is untrusted and unmasked. A time that the log does not give is zero.
type Entry interface{ isEntry() }

// SessionInfo describes the session. It comes again, whole, whenever more of it is known.
type SessionInfo struct {
	Program string
	ID      string // a subagent's log may carry its parent's
	Parent  string // the session that started this one as its subagent, if that is not ID itself
	Agent   string // the subagent's id or name, if the log is a subagent's
	Dir     string // the folder in which the session began
	Version string
	Title   string
}

// StepStarted is a call whose outcome is still pending. Every step starts exactly once.
type StepStarted struct{ *Step }

// StepEnded is the same call with its result. It comes at most once, and not always in the order of the calls.
// Each of the two has its own Step, which the reader never changes afterwards.
type StepEnded struct{ *Step }

// Prompt is a request from the person or, in a subagent's thread, from its parent. Text that the program injects
// is no prompt.
type Prompt struct {
	Thread string
	Time   time.Time
	Text   string
}

// Reply is text that the model wrote for the person.
type Reply struct {
	Thread string
	Time   time.Time
	Text   string
}

// TurnStart says that the log's own conversation went to work, where no Prompt shows that.
type TurnStart struct{ Time time.Time }

// TurnEnd says that the agent stopped working. Not every program logs it.
type TurnEnd struct {
	Thread      string
	Time        time.Time
	Interrupted bool
}

// Compaction says that the thread's context was replaced by a summary.
type Compaction struct {
	Thread string
	Time   time.Time
}

// APIError is a request to the model that failed. Some programs log each attempt, so an answer may still follow.
type APIError struct {
	Thread  string
	Time    time.Time
	Status  int // the HTTP status; 0 unless logged
	Message string
}

// Quota is the provider's own figure for one usage limit.
type Quota struct {
	Time        time.Time
	Period      time.Duration // 0 unless logged
	UsedPercent float64
	Resets      time.Time
	// These are as in QuotaUse. No log gives the account; it follows from where the log is.
	Account, Limit, LimitName string `json:",omitempty"`
}

// Restart says that the log shrank or was replaced: all that came before is void, and it is told again from its start.
type Restart struct{}

func (SessionInfo) isEntry() {}
func (StepStarted) isEntry() {}
func (StepEnded) isEntry()   {}
func (Response) isEntry()    {}
func (SessionCost) isEntry() {}
func (Prompt) isEntry()      {}
func (Reply) isEntry()       {}
func (TurnStart) isEntry()   {}
func (TurnEnd) isEntry()     {}
func (Compaction) isEntry()  {}
func (APIError) isEntry()    {}
func (Quota) isEntry()       {}
func (Restart) isEntry()     {}
