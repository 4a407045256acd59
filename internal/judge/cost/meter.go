package cost

import (
	"hash/maphash"
	"maps"
	"slices"

	"agentwatch/internal/agent"
)

// Meter sums the responses of one log as they come, each once.
type Meter struct {
	prices  *Table
	seed    maphash.Seed
	counted map[uint64]counted

	priced Sum
	// unpriced has the other tokens by model, and logged what the agent says that those models cost.
	unpriced map[string]agent.Usage
	logged   map[string]agent.SessionCost
}

type counted struct {
	usage agent.Usage
	usd   float64
}

// NewMeter starts at nothing.
func NewMeter(prices *Table) *Meter {
	return &Meter{
		prices: prices, seed: maphash.MakeSeed(), counted: map[uint64]counted{},
		unpriced: map[string]agent.Usage{}, logged: map[string]agent.SessionCost{},
	}
}

// Add counts a response, or what it has grown by since it came before. It leaves echoes out.
func (m *Meter) Add(response agent.Response) {
	if response.Echo {
		return
	}
	key := maphash.String(m.seed, response.ID)
	before := m.counted[key]
	response.Usage = response.Usage.Max(before.usage)
	growth := response.Usage.Minus(before.usage)
	usd, priced := m.prices.Of(response)
	if priced {
		m.priced.Add(response.Model, growth, usd-before.usd, true)
	} else {
		m.unpriced[response.Model] = m.unpriced[response.Model].Plus(growth)
	}
	m.counted[key] = counted{response.Usage, usd}
}

// NoteCost takes the agent's own sum for a model.
func (m *Meter) NoteCost(cost agent.SessionCost) {
	if cost.Tokens >= m.logged[cost.Model].Tokens {
		m.logged[cost.Model] = cost
	}
}

// Sum is the total so far.
func (m *Meter) Sum() Sum {
	sum := m.priced
	for _, model := range slices.Sorted(maps.Keys(m.unpriced)) {
		usage := m.unpriced[model]
		if logged, known := m.logged[model]; known {
			sum.Add(model, usage, logged.Of(usage), true)
		} else {
			sum.Add(model, usage, 0, false)
		}
	}
	return sum
}
