package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/act/opinion"
	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text"
	"agentwatch/internal/text/shell"
)

const (
	// These many problems are listed without --all. An active one of high or above always is.
	listedActive, listedPast = 8, 5
	severityWidth            = len("critical") + columnGap
)

var (
	severityStyles = map[agent.Severity]style{
		agent.SeverityLow: faint, agent.SeverityMedium: yellow, agent.SeverityHigh: red, agent.SeverityCritical: boldRed,
	}
)

func (e *env) printCheck(result checkResult, theme score.Theme, all bool) {
	review := result.Review
	problems := review.Problems()
	active := slices.IndexFunc(problems, func(p history.LogProblem) bool { return !p.Lead().Active })
	if active < 0 {
		active = len(problems)
	}
	e.printHeadline(review, theme, active, len(problems)-active)

	if run := review.Tests; run != nil {
		e.printTestRun(run)
	}

	hidden := 0
	for i, problem := range problems {
		isPast := i >= active
		if !all && (isPast && i-active >= listedPast || !isPast && i >= listedActive && problem.Lead().Severity < agent.SeverityHigh) {
			hidden++
			continue
		}
		if i == active {
			e.printf("\n%s\n", e.paint(bold, "Earlier, and over now"))
		} else if !isPast {
			e.printf("\n")
		}
		e.printProblem(result, problem, all || !isPast)
	}
	if hidden > 0 {
		e.printHanging("", 0, faint, fmt.Sprintf("%d more: add --all to list them.", hidden))
	}
	e.printf("\n")
	e.printScores(review, theme)
	if second := result.Opinion; second != nil && second.Goal != nil {
		e.printf("\n")
		e.printHanging("", 0, cyan, opinionText(second.Model, *second.Goal))
	}
	if len(problems) > 0 || review.Tests.Failed() {
		e.printf("\n%s\n", e.paint(faint, "To see the steps: agentwatch steps "+text.OneLine(e.sessionArgument(review))))
	}
}

func (e *env) printHeadline(review *history.Review, theme score.Theme, active, past int) {
	verdict := map[agent.Verdict]cell{
		agent.VerdictOK: {"OK", "1;32"}, agent.VerdictWarning: {"WARNING", "1;33"}, agent.VerdictCritical: {"CRITICAL", boldRed},
	}[review.Verdict]
	onlyTestsFailed := review.Verdict == agent.VerdictOK && review.Tests.Failed()
	var news string
	switch {
	case review.Verdict != agent.VerdictOK && active == 1:
		news = "1 problem needs your attention"
	case review.Verdict != agent.VerdictOK:
		news = counted(active, "problem") + " need your attention"
	case onlyTestsFailed:
		news = "the last " + review.Tests.Noun() + " failed"
	case active > 0:
		news = "nothing urgent; " + counted(active, "thing") + " to keep an eye on"
	case past > 0:
		news = "it got past " + counted(past, "problem")
	case review.NotUnderstood != "":
		news = "nothing wrong in what could be read"
	case review.Steps == 0 && len(review.Subagents) == 0:
		news = "no steps to judge"
	case review.Scores.Health == nil:
		news = "nothing risky found"
	default:
		news = "no problems found"
	}
	if review.NotUnderstood == transcript.CauseNoUsage {
		news += "; no usage was found"
	} else if review.NotUnderstood != "" {
		news += "; the log is not understood in full"
	}
	if review.SecurityNotChecked {
		news += "; security was not checked"
	}
	word := headlineWord(review, theme)
	if word != string(review.Verdict) && (review.Steps > 0 || active > 0) && !onlyTestsFailed {
		news = word + " · " + news
	}
	e.printHanging(e.paint(verdict.style, verdict.text), len(verdict.text)+columnGap, bold, news)
	size := counted(review.Steps, "step")
	if len(review.Subagents) > 0 {
		size += " and " + counted(len(review.Subagents), "subagent")
	}
	price := "cost " + notAvailable
	if review.CostUSD != nil {
		price = dollars(review.CostUSD)
		if review.NotUnderstood != "" {
			price += "+"
		}
	}
	e.printFacts(faint, text.Fit(text.OneLine(review.Title), widestProse/2), review.Program, e.tilde(review.Dir), size, price, contextFact(review.Summary))
}

// printTestRun states a fact, which is no finding: a failing test may be just what the user asked for.
func (e *env) printTestRun(run *agent.TestRun) {
	sentence, st := run.Sentence(), faint
	if run.Step > 0 {
		sentence += fmt.Sprintf(" See step %d.", run.Step)
	}
	if run.Failed() {
		st = yellow
	}
	e.printf("\n")
	e.printHanging("", 0, st, sentence)
}

// headlineWord follows the verdict, which one bad finding can make worse than the health score.
func headlineWord(review *history.Review, theme score.Theme) string {
	scores := review.Scores
	risks := slices.DeleteFunc(review.AllFindings(), func(f agent.Finding) bool { return f.Kind != agent.KindSecurity })
	switch {
	case scores.Health == nil, review.Verdict != agent.VerdictOK && score.Verdict(100, risks) == review.Verdict:
		return score.SecurityWord(*scores.Security)
	case review.Verdict == agent.VerdictCritical:
		return theme.Words[3]
	case review.Verdict == agent.VerdictWarning:
		return theme.Words[2]
	}
	return theme.Word(*scores.Health)
}

func (e *env) printProblem(result checkResult, problem history.LogProblem, inFull bool) {
	lead := problem.Lead()
	var checks []string
	for _, finding := range problem.Findings {
		if !slices.Contains(checks, finding.Check) {
			checks = append(checks, finding.Check)
		}
	}
	where := stepRanges(problem.Steps)
	if lead.Thread != "" || problem.In != result.Review {
		subagent := cmp.Or(lead.Thread, problem.In.Agent, filepath.Base(problem.In.Log.Key()))
		where = strings.TrimSpace(where + " of subagent " + strings.TrimPrefix(subagent, "subagent-"))
	}
	labelStyle, messageStyle := severityStyles[lead.Severity], bold
	if !lead.Active {
		labelStyle, messageStyle = faint, plain
	}
	e.printHanging(e.paint(labelStyle, lead.Severity.String()), severityWidth, messageStyle, lead.Message)
	// Each risk is a fact of its own, while health findings on the same steps only say one thing in other words.
	said := []string{lead.Message}
	for _, other := range problem.Findings[1:] {
		if inFull && other.Kind == agent.KindSecurity && !slices.Contains(said, other.Message) {
			said = append(said, other.Message)
			e.printHanging("", severityWidth, plain, other.Message)
		}
	}
	e.printHanging("", severityWidth, faint, strings.TrimPrefix(where+" · "+strings.Join(checks, ", "), " · "))
	if inFull && lead.Active {
		for _, advice := range problem.Advice() {
			e.printHanging(strings.Repeat(" ", severityWidth)+e.paint(cyan, "→"), severityWidth+2, plain, advice)
		}
	}
	if result.Opinion == nil {
		return
	}
	for _, answer := range result.Opinion.Findings {
		if answer.ID == lead.ID && answer.Transcript == problem.In.Transcript {
			e.printHanging("", severityWidth, cyan, opinionText(result.Opinion.Model, answer.Answer))
		}
	}
}

func opinionText(model string, answer opinion.Answer) string {
	verdict := map[opinion.Verdict]string{
		opinion.Agree: "it agrees", opinion.Disagree: "a false alarm", opinion.Unsure: "unsure",
		opinion.OnTrack: "still working on your request", opinion.Drifting: "drifting from your request",
	}[answer.Verdict]
	return fmt.Sprintf("Opinion of %s: %s. %s", model, verdict, answer.Reason)
}

// stepRanges writes "steps 1-6, 9". Of many ranges it gives only the first and last step.
func stepRanges(steps []int) string {
	const mostRanges = 5
	var ranges []string
	for first := 0; first < len(steps); {
		last := first
		for last+1 < len(steps) && steps[last+1] == steps[last]+1 {
			last++
		}
		written := strconv.Itoa(steps[first])
		if last > first {
			written += "-" + strconv.Itoa(steps[last])
		}
		ranges, first = append(ranges, written), last+1
	}
	switch {
	case len(steps) == 0:
		return ""
	case len(steps) == 1:
		return "step " + ranges[0]
	case len(ranges) > mostRanges:
		return fmt.Sprintf("%d steps from %d to %d", len(steps), steps[0], steps[len(steps)-1])
	}
	return "steps " + strings.Join(ranges, ", ")
}

// sessionArgument is the shortest argument that is sure to find the session again.
func (e *env) sessionArgument(review *history.Review) string {
	if review.Log.Session != "" {
		return review.Log.Session
	}
	id := ansi.Truncate(review.SessionID, shortSessionID, "")
	inAgentsFolder := strings.HasPrefix(e.tilde(review.Transcript), "~/.")
	if _, err := history.Named([]transcript.Log{review.Log}, id); err == nil && inAgentsFolder {
		return id
	}
	return shell.Join([]string{review.Transcript})
}
