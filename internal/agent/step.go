package agent

import "time"

// StepKind says what a step does, whatever its tool is called.
type StepKind string

// The kinds of step. A shell command that only reads or searches files is StepRead or StepSearch.
const (
	StepRead     StepKind = "read"
	StepSearch   StepKind = "search"
	StepEdit     StepKind = "edit"
	StepCommand  StepKind = "command"
	StepFetch    StepKind = "fetch"
	StepSubagent StepKind = "subagent"
	StepSkill    StepKind = "skill"
	StepOther    StepKind = "other"
)

// Outcome is how a step ended.
type Outcome string

// The outcomes. Only OutcomeFailed is the agent's failure.
const (
	OutcomePending   Outcome = "pending" // running, waiting for permission, or its result was never logged
	OutcomeOK        Outcome = "ok"
	OutcomeFailed    Outcome = "failed"
	OutcomeRefused   Outcome = "refused" // by the user, a permission rule or a hook
	OutcomeCancelled Outcome = "cancelled"
)

// Step is one tool call. All its text is untrusted and unmasked.
type Step struct {
	N          int    // from 1, in the order of the log, over all its threads
	ID         string // the log's id for the call
	Thread     string // empty for the log's own conversation; otherwise a subagent written into the same log
	ResponseID string // the Response that paid for the call; it may come before or after the step
	Time       time.Time
	Tool       string // the tool's name as logged
	Kind       StepKind

	Input    string   // the arguments as logged, usually JSON
	Dir      string   // the working folder, if known
	Command  string   // the command line. Set whenever a shell ran, whatever the Kind
	Paths    []string // files or folders read, searched or edited; absolute where Dir is known, but "~" stays
	Range    string   // the part of the file that a read asked for; empty for all of it. Only for comparing
	URL      string
	Query    string // a search's pattern, a web search's words, or a subagent's task in short
	Skill    string // the skill that is used, also when that is done by reading its SKILL.md
	Written  string // the text that an edit puts in
	Replaced string // the text that an edit takes out
	Polls    bool   // it waits for something started earlier, so repeating it is no loop
	Plans    bool   // it only keeps the agent's own plan or list

	Result
}

// Result is the end of a step.
type Result struct {
	Outcome  Outcome
	Ended    time.Time
	ExitCode *int   // nil unless the log gives it
	Output   string // what the model was shown, without the tool's headers (exit code, timing) and images
	Extra    string // further fields logged with the result, as raw JSON; read only on request
}

// Subject is what the step is about: its command, files, address or query.
func (s *Step) Subject() string {
	switch {
	case s.Command != "":
		return s.Command
	case s.URL != "":
		return s.URL
	case s.Query != "":
		return s.Query
	case s.Kind == StepSkill:
		return s.Skill
	case len(s.Paths) > 0:
		return s.Paths[0]
	}
	return ""
}
