package tail

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/program/codex"
)

// bookWorld has its books kept only when a test says so.
func bookWorld(t *testing.T) *world {
	w := newWorld(t)
	w.pace.poll = never
	return w
}

func (w *world) keepBooks() {
	w.settle()
	w.tails.books.restoreQuotas() // Run may not have come so far
	w.tails.books.keep()
}

func (c *chat) showQuota(percent float64, resets time.Time) {
	c.signal(agent.Signal{Kind: agent.SignalStatusLine, Quotas: []agent.Quota{{Period: fiveHours, UsedPercent: percent, Resets: resets}}})
	c.settle()
	c.tails.books.keep()
}

func TestAQuotaIsAnnouncedOnceForEachThresholdAndPeriod(t *testing.T) {
	w := bookWorld(t)
	slow, fast := w.newAgent("slow"), w.newAgent("fast")
	slow.spend(1000)
	fast.spend(90_000)
	w.start()
	resets := time.Now().Add(time.Hour)
	slow.showQuota(79, resets)
	w.expect(agent.EventQuota)
	slow.showQuota(81, resets)
	slow.showQuota(85, resets.Add(3*time.Second))
	fast.showQuota(12, resets) // an idle session repeats what it last heard
	w.expect(agent.EventQuota, "fast: claude has used 81% of its 5-hour limit, which resets at ")
	if told := w.told(agent.EventQuota)[0]; !strings.HasSuffix(told, "fast is using it fastest.") {
		t.Errorf("got %q", told)
	}

	w.start()
	w.await("the saved figure", func() bool { return len(w.tails.Quotas()) == 1 && w.tails.Quotas()[0].UsedPercent == 85 })
	slow.showQuota(86, resets.Add(-2*time.Second))
	slow.showQuota(100, resets)
	slow.showQuota(80, resets.Add(fiveHours))
	w.expect(agent.EventQuota, "fast: claude has used 81%", "fast: claude has reached its 5-hour limit", "fast: claude has used 80%")
}

func TestALimitMessageWinsOverFewTokens(t *testing.T) {
	w := bookWorld(t)
	c := w.newAgent("shop")
	c.spend(50)
	w.start()
	if w.keepBooks(); len(w.tails.Quotas()) != 0 {
		t.Errorf("a quota was guessed: %v", w.tails.Quotas())
	}
	resets := time.Now().Add(2 * time.Hour).Unix()
	c.write("assistant", fmt.Sprintf(`"isApiErrorMessage":true,"message":{"content":"Claude AI usage limit reached|%d"}`, resets))
	w.keepBooks()
	w.expect(agent.EventQuota, "shop: claude has reached its usage limit")
	if got := w.tails.Quotas(); len(got) != 1 || got[0].UsedPercent != 100 || got[0].Resets.Unix() != resets {
		t.Errorf("got %+v", got)
	}
}

func TestCodexQuotasComeFromItsLog(t *testing.T) {
	w := bookWorld(t)
	c := w.newAgent("shop")
	c.format = codex.Transcript
	w.must(os.Remove(c.path))
	const line = `{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","rate_limits":{` +
		`"primary":{"used_percent":99,"window_minutes":300,"resets_in_seconds":60},` +
		`"secondary":{"used_percent":%d,"window_minutes":10080,"resets_in_seconds":200000}}}}`
	for _, weekly := range []int{81, 96} {
		c.append(fmt.Sprintf(line, time.Now().Add(-time.Hour).Format(time.RFC3339), weekly))
	}
	w.start()
	w.keepBooks()
	w.expect(agent.EventQuota, "shop: codex has used 96% of its weekly limit")
	if got := w.tails.Quotas(); len(got) != 1 {
		t.Errorf("want only the limit that has not been reset, got %+v", got)
	}
}

func TestOnePoolsFigureNeverReplacesAnothers(t *testing.T) {
	w := bookWorld(t)
	const line = `{"timestamp":%q,"type":"event_msg","payload":{"type":"token_count","rate_limits":{%s,` +
		`"primary":{"used_percent":%d,"window_minutes":300,"resets_in_seconds":6000}}}}`
	for _, name := range []string{"codex", "codex-work"} {
		c := w.newAgent(name)
		c.format, c.path = codex.Transcript, filepath.Join(w.home, "."+name, "sessions", "rollout.jsonl")
		now := time.Now().Format(time.RFC3339)
		if name == "codex-work" {
			c.append(fmt.Sprintf(line, now, `"limit_id":null`, 82))
			continue
		}
		c.append(fmt.Sprintf(line, now, `"limit_id":"codex"`, 96))
		c.append(fmt.Sprintf(line, now, `"limit_id":"codex_fox","limit_name":"Spark"`, 81))
	}
	for range 2 {
		w.start()
		w.keepBooks()
		w.expect(agent.EventQuota, "codex: codex has used 96% of its 5-hour limit",
			"codex: codex has used 81% of its 5-hour Spark limit",
			"codex-work: codex (~/.codex-work) has used 82% of its 5-hour limit")
		if got := w.tails.Quotas(); len(got) != 3 || got[1].Limit != "codex_fox" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestBudgets(t *testing.T) {
	const dollar = 1000 // tokens
	for period, budget := range map[string]config.Budget{
		"by fast": {SessionUSD: 10}, "today": {DailyUSD: 10}, "in the last five hours": {FiveHourUSD: 10},
	} {
		t.Run(period, func(t *testing.T) {
			w := bookWorld(t)
			w.settings.Budget = budget
			w.settings.Prices = config.Prices{"claude-sonnet-4-5": {Input: new(1e6 / dollar), Output: new(0.0)}}
			long, fast := w.newAgent("earlier"), w.newAgent("fast")
			long.age = 30 * time.Hour
			long.spend(500 * dollar)
			w.start()
			var want []string
			for _, step := range []struct {
				more  int
				total string
			}{{7, ""}, {1, "8.00"}, {1, ""}, {0, ""}, {2, "11.00"}, {1, ""}, {1, "13.00"}} {
				if fast.spend(step.more * dollar); step.more == 0 {
					w.start()
				}
				if w.keepBooks(); step.total != "" {
					want = append(want, "fast: An estimated $"+step.total+" has been spent "+period)
				}
				w.expect(agent.EventBudget, want...)
			}
		})
	}
}
