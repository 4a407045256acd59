package cost

import (
	"cmp"
	"time"

	"agentwatch/internal/agent"
)

const (
	tokensPerRate = 1e6
	// hourWriteFactor times the input rate is the rate of a 1-hour cache write, unless that is stated.
	hourWriteFactor = 2
	regionalFactor  = 1.1
)

// Rates are US dollars for a million tokens. Nil means not stated.
type Rates struct {
	Input, Output, CacheRead, CacheWrite, CacheWriteHour *float64
}

// Price is what a model costs from some day on.
type Price struct {
	From time.Time
	Rates
	// Long applies to the whole of a request whose prompt is larger than LongAbove.
	Long           Rates
	LongAbove      int64
	FastMultiplier *float64
}

func (r Rates) over(base Rates) Rates {
	return Rates{
		Input:          cmp.Or(r.Input, base.Input),
		Output:         cmp.Or(r.Output, base.Output),
		CacheRead:      cmp.Or(r.CacheRead, base.CacheRead),
		CacheWrite:     cmp.Or(r.CacheWrite, base.CacheWrite),
		CacheWriteHour: cmp.Or(r.CacheWriteHour, base.CacheWriteHour),
	}
}

func (p Price) over(base Price) Price {
	return Price{
		Rates:          p.Rates.over(base.Rates),
		Long:           p.Long.over(base.Long),
		LongAbove:      cmp.Or(p.LongAbove, base.LongAbove),
		FastMultiplier: cmp.Or(p.FastMultiplier, base.FastMultiplier),
	}
}

func (r Rates) of(usage agent.Usage) float64 {
	hourRate := hourWriteFactor * *r.Input
	if r.CacheWriteHour != nil {
		hourRate = *r.CacheWriteHour
	}
	sum := float64(usage.Input) * *r.Input
	sum += float64(usage.Output) * *r.Output
	sum += float64(usage.CacheRead) * *cmp.Or(r.CacheRead, r.Input)
	sum += float64(usage.CacheWrite-usage.CacheWriteHour) * *cmp.Or(r.CacheWrite, r.Input)
	sum += float64(usage.CacheWriteHour) * hourRate
	return sum / tokensPerRate
}

// Purchase is tokens that were bought on the same terms: one response, or the sum of several.
type Purchase struct {
	Model string
	Time  time.Time // zero for the table's earliest price
	Usage agent.Usage
	Tier  agent.Tier
	// PromptSize picks the long-context price. It is 0 if unknown.
	PromptSize int64
	// LoggedUSD is the cost that the agent logged, or 0. It counts for a model without a price.
	LoggedUSD float64
}

// Of is the cost of a response in US dollars. It reports false if nothing gives its cost.
func (t *Table) Of(r agent.Response) (float64, bool) {
	return t.OfPurchase(Purchase{
		Model: r.Model, Time: r.Time, Usage: r.Usage, Tier: r.Tier, PromptSize: r.PromptSize(), LoggedUSD: r.LoggedUSD,
	})
}

// OfPurchase is the cost of a purchase in US dollars. It reports false if nothing gives its cost.
func (t *Table) OfPurchase(purchase Purchase) (float64, bool) {
	history := t.history(purchase.Model)
	if len(history) == 0 {
		return purchase.LoggedUSD, purchase.LoggedUSD > 0
	}
	price := history[0]
	for _, later := range history[1:] {
		if !purchase.Time.Before(later.From) {
			price = later
		}
	}
	rates := price.Rates
	if price.LongAbove > 0 && purchase.PromptSize > price.LongAbove {
		rates.CacheWriteHour = nil // it follows the long input rate
		rates = price.Long.over(rates)
	}
	usd := rates.of(purchase.Usage)
	if purchase.Tier.Fast && price.FastMultiplier != nil {
		usd *= *price.FastMultiplier
	}
	if purchase.Tier.Regional {
		usd *= regionalFactor
	}
	return usd, true
}
