package watch

import (
	"slices"
	"strings"

	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
)

// GapKind is a reason for which a budget cannot see what an agent spends.
type GapKind string

// The kinds of gap.
const (
	GapNoReader GapKind = "no reader" // its logs are never read
	GapNoLog    GapKind = "no log"    // none is bound at present
	GapNoUsage  GapKind = "no usage"
	GapNoPrice  GapKind = "no price"
)

// BudgetGap is spending that a budget leaves out. The zero value means none.
type BudgetGap struct {
	Kind       GapKind
	Cause, Fix string
}

// BudgetGap takes the summary of the agent's log, which is nil if that has not been read.
func (s *Sighting) BudgetGap(summary *history.Summary) BudgetGap {
	const capElsewhere = "set a spending limit with its provider"
	a := &s.Agent
	reads := func(format *transcript.Format) bool { return format.Program == a.Program }
	switch {
	case a.PID == 0: // a pane without an agent
	case a.Via != "":
		return BudgetGap{GapNoReader, "it runs through " + a.Via + " and is known only from its screen",
			"run agentwatch with a budget where the agent runs"}
	case !slices.ContainsFunc(program.Transcripts, reads):
		return BudgetGap{GapNoReader, "agentwatch does not read the logs of " + a.Program, capElsewhere}
	case s.Binding.Log == nil:
		return BudgetGap{GapNoLog, "no log is bound to it (" + s.Binding.Why + ")",
			"let it keep a log, and give it a folder of its own or run 'agentwatch hooks install'"}
	case summary == nil:
	case len(summary.Unpriced) > 0:
		return BudgetGap{GapNoPrice, "there is no price for " + strings.Join(summary.Unpriced, ", "),
			"add one under 'prices' in config.yaml"}
	case summary.Tokens == nil && (summary.Steps > 0 || a.Reply != ""):
		return BudgetGap{GapNoUsage, "its log has answers but no token counts", capElsewhere}
	}
	return BudgetGap{}
}
