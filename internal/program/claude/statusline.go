package claude

import (
	"bytes"
	"cmp"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/hook"
	"agentwatch/internal/text/rawjson"
)

// quotaPeriods are the limits of a subscription. An API key has none, and neither has a session before its first answer.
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
	for _, known := range quotaPeriods {
		limit := payload.Get("rate_limits", known.key)
		used := limit.Get("used_percentage")
		if used.OptionalInt() == nil {
			continue
		}
		quota := agent.Quota{Time: now, Period: known.period, UsedPercent: used.Float(), Resets: limit.Get("resets_at").Time()}
		if seconds := limit.Get("resets_at").Int(); seconds > 0 && seconds < 1<<35 { // a later one is no time in seconds
			quota.Resets = time.Unix(seconds, 0).UTC()
		}
		line.Signal.Quotas = append(line.Signal.Quotas, quota)
	}
	return line
}
