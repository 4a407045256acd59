package tui

import (
	"math"
	"strings"
	"time"

	"agentwatch/internal/text/figure"
)

// dayCost is one bar. What was wasted is a part of the whole.
type dayCost struct {
	day         time.Time
	usd, wasted float64
	// unknown is set for a day before the oldest log.
	unknown bool
}

// dayChart draws a bar for each day, or for each few where they would not fit, with the latest at the right.
func dayChart(days []dayCost, width, height int) (lines []line) {
	const axisWidth, widestBar = 10, 9
	rows, room := height-3, width-axisWidth // one for the figures on top, and two for the axis
	if rows < 1 || room < 1 || len(days) == 0 {
		return nil
	}
	perBar := (len(days) + room - 1) / room
	days = merged(days, perBar)
	stride := room / len(days)
	bar := min(max(stride-max(stride/4, 1), 1), widestBar)
	peak := 0.01
	for _, d := range days {
		peak = max(peak, d.usd)
	}
	for row := rows; row >= 0; row-- {
		axis := border.of("│").fitRight(axisWidth)
		if row == rows {
			axis = gap(axisWidth)
		} else if row == rows-1 || row == rows/2-1 && rows >= 6 {
			axis = join(faint.of(figure.Dollars(new(peak*float64(row+1)/float64(rows)))), border.of("┤")).fitRight(axisWidth)
		}
		for _, d := range days {
			axis = join(axis, barCell(d, row, float64(rows)/peak, bar).centre(stride))
		}
		lines = append(lines, axis)
	}
	lines = append(lines, join(border.of("└").fitRight(axisWidth), border.repeat("─", stride*len(days))))
	var unit line
	if perBar > 1 {
		unit = faint.of(figure.Counted(perBar, "day"))
	}
	lines = append(lines, join(unit.fit(axisWidth), dayLabels(days, stride)))
	return centred(area{width: width, height: height}, lines)
}

// merged sums each few days, counted from the last.
func merged(days []dayCost, few int) []dayCost {
	bars := make([]dayCost, (len(days)+few-1)/few)
	for i, d := range days {
		bar := &bars[len(bars)-1-(len(days)-1-i)/few]
		*bar = dayCost{d.day, bar.usd + d.usd, bar.wasted + d.wasted, d.unknown}
	}
	return bars
}

// barCell is one row of a bar, counted from the bottom. The row above the bar has its figure, if that fits.
func barCell(d dayCost, row int, rowsPerDollar float64, width int) line {
	if d.unknown && row == 0 {
		if width < len("n/a") {
			return faint.of("?").centre(width)
		}
		return faint.of("n/a").centre(width)
	}
	if d.usd <= 0 {
		return gap(width)
	}
	height := max(int(math.Round(8*d.usd*rowsPerDollar)), 1)
	filled := min(height-8*row, 8)
	switch label := faint.of(figure.Dollars(&d.usd)); {
	case filled == 8 && float64(row)+0.5 <= d.wasted*rowsPerDollar:
		return warning.repeat("▒", width)
	case filled > 0:
		return accent.repeat(strings.Split(eighths, "")[filled], width)
	case filled > -8 && label.width() <= width:
		return label.centre(width)
	}
	return gap(width)
}

func dayLabels(days []dayCost, stride int) (labels line) {
	const labelWidth = len("Jan 02")
	if stride > labelWidth {
		for _, d := range days {
			labels = join(labels, faint.of(d.day.Format("Mon 2")).centre(stride))
		}
		return labels
	}
	every := (labelWidth + 1 + stride) / stride
	for last := len(days) - 1; last >= every-1; last -= every {
		labels = join(faint.of(days[last].day.Format("Jan 2")).fitRight(every*stride), labels)
	}
	return labels.fitRight(stride * len(days))
}
