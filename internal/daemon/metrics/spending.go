package metrics

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// Spending is usage by program and model.
type Spending = map[history.Key]cost.Sum

const (
	mostModels     = 32
	mostModelWidth = 64
	// recountAfter keeps an eager scraper off the store, which is no more often written to.
	recountAfter = 4 * time.Second
)

// ledger turns the store's sums into counters. It adds only what they have grown by, so neither a new price nor a
// history that has been moved away makes one fall.
type ledger struct {
	lock                  sync.Mutex
	tokens, usd, unpriced *family
	models                bounded
	last                  Spending
	prices                *cost.Table
	read                  time.Time
}

func newLedger() *ledger {
	return &ledger{
		models:   bounded{most: mostModels},
		tokens:   counter("agentwatch_tokens_total", "Tokens used.", "program", "model", "kind"),
		usd:      counter("agentwatch_cost_usd_total", "What the tokens that have a price cost at API prices, in US dollars.", "program", "model"),
		unpriced: counter("agentwatch_unpriced_tokens_total", "Tokens that are left out of the cost, as their model has no price.", "program", "model"),
	}
}

// write gives the counters as they stood even if the store fails.
func (l *ledger) write(ctx context.Context, out *bytes.Buffer, options Options) (err error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if now := options.Now(); now.Sub(l.read) >= recountAfter {
		if err = l.recount(ctx, options); err == nil {
			l.read = now
		}
	}
	for _, f := range []*family{l.tokens, l.usd, l.unpriced} {
		f.write(out)
	}
	return err
}

func (l *ledger) recount(ctx context.Context, options Options) error {
	prices := options.Prices()
	l.prices = cmp.Or(l.prices, prices)
	spent, err := options.Spent(ctx, l.prices)
	if err != nil {
		return err
	}
	l.addGrowth(spent)
	if prices == l.prices {
		return nil
	}
	// New prices apply from here on, so all that has been counted is priced again only to measure from.
	repriced, err := options.Spent(ctx, prices)
	if err != nil {
		return err
	}
	for key, sum := range repriced {
		sum.Usage = spent[key].Usage
		repriced[key] = sum
	}
	l.last, l.prices = repriced, prices
	return nil
}

func (l *ledger) addGrowth(spent Spending) {
	largestFirst := func(a, b history.Key) int { return cmp.Compare(spent[b].Usage.Total(), spent[a].Usage.Total()) }
	for _, key := range slices.SortedFunc(maps.Keys(spent), largestFirst) {
		sum, before := spent[key], l.last[key]
		model := l.models.of(text.Fit(secret.Line(key.Model), mostModelWidth))
		grown := sum.Usage.Max(before.Usage).Minus(before.Usage)
		for kind, count := range map[string]int64{"input": grown.Input, "output": grown.Output, "cache_read": grown.CacheRead, "cache_write": grown.CacheWrite} {
			l.tokens.add(float64(count), key.Program, model, kind)
		}
		if sum.USD() == nil {
			l.unpriced.add(float64(grown.Total()), key.Program, model)
		} else {
			l.usd.add(max(sum.KnownUSD()-before.KnownUSD(), 0), key.Program, model)
		}
	}
	l.last = spent
}
