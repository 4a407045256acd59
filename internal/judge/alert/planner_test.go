package alert

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

// world plays the monitor, the clock, the store and the destinations.
type world struct {
	t       *testing.T
	planner *Planner
	routes  []Route
	now     time.Time
	agents  map[string]*agent.Agent
	mutes   agent.Mutes
	stored  map[string][]agent.Receipt

	failing, hanging string // a destination each
	hung             []Delivery
	attempts         []time.Time // on the failing destination
	sent             []Delivery
	reasons          []string
}

var everything = Rule{On: agent.AlertKinds, MinSeverity: agent.SeverityHigh}

func route(destination string, rules ...Rule) Route {
	if len(rules) == 0 {
		rules = []Rule{everything}
	}
	return Route{Destination: destination, Rules: rules}
}

func newWorld(t *testing.T, routes ...Route) *world {
	if len(routes) == 0 {
		routes = []Route{route("phone")}
	}
	w := &world{
		t: t, routes: routes, now: time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC),
		agents: map[string]*agent.Agent{}, mutes: agent.Mutes{}, stored: map[string][]agent.Receipt{},
	}
	w.restart()
	return w
}

func (w *world) restart() {
	w.planner = NewPlanner(w.stored)
	w.planner.SetRoutes(w.routes)
	var events []agent.Event
	for _, a := range w.agents {
		events = append(events, agent.Event{Type: agent.EventState, From: agent.Unknown, To: a.State, Agent: *a})
	}
	w.publish(events...)
}

func (w *world) publish(events ...agent.Event) {
	var snapshot agent.Snapshot
	for _, a := range w.agents {
		snapshot.Agents = append(snapshot.Agents, *a)
	}
	w.planner.Observe(snapshot, events, w.now)
}

func (w *world) set(name string, state agent.State, question string) {
	a := w.agents[name]
	if a == nil {
		a = &agent.Agent{ID: name, Name: name, Program: "claude", Address: "work:1.0", State: agent.Unknown, Since: w.now}
		w.agents[name] = a
	}
	from := a.State
	a.State, a.Detail, a.Dialog = state, state.Detail(), nil
	if question != "" {
		a.Dialog = &agent.Dialog{Question: question, Fingerprint: "print of " + question}
	}
	if from == state {
		w.publish()
		return
	}
	w.publish(agent.Event{Type: agent.EventState, From: from, To: state, Agent: *a})
}

func (w *world) watchShop(watched, onScreen bool) {
	w.agents["shop"].Watched, w.agents["shop"].OnScreen = watched, onScreen
	w.publish()
}

func (w *world) leave(name string) {
	a := w.agents[name]
	delete(w.agents, name)
	w.publish(agent.Event{Type: agent.EventGone, Agent: *a})
}

func (w *world) findInShop(id string, kind agent.CheckKind, severity agent.Severity) {
	a := w.agents["shop"]
	a.OpenFindings = append(a.OpenFindings, id)
	finding := &agent.Finding{ID: id, Check: id, Kind: kind, Severity: severity, Active: true, Message: "message of " + id}
	w.publish(agent.Event{Type: agent.EventFinding, Agent: *a, Finding: finding})
}

func (w *world) pass(d time.Duration) {
	for end := w.now.Add(d); w.now.Before(end); {
		w.now = w.now.Add(100 * time.Millisecond)
		deliveries, _ := w.planner.Due(w.mutes, w.now)
		for _, delivery := range deliveries {
			switch delivery.Destination {
			case w.hanging:
				w.hung = append(w.hung, delivery)
			case w.failing:
				w.attempts = append(w.attempts, w.now)
				w.planner.Failed(delivery, w.now)
			default:
				w.sent = append(w.sent, delivery)
				w.planner.Delivered(delivery, w.now)
			}
		}
		maps.Copy(w.stored, w.planner.TakeReceipts())
		for _, withheld := range w.planner.TakeWithheld() {
			w.reasons = append(w.reasons, withheld.Reason)
		}
	}
}

// expectAfter lets time pass. Each message sent since the last call must hold one of the texts, in their order.
func (w *world) expectAfter(d time.Duration, texts ...string) {
	w.t.Helper()
	w.pass(d)
	var got []string
	for _, delivery := range w.sent {
		got = append(got, delivery.Destination+": "+delivery.Alert.Text)
	}
	if w.sent = nil; !slices.EqualFunc(got, texts, strings.Contains) {
		w.t.Fatalf("sent %q, want %q; withheld: %q", got, texts, w.reasons)
	}
}

func (w *world) expect(texts ...string) {
	w.t.Helper()
	w.expectAfter(20*time.Second, texts...)
}

func (w *world) expectReasons(reasons ...string) {
	w.t.Helper()
	if !slices.EqualFunc(w.reasons, reasons, strings.Contains) {
		w.t.Fatalf("withheld because %q, want %q", w.reasons, reasons)
	}
	w.reasons = nil
}

func TestOneDialogGivesOneAlertAndANewOneAnother(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Blocked, "") // a hook
	w.pass(100 * time.Millisecond)
	w.set("shop", agent.Blocked, "Delete dist?")
	w.expect("phone: shop (claude, work:1.0) needs you\nDelete dist?")

	w.set("shop", agent.Blocked, "")
	w.set("shop", agent.Unknown, "")
	w.set("shop", agent.Blocked, "Delete dist?")
	w.expect()

	w.set("shop", agent.Blocked, "Push?")
	w.expect("Push?")
	w.set("shop", agent.Working, "")
	w.set("shop", agent.Blocked, "Push?")
	w.expect("Push?")
	if _, waiting := w.planner.Due(nil, w.now); waiting {
		t.Error("nothing is left to send, but the planner asks to be called again")
	}
}

func TestADialogReadAfterItsAlertIsNotToldAgain(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Blocked, "")
	w.expect("needs you\nNeeds input")
	w.set("shop", agent.Blocked, "Delete dist?")
	w.expect()
	w.agents["shop"].Dialog = &agent.Dialog{Question: "Push?", Fingerprint: "another"}
	w.restart()
	w.expect("Push?")
}

func TestWhatNoLongerHoldsIsWithdrawn(t *testing.T) {
	for reason, change := range map[string]func(*world){
		"is now idle":    func(w *world) { w.set("shop", agent.Idle, "") }, // a permission hook, then an empty box
		"is now working": func(w *world) { w.set("shop", agent.Working, "") },
		"has gone":       func(w *world) { w.leave("shop") },
		"is muted":       func(w *world) { w.mutes["shop"] = agent.Mute{Since: w.now} },
		"cannot be read": func(w *world) { w.set("shop", agent.Unknown, "") },
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWorld(t)
			w.set("shop", agent.Working, "")
			w.set("shop", agent.Blocked, "")
			w.pass(Settle / 2)
			change(w)
			w.expect()
			if !slices.ContainsFunc(w.reasons, func(logged string) bool { return strings.Contains(logged, reason) }) {
				t.Errorf("withheld because %q", w.reasons)
			}
		})
	}
}

func TestAfterIsForEachRuleAndADestinationIsToldOnce(t *testing.T) {
	slow, slower := everything, everything
	slow.After, slower.After = 30*time.Second, time.Minute
	w := newWorld(t, route("desk"), route("phone", slower, slow))
	w.set("shop", agent.Error, "")
	w.expectAfter(29*time.Second, "desk: shop (claude, work:1.0) has an error")
	w.expectAfter(time.Second, "phone")
	w.expectAfter(time.Hour)
}

func TestFinished(t *testing.T) {
	long := everything
	long.MinTurn = time.Minute
	w := newWorld(t, route("phone", long))
	w.set("shop", agent.Idle, "")
	w.set("shop", agent.Working, "")
	w.pass(time.Minute)
	w.set("shop", agent.Idle, "")
	w.expect()
	w.expectReasons("a turn of 1m0s")

	// A dialog does not start the turn anew.
	w.set("shop", agent.Working, "")
	w.pass(50 * time.Second)
	w.set("shop", agent.Blocked, "Push?")
	w.expect("Push?")
	w.set("shop", agent.Working, "")
	w.agents["shop"].Reply = "It is pushed."
	w.set("shop", agent.Idle, "")
	w.expect("finished after 1m10s\nIt is pushed.")

	// A later reminder of the agent's own, or a restart, is no second end.
	w.pass(time.Minute)
	w.set("shop", agent.Idle, "")
	w.restart()
	w.expect()

	// A turn that began before the restart counts from its real start.
	w.set("shop", agent.Working, "")
	w.agents["shop"].Since = w.now
	w.pass(2 * time.Minute)
	w.restart()
	w.set("shop", agent.Idle, "")
	w.expect("finished after 2m0s")
}

func TestATurnThatGoesFromADialogToItsEnd(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Blocked, "Trust this folder?")
	w.set("shop", agent.Idle, "")
	logs := func(activity agent.Activity) {
		w.agents["shop"].Activity = activity
		w.publish()
	}
	for reply, want := range map[string][]string{"I will push.": nil, "": nil, "It is pushed.": {"finished"}} {
		for _, logIsAhead := range []bool{true, false} {
			w.agents["shop"].Activity = agent.Activity{}
			w.expect()
			w.set("shop", agent.Blocked, "Push?") // the work before it was too brief to be seen
			logs(agent.Activity{Reply: "I will push.", Step: "Bash: git push"})
			if logIsAhead {
				logs(agent.Activity{Reply: reply})
			}
			w.set("shop", agent.Idle, "")
			logs(agent.Activity{Reply: reply})
			w.expect(want...)
		}
	}
}

func TestHeldWhileWatched(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Blocked, "Push?")
	w.watchShop(true, true)
	w.expect()
	w.expectReasons("looking at the pane")
	w.watchShop(false, false)
	w.expect("Push?")

	for _, walksAway := range []bool{true, false} {
		w.watchShop(true, true)
		w.set("shop", agent.Working, "")
		w.set("shop", agent.Idle, "")
		w.expect()
		w.watchShop(false, walksAway)
		if walksAway {
			w.expect("finished")
		}
	}
	w.expect()
	w.expectReasons("looking", "looking", "has seen it")

	// A glance counts, even before the alert is due.
	w.set("shop", agent.Working, "")
	w.set("shop", agent.Idle, "")
	w.watchShop(true, true)
	w.watchShop(false, false)
	w.expect()
}

func TestMute(t *testing.T) {
	w := newWorld(t)
	w.mutes["shop"] = agent.Mute{Since: w.now, Until: new(w.now.Add(time.Minute))}
	w.set("shop", agent.Working, "")
	w.findInShop("loop", agent.KindHealth, agent.SeverityHigh)
	w.set("shop", agent.Blocked, "Push?")
	w.set("docs", agent.Error, "")
	w.expectAfter(59*time.Second, "docs")
	w.expect("Push?")

	w.mutes["blog"] = agent.Mute{Since: w.now.Add(-time.Hour)}
	w.set("blog", agent.Working, "")
	w.agents["blog"].Started = w.now // another process with the id of the muted one
	w.set("blog", agent.Error, "")
	w.expect("blog")
}

func TestRestart(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(*world)
		want      []string
	}{
		"the same dialog":     {func(*world) {}, nil},
		"not yet read":        {func(w *world) { w.agents["shop"].Dialog = nil }, nil},
		"a new dialog":        {func(w *world) { w.agents["shop"].Dialog.Fingerprint = "another" }, []string{"phone"}},
		"a new process":       {func(w *world) { w.agents["shop"].Started = w.now }, []string{"phone"}},
		"another destination": {func(w *world) { w.routes = append(w.routes, route("desk")) }, []string{"desk"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.set("shop", agent.Blocked, "Push?")
			w.set("docs", agent.Error, "")
			w.expect("shop", "docs")
			w.restart()
			w.expect()
			w.expectReasons("already been sent", "already been sent")
			w.leave("docs")
			w.expect()
			test.meanwhile(w)
			w.restart()
			w.expect(test.want...)
			if len(w.stored["docs"]) > 0 {
				t.Errorf("an agent that has gone keeps %v", w.stored["docs"])
			}
		})
	}
}

func TestAReceiptEndsWithItsDialog(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Blocked, "Push?")
	w.expect("Push?")
	w.agents["shop"].State = agent.Working // answered while nothing watched
	w.restart()
	w.set("shop", agent.Blocked, "Push?")
	w.expect("Push?")

	w.hanging = "phone"
	w.set("shop", agent.Blocked, "Merge?")
	w.expect()
	w.set("shop", agent.Working, "")
	w.hanging = ""
	w.planner.Delivered(w.hung[0], w.now)
	w.set("shop", agent.Blocked, "Merge?")
	w.expect("Merge?")
}

func TestFindings(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Working, "")
	w.findInShop("loop", agent.KindHealth, agent.SeverityMedium)
	w.expect()
	w.findInShop("loop", agent.KindHealth, agent.SeverityHigh)
	w.findInShop("loop", agent.KindHealth, agent.SeverityHigh)
	w.expect("loop (high)\nmessage of loop")
	w.restart()
	w.findInShop("loop", agent.KindHealth, agent.SeverityCritical)
	w.expect()
	w.expectReasons("a medium finding", "already been sent")

	w.findInShop("thrash", agent.KindHealth, agent.SeverityHigh)
	w.agents["shop"].OpenFindings = nil
	w.publish()
	w.expect()
	w.expectReasons("acknowledged")

	w.findInShop("stall", agent.KindHealth, agent.SeverityHigh)
	w.findInShop("credential_exfil", agent.KindSecurity, agent.SeverityCritical)
	w.leave("shop")
	w.expect("credential_exfil")
}

func TestARiskThatWaitsForPermissionIsToldOnlyIfItRuns(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		w := newWorld(t)
		w.set("shop", agent.Blocked, "Proceed?")
		shop := w.agents["shop"]
		shop.Dialog.Kind, shop.OpenFindings = agent.DialogPermission, []string{"risk"}
		w.publish(agent.Event{Type: agent.EventFinding, Agent: *shop, Finding: &agent.Finding{
			ID: "risk", Check: "dangerous_command", Kind: agent.KindSecurity, Severity: agent.SeverityHigh, Pending: true,
		}})
		w.expectAfter(time.Minute, "Proceed?")
		w.set("shop", agent.Working, "")
		w.expectAfter(2 * time.Second)
		if allowed {
			w.expectAfter(dialogLag, "dangerous_command")
			continue
		}
		shop.OpenFindings = nil
		w.publish()
		w.expectAfter(time.Minute)
	}
}

// Codex logs a refusal as it does an interrupt, so the finding stays.
func TestARiskIsNotToldIfTheTurnEndedAtItsDialog(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Working, "")
	shop := w.agents["shop"]
	shop.OpenFindings = []string{"risk"}
	w.publish(agent.Event{Type: agent.EventFinding, Agent: *shop, Finding: &agent.Finding{
		ID: "risk", Check: "dangerous_command", Kind: agent.KindSecurity, Severity: agent.SeverityHigh, Pending: true,
	}})
	w.expectAfter(2 * time.Second)
	w.set("shop", agent.Blocked, "Proceed?")
	shop.Dialog.Kind = agent.DialogPermission
	w.publish()
	w.expectAfter(time.Minute, "Proceed?")
	w.set("shop", agent.Idle, "")
	w.expectAfter(time.Minute)
}

func TestFindingsOnTheSameStepsGiveOneAlert(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Working, "")
	shop := w.agents["shop"]
	find := func(id string, category agent.Category, severity agent.Severity, steps ...int) {
		shop.OpenFindings = append(shop.OpenFindings, id)
		finding := &agent.Finding{ID: id, Check: id, Kind: category.Kind(), Category: category, Severity: severity, Active: true, Steps: steps}
		w.publish(agent.Event{Type: agent.EventFinding, Agent: *shop, Finding: finding})
	}
	find("error_spiral", agent.CategoryErrors, agent.SeverityHigh, 1, 2, 3)
	find("loop", agent.CategoryProgress, agent.SeverityHigh, 1, 2, 3)
	w.expect("loop (high)")
	find("error_blindness", agent.CategoryErrors, agent.SeverityHigh, 1, 2, 3, 4)
	w.expect()
	w.expectReasons("same steps", "same steps")

	find("thrash", agent.CategoryProgress, agent.SeverityHigh, 7, 8, 9)
	find("secret_in_output", agent.CategoryCredential, agent.SeverityHigh, 1)
	w.expect("thrash", "secret_in_output")

	shop.OpenFindings = nil
	find("syntax_loop", agent.CategoryErrors, agent.SeverityHigh, 1, 2, 3)
	w.expect("syntax_loop")
}

func TestALimitIsToldWhoeverIsMutedOrWatched(t *testing.T) {
	w := newWorld(t)
	w.set("shop", agent.Working, "")
	w.watchShop(true, true)
	w.mutes["shop"] = agent.Mute{Since: w.now}
	w.publish(agent.Event{Type: agent.EventQuota, Agent: *w.agents["shop"], Message: "92% is used"},
		agent.Event{Type: agent.EventBudget, Agent: *w.agents["shop"], Message: "$9 of $10, most by shop"})
	w.expect("The quota is running out\n92% is used\nshop (claude, work:1.0) spends fastest", "The budget is running out")
}

func TestATeamsNoticeIsToldWhileItHolds(t *testing.T) {
	w := newWorld(t, Route{Destination: "phone", Rules: []Rule{{On: []agent.AlertKind{agent.AlertBlocked}}}})
	w.set("shop", agent.Idle, "")
	w.watchShop(true, true)
	notice := agent.Event{Type: agent.EventTeam, Agent: *w.agents["shop"], To: agent.Idle, Message: "For Lee: Ann idle 15m"}
	w.publish(notice)
	w.expect("A team's lead cannot be told\nFor Lee: Ann idle 15m")
	w.publish(notice)
	w.set("shop", agent.Working, "")
	w.expect()
}

func TestBursts(t *testing.T) {
	for _, test := range []struct {
		agents, messages int
		gap              time.Duration
		showsOne         bool
	}{
		{agents: 3, messages: 3}, {agents: 4, messages: 1}, {agents: 2, messages: 1, showsOne: true},
		{agents: 100, messages: 1}, {agents: 8, messages: 1, gap: 100 * time.Millisecond},
		{agents: 10, messages: 4, gap: 500 * time.Millisecond},
	} {
		w := newWorld(t, Route{Destination: "phone", Rules: []Rule{everything}, ShowsOne: test.showsOne})
		for i := range test.agents {
			w.set(fmt.Sprint("agent", i), agent.Blocked, strings.Repeat("Push? ", 100))
			w.pass(test.gap)
		}
		w.pass(time.Minute)
		told := 0
		for _, delivery := range w.sent {
			told += cmp.Or(len(delivery.Alert.Group), 1)
			if length := len([]rune(delivery.Alert.Text)); length > 2000 {
				t.Errorf("%+v: a message of %d characters", test, length)
			}
		}
		if len(w.sent) != test.messages || told != test.agents {
			t.Errorf("%+v: %d messages tell of %d agents", test, len(w.sent), told)
		}
	}
}

func TestRetriesBackOffAndAreCheckedAgain(t *testing.T) {
	w := newWorld(t, route("dead"), route("hanging"), route("phone"))
	w.failing, w.hanging = "dead", "hanging"
	w.set("shop", agent.Blocked, "Push?")
	w.expectAfter(Settle, "phone")
	w.set("docs", agent.Working, "")
	w.expectAfter(time.Hour)
	var gaps []string
	for i := range w.attempts[1:] {
		gaps = append(gaps, w.attempts[i+1].Sub(w.attempts[i]).String())
	}
	if got := strings.Join(gaps, " "); got != "2s 4s 8s 16s 32s 1m4s 2m8s 4m16s 5m0s 5m0s 5m0s" {
		t.Errorf("the attempts were %s apart", got)
	}
	w.expectReasons("failed 12 times")

	w.set("docs", agent.Error, "")
	w.set("shop", agent.Blocked, "Merge?")
	w.expect("phone", "phone")
	w.set("docs", agent.Working, "")
	w.failing = ""
	w.expect("dead: shop")
	if len(w.hung) != 1 {
		t.Errorf("the destination that hangs was given %d messages at once", len(w.hung))
	}
}

func TestNewRoutes(t *testing.T) {
	w := newWorld(t, route("phone"), route("dead"))
	w.failing = "dead"
	w.set("shop", agent.Blocked, "Push?")
	w.expect("phone")
	w.failing = ""
	w.planner.SetRoutes([]Route{route("desk"), route("phone")})
	w.expect("desk")
	w.expectReasons("no longer asks for it")
}

func TestWordsAreMaskedAndPlain(t *testing.T) {
	token := strings.Repeat("9f2c41d07b3ea685", 4)
	w := newWorld(t)
	w.set("shop\x1b[31m\nx", agent.Blocked, "Run it?")
	w.agents["shop\x1b[31m\nx"].Dialog.Subject = strings.Repeat("x", lineWidth-60) + " X_HEADERS='Authorization=Bearer " + token + "'"
	w.publish()
	w.pass(Settle)
	if got := w.sent[0].Alert.Text; strings.Contains(got, token[:8]) || !strings.HasPrefix(got, "shop x (claude") {
		t.Errorf("sent %q", got)
	}
}
