package view

import (
	"context"
	"time"

	"agentwatch/internal/config"
	"agentwatch/internal/fleet"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/store"
)

// mostDaysNamed is the longest period whose days are asked for one by one. For a longer one, all usage is read.
const mostDaysNamed = 100

// AddUsage adds what the other machines have spent to a report, at this machine's prices.
func (v *View) AddUsage(ctx context.Context, report *history.Report, prices *cost.Table) error {
	const day = 24 * time.Hour
	report.Host = v.Self
	reading := fleet.Reading{Stream: fleet.UsageStream}
	if period := report.Period; 2*period.Days() <= mostDaysNamed {
		for at := period.Before().Start().Truncate(day); at.Before(period.End()); at = at.Add(day) {
			reading.Subjects = append(reading.Subjects, fleet.UsageOnDay(at))
		}
	}
	// An hour that is replaced during the reading comes twice.
	type hour struct{ host, subject string }
	hours := map[hour]fleet.Usage{}
	err := v.withLink(ctx, func(ctx context.Context, link *fleet.Link) error {
		return link.Read(ctx, reading, func(stored *fleet.Stored) bool {
			if usage, err := fleet.Decode[fleet.Usage](stored.Data); err == nil && stored.Host != v.Self && config.IsMachineName(stored.Host) {
				hours[hour{stored.Host, stored.Subject}] = usage
			}
			return true
		})
	})
	for key, usage := range hours {
		report.NoteUsageAt(usage.First)
		for _, total := range usage.Totals {
			if spent, sane := spendingOf(total); sane {
				report.Add(key.host, spent, prices)
			}
		}
	}
	return err
}

func spendingOf(total fleet.Total) (spent store.Spending, sane bool) {
	const mostTokens = 1 << 40 // so that no sum overflows
	spent = store.Spending{
		Session: store.Session{Program: total.Program, ID: total.Session, Project: total.Project},
		Model:   total.Model, Time: total.Quarter, PromptSize: total.PromptSize, Usage: total.Tokens,
		LoggedUSD: total.LoggedUSD,
	}
	spent.Tier.Fast, spent.Tier.Regional, spent.Usage.CacheWriteHour = total.Fast, total.Regional, total.CacheWriteHour
	u := spent.Usage
	return spent, min(u.Input, u.Output, u.CacheRead, u.CacheWrite, u.CacheWriteHour) >= 0 &&
		max(u.Input, u.Output, u.CacheRead, u.CacheWrite) < mostTokens && u.CacheWriteHour <= u.CacheWrite &&
		spent.LoggedUSD >= 0 && spent.LoggedUSD < mostTokens
}
