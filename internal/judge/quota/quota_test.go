package quota

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

var noon = time.Date(2026, time.December, 30, 12, 0, 0, 0, time.UTC)

func TestLimitMessages(t *testing.T) {
	for message, want := range map[string]string{
		"Claude AI usage limit reached|1798650000":                             "2026-12-30 17:00:00 0s",
		"5-hour limit reached ∙ resets 3pm":                                    "2026-12-30 15:00:00 5h0m0s",
		"You've hit your session limit · resets 2:20am":                        "2026-12-31 02:20:00 5h0m0s",
		"You've hit your limit · resets 4pm (Europe/Berlin)":                   "2026-12-30 15:00:00 0s",
		"You've hit your weekly limit · resets Jan 4 at 12pm":                  "2027-01-04 12:00:00 168h0m0s",
		"You’ve hit your usage limit. Or try again at 1:15 PM.":                "2026-12-30 13:15:00 0s",
		"You've hit your usage limit. Try again at Jan 2nd, 2027 12:37 AM.":    "2027-01-02 00:37:00 0s",
		"You've hit your usage limit. Try again in 1 day 2 hours 5 minutes":    "2026-12-31 14:05:00 0s",
		"You've hit your usage limit. Try again later.":                        "",
		"Rate limit reached for requests. Please try again in 20s.":            "",
		"You've hit your weekly limit · resets Dec 28 at 12pm":                 "",
		"You've hit your Opus limit · resets Jan 2, 2027, 9:05am (UTC)":        "2027-01-02 09:05:00 0s Opus",
		"You've hit your Fable limit · resets 3pm. Switch to another model.":   "2026-12-30 15:00:00 0s Fable",
		"Opus weekly limit reached ∙ resets 3pm":                               "2026-12-30 15:00:00 168h0m0s Opus",
		"Your weekly limit reached ∙ resets 3pm":                               "2026-12-30 15:00:00 168h0m0s",
		"You've hit your usage limit for GPT-5.3-Spark. Try again at 1:15 PM.": "2026-12-30 13:15:00 0s GPT-5.3-Spark",
		"You've hit your Rate limit. Try again in 20s":                         "",
		"API Error: 500 Internal server error":                                 "",
	} {
		got := ""
		if figure, ok := FromFailure(agent.APIError{Time: noon, Message: message}, time.UTC); ok {
			got = strings.TrimSpace(figure.Resets.UTC().Format(time.DateTime) + " " + figure.Period.String() + " " + figure.LimitName)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestTheLatestFigureIsKept(t *testing.T) {
	resets, later := noon.Add(time.Hour), noon.Add(time.Minute)
	for name, c := range map[string]struct {
		figure     agent.Quota
		mayBeStale bool
		want       float64
	}{
		"higher":                {agent.Quota{Time: later, Period: fiveHours, UsedPercent: 60, Resets: resets}, true, 60},
		"lower and repeated":    {agent.Quota{Time: later, Period: fiveHours, UsedPercent: 10, Resets: resets}, true, 50},
		"lower and fresh":       {agent.Quota{Time: later, Period: fiveHours, UsedPercent: 10, Resets: resets}, false, 10},
		"the next period":       {agent.Quota{Time: later, Period: fiveHours, UsedPercent: 1, Resets: resets.Add(fiveHours)}, true, 1},
		"a period that is over": {agent.Quota{Time: later, Period: fiveHours, UsedPercent: 99, Resets: noon}, false, 50},
		"from an older log":     {agent.Quota{Time: noon.Add(-time.Hour), Period: fiveHours, UsedPercent: 70, Resets: resets}, false, 50},
		"a message":             {agent.Quota{Time: later, UsedPercent: 100, Resets: resets.Add(time.Minute)}, false, 100},
		"no number":             {agent.Quota{Time: later, Period: fiveHours, UsedPercent: math.NaN()}, false, 50},
	} {
		var figures Figures
		figures.Note("claude", agent.Quota{Time: noon, Period: fiveHours, UsedPercent: 50, Resets: resets}, false)
		changed := figures.Note("claude", c.figure, c.mayBeStale)
		if got := figures.Current(later); len(got) != 1 || got[0].UsedPercent != c.want || got[0].Period() != fiveHours || changed != (c.want != 50) {
			t.Errorf("%s: got %+v, changed %t", name, got, changed)
		}
		if got := figures.Current(noon.Add(day)); len(got) != 0 {
			t.Errorf("%s: %+v outlives its reset", name, got)
		}
	}
}

func TestEachPoolKeepsItsOwnFigure(t *testing.T) {
	var figures Figures
	resets := noon.Add(time.Hour)
	for _, figure := range []agent.Quota{
		{Period: week, UsedPercent: 90},
		{Period: week, UsedPercent: 1, Limit: "codex_fox", LimitName: "Spark"},
		{Period: week, UsedPercent: 2, Account: "~/.codex-work"},
		{Period: week, UsedPercent: 100, Limit: "other"},
		{UsedPercent: 100, Limit: "spark", LimitName: "Spark"}, // a message that names the limit
		{UsedPercent: 100}, // and one that does not
	} {
		figure.Time, figure.Resets = noon, resets
		figures.Note("codex", figure, false)
	}
	var got []string
	cycles := map[string]bool{}
	for _, use := range figures.Current(noon) {
		words, _, _ := strings.Cut(Describe(use, noon), ",")
		got, cycles[Cycle(use)] = append(got, fmt.Sprintf("[%s] %s", use.Limit, words)), true
	}
	want := []string{
		"[] codex has used 90% of its weekly limit", "[codex_fox] codex has reached its weekly Spark limit",
		"[other] codex has reached its weekly other limit", "[] codex (~/.codex-work) has used 2% of its weekly limit",
	}
	if !slices.Equal(got, want) || len(cycles) != len(want) {
		t.Errorf("got %q in cycles %v", got, cycles)
	}
}

func TestBudgetLevels(t *testing.T) {
	for spent, want := range map[float64]int{0.23: 0, 0.24: 80, 0.29: 80, 0.3: 100, 0.37: 100, 0.375: 125, 3: 1000} {
		if got := BudgetLevel(spent, 0.3); got != want {
			t.Errorf("$%g of $0.30: got %d, want %d", spent, got, want)
		}
	}
	if got := BudgetLevel(5, 0); got != 0 {
		t.Errorf("no budget: got %d", got)
	}
}

func FuzzLimitMessage(f *testing.F) {
	f.Add("You've hit your weekly limit · resets Jan 4 at 12:30pm (Europe/Berlin)")
	f.Add("usage limit reached|1798650000, try again in 99999999999 days 2 hours")
	f.Fuzz(func(t *testing.T, message string) {
		if figure, ok := FromFailure(agent.APIError{Time: noon, Message: message}, time.UTC); ok && figure.Resets.After(noon.Add(longestWait)) {
			t.Errorf("it resets on %s", figure.Resets)
		}
	})
}
