package cost

import (
	"cmp"
	"math"
	"slices"

	"agentwatch/internal/agent"
)

// UnknownModel names the model of a response whose log does not say.
const UnknownModel = "unknown"

// Sum adds up tokens and their cost. The zero value is empty.
type Sum struct {
	Usage agent.Usage
	// Unpriced are the models, sorted, whose tokens are in Usage but not in the cost.
	Unpriced []string

	usd    float64
	priced bool
}

// Add adds a model's tokens, with what Table.Of said of them.
func (s *Sum) Add(model string, usage agent.Usage, usd float64, priced bool) {
	s.Usage = s.Usage.Plus(usage)
	s.usd += usd
	s.priced = s.priced || priced
	if !priced {
		s.addUnpriced(cmp.Or(model, UnknownModel))
	}
}

// Plus is the sum of both.
func (s Sum) Plus(other Sum) Sum {
	sum := Sum{Usage: s.Usage.Plus(other.Usage), Unpriced: s.Unpriced, usd: s.usd + other.usd, priced: s.priced || other.priced}
	for _, model := range other.Unpriced {
		sum.addUnpriced(model)
	}
	return sum
}

func (s *Sum) addUnpriced(model string) {
	if at, known := slices.BinarySearch(s.Unpriced, model); !known {
		s.Unpriced = slices.Insert(slices.Clone(s.Unpriced), at, model) // copies of the Sum share the old slice
	}
}

// USD is the cost of all that has a price, or nil if nothing has.
func (s Sum) USD() *float64 {
	if !s.priced {
		return nil
	}
	return new(s.KnownUSD())
}

// KnownUSD is the cost of all that has a price. It is for sorting and scaling; show USD.
func (s Sum) KnownUSD() float64 {
	const precision = 1e9 // hides the noise of adding floats, and is far below the price of one token
	return math.Round(s.usd*precision) / precision
}
