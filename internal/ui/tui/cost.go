package tui

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/text/figure"
)

// costPeriods are in days.
var costPeriods = [...]int{7, 30, 90}

// drawCosts is the chart above rows of smaller panels. They scroll as one.
func (m *model) drawCosts(place area) []line {
	const leastChart, mostChart = 10, 24
	var names []line
	for _, days := range costPeriods {
		names = append(names, faint.of(figure.Counted(days, "day")))
	}
	inner := place.inner()
	chart := panel{title: m.tabStrip(names, m.period, place, func(i int) { m.period = i }), note: faint.of("an estimate at API prices")}
	switch {
	case !m.costs.of(fmt.Sprint(costPeriods[m.period])):
		chart.body = faint.wrap("Reading the logs…", inner.width)
		return chart.draw(place)
	case m.costs.err != nil:
		chart.body = danger.wrap(m.costs.err.Error(), inner.width)
		return chart.draw(place)
	}
	report := &m.costs.value
	chart.body = m.totals(report, inner.width)
	if len(report.Unpriced) > 0 {
		chart.body = append(chart.body, warning.wrap("Left out for want of a price: "+strings.Join(report.Unpriced, ", ")+
			". Add one under 'prices' in config.yaml.", inner.width)...)
	}
	room := inner.height - len(chart.body)
	below := m.costPanels(report, place.width, room-mostChart)
	rows := max(room-len(below), min(room, leastChart))
	if len(report.Rows) == 0 {
		chart.body = append(chart.body, centred(area{width: inner.width, height: rows},
			faint.wrap("No log has any usage in these days.", inner.width))...)
	} else {
		chart.body = append(chart.body, dayChart(dailyCosts(report), inner.width, rows)...)
	}
	var window panel
	whole := append(chart.draw(area{width: place.width, height: inner.height - room + rows + panelEnds}), below...)
	m.pageScroll.show(&window, pageOf(whole), place.height)
	if window.first > 0 {
		m.drawn.zones = nil
	}
	return window.body
}

// costPanels list more groups where there is room.
func (m *model) costPanels(report *api.Report, width, room int) (lines []line) {
	const leastColumn, mostColumns, leastGroups = 46, 3, 6
	columns, groups := min(max(width/leastColumn, 1), mostColumns), max(leastGroups, room/2)
	by := func(group func(*api.ReportRow) string) func(int) []line {
		return func(width int) []line { return shares(report, groups, width, group) }
	}
	type section struct {
		title string
		body  func(width int) []line
	}
	sections := slices.DeleteFunc([]section{
		{"By project", by(func(row *api.ReportRow) string { return path.Base(cmp.Or(row.Project, "unknown")) })},
		{"By model", by(func(row *api.ReportRow) string { return cmp.Or(row.Model, "unknown") })},
		{"By program", by(func(row *api.ReportRow) string { return row.Program })},
		{"Quota", m.quotaLines},
		{"Costliest waste", func(width int) []line { return wasteLines(report, width) }},
	}, func(s section) bool { return len(s.body(width)) == 0 })
	for row := range slices.Chunk(sections, columns) {
		rest := area{width: width}
		for _, s := range row {
			rest.height = max(rest.height, len(s.body(width))+panelEnds)
		}
		drawn := make([]line, rest.height)
		for i, s := range row {
			var part area
			part, rest = rest.splitLeft(rest.width / (len(row) - i))
			drawn = beside(drawn, panel{title: bold.of(s.title), body: s.body(part.inner().width)}.draw(part))
		}
		lines = append(lines, drawn...)
	}
	return lines
}

func (m *model) totals(report *api.Report, width int) (lines []line) {
	fact := func(value line, name string) line { return join(value, faint.of(" "+name)) }
	total := report.Total
	facts := []line{fact(bold.of(figure.Dollars(total.CostUSD)), "in all")}
	if total.UnknownDays > 0 && report.KnownSince != nil {
		facts = append(facts, faint.of("unknown before "+*report.KnownSince))
	}
	if now, before := total.CostUSD, report.Previous.CostUSD; now != nil && orZero(before) > 0 &&
		report.Previous.UnknownDays == 0 {
		facts = append(facts, fact(plain.of(fmt.Sprintf("%+.0f%%", 100*(*now / *before - 1))), "on the period before"))
	}
	if waste := total.WasteUSD; waste != nil && *waste > 0 {
		facts = append(facts, fact(warning.of("▒ "+figure.Dollars(waste)), "wasted"))
	}
	facts = append(facts, fact(plain.of(figure.Count(total.Tokens.Total())), "tokens"))
	if w := report.Waiting; w != nil && w.Waits > 0 {
		name := "spent waiting for you"
		if len(m.all.Hosts) > 0 {
			name += " on this machine"
		}
		facts = append(facts, fact(plain.of(figure.Duration(time.Duration(w.Seconds*float64(time.Second)))), name))
	}
	for _, f := range facts {
		if last := len(lines) - 1; last >= 0 && lines[last].width()+3+f.width() <= width {
			lines[last] = join(lines[last], gap(3), f)
		} else {
			lines = append(lines, f)
		}
	}
	return lines
}

func orZero(usd *float64) float64 {
	if usd == nil {
		return 0
	}
	return *usd
}

// dailyCosts has every day of the period, also those with no row.
func dailyCosts(report *api.Report) (days []dayCost) {
	first, _ := time.Parse(time.DateOnly, report.Since)
	last, _ := time.Parse(time.DateOnly, report.Until)
	places := map[string]int{}
	for day := first; !day.After(last) && len(days) < slices.Max(costPeriods[:]); day = day.AddDate(0, 0, 1) {
		places[day.Format(time.DateOnly)] = len(days)
		days = append(days, dayCost{day: day, unknown: len(days) < report.Total.UnknownDays})
	}
	for _, row := range report.Rows {
		if i, known := places[row.Day]; known {
			days[i].usd += orZero(row.CostUSD)
			days[i].wasted += orZero(row.WasteUSD)
		}
	}
	return days
}

// shares is a bar for each of the costliest groups.
func shares(report *api.Report, mostGroups, width int, group func(*api.ReportRow) string) (lines []line) {
	const costWidth = 10
	type share struct {
		name string
		usd  *float64
	}
	var all []share
	for i := range report.Rows {
		row, name := &report.Rows[i], group(&report.Rows[i])
		place := slices.IndexFunc(all, func(s share) bool { return s.name == name })
		if place < 0 {
			place, all = len(all), append(all, share{name: name})
		}
		if row.CostUSD != nil {
			all[place].usd = new(orZero(all[place].usd) + *row.CostUSD)
		}
	}
	slices.SortStableFunc(all, func(a, b share) int { return cmp.Compare(orZero(b.usd), orZero(a.usd)) })
	if len(all) > mostGroups {
		rest := share{fmt.Sprintf("%d others", len(all)-mostGroups+1), new(0.0)}
		for _, s := range all[mostGroups-1:] {
			*rest.usd += orZero(s.usd)
		}
		all = append(all[:mostGroups-1], rest)
	}
	nameWidth := min(width*2/5, 26)
	for _, s := range all {
		bar := gauge(orZero(s.usd)/max(orZero(report.Total.CostUSD), 0.01), max(width-nameWidth-costWidth-1, 0), accent)
		lines = append(lines, join(plain.of(s.name).fit(nameWidth), gap(1), bar, plain.of(figure.Dollars(s.usd)).fitRight(costWidth)))
	}
	return lines
}

func (m *model) quotaLines(width int) (lines []line) {
	const tailWidth = 20
	nameWidth := 11
	for _, q := range m.quotas() {
		nameWidth = max(nameWidth, min(plain.of(quotaName(q)).width()+1, width-tailWidth))
	}
	for _, q := range m.quotas() {
		share, resets := q.UsedPercent/100, ""
		if q.Resets != nil {
			resets = " resets " + figure.Duration(q.Resets.Sub(m.now()))
		}
		lines = append(lines, join(plain.of(quotaName(q)).fit(nameWidth), gauge(share, max(width-nameWidth-tailWidth+1, 0), fullness(share)),
			plain.of(percent(share)).fitRight(5), faint.of(resets)))
	}
	return lines
}

func wasteLines(report *api.Report, width int) (lines []line) {
	const mostEpisodes = 5
	for _, e := range report.Episodes[:min(len(report.Episodes), mostEpisodes)] {
		what := dotted(warning.of(e.Check), plain.of(path.Base(e.Project)), faint.of(stepRange([]int{e.FirstStep, e.LastStep})))
		lines = append(lines, spread(what, plain.of(figure.Dollars(&e.CostUSD)), width))
	}
	return lines
}
