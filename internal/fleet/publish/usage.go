package publish

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"agentwatch/internal/fleet"
	"agentwatch/internal/pause"
	"agentwatch/internal/store"
	"agentwatch/internal/text/secret"
)

const (
	checkUsageEvery = 5 * time.Second
	storePatience   = 2 * time.Second
	// usageReach is how far back usage is published.
	usageReach = 366 * 24 * time.Hour
)

// publishUsage sends each hour's totals whole, so sending one again counts nothing twice.
func (p *Publisher) publishUsage(ctx context.Context, link *fleet.Link) error {
	hours, err := openMirror(ctx, link, fleet.UsageStream, fleet.UsageOf(link.Name))
	if err != nil {
		return err
	}
	defer hours.close()
	var mark store.UsageMark
	for published := ""; ctx.Err() == nil; pause.For(ctx, checkUsageEvery) {
		stamp := store.Stamp(p.machine.Dirs.State)
		if hours.takeOverwritten() {
			mark = store.UsageMark{}
		} else if stamp == published {
			p.note(partUsage, nil)
			continue
		}
		changed, next, err := p.usageAfter(ctx, mark)
		if err != nil {
			continue // the store's fault is a problem of its own
		}
		for _, hour := range slices.Backward(slices.SortedFunc(maps.Keys(changed), time.Time.Compare)) {
			if err := put(ctx, hours, fleet.UsageInHour(link.Name, hour), changed[hour]); err != nil {
				return err
			}
		}
		mark, published = next, stamp
		p.note(partUsage, nil)
	}
	return context.Cause(ctx)
}

// usageAfter gives the totals of every hour that may have changed since a mark.
func (p *Publisher) usageAfter(
	ctx context.Context, mark store.UsageMark,
) (map[time.Time]fleet.Usage, store.UsageMark, error) {
	db, err := store.OpenWithPatience(ctx, p.machine.Dirs.State, storePatience)
	if err != nil {
		return nil, mark, err
	}
	defer db.Close()
	from, next, err := db.UsageChangedSince(ctx, mark)
	if err != nil || next == mark {
		return nil, mark, err
	}
	now := time.Now()
	if oldest := now.Add(-usageReach); from.Before(oldest) {
		from = oldest
	}
	emptied, err := db.EmptiedSince(ctx, from)
	if err != nil {
		return nil, mark, err
	}
	first, err := db.FirstUsage(ctx)
	if err != nil {
		return nil, mark, err
	}
	hours := map[time.Time][]fleet.Total{}
	for _, quarter := range emptied {
		hours[quarter.UTC().Truncate(time.Hour)] = []fleet.Total{} // in place of what the hub holds
	}
	err = db.EachSpending(ctx, from.Truncate(time.Hour), now.Add(usageReach), nil, func(spent store.Spending) {
		hour := spent.Time.UTC().Truncate(time.Hour)
		hours[hour] = append(hours[hour], fleet.Total{
			Quarter: spent.Time.UTC(), Program: spent.Session.Program, Session: spent.Session.ID,
			Project: secret.Mask(spent.Session.Project), Model: secret.Mask(spent.Model),
			Fast: spent.Tier.Fast, Regional: spent.Tier.Regional, PromptSize: spent.PromptSize,
			Tokens: spent.Usage, CacheWriteHour: spent.Usage.CacheWriteHour, LoggedUSD: spent.LoggedUSD,
		})
	})
	messages := make(map[time.Time]fleet.Usage, len(hours))
	for hour, totals := range hours {
		slices.SortStableFunc(totals, func(a, b fleet.Total) int {
			return cmp.Or(a.Quarter.Compare(b.Quarter), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Model, b.Model))
		})
		messages[hour] = fleet.Usage{Totals: totals, First: first.UTC()}
	}
	return messages, next, err
}
