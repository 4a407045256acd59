package screen

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// maxMotionLines is how many written lines above the box are watched for a spinner or a timer.
const maxMotionLines = 6

// Timer is a duration shown in or near the box. It is a sign of work if it ticks.
type Timer struct {
	Value time.Duration
	// InFooter is set under the box, where users keep timers of their own.
	InFooter bool
	// row counts from the end of the screen.
	row int
}

// spinner is a mark before some words in or near the box. It is a sign of work if it turns.
type spinner struct {
	mark, words string
	row         int
}

var (
	// The first group is a word that makes the duration a result.
	duration     = text.LazyRegexp(`(?:^|(ed for |[Tt]ook )|[^\w.:])((?:\d+h ?)?(?:\d+m ?)?\d+(?:\.\d)?s)\b( ago)?`)
	minutesColon = text.LazyRegexp(`(?:^|[ (\[])(\d\d?):(\d\d)(?:$|[ )\]])`)
	markedWords  = text.LazyRegexp(`(?:^|[ ─━│┃])([^\s\pL\pN─━│┃]{1,12}) +(\pL+)`)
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
		for _, value := range durationsIn(l.text, inFooter) {
			reading.Timers = append(reading.Timers, Timer{Value: value, InFooter: inFooter, row: row})
		}
		for _, found := range markedWords().FindAllStringSubmatch(l.text, -1) {
			if isSpinnerMark(found[1]) {
				reading.spinners = append(reading.spinners, spinner{mark: found[1], words: found[2], row: row})
			}
		}
	}
}

// durationsIn reads "1m 5s" and, outside the footer, where it would be a clock, "1:05".
func durationsIn(text string, inFooter bool) []time.Duration {
	var values []time.Duration
	add := func(written string) {
		if value, err := time.ParseDuration(strings.ReplaceAll(written, " ", "")); err == nil {
			values = append(values, value)
		}
	}
	for _, found := range duration().FindAllStringSubmatch(text, -1) {
		if found[1] == "" && found[3] == "" {
			add(found[2])
		}
	}
	if found := minutesColon().FindStringSubmatch(text); found != nil && !inFooter && !strings.Contains(text, "ed for ") {
		add(found[1] + "m" + found[2] + "s")
	}
	return values
}

// spinnerMarks are those of the usual spinners, beside braille.
const spinnerMarks = `|/-\·•◦∙●○◎◉◐◑◒◓◴◵◶◷◜◝◞◟◠◡✢✳✶✻✽*.⬝■🌑🌒🌓🌔🌕🌖🌗🌘▖▘▝▗`

var braille = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x2800, Hi: 0x28ff, Stride: 1}}}

func isSpinnerMark(mark string) bool {
	return !strings.ContainsFunc(mark, func(r rune) bool {
		return !unicode.Is(braille, r) && !strings.ContainsRune(spinnerMarks, r)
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
	return r.atRestSince(earlier) && r.Progress == earlier.Progress && slices.ContainsFunc(r.spinners, func(now spinner) bool {
		return !slices.Contains(earlier.spinners, now) && slices.ContainsFunc(earlier.spinners, func(before spinner) bool {
			return before.row == now.row && before.words == now.words && !slices.Contains(r.spinners, before)
		})
	})
}
