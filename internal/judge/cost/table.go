// Package cost prices tokens. Its figures are API-equivalent estimates: a subscription does not pay them.
package cost

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// pricesTSV is kept up to date by scripts/refresh-prices.
//
//go:embed prices.tsv
var pricesTSV string

// Table holds the prices of models. It never changes, and is safe for concurrent use.
type Table struct {
	// prices holds each model's prices, oldest first, under its normalised id.
	prices map[string][]Price
	// checked is the day on which the newest price was taken from its source.
	checked string
	// unlisted are the keys of a user's prices that name no model of the table, sorted.
	unlisted []string
}

// Builtin is the table that is part of the binary.
var Builtin = sync.OnceValue(func() *Table {
	table, err := ParseTable(pricesTSV)
	if err != nil {
		panic("the embedded price table is broken: " + err.Error())
	}
	return table
})

// ParseTable reads a table in the form of prices.tsv.
func ParseTable(tsv string) (*Table, error) {
	table := &Table{prices: map[string][]Price{}}
	lines := strings.Split(strings.TrimSpace(tsv), "\n")
	header := strings.Split(lines[0], "\t")
	for i, line := range lines[1:] {
		cells := strings.Split(line, "\t")
		if len(cells) != len(header) {
			return nil, fmt.Errorf("line %d has %d cells, not %d", i+2, len(cells), len(header))
		}
		cell := func(column string) string { return cells[slices.Index(header, column)] }
		price, err := parsePrice(cell)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		model := normalise(cell("model"))
		table.prices[model] = append(table.prices[model], price)
		table.checked = max(table.checked, cell("checked"))
	}
	return table, nil
}

func parsePrice(cell func(column string) string) (Price, error) {
	var price Price
	var err error
	if from := cell("from"); from != "" {
		price.From, err = time.Parse(time.DateOnly, from)
	}
	number := func(column string) *float64 {
		if cell(column) == "" || err != nil {
			return nil
		}
		var value float64
		value, err = strconv.ParseFloat(cell(column), 64)
		return &value
	}
	price.Rates = Rates{number("input"), number("output"), number("cache_read"), number("cache_write"), number("cache_write_1h")}
	price.Long = Rates{number("long_input"), number("long_output"), number("long_cache_read"), number("long_cache_write"), nil}
	price.FastMultiplier = number("fast_multiplier")
	if above := number("long_above"); above != nil {
		price.LongAbove = int64(*above)
	}
	if err == nil && (price.Input == nil || price.Output == nil) {
		err = fmt.Errorf("%s lacks an input or an output price", cell("model"))
	}
	return price, err
}

// Checked is the date of the table, as YYYY-MM-DD.
func (t *Table) Checked() string { return t.checked }

// With is the table with a user's prices on top. What an override leaves out keeps the table's value.
// An override must give Input and Output.
func (t *Table) With(overrides map[string]Price) *Table {
	merged := &Table{prices: maps.Clone(t.prices), checked: t.checked}
	for _, model := range slices.Sorted(maps.Keys(overrides)) {
		id := normalise(model)
		var base Price
		if known := t.history(model); known != nil {
			base = known[len(known)-1]
		}
		price := []Price{overrides[model].over(base)}
		_, listed := t.prices[id]
		for other := range t.prices {
			if undated(other) == id {
				merged.prices[other], listed = price, true
			}
		}
		if !listed {
			merged.unlisted = append(merged.unlisted, model)
		}
		merged.prices[id] = price
	}
	return merged
}

// Unmatched lists the keys of a user's prices that apply neither to a model of the table nor to one of these.
func (t *Table) Unmatched(models []string) []string {
	return slices.DeleteFunc(slices.Clone(t.unlisted), func(key string) bool {
		return slices.ContainsFunc(models, func(model string) bool { return t.Applies(key, model) })
	})
}

// Applies reports whether a model gets its price from a key of the user's prices.
func (t *Table) Applies(key, model string) bool {
	own, used := t.prices[normalise(key)], t.history(model)
	return len(own) > 0 && len(used) > 0 && &own[0] == &used[0]
}

// LongThresholds lists the prompt sizes at which some model's price changes.
func (t *Table) LongThresholds() []int64 {
	var thresholds []int64
	for _, history := range t.prices {
		for _, price := range history {
			if price.LongAbove > 0 && !slices.Contains(thresholds, price.LongAbove) {
				thresholds = append(thresholds, price.LongAbove)
			}
		}
	}
	return thresholds
}

// Has reports whether a model has a price.
func (t *Table) Has(model string) bool { return len(t.history(model)) > 0 }

func (t *Table) history(model string) []Price {
	if prices, ok := t.prices[model]; ok {
		return prices
	}
	id := normalise(model)
	if prices, ok := t.prices[id]; ok {
		return prices
	}
	if prices, ok := t.prices[undated(id)]; ok || undated(id) != id {
		return prices
	}
	// A model that the table knows only by its dated releases has the price of the last.
	var latest string
	for other := range t.prices {
		if strings.HasPrefix(other, id) && undated(other) == id {
			latest = max(latest, other)
		}
	}
	return t.prices[latest]
}
