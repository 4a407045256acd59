package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/judge/outcome"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// Timeline is a session for showing: masked, and without tool output or file contents.
type Timeline struct {
	Summary
	Items     []Item      `json:"items"`
	Marks     []Mark      `json:"marks"`
	Subagents []*Timeline `json:"subagents"`

	// Unread are the errors of the subagents' logs that are left out.
	Unread []error `json:"-"`
}

// Item is a step in a Timeline.
type Item struct {
	N          int            `json:"n"`
	Time       *time.Time     `json:"time"`
	Thread     string         `json:"thread,omitempty"`
	Kind       agent.StepKind `json:"kind"`
	Tool       string         `json:"tool"`
	Outcome    agent.Outcome  `json:"outcome"`
	ExitCode   *int           `json:"exit_code"`
	DurationMS *int64         `json:"duration_ms"`
	Paths      []string       `json:"paths"`
	Command    string         `json:"command,omitempty"`
	Range      string         `json:"range,omitempty"`
	URL        string         `json:"url,omitempty"`
	Query      string         `json:"query,omitempty"`
	Skill      string         `json:"skill,omitempty"`
	Polls      bool           `json:"polls,omitempty"`
	// Error is the line of a failed step's output that best says why.
	Error      string `json:"error,omitempty"`
	ResponseID string `json:"response_id,omitempty"`
}

// MarkKind says what happened between two steps.
type MarkKind string

// The kinds of mark.
const (
	MarkPrompt      MarkKind = "prompt"
	MarkReply       MarkKind = "reply" // only the last before the next prompt or step
	MarkInterrupted MarkKind = "interrupted"
	MarkCompaction  MarkKind = "compaction"
	MarkAPIError    MarkKind = "api_error"
	MarkAPIRetry    MarkKind = "api_retry" // an API error after which the program tried again by itself
)

// Mark is something in a Timeline that is not a step.
type Mark struct {
	AfterStep int        `json:"after_step"`
	Time      *time.Time `json:"time"`
	Thread    string     `json:"thread,omitempty"`
	Kind      MarkKind   `json:"kind"`
	Text      string     `json:"text,omitempty"`
}

// ReadTimeline reads a whole session, with its subagents' logs. secrets are those that were seen of it elsewhere,
// and may be nil.
func ReadTimeline(ctx context.Context, log transcript.Log, prices *cost.Table, secrets *secret.Known) (*Timeline, error) {
	if secrets == nil {
		secrets = &secret.Known{}
	}
	timeline, info, err := readOneTimeline(ctx, log, prices, secrets)
	if err != nil {
		return nil, err
	}
	for _, child := range Subagents(log) {
		subagent, _, err := readOneTimeline(ctx, child, prices, secrets)
		if err != nil {
			timeline.Unread = append(timeline.Unread, fmt.Errorf("a subagent is left out: %w", err))
			continue
		}
		timeline.Subagents = append(timeline.Subagents, subagent)
		timeline.Include(subagent.Summary)
	}
	learnLogs(ctx, secrets, parentAndSiblings(log, info))
	timeline.maskKnown(secrets)
	return timeline, ctx.Err()
}

func readOneTimeline(
	ctx context.Context, log transcript.Log, prices *cost.Table, secrets *secret.Known,
) (*Timeline, agent.SessionInfo, error) {
	timeline := &Timeline{Items: []Item{}, Marks: []Mark{}, Subagents: []*Timeline{}}
	session := NewSession(log, transcript.Steps, prices)
	err := session.Read(ctx, func(entry agent.Entry) {
		Learn(secrets, entry)
		timeline.add(entry, secrets)
	})
	timeline.Summary = session.Summary()
	return timeline, session.reader.Session(), err
}

func (t *Timeline) add(entry agent.Entry, secrets *secret.Known) {
	switch entry := entry.(type) {
	case agent.StepStarted:
		t.dropRemark(entry.Thread)
		t.noteRetry(entry.Thread)
		t.Items = append(t.Items, newItem(entry.Step))
	case agent.StepEnded:
		t.Items[entry.N-1].end(entry.Step, secrets)
	case agent.Prompt:
		t.mark(MarkPrompt, entry.Thread, entry.Time, entry.Text)
	case agent.Reply:
		t.dropRemark(entry.Thread)
		t.noteRetry(entry.Thread)
		t.mark(MarkReply, entry.Thread, entry.Time, entry.Text)
	case agent.Compaction:
		t.mark(MarkCompaction, entry.Thread, entry.Time, "")
	case agent.APIError:
		t.noteRetry(entry.Thread)
		t.mark(MarkAPIError, entry.Thread, entry.Time, entry.Message)
	case agent.TurnEnd:
		if entry.Interrupted {
			t.mark(MarkInterrupted, entry.Thread, entry.Time, "")
		}
	}
}

func (t *Timeline) mark(kind MarkKind, thread string, at time.Time, said string) {
	t.Marks = append(t.Marks, Mark{AfterStep: len(t.Items), Time: known(at), Thread: secret.Mask(thread), Kind: kind, Text: excerpt(said)})
}

// dropRemark forgets a reply after which the agent went on working: it was no answer.
func (t *Timeline) dropRemark(thread string) {
	if last := len(t.Marks) - 1; last >= 0 && t.Marks[last].Kind == MarkReply && t.Marks[last].Thread == thread {
		t.Marks = t.Marks[:last]
	}
}

// noteRetry marks an API error as retried, since its thread has gone on without a new prompt.
func (t *Timeline) noteRetry(thread string) {
	if last := len(t.Marks) - 1; last >= 0 && t.Marks[last].Kind == MarkAPIError && t.Marks[last].Thread == thread {
		t.Marks[last].Kind = MarkAPIRetry
	}
}

func newItem(step *agent.Step) Item {
	return Item{
		N:          step.N,
		Time:       known(step.Time),
		Thread:     secret.Mask(step.Thread),
		Kind:       step.Kind,
		Tool:       secret.Mask(step.Tool),
		Outcome:    step.Outcome,
		Paths:      maskAll(step.Paths),
		Command:    secret.Mask(step.Command),
		Range:      secret.Mask(step.Range),
		URL:        secret.Mask(step.URL),
		Query:      excerpt(step.Query),
		Skill:      secret.Mask(step.Skill),
		Polls:      step.Polls,
		ResponseID: secret.Mask(step.ResponseID),
	}
}

func (item *Item) end(step *agent.Step, secrets *secret.Known) {
	item.Outcome, item.ExitCode = step.Outcome, step.ExitCode
	if !step.Time.IsZero() && !step.Ended.Before(step.Time) {
		item.DurationMS = new(step.Ended.Sub(step.Time).Milliseconds())
	}
	if step.Outcome == agent.OutcomeFailed {
		item.Error = excerpt(outcome.FailureOf(step.Kind, secrets.MaskResult(callOf(step), step.Output)).Line)
	}
}

// Subject says what a step was about, with paths relative to the session's folder.
func (item *Item) Subject(dir string) string {
	files := strings.Join(item.Paths, ", ")
	var subject string
	switch {
	case item.Command != "" && item.Kind != agent.StepEdit:
		subject = strings.TrimPrefix(item.Command, "cd "+dir+" && ")
		subject = strings.ReplaceAll(strings.TrimSpace(subject), "\n", " ↵ ")
	case item.Polls:
		subject = "waits (" + cmp.Or(item.Query, item.Tool) + ")"
	case item.Kind == agent.StepOther:
		subject = item.Tool + " " + cmp.Or(item.URL, item.Query, files)
	case item.Query != "" && files != "" && files != dir:
		subject = item.Query + " in " + files
	case item.Range != "":
		subject = files + " (" + item.Range + ")"
	default:
		subject = cmp.Or(item.URL, item.Query, files, item.Skill, item.Tool)
	}
	if len(dir) <= 1 {
		return subject
	}
	// Only at the start of a word, where it is the whole of the path's beginning.
	return strings.ReplaceAll(" "+subject, " "+dir+"/", " ")[1:]
}

// excerpt is the start of a text, masked, on one line and in memory of its own.
func excerpt(said string) string {
	// masked reaches well past the end of any secret that starts within the part that is shown.
	const width, examined, masked = 240, 2048, 16 << 10
	said = secret.Mask(said[:min(len(said), masked)])
	return strings.Clone(text.Fit(text.OneLine(said[:min(len(said), examined)]), width))
}

func known(at time.Time) *time.Time {
	if at.IsZero() {
		return nil
	}
	return &at
}
