package history

import (
	"cmp"
	"context"
	"maps"
	"time"

	"agentwatch/internal/judge/cost"
	"agentwatch/internal/store"
)

// Tab sums the stored usage from a moment on, again and again. It is not safe for concurrent use.
type Tab struct {
	Opened time.Time

	// first is the usage before the next quarter of an hour, which only a search of all responses gives. It is kept,
	// for as long as the prices are, once every log of that time has been indexed.
	first    map[Key]cost.Sum
	pricedBy *cost.Table
}

// Sum groups by program and model.
func (t *Tab) Sum(ctx context.Context, db *store.Store, prices *cost.Table, now time.Time) (map[Key]cost.Sum, error) {
	const quarter = 15 * time.Minute
	addTo := func(sums map[Key]cost.Sum) func(store.Spending) {
		return func(spent store.Spending) {
			key := Key{Program: spent.Session.Program, Model: cmp.Or(spent.Model, cost.UnknownModel)}
			usd, priced := priceOf(spent, prices)
			sum := sums[key]
			sum.Add(spent.Model, spent.Usage, usd, priced)
			sums[key] = sum
		}
	}
	whole := t.Opened.Truncate(quarter).Add(quarter)
	if t.pricedBy != prices {
		t.first, t.pricedBy = map[Key]cost.Sum{}, nil
		if err := db.EachResponse(ctx, t.Opened, whole, addTo(t.first)); err != nil {
			return nil, err
		}
		if now.Sub(whole) > quarter {
			t.pricedBy = prices
		}
	}
	sums := maps.Clone(t.first)
	return sums, db.EachSpending(ctx, whole, now.Truncate(quarter).Add(quarter), prices.LongThresholds(), addTo(sums))
}
