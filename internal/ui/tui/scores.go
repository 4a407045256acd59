package tui

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/text/figure"
)

// scoreStyle is stricter with security, where any loss is a risk.
func scoreStyle(name string, score int) style {
	leastGood, leastFair := 80, 60
	if name == "Security" {
		leastGood, leastFair = 100, 50
	}
	switch {
	case score >= leastGood:
		return good
	case score >= leastFair:
		return warning
	}
	return danger
}

func (m *model) scoresPage(a *agent.Agent, width int) page {
	const nameWidth, besideGauge = 11, 29
	return m.reviewPage(a, width, func(review *api.Review) (lines []line) {
		add := func(name string, score *int, word func(int) string) {
			if score == nil {
				lines = append(lines, join(plain.of(name).fit(nameWidth), faint.of(figure.NotAvailable)))
				return
			}
			st := scoreStyle(name, *score)
			lines = append(lines, join(plain.of(name).fit(nameWidth), bold.of(fmt.Sprintf("%3d ", *score)),
				gauge(float64(*score)/100, min(max(width-besideGauge, 0), 30), st), gap(1), st.of(word(*score))))
			for _, loss := range review.Deductions[strings.ToLower(name)] {
				if points := math.Round(loss.Points); points > 0 {
					lead := join(warning.of(fmt.Sprintf("−%.0f ", points)).fitRight(nameWidth + 4))
					lines = append(lines, hang(lead, faint, loss.Cause, width)...)
				}
			}
		}
		add("Health", review.Scores.Health, m.ScoreWord)
		add("Efficiency", review.Scores.Efficiency, m.ScoreWord)
		add("Context", review.Scores.Context, m.ScoreWord)
		if review.Scores.Security != nil {
			add("Security", review.Scores.Security, m.SecurityWord)
		}
		lines = append(lines, nil)
		for _, fact := range sessionFacts(review) {
			lines = append(lines, hang(faint.of(fact[0]).fit(nameWidth), plain, fact[1], width)...)
		}
		return lines
	})
}

func sessionFacts(review *api.Review) [][2]string {
	facts := [][2]string{{"Cost", figure.Dollars(review.CostUSD) + " for " + figure.Counted(review.Steps, "step")}}
	if len(review.Models) > 0 {
		facts = append(facts, [2]string{"Model", strings.Join(review.Models, ", ")})
	}
	if t := review.Tokens; t != nil {
		facts = append(facts, [2]string{"Tokens", fmt.Sprintf("%s in, %s out, %s cached",
			figure.Count(t.Input+t.CacheWrite), figure.Count(t.Output), figure.Count(t.CacheRead))})
	}
	if fill := review.ContextTokens; fill != nil && review.ContextWindow != nil {
		facts = append(facts, [2]string{"Window", figure.Count(*fill) + " of " + figure.Count(*review.ContextWindow)})
	} else if fill != nil {
		facts = append(facts, [2]string{"Window", figure.Count(*fill) + " used; size not known"})
	}
	if len(review.Unpriced) > 0 {
		facts = append(facts, [2]string{"No price", strings.Join(review.Unpriced, ", ")})
	}
	return facts
}

func subagentName(subagent *api.Review) string { return cmp.Or(subagent.Agent, subagent.SessionID) }

func (m *model) subagentsPage(a *agent.Agent, width int) page {
	width = min(width, widestProse)
	return m.reviewPage(a, width, func(review *api.Review) (lines []line) {
		if len(review.Subagents) == 0 {
			return faint.wrap("This session has no subagent with a log of its own.", width)
		}
		for _, subagent := range review.Subagents {
			name := join(verdictLook(subagent.Verdict).draw(), gap(1), dotted(bold.of(subagentName(subagent)), faint.of(strings.Join(subagent.Models, ", "))))
			lines = append(lines, spread(name, dotted(faint.of(figure.Counted(subagent.Steps, "step")), plain.of(figure.Dollars(subagent.CostUSD))), width))
			if subagent.Title != "" {
				lines = append(lines, join(gap(2), plain.of(subagent.Title)))
			}
			for _, f := range subagent.Findings {
				if l := severityLook(f.Severity); isOpen(f) {
					lines = append(lines, join(gap(2), l.style.of(l.sign+" "+f.Check), faint.of(" "+f.Message)))
				}
			}
		}
		return lines
	})
}
