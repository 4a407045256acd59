// Package quota keeps the providers' own figures for usage limits, and says when a limit or a budget is running out.
package quota

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

const (
	fiveHours = 5 * time.Hour
	day       = 24 * time.Hour
	week      = 7 * day
	// sameReset covers the jitter of a time that is given as a wait, or rounded for a message.
	sameReset = 15 * time.Minute
)

// Figures holds the latest figure for each account, limit and period. The zero value is empty.
type Figures struct{ known []agent.QuotaUse }

// Restore takes saved figures. They win over those that an idle session has repeated meanwhile, but not over newer ones.
func (f *Figures) Restore(saved []agent.QuotaUse) {
	noted := f.known
	f.known = saved
	for _, use := range noted {
		f.note(use, true)
	}
}

// Note takes a figure, and reports whether that changed anything. One that mayBeStale, as from the status line of an
// idle session, never takes the place of a higher one or of a later period's.
func (f *Figures) Note(program string, figure agent.Quota, mayBeStale bool) bool {
	if !(figure.UsedPercent >= 0) || figure.Period < 0 {
		return false
	}
	use := agent.QuotaUse{
		Program: program, Account: figure.Account, Limit: figure.Limit, LimitName: figure.LimitName,
		PeriodSeconds: int64(figure.Period / time.Second), UsedPercent: min(figure.UsedPercent, 100), Time: figure.Time,
	}
	if !figure.Resets.IsZero() {
		use.Resets = new(figure.Resets.Truncate(time.Second))
	}
	return f.note(use, mayBeStale)
}

func (f *Figures) note(use agent.QuotaUse, mayBeStale bool) bool {
	if expired(use, use.Time) {
		return false
	}
	i := f.place(use)
	if i < 0 {
		f.known = append(f.known, use)
		return true
	}
	old := f.known[i]
	if use.PeriodSeconds == 0 { // a message, which knows less of the limit
		use.PeriodSeconds, use.Limit = old.PeriodSeconds, old.Limit
	}
	use.LimitName = cmp.Or(use.LimitName, old.LimitName)
	stale := use.UsedPercent < old.UsedPercent && !expired(old, use.Time)
	switch {
	case resetTogether(use, old):
		use.Resets = old.Resets
	case use.Resets != nil && old.Resets != nil:
		stale = use.Resets.Before(*old.Resets)
	}
	if use.Time.Before(old.Time) || mayBeStale && stale {
		return false
	}
	f.known[i] = use
	return use.UsedPercent != old.UsedPercent || use.Resets != old.Resets || expired(old, use.Time)
}

// place finds the limit that a figure is for. A message that names no period means the one that resets when it says.
func (f *Figures) place(use agent.QuotaUse) int {
	for _, fits := range []func(old agent.QuotaUse) bool{
		func(old agent.QuotaUse) bool { return sameLimit(use, old) && old.PeriodSeconds == use.PeriodSeconds },
		func(old agent.QuotaUse) bool { // a message that names nothing, after the figure of the pool that ran out
			return use.PeriodSeconds == 0 && use.Limit == "" && old.UsedPercent >= 100 && resetTogether(use, old)
		},
		func(old agent.QuotaUse) bool {
			return sameLimit(use, old) && (use.PeriodSeconds == 0 || old.PeriodSeconds == 0) && resetTogether(use, old)
		},
	} {
		for i, old := range f.known {
			if old.Program == use.Program && old.Account == use.Account && fits(old) {
				return i
			}
		}
	}
	return -1
}

// sameLimit also goes by name, as that is all that a message gives.
func sameLimit(a, b agent.QuotaUse) bool {
	return a.Limit == b.Limit || strings.EqualFold(a.Name(), b.Limit) || strings.EqualFold(a.Limit, b.Name())
}

func resetTogether(a, b agent.QuotaUse) bool {
	return a.Resets != nil && b.Resets != nil && a.Resets.Sub(*b.Resets).Abs() <= sameReset
}

func expired(use agent.QuotaUse, now time.Time) bool {
	if use.Resets != nil {
		return !now.Before(*use.Resets)
	}
	return now.Sub(use.Time) > cmp.Or(use.Period(), fiveHours)
}

// Current lists the figures whose period has not ended, by program, account, limit and period.
func (f *Figures) Current(now time.Time) []agent.QuotaUse {
	current := slices.DeleteFunc(slices.Clone(f.known), func(use agent.QuotaUse) bool { return expired(use, now) })
	slices.SortFunc(current, func(a, b agent.QuotaUse) int {
		return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Account, b.Account),
			cmp.Compare(a.Limit, b.Limit), cmp.Compare(a.PeriodSeconds, b.PeriodSeconds))
	})
	return current
}

// Cycle names a limit from one reset to the next.
func Cycle(use agent.QuotaUse) string {
	pool := strings.ToLower(use.Pool())
	if use.Resets != nil {
		return fmt.Sprintf("%s until %d", pool, use.Resets.Unix())
	}
	return fmt.Sprintf("%s %s from %d", pool, use.Period(), use.Time.Truncate(cmp.Or(use.Period(), fiveHours)).Unix())
}

// Level is the highest of the thresholds 80, 95 and 100 that a quota has reached, or 0.
func Level(use agent.QuotaUse) int {
	for _, threshold := range []int{100, 95, 80} {
		if use.UsedPercent >= float64(threshold) {
			return threshold
		}
	}
	return 0
}

// BudgetLevel is the highest threshold that spending has reached: 80, 100 and each further 25 per cent, or 0.
func BudgetLevel(spent, limit float64) int {
	const advice, stride, most = 80, 25, 1e9
	if limit <= 0 {
		return 0
	}
	switch percent := int(min(100*spent/limit+1e-9, most)); {
	case percent < advice:
		return 0
	case percent < 100:
		return advice
	default:
		return percent - percent%stride
	}
}

// Describe words a figure, with its times in the zone of now.
func Describe(use agent.QuotaUse, now time.Time) string {
	words := fmt.Sprintf("%s has used %.0f%% of its %s", use.Owner(), math.Floor(use.UsedPercent), limitName(use))
	if use.UsedPercent >= 100 {
		words = fmt.Sprintf("%s has reached its %s", use.Owner(), limitName(use))
	}
	if use.Resets == nil {
		return words + "."
	}
	layout := "at 15:04"
	if use.Resets.Sub(now) > day/2 {
		layout = "on Mon 2 Jan at 15:04"
	}
	return words + ", which resets " + use.Resets.In(now.Location()).Format(layout) + "."
}

func limitName(use agent.QuotaUse) string {
	var period string
	switch hours := int(use.Period().Round(time.Hour).Hours()); {
	case hours == 0 && use.Name() == "":
		period = "usage"
	case hours == 0:
	case hours == int(week.Hours()):
		period = "weekly"
	case hours%24 == 0:
		period = fmt.Sprintf("%d-day", hours/24)
	default:
		period = fmt.Sprintf("%d-hour", hours)
	}
	return strings.TrimSpace(period+" "+use.Name()) + " limit"
}
