package claude

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/text/rawjson"
)

// quotaPeriods begin the keys of a subscription's limits. An API key has none, and neither has a session before its
// first answer.
var quotaPeriods = []struct {
	key    string
	period time.Duration
}{{"five_hour", 5 * time.Hour}, {"seven_day", 7 * 24 * time.Hour}}

// ReadStatusLine reads the input of the status line.
func ReadStatusLine(input []byte, now time.Time) hook.StatusLine {
	payload := rawjson.Value(bytes.TrimSpace(input))
	line := hook.StatusLine{
		Signal:         hook.Envelope(payload),
		Model:          cmp.Or(payload.Get("model", "display_name").String(), payload.Get("model", "id").String()),
		ContextPercent: payload.Get("context_window", "used_percentage").OptionalInt(),
	}
	line.Signal.Program, line.Signal.Kind = Hooks.Program, agent.SignalStatusLine
	if cost := payload.Get("cost", "total_cost_usd"); cost.OptionalInt() != nil && cost.Float() >= 0 {
		line.CostUSD = new(cost.Float())
	}
	payload.Get("rate_limits").Object(func(key []byte, limit rawjson.Value) {
		used := limit.Get("used_percentage")
		if used.OptionalInt() == nil {
			return
		}
		quota := limitOf(string(key))
		quota.Time, quota.UsedPercent, quota.Resets = now, used.Float(), limit.Get("resets_at").Time()
		if seconds := limit.Get("resets_at").Int(); seconds > 0 && seconds < 1<<35 { // a later one is no time in seconds
			quota.Resets = time.Unix(seconds, 0).UTC()
		}
		line.Signal.Quotas = append(line.Signal.Quotas, quota)
	})
	slices.SortFunc(line.Signal.Quotas, func(a, b agent.Quota) int {
		return cmp.Or(cmp.Compare(a.Limit, b.Limit), cmp.Compare(a.Period, b.Period))
	})
	return line
}

// limitNames are the names that Claude Code's messages give to the limits of single models.
var limitNames = map[string]string{"opus": "Opus", "sonnet": "Sonnet", "overage_included": "Fable"}

// limitOf reads a key such as seven_day, seven_day_opus or spend_limit.
func limitOf(key string) agent.Quota {
	for _, known := range quotaPeriods {
		if rest, found := strings.CutPrefix(key, known.key); found {
			limit := strings.TrimPrefix(rest, "_")
			return agent.Quota{Period: known.period, Limit: limit, LimitName: limitNames[limit]}
		}
	}
	return agent.Quota{Limit: strings.TrimSuffix(key, "_limit")}
}
