package cli

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
)

func (e *env) printReport(report *history.Report, by []history.Dimension, prices *cost.Table) {
	if report.Total.Usage.Total() == 0 {
		advice := " To look further back, try --days 30."
		if report.UnknownDays(report.Period) > 0 || len(report.NotUnderstood) > 0 {
			advice = ""
		}
		e.printSentence(plain, "No usage was found for "+periodName(report.Period)+"."+advice)
		e.printWaiting(report)
	} else {
		e.printReportHeadline(report)
		e.printf("\n")
		if len(by) > 0 {
			e.printReportTable(report, by)
		} else {
			e.printOverview(report)
		}
		e.printf("\n")
		e.printWaste(report)
		e.printWaiting(report)
		e.printSentence(faint, "An API-equivalent estimate from the price table of "+prices.Checked()+"; a subscription does not pay it.")
	}
	for _, gap := range reportGaps(report) {
		e.printSentence(yellow, gap)
	}
}

// reportGaps says what the sums leave out.
func reportGaps(report *history.Report) []string {
	var gaps []string
	if report.UnknownDays(report.Period) > 0 && !report.KnownSince.IsZero() {
		gaps = append(gaps, "The logs begin on "+report.KnownSince.Format("2 Jan 2006")+"; what was spent before is unknown.")
	}
	if len(report.Total.Unpriced) > 0 {
		gaps = append(gaps, unpricedNote(report.Total.Unpriced))
	}
	sessions := map[string]int{}
	for _, session := range report.WithoutUsage {
		sessions[session.Program]++
	}
	var counts []string
	for _, program := range slices.Sorted(maps.Keys(sessions)) {
		counts = append(counts, counted(sessions[program], program+" session"))
	}
	if len(counts) > 0 {
		gaps = append(gaps, "No usage in the log, so cost n/a: "+strings.Join(counts, ", ")+".")
	}
	for _, unread := range report.NotUnderstood {
		gaps = append(gaps, fmt.Sprintf("Not understood, so not counted in full: %s, as %s. See %s.",
			counted(unread.Logs, unread.Program+" log"), unread.Cause, unread.Path))
	}
	return gaps
}

func periodName(period history.Period) string {
	last := period.Last.Format("2 Jan 2006")
	switch {
	case period.Days() == 1:
		return last
	case period.First.Year() == period.Last.Year():
		return period.First.Format("2 Jan") + " to " + last
	}
	return period.First.Format("2 Jan 2006") + " to " + last
}

func (e *env) printReportHeadline(report *history.Report) {
	total := costText(report.Total)
	if report.Total.USD() == nil {
		total = "Cost " + total
	} else if len(report.NotUnderstood) > 0 {
		total = strings.TrimSuffix(total, "+") + "+"
	}
	e.printFacts(bold, total, fmt.Sprintf("%s (%s)", periodName(report.Period), report.Period.ZoneName()), changeFact(report))
	e.printFacts(faint, tokenFacts(report.Total.Usage)...)
}

// costText marks a cost that leaves out unpriced models with a plus.
func costText(sum cost.Sum) string {
	amount := history.AmountOf(sum)
	if amount.Partial {
		return dollars(amount.CostUSD) + "+"
	}
	return dollars(amount.CostUSD)
}

func changeFact(report *history.Report) string {
	now, before := report.Total.KnownUSD(), report.Before.KnownUSD()
	span := "the " + counted(report.Period.Days(), "day") + " before"
	switch report.Period.Days() {
	case 1:
		span = "the day before"
	case 7:
		span = "the week before"
	}
	switch percent := math.Round(100 * (now - before) / before); {
	case report.UnknownDays(report.Period.Before()) > 0:
		return ""
	case report.Before.Usage.Total() == 0:
		return "nothing in " + span
	case before == 0 || report.Total.USD() == nil:
		return ""
	case percent > 0:
		return fmt.Sprintf("up %.0f%% on %s (%s)", percent, span, costText(report.Before))
	case percent < 0:
		return fmt.Sprintf("down %.0f%% on %s (%s)", -percent, span, costText(report.Before))
	}
	return "the same as " + span
}

func (e *env) printReportTable(report *history.Report, by []history.Dimension) {
	var columns []column
	for _, dimension := range by {
		columns = append(columns, column{title: strings.ToUpper(string(dimension)), narrowest: shortSessionID + 1})
	}
	columns = append(columns,
		column{title: "INPUT", alignRight: true, dropOrder: 3},
		column{title: "OUTPUT", alignRight: true, dropOrder: 4},
		column{title: "CACHE READ", alignRight: true, dropOrder: 2},
		column{title: "CACHE WRITE", alignRight: true, dropOrder: 1},
		column{title: "COST", alignRight: true},
	)
	withWaste := report.Waste.USD() != nil
	if withWaste {
		columns = append(columns, column{title: "WASTE", alignRight: true, dropOrder: 5})
	}
	line := func(names []cell, sum, waste cost.Sum, st style) []cell {
		for _, count := range []int64{sum.Usage.Input, sum.Usage.Output, sum.Usage.CacheRead, sum.Usage.CacheWrite} {
			names = append(names, cell{shortCount(count), st})
		}
		if names = append(names, cell{costText(sum), st}); withWaste {
			names = append(names, cell{dollars(waste.USD()), st})
		}
		return names
	}
	var rows [][]cell
	for _, row := range report.Rows(by...) {
		var names []cell
		for _, dimension := range by {
			names = append(names, cell{text: e.tilde(row.Get(dimension))})
		}
		rows = append(rows, line(names, row.Sum, row.Waste, plain))
	}
	total := make([]cell, len(by))
	total[0] = cell{"Total", bold}
	e.printTable(columns, append(rows, line(total, report.Total, report.Waste, bold)))
}
