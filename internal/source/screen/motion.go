package screen

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

const (
	// maxMotionLines is how many written lines above the box are watched for a spinner or a timer.
	maxMotionLines = 6
	// A spinner may have a separator beside it.
	maxSpinnerPieces = 2
	maxSpinnerWidth  = 12
)

// Timer is a duration shown in or near the box. It is a sign of work if it ticks.
type Timer struct {
	Value time.Duration
	// InFooter is set under the box, where users keep timers of their own.
	InFooter bool
	// MayBeClock is set for "00:12:07", which is also a time of day.
	MayBeClock bool
	// row counts from the end of the screen.
	row int
}

// markedLine is a line in or near the box. It has a spinner if its marks change while its words stay.
type markedLine struct {
	marks, words string
	row          int
}

const (
	hoursUnit   = `(?:h|hrs?|hours?)`
	minutesUnit = `(?:m|mins?|minutes?)`
	secondsUnit = `(?:ms|s|secs?|seconds?)`
	// notATurn comes before a duration that is a result, or the age of something other than a turn.
	notATurn = `(?i:ed for|\btook|\b(?:idle(?: for)?|last \w+|session|uptime):?) `
)

var (
	duration = text.LazyRegexp(`(?:^|(` + notATurn + `)|[^\w.:]|\pL:)((?:\d+ ?` + hoursUnit + ` ?)?(?:\d+ ?` +
		minutesUnit + ` ?)?\d+(?:\.\d+)? ?` + secondsUnit + `)\b( ago)?`)
	durationWithColons = text.LazyRegexp(`(?:^|(` + notATurn + `)|[^\w.:])(0?0:)?(\d\d?):(\d\d)(?:$|[^\w:])`)
	longUnit           = text.LazyRegexp(`([hms])[a-z]{2,}|(h)r| `)
	// notMarks are gauges with their percentage, numbers with their sign, words and rules.
	notMarks = text.LazyRegexp(`(?:[^\s\pL\pN]{2,} ?)?\d[\d.]*%(?: ?[^\s\pL\pN]{2,})?|[↑↓]?\d[\d.]*|[\pL─━│┃]+`)
)

// addMotion notes what would move if the program were at work, for a later frame to be compared with.
func (v *view) addMotion(reading *Reading) {
	reading.Progress = wordsAtEnd(v.history)
	near, footer := slices.Clone(lastWritten(v.history, maxMotionLines)), maxLines+1
	if status := v.region(regionStatus); status != nil && len(near) > 0 && status.lines[0].number < near[0].number {
		near = append(near, status.lines[0])
	}
	if b := v.box; b != nil {
		near, footer = append(near, v.lines[b.start:]...), v.lines[0].number+b.bottom+1
	}
	for _, l := range near {
		if l.blank() || v.def.Layout.NotWork.matchesLine(l) {
			continue
		}
		row, inFooter := len(v.screen.lines)-l.number, l.number >= footer
		reading.Timers = append(reading.Timers, timersIn(l.text, row, inFooter)...)
		if marks, isPicture := spinnerMarksIn(l.text); !isPicture && !isEdgeOfPicture(l, near) {
			reading.marked = append(reading.marked, markedLine{marks: marks, words: wordsAtEnd([]line{l}), row: row})
		}
	}
}

// timersIn reads "1m 5s", "65 seconds", "00:01:05" and, outside the footer, where it would be a clock, "1:05".
func timersIn(text string, row int, inFooter bool) []Timer {
	var timers []Timer
	add := func(written string, mayBeClock bool) {
		if value, err := time.ParseDuration(longUnit().ReplaceAllString(written, "$1$2")); err == nil {
			timers = append(timers, Timer{Value: value, InFooter: inFooter, MayBeClock: mayBeClock, row: row})
		}
	}
	for _, found := range duration().FindAllStringSubmatch(text, -1) {
		if found[1] == "" && found[3] == "" {
			add(found[2], false)
		}
	}
	for _, found := range durationWithColons().FindAllStringSubmatch(text, -1) {
		if hasHours := found[2] != ""; found[1] == "" && (hasHours || !inFooter) {
			add(found[3]+"m"+found[4]+"s", hasHours)
		}
	}
	return timers
}

// spinnerMarks are those of the usual spinners, beside the ranges below.
const spinnerMarks = `|/-\·•∙⋅*.…⬝`

// spinnerRanges are arrows, blocks and shapes, stars, braille, and moons and clock faces.
var spinnerRanges = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: '←', Hi: '↙', Stride: 1}, {Lo: '▀', Hi: '◿', Stride: 1}, {Lo: '✢', Hi: '❋', Stride: 1},
		{Lo: 0x2800, Hi: 0x28ff, Stride: 1},
	},
	R32: []unicode.Range32{{Lo: '🌑', Hi: '🌘', Stride: 1}, {Lo: '🕐', Hi: '🕧', Stride: 1}},
}

func isSpinnerMark(r rune) bool {
	return unicode.Is(spinnerRanges, r) || strings.ContainsRune(spinnerMarks, r)
}

// spinnerMarksIn gives the marks of a line that could be a spinner's. Many in a row are part of a picture, such as a
// logo, which may move while the program rests.
func spinnerMarksIn(text string) (marks string, isPicture bool) {
	for _, run := range notMarks().Split(text, -1) {
		if !strings.ContainsFunc(run, isSpinnerMark) {
			continue
		}
		pieces := slices.DeleteFunc(strings.Fields(run), func(piece string) bool {
			return !strings.ContainsFunc(piece, isSpinnerMark)
		})
		if len(pieces) > maxSpinnerPieces || textWidth(strings.Join(pieces, "")) > maxSpinnerWidth {
			return "", true
		}
		marks += strings.TrimSpace(run)
	}
	return marks, false
}

// isEdgeOfPicture reports whether a line and one next to it have marks but no words.
func isEdgeOfPicture(l line, near []line) bool {
	isDrawing := func(l line) bool {
		return !l.rule() && strings.ContainsFunc(l.text, isSpinnerMark) && !strings.ContainsFunc(l.text, unicode.IsLetter)
	}
	return isDrawing(l) && slices.ContainsFunc(near, func(other line) bool {
		return (other.number == l.number-1 || other.number == l.number+1) && isDrawing(other)
	})
}

// atRestSince reports whether both readings are idle with one draft. Typing moves the screen too.
func (r Reading) atRestSince(earlier Reading) bool {
	return r.State == agent.Idle && earlier.State == agent.Idle && r.BoxText == earlier.BoxText
}

// GrewFrom reports whether text was added to the history since an earlier idle reading of the same pane.
func (r Reading) GrewFrom(earlier Reading) bool {
	// A hint that fades only takes text away.
	return r.atRestSince(earlier) && r.Weak && earlier.Weak && !strings.HasPrefix(earlier.Progress, r.Progress)
}

// TickedFrom gives the timers that have gone forward by about the time between two idle readings.
func (r Reading) TickedFrom(earlier Reading, passed time.Duration) []Timer {
	if !r.atRestSince(earlier) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Timers), func(now Timer) bool {
		return slices.Contains(earlier.Timers, now) || !slices.ContainsFunc(earlier.Timers, func(before Timer) bool {
			step := now.Value - before.Value
			return before.row == now.row && step > 0 && (step-passed).Abs() < 2*time.Second
		})
	})
}

// TurnedFrom reports whether a spinner has turned between two idle readings, with the history above it as it was.
func (r Reading) TurnedFrom(earlier Reading) bool {
	hasTurned := func(now markedLine) bool {
		return slices.ContainsFunc(earlier.marked, func(before markedLine) bool {
			return before.row == now.row && before.words == now.words && before.marks != now.marks
		})
	}
	return r.atRestSince(earlier) && r.Progress == earlier.Progress && slices.ContainsFunc(r.marked, hasTurned)
}
