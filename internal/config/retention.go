package config

import "time"

// Retention says how much the database keeps.
type Retention struct {
	EventDays int `yaml:"event_days"`
	Events    int `yaml:"events"`
	// UsageDays is 0 to keep tokens, waste and waiting for good.
	UsageDays int `yaml:"usage_days"`
}

func (r Retention) validate() error {
	switch {
	case r.EventDays < 1 || r.EventDays > MostDays:
		return Invalid("retention.event_days", "expected a number of days from 1 to %d", MostDays)
	case r.Events < 1:
		return Invalid("retention.events", "expected 1 or more")
	case r.UsageDays > MostDays:
		return Invalid("retention.usage_days", "expected at most %d days, or 0 to keep usage for good", MostDays)
	}
	return nil
}

// EventsFrom is the time of the oldest event to keep.
func (r Retention) EventsFrom(now time.Time) time.Time { return now.AddDate(0, 0, -r.EventDays) }

// UsageFrom is the midnight from which usage is kept, so that no day is left in part. ok is false if all of it is.
func (r Retention) UsageFrom(now time.Time) (from time.Time, ok bool) {
	return time.Date(now.Year(), now.Month(), now.Day()-r.UsageDays, 0, 0, 0, 0, now.Location()), r.UsageDays > 0
}
