// Package risk finds the call that a dialog asks about, and says what the security checks make of it.
package risk

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/check/security"
	"agentwatch/internal/text"
	"agentwatch/internal/text/shell"
)

// Dialog is a permission dialog, and where its agent works.
type Dialog struct {
	agent.Stake
	Program, Dir, Home string
}

// Call is a call that has not returned.
type Call struct {
	*agent.Step
	// Asked is set if the agent has said that it asks about this one.
	Asked bool
	// Cut is set if only the start of its command is known.
	Cut bool
}

const (
	whyNone      = "No security check objects."
	whyUnmatched = "Only the screen shows this call, and it may not show all of it."
	whyPartial   = "Part of the command could not be followed."
	whyTool      = "The checks do not know what this tool does."
	whySeveral   = "Several pending calls fit this dialog, and their risks differ."
	whyCut       = "The command is too long for a hook to pass on, so only its start was judged."
	whyNotYet    = "The call is still being judged."
)

// NotYetJudged is the risk of a dialog while Judge is at work on it.
func NotYetJudged() *agent.Risk {
	return &agent.Risk{Level: agent.RiskUnknown, Summary: whyNotYet, Reasons: []agent.RiskReason{}, Awaited: true}
}

// Judge gives the risk of allowing what the dialog asks, given the calls that are pending.
func Judge(d Dialog, pending []Call, options check.Options) *agent.Risk {
	options.Home = cmp.Or(d.Home, options.Home)
	fitting := d.fitting(pending)
	if len(fitting) == 0 {
		return d.judgeScreen(pending, options)
	}
	if !d.Clipped {
		// Spaces change what a command does. Where a line breaks, the screen cannot tell.
		fitting = prefer(fitting, func(c Call) bool { return slices.Equal(strings.Fields(c.Command), strings.Fields(d.Subject)) })
		fitting = prefer(fitting, func(c Call) bool { return c.Asked })
	}
	worst, differ := d.judge(fitting[0], options), false
	for _, c := range fitting[1:] {
		other := d.judge(c, options)
		differ = differ || other.Level != worst.Level && (other.NeedsCare() || worst.NeedsCare())
		if gravest(other) > gravest(worst) {
			worst = other
		}
	}
	if differ {
		worst.Level, worst.Summary = agent.RiskUnknown, whySeveral
	}
	worst.Hidden = d.hiddenMark(fitting)
	return worst
}

// hiddenMark tells apart calls that look the same on the screen. It is empty if they are shown whole.
func (d Dialog) hiddenMark(calls []Call) string {
	var hidden []string
	for _, c := range calls {
		switch {
		case d.Clipped && c.Command != "" && text.Printed(c.Command) != text.Printed(d.Subject):
			hidden = append(hidden, c.Command)
		case d.Subject == "":
			hidden = append(hidden, c.Subject()+c.Written)
		}
	}
	if len(hidden) == 0 {
		return ""
	}
	slices.Sort(hidden)
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(hidden, "\x00"))))
}

func keep(calls []Call, wanted func(Call) bool) []Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c Call) bool { return !wanted(c) })
}

func prefer(calls []Call, better func(Call) bool) []Call {
	if kept := keep(calls, better); len(kept) > 0 {
		return kept
	}
	return calls
}

func gravest(risk *agent.Risk) agent.Severity {
	if len(risk.Reasons) == 0 {
		return 0
	}
	return risk.Reasons[0].Severity
}

// judgeScreen goes by what is in sight, which can prove a risk but not that there is none.
func (d Dialog) judgeScreen(pending []Call, options check.Options) *agent.Risk {
	risk := &agent.Risk{Reasons: []agent.RiskReason{}}
	tools := keep(pending, func(c Call) bool { return d.mentions(c.Step) })
	for _, part := range d.Parts {
		step := agent.Step{Kind: agent.StepCommand, Command: part, Dir: d.Dir}
		if (strings.HasPrefix(part, "https://") || strings.HasPrefix(part, "http://")) && !strings.ContainsAny(part, " \n") {
			step = agent.Step{Kind: agent.StepFetch, URL: part, Dir: d.Dir}
		}
		if len(tools) == 1 && (Dialog{Stake: agent.Stake{Head: part}}).mentions(tools[0].Step) {
			continue // the tool's name and arguments are no command
		}
		seen := d.findings(&step, options)
		// What the screen cuts off is no syntax error.
		seen.Reasons = slices.DeleteFunc(seen.Reasons, isUnread)
		if gravest(seen) > gravest(risk) {
			risk = seen
		}
	}
	if gravest(risk) >= agent.SeverityMedium {
		return risk
	}
	if holding := keep(pending, func(c Call) bool { return d.showsLinesOf(c.Step) }); len(holding) == 1 && !d.Clipped {
		if whole := d.judge(holding[0], options); !whole.NeedsCare() {
			return whole
		}
	}
	if cut := keep(pending, func(c Call) bool { return c.Cut && c.Asked }); len(cut) == 1 && d.Clipped {
		return d.judge(cut[0], options) // the screen shows its end, and the hook its start
	}
	if len(tools) == 1 {
		return d.judge(tools[0], options) // never none, but its arguments may hold a secret
	}
	risk.Level, risk.Summary, risk.Awaited = agent.RiskUnknown, whyUnmatched, true
	return risk
}

// findings is what the checks say, whether or not they could see all of the call.
func (d Dialog) findings(call *agent.Step, options check.Options) *agent.Risk {
	risk := &agent.Risk{Level: agent.RiskNone, Summary: whyNone, Reasons: []agent.RiskReason{}}
	session := agent.SessionInfo{Program: d.Program, Dir: d.Dir}
	for _, f := range check.JudgeCall(security.Checks(), options, session, *call) {
		risk.Reasons = append(risk.Reasons, agent.RiskReason{Check: f.Check, Severity: f.Severity, Message: security.AsPending(f.Message)})
	}
	slices.SortStableFunc(risk.Reasons, func(a, b agent.RiskReason) int { return cmp.Compare(b.Severity, a.Severity) })
	if len(risk.Reasons) > 0 {
		risk.Level, risk.Summary = agent.RiskLevel(gravest(risk).String()), risk.Reasons[0].Message
	}
	return risk
}

func isUnread(reason agent.RiskReason) bool {
	return strings.HasPrefix(reason.Message, security.UnreadOpening)
}

func (d Dialog) judge(call Call, options check.Options) *agent.Risk {
	risk := d.findings(call.Step, options)
	switch why := whyOpaque(call, risk.Reasons); {
	case why == "":
	case gravest(risk) < agent.SeverityMedium:
		risk.Level, risk.Summary = agent.RiskUnknown, why
	case call.Command != "":
		risk.Summary += " " + why
	}
	return risk
}

// whyOpaque is empty if the checks can see all that the call does.
func whyOpaque(call Call, reasons []agent.RiskReason) string {
	if call.Cut {
		return whyCut
	}
	if call.Command == "" {
		if call.Kind == agent.StepOther {
			return whyTool
		}
		return ""
	}
	if i := slices.IndexFunc(reasons, isUnread); i >= 0 {
		return reasons[i].Message
	}
	// The check that says so may be turned off.
	runs, complete := shell.Parse(call.Command).Runs(call.Dir)
	if !complete || slices.ContainsFunc(runs, isComputed) {
		return whyPartial
	}
	return ""
}

// isComputed reports whether only running the command would show which program it starts, as in `$CMD` or `eval "$(…)"`.
func isComputed(run *shell.Run) bool {
	return strings.HasPrefix(run.Name, "$") || strings.HasPrefix(run.Code.Text, "$") && !strings.ContainsAny(run.Code.Text, " \n")
}
