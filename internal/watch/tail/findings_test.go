package tail

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/history"
	"agentwatch/internal/store"
)

func TestAFindingIsAnnouncedWhenItAppearsAndWhenItGrowsWorse(t *testing.T) {
	for name, change := range map[string]func(*world){
		"by file events alone": func(w *world) { w.pace.poll = never },
		"after sleeping":       func(w *world) { w.pace.sleep = 0 },
		"without a store":      func(w *world) { w.must(os.WriteFile(w.stateDir(), nil, 0o600)) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			change(w)
			c := w.newAgent("shop")
			w.start()
			c.awaitVerdict(agent.VerdictOK)
			c.fail(4)
			w.expect(agent.EventFinding, "shop: medium loop")
			c.fail(3)
			c.awaitVerdict(agent.VerdictWarning)
			w.settle()
			w.expect(agent.EventFinding, "shop: medium loop", "shop: high loop")
		})
	}
}

func TestThePollFindsWhatNoFileEventReports(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	w.start()
	w.must(w.tails.files.watcher.Remove(c.path))
	c.fail(4)
	w.expect(agent.EventFinding, "shop: medium loop")
}

func TestOldFindingsAreNoNewsUntilTheyGrow(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	c.fail(4)
	w.start()
	w.expect(agent.EventFinding)
	c.fail(2)
	w.expect(agent.EventFinding, "shop: high loop")

	resumed := w.newAgent("resumed")
	resumed.fail(6)
	resumed.started = time.Now()
	unseen := w.newAgent("unseen") // it started after the daemon, and was quicker than its first look
	unseen.fail(4)
	w.follow()
	w.settle()
	resumed.awaitVerdict(agent.VerdictWarning)
	w.expect(agent.EventFinding, "shop: high loop", "unseen: medium loop")
}

func TestNothingIsAnnouncedTwiceAcrossRestarts(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	w.start()
	c.age = -time.Hour // with a clock ahead of ours, only the store can tell that it is old
	c.fail(4)
	w.expect(agent.EventFinding, "shop: medium loop")
	w.start()
	w.expect(agent.EventFinding, "shop: medium loop")
}

func TestAClearedResumedOrReplacedLogIsFollowed(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	w.start()
	first := c.path
	c.fail(6)
	c.awaitVerdict(agent.VerdictWarning)
	w.settle()
	announced := len(w.told(agent.EventFinding))

	c.begin("cleared")
	w.follow()
	c.awaitVerdict(agent.VerdictOK)
	c.session, c.path = "shop-session", first
	w.follow()
	c.awaitVerdict(agent.VerdictWarning)
	if w.settle(); len(w.told(agent.EventFinding)) != announced {
		t.Errorf("resuming announced %q", w.told(agent.EventFinding))
	}

	c.begin("draft")
	w.must(os.Rename(c.path, first))
	c.path = first
	c.awaitVerdict(agent.VerdictOK)
	c.fail(4)
	w.await("the new loop", func() bool { return len(w.told(agent.EventFinding)) == announced+1 })
}

func TestTheLastLinesOfAnAgentThatHasGoneAreJudged(t *testing.T) {
	w := newWorld(t)
	w.pace.read, w.pace.poll = never, never
	c := w.newAgent("shop")
	w.start()
	c.fail(4)
	w.tails.Follow(nil)
	w.expect(agent.EventFinding, "shop: medium loop")
	w.await("its file to be let go", func() bool { return len(w.tails.files.watcher.WatchList()) == 0 })
}

func TestASubagentsFindingsCountUntilItsParentGoesOn(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	w.start()
	child := c.newSubagent()
	child.fail(6)
	c.spend(100)
	w.expect(agent.EventFinding, "shop: high loop")
	c.awaitVerdict(agent.VerdictWarning)
	child.spend(100)
	c.spend(100)
	c.awaitVerdict(agent.VerdictOK)
}

func TestANewConfigJudgesAgainWithoutAnnouncingThePast(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	w.start()
	c.fail(3)
	w.settle()
	w.settings.Checks = map[string]config.Check{"loop": {Settings: map[string]int{"repeats": 2, "high_repeats": 3}}}
	w.tails.Configure(w.settings)
	c.awaitVerdict(agent.VerdictWarning)
	w.settle()
	w.expect(agent.EventFinding)

	before := w.tails.currentRules()
	w.settings.Budget.DailyUSD = 5
	if w.tails.Configure(w.settings); w.tails.currentRules() != before {
		t.Error("a change that leaves the checks alone has every log read again")
	}
}

func TestAnAckHoldsUntilTheFindingGrowsWorse(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	c.fail(4)
	w.start()
	if seen, err := w.tails.Ack(t.Context(), c.sighting(), "reread"); err != nil || len(seen) != 0 || c.health().WorstCheck == "" {
		t.Fatalf("another check's ack took %v, %v", seen, err)
	}
	if seen, err := w.tails.Ack(t.Context(), c.sighting(), ""); err != nil || len(seen) == 0 {
		t.Fatalf("took %v, %v", seen, err)
	}
	w.start()
	if health := c.health(); health.WorstCheck != "" || len(health.OpenFindings) != 0 || *health.Scores.Health != 100 {
		t.Errorf("after a restart: %+v", health)
	}
	c.fail(2)
	c.awaitVerdict(agent.VerdictWarning)
	w.expect(agent.EventFinding, "shop: high loop")
}

func TestTheWindowIsReportedNeverGuessed(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	c.model = "unlisted-model"
	c.spend(145_000)
	w.start()
	if health := c.health(); *health.ContextTokens != 145_000 || health.ContextUsed != nil || health.CostUSD != nil {
		t.Errorf("want tokens with no share and no cost, got %+v", health)
	}
	c.signal(agent.Signal{Kind: agent.SignalStatusLine, Window: 1_000_000})
	c.newSubagent().signal(agent.Signal{Kind: agent.SignalOther, Window: 200_000})
	if w.settle(); c.health().ContextUsed == nil || *c.health().ContextUsed != 0.145 {
		t.Errorf("got %+v", c.health())
	}
}

func (w *world) storedTokens() (total int64) {
	db, err := store.Open(w.Context(), w.stateDir())
	w.must(err)
	defer db.Close()
	sums, err := history.SpentBySession(w.Context(), db, history.Prices(nil), time.Now().Add(-time.Hour), time.Now())
	w.must(err)
	for _, sum := range sums {
		total += sum.Usage.Total()
	}
	return total
}

func TestUsageIsStoredWithoutAReport(t *testing.T) {
	w := newWorld(t)
	w.pace.firstIndex = 0
	w.newAgent("ended").spend(7)
	w.agents = nil
	c := w.newAgent("shop")
	w.start()
	w.await("the log of no agent", func() bool { return w.storedTokens() == 7 })
	c.newSubagent().spend(200)
	c.spend(30)
	w.await("the followed logs", func() bool { return w.storedTokens() == 237 })
}

func TestABrokenStoreIsAProblemUntilItIsMovedAway(t *testing.T) {
	w := newWorld(t)
	file := filepath.Join(w.stateDir(), store.FileName)
	w.must(os.MkdirAll(w.stateDir(), 0o700))
	w.must(os.WriteFile(file, []byte("this is no database, whatever its name may say"), 0o600))
	w.newAgent("shop").spend(30)
	w.start()
	w.await("a problem", func() bool { return len(w.tails.Problems()) == 1 })
	w.must(os.Remove(file))
	w.await("the usage", func() bool { return len(w.tails.Problems()) == 0 && w.storedTokens() == 30 })
}

func TestUsageGoesToTheNewStoreOnceTheOldIsMovedAway(t *testing.T) {
	w := newWorld(t)
	c := w.newAgent("shop")
	c.spend(30)
	w.start()
	w.await("the usage", func() bool { return w.storedTokens() == 30 })
	w.must(os.Rename(w.stateDir(), w.stateDir()+".old"))
	c.spend(7)
	w.await("all of it again", func() bool { return w.storedTokens() == 37 })
}

func TestInACrowdOnlyTheChecksOfWorkingAgentsStayInMemory(t *testing.T) {
	w := newWorld(t)
	w.pace.poll = never
	for n := range crowd + 1 {
		w.newAgent(strconv.Itoa(n))
	}
	w.agents[0].state = agent.Working
	w.start()
	for _, f := range w.tails.all() {
		f.inTurn(t.Context(), func() {
			if awake := f.session.main.reviewer != nil; awake != (f.id == "0") {
				t.Errorf("%s is awake: %t", f.id, awake)
			}
		})
	}
	w.agents[1].fail(4)
	w.expect(agent.EventFinding, "1: medium loop")
}
