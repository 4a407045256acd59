package cli

import (
	"fmt"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/figure"
)

const notAvailable = figure.NotAvailable

var (
	counted       = figure.Counted
	dollars       = figure.Dollars
	shortCount    = figure.Count
	shortDuration = figure.Duration
)

// tokenFacts writes the four counts, leaving out a cache that was not used.
func tokenFacts(usage agent.Usage) []string {
	facts := []string{shortCount(usage.Input) + " tokens in", shortCount(usage.Output) + " out"}
	if usage.CacheRead > 0 {
		facts = append(facts, fmt.Sprintf("%s cache read", shortCount(usage.CacheRead)))
	}
	if usage.CacheWrite > 0 {
		facts = append(facts, fmt.Sprintf("%s cache write", shortCount(usage.CacheWrite)))
	}
	return facts
}

func unpricedNote(models []string) string {
	return "No price, so cost n/a: " + strings.Join(models, ", ") + ". Add one under 'prices' in config.yaml."
}

func shortSeconds(seconds float64) string {
	return shortDuration(time.Duration(seconds * float64(time.Second)))
}
