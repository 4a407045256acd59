package history

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/check/health"
	"agentwatch/internal/judge/check/security"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Review is the judgement of one session. Its text is masked.
type Review struct {
	Summary
	// ContextUsed is the share of the context window that is full, from 0 to 1; nil unless the window is known.
	ContextUsed *float64 `json:"context_used"`
	// Verdict, and the health and security scores, take in the subagents' findings. Findings are this log's own.
	Verdict    agent.Verdict           `json:"verdict"`
	Scores     agent.Scores            `json:"scores"`
	Deductions map[string][]score.Loss `json:"deductions"` // by score
	Findings   []agent.Finding         `json:"findings"`
	Subagents  []*Review               `json:"subagents"`
	// Tests is the last run of tests or of a build, subagents' included; nil if there was none. It changes no score.
	Tests *agent.TestRun `json:"tests"`
	// SecurityNotChecked is set if the verdict was reached without the security checks.
	SecurityNotChecked bool `json:"security_not_checked,omitempty"`

	Log transcript.Log `json:"-"`
	// Unread are the errors of the subagents' logs that are left out.
	Unread []error `json:"-"`

	secrets  *secret.Known
	info     agent.SessionInfo
	rules    Rules
	pulse    agent.Pulse
	last     time.Time
	lastEdit time.Time
	answered bool
}

// ReviewLog reads a whole session, with its subagents' logs.
func ReviewLog(ctx context.Context, log transcript.Log, rules Rules) (*Review, error) {
	known := &secret.Known{}
	review, err := reviewLog(ctx, log, rules, func(entry agent.Entry) { Learn(known, entry) })
	if err != nil {
		return nil, err
	}
	learnLogs(ctx, known, parentAndSiblings(log, review.info))
	review.MaskKnown(known)
	return review, ctx.Err()
}

// reviewLog is ReviewLog without masking what is known from elsewhere in the session. visit may be nil.
func reviewLog(ctx context.Context, log transcript.Log, rules Rules, visit func(agent.Entry)) (*Review, error) {
	reviewer := NewReviewer(log, rules)
	if err := reviewer.Read(ctx, visit); err != nil {
		return nil, err
	}
	review := reviewer.Review()
	for _, child := range Subagents(log) {
		subagent := NewReviewer(child, rules)
		if err := subagent.Read(ctx, visit); err != nil {
			review.Unread = append(review.Unread, fmt.Errorf("a subagent is left out: %w", err))
			continue
		}
		review.AddSubagent(subagent.Review())
	}
	return review, ctx.Err()
}

// Reviewer judges one log as it grows. It is not safe for concurrent use.
type Reviewer struct {
	// Engine also takes what the log does not tell, such as connections.
	Engine *check.Engine

	session    *Session
	rules      Rules
	efficiency score.Efficiency
	context    score.Context
	tests      *health.TestRuns
	window     int64 // as told by SetWindow
	byModel    modelWindow
	pulse      agent.Pulse
	last       time.Time
	answered   bool // the log ends on a reply
}

// NewReviewer starts at the beginning of a log.
func NewReviewer(log transcript.Log, rules Rules) *Reviewer {
	detail := transcript.Steps
	if rules.Security {
		detail = transcript.StepsAndExtras
	}
	checks, tests := rules.Checks(), &health.TestRuns{}
	if rules.Health {
		checks = append(checks, tests.Check())
	}
	return &Reviewer{
		Engine:  check.New(checks, rules.Options),
		tests:   tests,
		session: NewSession(log, detail, rules.Prices),
		rules:   rules,
	}
}

// SetWindow gives the size of the context window, for a log that does not state it.
func (r *Reviewer) SetWindow(tokens int64) {
	r.window = tokens
	r.Engine.SetWindow(tokens)
}

// Read judges the entries that are new since the last call. visit may be nil.
func (r *Reviewer) Read(ctx context.Context, visit func(agent.Entry)) error {
	return r.session.Read(ctx, func(entry agent.Entry) {
		switch entry := entry.(type) {
		case agent.Response:
			if r.byModel.update(entry) && r.window == 0 {
				r.Engine.SetWindow(r.byModel.size)
			}
		case agent.Prompt:
			r.last, r.answered = entry.Time, false
		case agent.StepStarted:
			r.last, r.answered = entry.Time, false
			r.pulse.Add(entry.Time, 1)
		case agent.StepEnded:
			r.last = entry.Ended
		case agent.Reply:
			r.last, r.answered = entry.Time, true
			r.pulse.Add(entry.Time, 1)
		case agent.Restart:
			r.pulse, r.byModel, *r.tests = agent.Pulse{}, modelWindow{}, health.TestRuns{}
			r.Engine.SetWindow(r.window)
		}
		r.Engine.Feed(entry)
		r.efficiency.Feed(entry)
		r.context.Feed(entry)
		if visit != nil {
			visit(entry)
		}
	})
}

// Review judges the log as far as it has been read, without its subagents' logs.
func (r *Reviewer) Review() *Review {
	review := &Review{
		Summary: r.session.Summary(), Findings: r.Engine.Findings(), Subagents: []*Review{}, Deductions: map[string][]score.Loss{},
		Log: r.session.log, rules: r.rules, pulse: r.pulse, last: r.last, answered: r.answered,
		SecurityNotChecked: !r.rules.Security, Tests: r.tests.Last(), lastEdit: r.tests.LastEdit(),
	}
	review.info = r.session.reader.Session()
	for i, finding := range review.Findings {
		review.Findings[i].Thread = secret.Mask(finding.Thread)
		if finding.Kind == agent.KindSecurity && r.Engine.Unfinished(finding) {
			review.Findings[i].Message, review.Findings[i].Pending = security.AsAttempt(finding.Message), true
		}
	}
	if window := cmp.Or(r.window, r.byModel.size); review.ContextWindow == nil && window > 0 {
		review.ContextWindow = &window
	}
	if review.ContextTokens != nil && review.ContextWindow != nil {
		review.ContextUsed = new(min(float64(*review.ContextTokens)/float64(*review.ContextWindow), 1))
	}
	if r.rules.Health {
		review.Scores.Context = review.note("context", r.context.Score(review.ContextUsed))
		if efficiency, known := r.efficiency.Score(review.ContextUsed); known {
			review.Scores.Efficiency = review.note("efficiency", efficiency)
		}
	}
	review.Rescore()
	return review
}

// abandonedAfter is how long a subagent may be silent, while its parent goes on, before it counts as gone.
const abandonedAfter = 10 * time.Minute

// AddSubagent lists a subagent and takes in its cost and findings. Once it has finished and its parent has gone on,
// the session has got past whatever it was stuck on.
func (r *Review) AddSubagent(subagent *Review) {
	if subagent.answered && !r.last.Before(subagent.last) || r.last.Sub(subagent.last) > abandonedAfter {
		for i, finding := range subagent.Findings {
			subagent.Findings[i].Active = finding.Active && finding.Kind != agent.KindHealth
		}
		subagent.Rescore()
	}
	r.Subagents = append(r.Subagents, subagent)
	r.Include(subagent.Summary)
	r.pulse.Merge(subagent.pulse)
	r.includeTests(subagent)
	r.Rescore()
}

// includeTests takes a subagent's run if it is the later one, and marks the run if the other log edited code after it.
func (r *Review) includeTests(subagent *Review) {
	if run := subagent.Tests; run != nil && (r.Tests == nil || run.Time.After(r.Tests.Time)) {
		r.Tests = new(*run)
		r.Tests.Step = 0
	}
	if subagent.lastEdit.After(r.lastEdit) {
		r.lastEdit = subagent.lastEdit
	}
	if r.Tests != nil && r.lastEdit.After(r.Tests.Time) {
		r.Tests.Stale = true
	}
}

// Last is the time of the log's last prompt, step or reply.
func (r *Review) Last() time.Time { return r.last }

// Clone gives a copy whose findings and scores can be changed, for a review that has no subagents yet.
func (r *Review) Clone() *Review {
	clone := *r
	clone.Findings, clone.Deductions = slices.Clone(r.Findings), maps.Clone(r.Deductions)
	if r.Tests != nil {
		clone.Tests = new(*r.Tests)
	}
	return &clone
}

// AllFindings lists the session's findings and then its subagents'.
func (r *Review) AllFindings() []agent.Finding {
	all := slices.Clone(r.Findings)
	for _, subagent := range r.Subagents {
		all = append(all, subagent.Findings...)
	}
	return all
}

// Rescore works out the verdict and the scores that depend on findings, for a caller that has changed those.
func (r *Review) Rescore() {
	findings, health := r.unacknowledged(), 100
	if r.rules.Health {
		r.Scores.Health = r.note("health", score.Health(findings, r.rules.Security))
		health = *r.Scores.Health
		r.Scores.Overall = new(score.Overall(health, r.Scores.Efficiency, *r.Scores.Context))
	}
	if r.rules.Security {
		r.Scores.Security = r.note("security", score.Security(findings))
	}
	r.Verdict = score.Verdict(health, findings)
}

func (r *Review) note(name string, s score.Score) *int {
	r.Deductions[name] = s.Losses
	return &s.Value
}
