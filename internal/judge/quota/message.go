package quota

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

func lazily(expression string) func() *regexp.Regexp {
	return text.LazyRegexp(`(?i)` + expression)
}

// longestWait is beyond any limit's period. A figure that resets later is misread, and would stand for ever.
const longestWait = 40 * day

const (
	resetWords = `\b(?:resets?|try again) `
	modelName  = `\b((?-i:[A-Z])[a-z]+(?: [\d.]+)?)`
)

// generalWords may stand where a model's name does.
var generalWords = []string{"usage", "session", "weekly", "your", "the", "claude", "codex", "rate"}

var (
	// A rate limit, which passes in seconds, is not a quota.
	limitReached = lazily(`(?:hit|reached) your (?:(usage|session|weekly|5-hour) )?limit|\b(usage|session|weekly|5-hour) limit reached`)
	// namedLimit is a limit with a pool of its own, whose name begins with a capital unless it follows "for".
	namedLimit = lazily(`(?:hit|reached) your (?:usage limit for (\S.{0,59}?)\.(?:\s|$)|` + modelName + ` (?:weekly )?limit)|` +
		modelName + ` weekly limit reached`)
	resetStamp = lazily(`\|(\d{10})\b`)
	resetWait  = lazily(resetWords + `in ((?:\d+ ?[dhms][a-z]*[, ]*)+)`)
	waitPart   = lazily(`(\d+) ?([dhms])`)
	resetClock = lazily(resetWords + `(?:at |on )?(?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`)
)

// FromFailure reads a failed request that says that a usage limit is reached, and until when. A time that names no
// zone is in the given one.
func FromFailure(failure agent.APIError, zone *time.Location) (agent.Quota, bool) {
	reached := limitReached().FindStringSubmatch(failure.Message)
	name := limitIn(failure.Message)
	if reached == nil && name == "" || failure.Time.IsZero() {
		return agent.Quota{}, false
	}
	figure := agent.Quota{Time: failure.Time, UsedPercent: 100, Resets: resetTime(failure.Message, failure.Time.In(zone))}
	figure.Limit, figure.LimitName = strings.ToLower(name), name
	if reached != nil {
		periods := map[string]time.Duration{"session": fiveHours, "5-hour": fiveHours, "weekly": week}
		figure.Period = periods[strings.ToLower(cmp.Or(reached[1], reached[2]))]
	}
	return figure, !figure.Resets.IsZero() && figure.Resets.Sub(failure.Time).Abs() <= longestWait
}

// limitIn is the name of the limit in a message, or empty for the general one.
func limitIn(message string) string {
	if match := namedLimit().FindStringSubmatch(message); match != nil {
		if name := cmp.Or(match[1:]...); !slices.Contains(generalWords, strings.ToLower(name)) {
			return name
		}
	}
	return ""
}

func resetTime(message string, said time.Time) time.Time {
	if stamp := resetStamp().FindStringSubmatch(message); stamp != nil {
		return time.Unix(int64(number(stamp[1])), 0)
	}
	if wait := resetWait().FindStringSubmatch(message); wait != nil {
		units := map[string]time.Duration{"d": day, "h": time.Hour, "m": time.Minute, "s": time.Second}
		for _, part := range waitPart().FindAllStringSubmatch(strings.ToLower(wait[1]), -1) {
			said = said.Add(time.Duration(number(part[1])) * units[part[2]])
		}
		return said
	}
	if clock := resetClock().FindStringSubmatch(message); clock != nil {
		return nextClockTime(clock, said)
	}
	return time.Time{}
}

// nextClockTime is the first moment after said that fits a match of resetClock.
func nextClockTime(match []string, said time.Time) time.Time {
	monthName, dayOfMonth, hour, minute, half, zoneName := match[1], number(match[2]), number(match[3])%12, number(match[4]), match[5], match[6]
	if zone, err := time.LoadLocation(zoneName); zoneName != "" && err == nil {
		said = said.In(zone)
	}
	if strings.EqualFold(half, "pm") {
		hour += 12
	}
	month, years, days := said.Month(), 0, 1
	if monthName == "" {
		dayOfMonth = said.Day()
	} else {
		named, err := time.Parse("Jan", monthName)
		if err != nil {
			return time.Time{}
		}
		month, years, days = named.Month(), 1, 0
	}
	resets := time.Date(said.Year(), month, dayOfMonth, hour, minute, 0, 0, said.Location())
	if said.Sub(resets) > sameReset {
		return resets.AddDate(years, 0, days)
	}
	return resets
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // a part that is left out is 0
	return n
}
