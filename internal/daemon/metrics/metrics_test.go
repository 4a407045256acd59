package metrics

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/lab/scrape"
)

type world struct {
	*Metrics
	t      testing.TB
	now    time.Time
	ready  bool
	prices *cost.Table
	used   map[string]int64 // input tokens, by model
	broken error
	last   scrape.Samples
}

func pricing(usdPerMillion float64) *cost.Table {
	return history.Prices(config.Prices{"own": {Input: &usdPerMillion, Output: &usdPerMillion}})
}

func newWorld(t testing.TB) *world {
	w := &world{t: t, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC), ready: true, prices: pricing(2), used: map[string]int64{}}
	w.Metrics = New(Options{
		Version: "test", Started: w.now, Now: func() time.Time { return w.now },
		Health: func() (bool, []agent.Problem) { return w.ready, nil },
		Prices: func() *cost.Table { return w.prices },
		Spent: func(_ context.Context, prices *cost.Table) (Spending, error) {
			spent := Spending{}
			for model, tokens := range w.used {
				var sum cost.Sum
				usd, priced := prices.Of(agent.Response{Model: model, Usage: agent.Usage{Input: tokens}})
				sum.Add(model, agent.Usage{Input: tokens}, usd, priced)
				spent[history.Key{Program: "claude", Model: model}] = sum
			}
			return spent, w.broken
		},
	})
	return w
}

// expectAfter also demands that no counter has fallen or gone since the last scrape.
func (w *world) expectAfter(d time.Duration, want scrape.Samples) {
	w.t.Helper()
	w.now = w.now.Add(d)
	reply := httptest.NewRecorder()
	w.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	got := scrape.Parse(w.t, reply.Body.String())
	for series, value := range want {
		if found, exists := got[series]; !exists || found != value {
			w.t.Errorf("%s = %v, want %v, in:\n%s", series, found, value, reply.Body)
		}
	}
	for series, before := range w.last {
		if now, exists := got[series]; strings.Contains(series, "_total") && (!exists || now < before) {
			w.t.Errorf("%s fell from %v to %v", series, before, now)
		}
	}
	w.last = got
}

func TestWaitingIsCountedWhileItLastsAndStaysCounted(t *testing.T) {
	w := newWorld(t)
	blocked := agent.Agent{Program: "claude", State: agent.Blocked, Since: w.now, Dialog: &agent.Dialog{Risk: &agent.Risk{Level: agent.RiskHigh}}}
	w.Observe(agent.Snapshot{Agents: []agent.Agent{blocked, blocked}, Quotas: []agent.QuotaUse{{Program: "codex", PeriodSeconds: 18000, UsedPercent: 50}}})
	w.expectAfter(20*time.Second, scrape.Samples{
		"agentwatch_agents{claude,blocked}": 2, "agentwatch_agents{claude,idle}": 0, "agentwatch_permission_dialogs{high}": 2,
		"agentwatch_state_seconds_total{claude,blocked}": 40, "agentwatch_longest_wait_seconds{}": 20, "agentwatch_quota_used_ratio{codex,18000}": 0.5,
	})
	w.now = w.now.Add(10 * time.Second)
	w.Observe(agent.Snapshot{})
	w.Count([]agent.Event{
		{Type: agent.EventGone, From: agent.Blocked, HeldSeconds: 30},
		{Type: agent.EventFinding, Finding: &agent.Finding{Kind: agent.KindHealth, Check: "loop", Severity: agent.SeverityHigh}},
		{Type: agent.EventSend, Delivery: &agent.Delivery{Result: agent.DeliveryRefused}},
	})
	w.expectAfter(time.Minute, scrape.Samples{
		"agentwatch_state_seconds_total{claude,blocked}": 60, "agentwatch_longest_wait_seconds{}": 0,
		"agentwatch_wait_duration_seconds_bucket{15}": 0, "agentwatch_wait_duration_seconds_bucket{60}": 1, "agentwatch_wait_duration_seconds_sum{}": 30,
		"agentwatch_findings_total{health,loop,high}": 1, "agentwatch_deliveries_total{send,refused}": 1,
	})
}

func TestAStuckDaemonTellsOfNoAgent(t *testing.T) {
	w := newWorld(t)
	w.Observe(agent.Snapshot{Agents: []agent.Agent{{Program: "claude", State: agent.Idle}}})
	w.ready = false
	w.expectAfter(time.Second, scrape.Samples{"agentwatch_ready{}": 0})
	if _, told := w.last["agentwatch_agents{claude,idle}"]; told {
		t.Error("an old look is shown as the present")
	}
}

func TestCostOnlyGrows(t *testing.T) {
	const usd, tokens = "agentwatch_cost_usd_total{claude,own}", "agentwatch_tokens_total{claude,own,input}"
	w := newWorld(t)
	w.used["own"], w.used["nameless"] = 1e6, 7
	w.expectAfter(time.Minute, scrape.Samples{usd: 2, tokens: 1e6, "agentwatch_unpriced_tokens_total{claude,nameless}": 7})
	w.prices = pricing(1)
	w.expectAfter(time.Minute, scrape.Samples{usd: 2})
	w.used["own"] = 2e6
	w.expectAfter(time.Minute, scrape.Samples{usd: 3, tokens: 2e6})
	w.broken = errors.New("locked")
	w.expectAfter(time.Minute, scrape.Samples{usd: 3, "agentwatch_problems{store}": 1})
	w.broken = nil
	clear(w.used)
	w.expectAfter(time.Minute, scrape.Samples{usd: 3, tokens: 2e6})
	w.used["own"] = 1e6
	w.expectAfter(time.Minute, scrape.Samples{usd: 4, tokens: 3e6})
}

func TestALogCannotMakeSeriesWithoutEnd(t *testing.T) {
	w := newWorld(t)
	for i := range 1000 {
		w.used[fmt.Sprintf("a\"}\\\n\xff %d%s", i, strings.Repeat("x", i))] = 1
	}
	w.expectAfter(time.Minute, scrape.Samples{"agentwatch_tokens_total{claude,other,input}": 1000 - mostModels})
	if len(w.last) > 6*mostModels+60 {
		t.Errorf("there are %d series", len(w.last))
	}
}

func BenchmarkScrape(b *testing.B) {
	w := newWorld(b)
	var snapshot agent.Snapshot
	for i := range 200 {
		snapshot.Agents = append(snapshot.Agents, agent.Agent{Program: fmt.Sprint("p", i%4), State: agent.States[i%len(agent.States)]})
	}
	w.Observe(snapshot)
	for b.Loop() {
		w.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/metrics", nil))
	}
}

func TestEachPoolHasItsOwnQuotaSeries(t *testing.T) {
	w := newWorld(t)
	w.Observe(agent.Snapshot{Quotas: []agent.QuotaUse{
		{Program: "codex", PeriodSeconds: 60, UsedPercent: 50},
		{Program: "codex", PeriodSeconds: 60, UsedPercent: 25, Limit: "spark"},
		{Program: "codex", PeriodSeconds: 60, UsedPercent: 75, Account: "work"},
	}})
	const name = "agentwatch_quota_used_ratio"
	w.expectAfter(0, scrape.Samples{name + "{codex,60}": 0.5, name + "{codex,60,spark}": 0.25,
		name + "{codex,60,work}": 0.75})
}
