package cli

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/text"
)

const (
	// topRows is how many projects, models and sessions the overview lists.
	topRows = 5
	// mostBars is the number of days past which the overview has a bar a month.
	mostBars = 62
	// widestOverview keeps a name and its figures within one look on a wide terminal.
	widestOverview = 88
	// shortSessionID is enough of an id for steps and check to find the session, also if it starts with a time.
	shortSessionID = 13
)

// chart is one part of the overview: named sums, with bars to one scale.
type chart struct {
	title string
	names []string
	sums  []cost.Sum
	// unknown counts the first rows, which are days before the oldest log.
	unknown int
}

func (c *chart) costText(row int) string {
	if row < c.unknown {
		return dollars(nil)
	}
	return costText(c.sums[row])
}

func (c *chart) add(name string, sum cost.Sum) {
	c.names, c.sums = append(c.names, text.OneLine(name)), append(c.sums, sum)
}

func (e *env) printOverview(report *history.Report) {
	top := func(title string, dimension history.Dimension, name func(history.Key) string) chart {
		c, rows := chart{title: title}, report.Rows(dimension)
		if len(rows) > topRows {
			c.title += fmt.Sprintf(" (the costliest %d of %d)", topRows, len(rows))
		}
		for _, row := range rows[:min(len(rows), topRows)] {
			c.add(name(row.Key), row.Sum)
		}
		return c
	}
	charts := []chart{calendarChart(report)}
	if programs := top("Agents", history.ByProgram, func(k history.Key) string { return k.Program }); len(programs.sums) > 1 {
		charts = append(charts, programs)
	}
	charts = append(charts,
		top("Projects", history.ByProject, func(k history.Key) string { return e.shortProject(k.Project) }),
		top("Models", history.ByModel, func(k history.Key) string { return k.Model }),
		top("Sessions", history.BySession, func(k history.Key) string {
			return ansi.Truncate(k.Session, shortSessionID, "") + " " + k.Program + " " + k.Project[strings.LastIndexAny(k.Project, `/\`)+1:]
		}),
	)
	e.printCharts(charts, report.Total.USD() == nil)
}

// shortProject keeps the end of a long path, which is the part that tells projects apart.
func (e *env) shortProject(path string) string {
	const longest = 30
	parts := strings.Split(e.tilde(path), "/")
	for len(parts) > 2 && text.Width(strings.Join(parts, "/")) > longest {
		parts = append([]string{"…"}, parts[2:]...)
	}
	return strings.Join(parts, "/")
}

func calendarChart(report *history.Report) chart {
	days := map[string]cost.Sum{}
	rows := report.Rows(history.ByDay)
	for _, row := range rows {
		days[row.Day] = row.Sum
	}
	c, layout := chart{title: "Days"}, "Mon _2 Jan"
	first, last := report.Period.First, report.Period.Last
	c.unknown = report.UnknownDays(report.Period)
	if report.Period.Days() > mostBars {
		c.title, c.unknown, layout = "Months", 0, "Jan 2006"
		first, _ = time.Parse(time.DateOnly, rows[0].Day)
		last, _ = time.Parse(time.DateOnly, rows[len(rows)-1].Day)
	}
	for date := first; !date.After(last); date = date.AddDate(0, 0, 1) {
		if len(c.names) == 0 || c.names[len(c.names)-1] != date.Format(layout) {
			c.names, c.sums = append(c.names, date.Format(layout)), append(c.sums, cost.Sum{})
		}
		c.sums[len(c.sums)-1] = c.sums[len(c.sums)-1].Plus(days[date.Format(time.DateOnly)])
	}
	return c.withGapsFolded()
}

// withGapsFolded gives a long run of empty rows one line.
func (c *chart) withGapsFolded() chart {
	const longestGap = 6 // a week's report always has all its days
	folded := chart{title: c.title}
	for first := 0; first < len(c.names); first++ {
		last := first
		for last < len(c.names) && c.sums[last].Usage.Total() == 0 {
			last++
		}
		if first < c.unknown {
			folded.unknown++
		}
		name := c.names[first]
		if last-first > longestGap {
			name, first = name+" to "+c.names[last-1], last-1
		}
		folded.names, folded.sums = append(folded.names, name), append(folded.sums, c.sums[first])
	}
	return folded
}

// printCharts aligns all charts with each other. Where nothing has a price, the bars show tokens.
func (e *env) printCharts(charts []chart, byTokens bool) {
	const indent, tokensWidth, narrowestBar = 2, len("1.23M tokens"), 8
	width := widestOverview
	if e.columns > 0 {
		width = min(e.columns, width)
	}
	var nameWidth, costWidth int
	for _, c := range charts {
		for i, name := range c.names {
			nameWidth, costWidth = max(nameWidth, text.Width(name)), max(costWidth, len(c.costText(i)))
		}
	}
	room := width - indent - costWidth - 2*columnGap
	showTokens := byTokens || room-nameWidth-columnGap-tokensWidth >= 2*narrowestBar
	if showTokens {
		room -= columnGap + tokensWidth
	}
	nameWidth = max(min(nameWidth, room-narrowestBar), 1)
	size := func(sum cost.Sum) float64 {
		if byTokens {
			return float64(sum.Usage.Total())
		}
		return sum.KnownUSD()
	}
	for n, c := range charts {
		if n > 0 {
			e.printf("\n")
		}
		e.printFacts(bold, c.title)
		var largest float64
		for _, sum := range c.sums {
			largest = max(largest, size(sum))
		}
		for i, sum := range c.sums {
			name := text.Fit(c.names[i], nameWidth)
			line := fmt.Sprintf("  %s%s  %*s", name, strings.Repeat(" ", nameWidth-text.Width(name)), costWidth,
				c.costText(i))
			if sum.Usage.Total() == 0 {
				line = e.paint(faint, line)
			} else if showTokens {
				line += e.paint(faint, fmt.Sprintf("  %*s", tokensWidth, shortCount(sum.Usage.Total())+" tokens"))
			}
			if size(sum) > 0 {
				line += "  " + e.paint(cyan, bar(size(sum)/largest, room-nameWidth))
			}
			e.printf("%s\n", e.fitLine(line))
		}
	}
}

// bar draws a share of a width to an eighth of a cell. Any share at all is visible.
func bar(share float64, width int) string {
	partial := []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	eighths := max(int(math.Round(share*float64(width*len(partial)))), 1)
	return strings.Repeat("█", eighths/len(partial)) + partial[eighths%len(partial)]
}
