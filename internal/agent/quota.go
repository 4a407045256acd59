package agent

import (
	"cmp"
	"strings"
	"time"
)

// QuotaUse is the provider's latest figure for one of a program's usage limits. It is never an estimate.
type QuotaUse struct {
	Program string `json:"program"`
	// Account tells a second account of the program by its folder. It is empty for the usual one.
	Account string `json:"account,omitempty"`
	// Limit is the provider's id for a limit with a pool of its own, such as one model's. It is empty for the
	// general one.
	Limit string `json:"limit,omitempty"`
	// LimitName is what the provider calls that limit, if it says.
	LimitName string `json:"limit_name,omitempty"`
	// PeriodSeconds is the length of the limit's period, or 0 if the program does not say.
	PeriodSeconds int64   `json:"period_seconds,omitempty"`
	UsedPercent   float64 `json:"used_percent"`
	// Resets is nil if the program does not say.
	Resets *time.Time `json:"resets"`
	// Time is when the figure was given.
	Time time.Time `json:"time"`
}

// Period is the length of the limit's period, or 0.
func (q QuotaUse) Period() time.Duration { return time.Duration(q.PeriodSeconds) * time.Second }

// Owner names the program, with its account if that is not the usual one.
func (q QuotaUse) Owner() string {
	if q.Account == "" {
		return q.Program
	}
	return q.Program + " (" + q.Account + ")"
}

// Name is what the provider calls the limit, and empty for the general one.
func (q QuotaUse) Name() string { return cmp.Or(q.LimitName, q.Limit) }

// Pool is the owner and the name together.
func (q QuotaUse) Pool() string { return strings.TrimSpace(q.Owner() + " " + q.Name()) }
