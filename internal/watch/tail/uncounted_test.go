package tail

import (
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/watch"
)

func TestABudgetSaysOnceThatAModelHasNoPrice(t *testing.T) {
	w := bookWorld(t)
	fresh, resumed, priced := w.newAgent("fresh"), w.newAgent("resumed"), w.newAgent("priced")
	fresh.model, resumed.model, resumed.age, resumed.started = "mystery", "mystery", time.Hour, time.Now().Add(-time.Minute)
	resumed.spend(100)
	priced.spend(100)
	w.settings.Budget.DailyUSD = 50
	w.start()
	w.keepBooks()
	w.expect(agent.EventBudget)
	for range 2 {
		fresh.spend(100)
		w.keepBooks()
		w.start()
		w.keepBooks()
		w.expect(agent.EventBudget, "fresh: The budget cannot see what fresh spends: there is no price for mystery.")
	}
}

func TestWithoutABudgetNothingIsMissed(t *testing.T) {
	w := bookWorld(t)
	c := w.newAgent("shop")
	c.model = "mystery"
	c.spend(100)
	w.start()
	w.keepBooks()
	w.expect(agent.EventBudget)
}

func TestABudgetSaysThatALogHasNoUsage(t *testing.T) {
	w := bookWorld(t)
	w.settings.Budget.SessionUSD = 5
	c := w.newAgent("shop")
	c.state = agent.Working
	c.respond(`{"type":"tool_use","id":"1","name":"Bash","input":{}}`, 0)
	w.start()
	w.tails.books.announceGaps(time.Now().Add(time.Hour))
	w.expect(agent.EventBudget) // it may come when the call ends
	c.state = agent.Idle
	w.follow()
	w.tails.books.announceGaps(time.Now().Add(logDelay))
	w.expect(agent.EventBudget, "shop: The budget cannot see what shop spends: its log has answers but no token counts.")
}

func TestABudgetSaysThatItHasNoLogOnceTheAgentHasWorked(t *testing.T) {
	idle, working, failed := agent.Idle, agent.Working, agent.Error
	for name, c := range map[string]struct {
		program, via string
		age, later   time.Duration
		states       []agent.State
		want         string
	}{
		"no prompt yet":         {"goose", "", time.Hour, time.Hour, []agent.State{idle}, ""},
		"only starting":         {"codex", "", 0, time.Hour, []agent.State{working, idle}, ""},
		"a request that failed": {"codex", "", time.Hour, time.Hour, []agent.State{working, failed}, ""},
		"a first answer":        {"pi", "", time.Hour, firstAnswer / 2, []agent.State{working}, ""},
		"a long turn":           {"pi", "", time.Hour, firstAnswer, []agent.State{working}, "no log is bound"},
		"a whole turn":          {"codex", "", time.Hour, logDelay, []agent.State{working, idle}, "no log is bound"},
		"no reader": {"goose", "", time.Hour, 0, []agent.State{working, idle},
			"does not read the logs of goose"},
		"only a screen": {"claude", "ssh", time.Hour, startUp, []agent.State{working}, "runs through ssh"},
	} {
		w := bookWorld(t)
		w.settings.Budget = config.Budget{FiveHourUSD: 5}
		w.start()
		for _, state := range c.states {
			a := agent.Agent{ID: "a", Program: c.program, Via: c.via, PID: 1, State: state,
				Started: time.Now().Add(-c.age)}
			w.tails.Follow([]*watch.Sighting{{Agent: a}})
		}
		for range 2 {
			w.tails.books.announceGaps(time.Now().Add(c.later))
		}
		if told := w.told(agent.EventBudget); len(told) != min(len(c.want), 1) ||
			!strings.Contains(strings.Join(told, ""), c.want) {
			t.Errorf("%s: got %q, want %q", name, told, c.want)
		}
	}
}
