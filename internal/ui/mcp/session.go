package mcp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

type findingsInput struct {
	target
	All bool `json:"all,omitempty" jsonschema:"also those that the session has got past or the user has acknowledged"`
}

type findingList struct {
	Agent    string        `json:"agent"`
	Verdict  agent.Verdict `json:"verdict"`
	Scores   agent.Scores  `json:"scores"`
	Findings []findingView `json:"findings"`
	LeftOut  int           `json:"left_out,omitempty"`
	Tests    *testsView    `json:"tests,omitempty"`

	SecurityNotChecked bool `json:"security_not_checked,omitempty"`
}

// testsView is the last run of tests or of a build.
type testsView struct {
	Kind      string     `json:"kind"`
	Passed    *bool      `json:"passed,omitempty"`
	Stale     bool       `json:"stale"`
	Untrusted testsTexts `json:"untrusted"`
}

type testsTexts struct {
	Command string `json:"command"`
}

func viewOfTests(run *agent.TestRun) *testsView {
	if run == nil {
		return nil
	}
	return &testsView{run.Noun(), run.Passed, run.Stale, testsTexts{line(run.Command, longLine)}}
}

type findingView struct {
	Check    string         `json:"check"`
	Severity agent.Severity `json:"severity"`
	Active   bool           `json:"active"`
	// Subagent is set if the steps are those of a subagent's log.
	Subagent  bool         `json:"subagent,omitempty"`
	LastSteps []int        `json:"last_steps"`
	Advice    string       `json:"advice"`
	Untrusted findingTexts `json:"untrusted"`
}

type findingTexts struct {
	Message string `json:"message"`
}

const (
	mostFindings   = 20
	mostStepsCited = 8
)

func (s *server) getFindings(ctx context.Context, client *api.Client, in findingsInput) (findingList, error) {
	found, err := s.find(ctx, client, in.target)
	if err != nil {
		return findingList{}, err
	}
	review, err := client.Findings(ctx, found.Agent.Ref())
	if err != nil {
		return findingList{}, err
	}
	views := []findingView{}
	for _, log := range append([]*api.Review{review}, review.Subagents...) {
		for _, f := range log.Findings {
			if in.All || f.Active && !f.Acknowledged {
				views = append(views, findingView{
					Check: f.Check, Severity: f.Severity, Active: f.Active, Subagent: log != review, Advice: f.Advice,
					LastSteps: f.Steps[max(len(f.Steps)-mostStepsCited, 0):], Untrusted: findingTexts{line(f.Message, longLine)},
				})
			}
		}
	}
	slices.SortStableFunc(views, func(a, b findingView) int { return cmp.Compare(b.Severity, a.Severity) })
	kept := min(len(views), mostFindings)
	return findingList{
		Agent: found.Agent.Ref(), Verdict: review.Verdict, Scores: review.Scores, Findings: views[:kept],
		LeftOut: len(views) - kept, Tests: viewOfTests(review.Tests), SecurityNotChecked: review.Scores.SkipSecurity(),
	}, nil
}

type stepsInput struct {
	target
	Limit int `json:"limit,omitempty" jsonschema:"the most steps to list; 20 by default"`
	From  int `json:"from,omitempty" jsonschema:"the number of the first step, to list earlier ones than the latest"`
}

type stepList struct {
	Agent string     `json:"agent"`
	Total int        `json:"total"`
	Steps []stepView `json:"steps"`
}

type stepView struct {
	N         int            `json:"n"`
	Kind      agent.StepKind `json:"kind"`
	Outcome   agent.Outcome  `json:"outcome"`
	Untrusted stepTexts      `json:"untrusted"`
}

type stepTexts struct {
	Subject string `json:"subject"`
	Error   string `json:"error,omitempty"`
}

func (s *server) getSteps(ctx context.Context, client *api.Client, in stepsInput) (stepList, error) {
	limit, err := limitOf(in.Limit, 20)
	if err != nil {
		return stepList{}, err
	}
	found, err := s.find(ctx, client, in.target)
	if err != nil {
		return stepList{}, err
	}
	timeline, err := client.Steps(ctx, found.Agent.Ref())
	if err != nil {
		return stepList{}, err
	}
	list := stepList{Agent: found.Agent.Ref(), Total: len(timeline.Items), Steps: []stepView{}}
	from := cmp.Or(in.From, list.Total-limit+1)
	for _, item := range timeline.Items {
		if item.N >= from && len(list.Steps) < limit {
			subject := cmp.Or(item.Command, item.URL, item.Query, item.Skill, strings.Join(item.Paths, " "), item.Tool)
			list.Steps = append(list.Steps, stepView{item.N, item.Kind, item.Outcome, stepTexts{line(subject, shortLine), line(item.Error, shortLine)}})
		}
	}
	return list, nil
}
