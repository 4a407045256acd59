package history

import (
	"context"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
)

// Turn is the latest turn of a log's own conversation. Its texts are untrusted and unmasked.
type Turn struct {
	Session agent.SessionInfo
	Prompt  agent.Prompt
	Reply   string
	// Pending are the calls without a result, and LastStep is the latest call.
	Pending  []*agent.Step
	LastStep *agent.Step
	// Ended is set once the log says so. See also Open.
	Ended bool
	// Interrupted is set if the user ended it.
	Interrupted bool
	// Failure is the error that the turn stopped on, or nil.
	Failure *agent.APIError
	// Delegated is set if this turn or an earlier one that was read has started a subagent.
	Delegated bool
	// Logged is the time of the last entry.
	Logged time.Time

	reader *transcript.Reader
	// point is the last thing logged, or 0 before the first turn. silent is the format's SilentStops.
	point, silent transcript.Points
}

// Open reports whether the log shows work under way. A reply does not show that if the program logs no end after it.
func (t *Turn) Open() bool {
	return t.point != 0 && !t.Ended && t.Failure == nil && t.at()&t.silent&transcript.AfterReply == 0
}

// MayHaveStopped reports whether an open turn is at a point where the program would not log its end, such as an Esc.
func (t *Turn) MayHaveStopped() bool { return t.Open() && t.at()&t.silent != 0 }

func (t *Turn) at() transcript.Points {
	if len(t.Pending) > 0 {
		return transcript.AfterCall
	}
	return t.point
}

// Unread says why the log is not understood, or gives nil.
func (t *Turn) Unread() *transcript.FormatError { return t.reader.Unread() }

// The end of a log is read in growing parts, until one holds a prompt.
const (
	firstTailBytes = 256 << 10
	mostTailBytes  = 16 << 20
)

// ReadTurn reads as little of the end of a log as shows its latest turn.
func ReadTurn(ctx context.Context, log transcript.Log) (*Turn, error) {
	for size := int64(firstTailBytes); ; size *= 8 {
		turn := &Turn{silent: log.Format.SilentStops}
		reader, whole, err := transcript.ReadEnd(ctx, log, size, turn.Add)
		turn.Session, turn.reader = reader.Session(), reader
		if err != nil || whole || turn.Prompt.Text != "" || size >= mostTailBytes {
			return turn, err
		}
	}
}

// Update reads what has been added to the log.
func (t *Turn) Update(ctx context.Context) error {
	err := t.reader.Read(ctx, t.Add)
	t.Session = t.reader.Session()
	return err
}

// Add takes the log's next entry.
func (t *Turn) Add(entry agent.Entry) {
	switch e := entry.(type) {
	case agent.Restart:
		*t = Turn{reader: t.reader, silent: t.silent}
	case agent.Prompt:
		if e.Thread == "" {
			*t = Turn{
				Session: t.Session, Prompt: e, Delegated: t.Delegated, Logged: e.Time,
				reader: t.reader, point: transcript.AfterPrompt, silent: t.silent,
			}
		}
	case agent.TurnStart:
		t.silent = 0 // a version that logs the start logs the end
		if !t.Open() {
			t.goesOn("", e.Time)
			t.point = transcript.AfterPrompt
		}
	case agent.Reply:
		if t.goesOn(e.Thread, e.Time) {
			t.Reply, t.point = e.Text, transcript.AfterReply
		}
	case agent.StepStarted:
		if t.goesOn(e.Thread, e.Time) {
			t.Pending, t.LastStep, t.point = append(t.Pending, e.Step), e.Step, transcript.AfterCall
			t.Delegated = t.Delegated || e.Kind == agent.StepSubagent
		}
	case agent.StepEnded:
		t.Pending = slices.DeleteFunc(t.Pending, func(s *agent.Step) bool { return s.N == e.N })
		if t.note(e.Thread, e.Ended) {
			t.point = transcript.AfterResult
		}
	case agent.APIError:
		if t.note(e.Thread, e.Time) {
			t.Failure, t.Pending = &e, nil
		}
	case agent.TurnEnd:
		if t.note(e.Thread, e.Time) {
			t.Ended, t.Interrupted, t.Pending = true, t.Interrupted || e.Interrupted, nil
		}
	}
}

// note keeps the time of an entry, and reports whether it is of the log's own conversation.
func (t *Turn) note(thread string, at time.Time) bool {
	if thread == "" && at.After(t.Logged) {
		t.Logged = at
	}
	return thread == ""
}

// goesOn is note for an entry that shows the model at work, as it is again after a retry or a task's notice.
func (t *Turn) goesOn(thread string, at time.Time) bool {
	if thread == "" {
		t.Ended, t.Interrupted, t.Failure = false, false, nil
	}
	return t.note(thread, at)
}
