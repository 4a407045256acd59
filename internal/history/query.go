package history

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/config"
)

// DefaultDays is the length of a report's period unless it is given.
const DefaultDays = 7

// Query is a request for a report, as its user wrote it.
type Query struct {
	By                     []string
	Since, Until, Timezone string
	Days                   int
	DaysGiven              bool
}

// Parse checks the query. Its errors name the flags of the report command.
func (q Query) Parse(now time.Time) ([]Dimension, Period, error) {
	by, err := q.dimensions()
	if err != nil {
		return nil, Period{}, err
	}
	period, err := q.period(now)
	return by, period, err
}

// DimensionNames lists the dimensions for a person.
func DimensionNames() string {
	var names []string
	for _, dimension := range Dimensions {
		names = append(names, string(dimension))
	}
	return strings.Join(names, ", ")
}

func (q Query) dimensions() ([]Dimension, error) {
	var by []Dimension
	for _, name := range q.By {
		dimension := Dimension(strings.ToLower(strings.TrimSpace(name)))
		if !slices.Contains(Dimensions, dimension) {
			return nil, fmt.Errorf("--by cannot group by %q; use any of %s", name, DimensionNames())
		}
		if !slices.Contains(by, dimension) {
			by = append(by, dimension)
		}
	}
	return by, nil
}

// period takes any two of --since, --until and --days.
func (q Query) period(now time.Time) (period Period, err error) {
	period.Zone = now.Location()
	if q.Timezone != "" {
		if period.Zone, err = time.LoadLocation(q.Timezone); err != nil {
			return period, fmt.Errorf("--timezone %q is not a known time zone; use a name such as UTC or Europe/Paris", q.Timezone)
		}
	}
	if q.Days < 1 || q.Days > config.MostDays {
		return period, fmt.Errorf("--days %d is out of range; give a number from 1 to %d", q.Days, config.MostDays)
	}
	if q.DaysGiven && q.Since != "" && q.Until != "" {
		return period, errors.New("--since and --until already fix the period; leave out --days")
	}
	if period.Last, err = dateFlag("--until", q.Until, DateOf(now, period.Zone)); err != nil {
		return period, err
	}
	if period.First, err = dateFlag("--since", q.Since, period.Last.AddDate(0, 0, 1-q.Days)); err != nil {
		return period, err
	}
	if q.DaysGiven && q.Since != "" {
		period.Last = period.First.AddDate(0, 0, q.Days-1)
	}
	if period.First.After(period.Last) {
		return period, fmt.Errorf("--since %s is after the last day, %s; give an earlier --since or a later --until",
			q.Since, period.Last.Format(time.DateOnly))
	}
	return period, nil
}

func dateFlag(flag, value string, fallback time.Time) (time.Time, error) {
	if value == "" {
		return fallback, nil
	}
	for _, layout := range []string{"2006-1-2", "20060102"} {
		if date, err := time.Parse(layout, value); err == nil {
			return date, nil
		}
	}
	return time.Time{}, fmt.Errorf("%s %q is not a date; write it as 2026-12-01", flag, value)
}
