package tui

import (
	"cmp"
	"fmt"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

// widestProse keeps a line of advice readable on a wide terminal.
const widestProse = 110

func severityLook(severity agent.Severity) look {
	switch severity {
	case agent.SeverityCritical:
		return look{"‼", danger.strong()}
	case agent.SeverityHigh:
		return look{"!", warning.strong()}
	case agent.SeverityMedium:
		return look{"!", warning}
	}
	return look{"·", plain}
}

// reviewPage draws the agent's review once it is there.
func (m *model) reviewPage(a *agent.Agent, width int, draw func(*api.Review) []line) page {
	m.drawn.needsReview = true
	if instead, missing := pending(&m.review, a.Ref(), width); missing {
		return instead
	}
	return pageOf(draw(m.review.value))
}

func isOpen(f agent.Finding) bool { return f.Active && !f.Acknowledged }

func (m *model) findingsPage(a *agent.Agent, width int) page {
	const mostShown = 60
	width = min(width, widestProse)
	return m.reviewPage(a, width, func(review *api.Review) (lines []line) {
		findings := slices.Clone(review.Findings)
		for _, subagent := range review.Subagents {
			for _, f := range subagent.Findings {
				f.Thread = cmp.Or(f.Thread, subagentName(subagent))
				findings = append(findings, f)
			}
		}
		rank := func(f agent.Finding) int {
			switch {
			case isOpen(f) && f.Check == a.WorstCheck:
				return int(f.Severity + 2*agent.SeverityCritical)
			case isOpen(f):
				return int(f.Severity + agent.SeverityCritical)
			}
			return int(f.Severity)
		}
		slices.SortStableFunc(findings, func(a, b agent.Finding) int { return rank(b) - rank(a) })
		if review.Tests.Failed() {
			lines = append(hang(warning.of("✗ "), plain, review.Tests.Sentence(), width), nil)
		}
		if len(findings) == 0 {
			lines = append(lines, hang(good.of("✓ "), plain, "No loop, repeated error or stall was found.", width)...)
		}
		for _, f := range findings[:min(len(findings), mostShown)] {
			lines = append(append(lines, drawFinding(f, width)...), nil)
		}
		if more := len(findings) - mostShown; more > 0 {
			lines = append(lines, faint.wrap(fmt.Sprintf("'agentwatch check --all' lists %d more.", more), width)...)
		}
		if !slices.ContainsFunc(findings, func(f agent.Finding) bool { return f.Kind == agent.KindSecurity }) {
			lines = append(lines, m.securityRemark(a, review, width)...)
		}
		return lines
	})
}

// securityRemark tells a clean result from no result.
func (m *model) securityRemark(a *agent.Agent, review *api.Review, width int) []line {
	switch {
	case review.Scores.Security != nil:
		return hang(good.of("✓ "), plain, "The security checks found nothing.", width)
	case a.Remote:
		return faint.wrap("The security checks are off on "+a.Host+".", width)
	case m.securityOn():
		return faint.wrap("Running the security checks…", width)
	}
	return faint.wrap("Security was not checked; s turns the checks on.", width)
}

func drawFinding(f agent.Finding, width int) []line {
	l, body, status := severityLook(f.Severity), plain, ""
	switch {
	case !f.Active:
		l, body, status = look{"·", faint}, faint, "past"
	case f.Acknowledged:
		l, body, status = look{"·", faint}, faint, "seen"
	}
	head := join(l.draw(), gap(1), dotted(join(body.strong().of(f.Check), l.style.of(" "+f.Severity.String())),
		faint.of(status), faint.of(f.Thread), faint.of(stepRange(f.Steps))))
	lines := append([]line{head}, hang(gap(2), body, f.Message, width)...)
	if isOpen(f) && f.Advice != "" {
		lines = append(lines, hang(accent.of("  → "), accent, f.Advice, width)...)
	}
	return lines
}

func stepRange(steps []int) string {
	switch len(steps) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("step %d", steps[0])
	}
	return fmt.Sprintf("steps %d–%d", steps[0], steps[len(steps)-1])
}
