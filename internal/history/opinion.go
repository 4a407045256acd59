package history

import (
	"context"
	"fmt"
	"slices"

	"agentwatch/internal/act/opinion"
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/transcript"
)

// SecondOpinion is what a local model made of a review. It changes no score.
type SecondOpinion struct {
	Model    string           `json:"model"`
	Findings []FindingOpinion `json:"findings"`
	Goal     *opinion.Answer  `json:"goal"`
	// Error says why some or all answers are missing, and how to get them.
	Error string `json:"error,omitempty"`
}

// FindingOpinion is the answer on one finding.
type FindingOpinion struct {
	ID         string `json:"id"`
	Check      string `json:"check"`
	Transcript string `json:"transcript"`
	opinion.Answer
}

// LogProblem is a problem with the review of the log that it is in.
type LogProblem struct {
	score.Problem
	In *Review
}

// Problems groups the findings of the session and of its subagents, the most pressing first.
func (r *Review) Problems() []LogProblem {
	var all []LogProblem
	for _, review := range append([]*Review{r}, r.Subagents...) {
		for _, problem := range score.Problems(review.Findings) {
			all = append(all, LogProblem{problem, review})
		}
	}
	slices.SortStableFunc(all, func(a, b LogProblem) int { return score.ByUrgency(a.Lead(), b.Lead()) })
	return all
}

// AskOpinion asks about the leading finding of each of the most pressing problems, and about the latest request.
func AskOpinion(ctx context.Context, review *Review, options opinion.Options) SecondOpinion {
	problems := review.Problems()
	problems = problems[:min(len(problems), opinion.MaxFindings)]
	request := opinion.Request{Findings: make([]opinion.Finding, len(problems))}
	for i, problem := range problems {
		lead := problem.Lead()
		request.Findings[i] = opinion.Finding{Check: lead.Check, Severity: lead.Severity.String(), Message: lead.Message}
	}
	second := SecondOpinion{Findings: []FindingOpinion{}}
	for _, log := range append([]*Review{review}, review.Subagents...) {
		if log != review && !slices.ContainsFunc(problems, func(problem LogProblem) bool { return problem.In == log }) {
			continue
		}
		err := transcript.NewReader(log.Log, transcript.Steps).Read(ctx, func(entry agent.Entry) {
			quoteSteps(&request, problems, log, entry)
			if log == review {
				followGoal(&request, entry)
			}
		})
		if err != nil {
			second.Error = err.Error()
			return second
		}
	}
	maskRequest(&request, review.secrets)
	result, err := opinion.Ask(ctx, options, request)
	if err != nil {
		second.Error = err.Error()
	}
	second.Model, second.Goal = result.Model, result.Goal
	for _, answer := range result.Opinions {
		problem := problems[answer.Finding]
		second.Findings = append(second.Findings, FindingOpinion{problem.Lead().ID, answer.Check, problem.In.Transcript, answer.Answer})
	}
	return second
}

// quoteSteps adds a step to the findings that have it among their last few.
func quoteSteps(request *opinion.Request, problems []LogProblem, log *Review, entry agent.Entry) {
	const quoted = 4
	step, ended := entry.(agent.StepEnded)
	if !ended {
		return
	}
	for i, problem := range problems {
		steps := problem.Lead().Steps
		if problem.In == log && slices.Contains(steps[max(len(steps)-quoted, 0):], step.N) {
			output := log.secrets.MaskResult(callOf(step.Step), step.Output)
			request.Findings[i].Excerpts = append(request.Findings[i].Excerpts, describe(step.Step)+"\n"+output)
		}
	}
}

func followGoal(request *opinion.Request, entry agent.Entry) {
	const latest = 30
	switch entry := entry.(type) {
	case agent.Prompt:
		if entry.Thread == "" {
			request.Goal, request.Actions = entry.Text, nil
		}
	case agent.StepEnded:
		if entry.Thread == "" {
			request.Actions = append(request.Actions[max(len(request.Actions)-latest+1, 0):], describe(entry.Step))
		}
	}
}

func describe(step *agent.Step) string {
	return fmt.Sprintf("step %d (%s, %s): %s", step.N, step.Tool, step.Outcome, step.Subject())
}
