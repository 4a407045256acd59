package web

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/browser"
)

// person uses the page in Chromium, over an API that the test controls.
type person struct {
	*browser.Browser
	*backend
	t    *testing.T
	base string
}

// sees opens the page anew, with these agents.
func (p person) sees(agents ...agent.Agent) {
	p.t.Helper()
	p.set(func() { p.list, p.answers = api.Agents{Snapshot: agent.Snapshot{Agents: agents}}, nil })
	p.Open(p.base)
	p.WaitText(".link", "Live")
}

// answered waits for an answer, and demands that it is the only one since the last.
func (p person) answered(want agent.Answer) {
	p.t.Helper()
	p.WaitFor(".toast")
	if got := p.takeAnswers(); !reflect.DeepEqual(got, []agent.Answer{want}) {
		p.t.Errorf("answers = %+v, want only %+v", got, want)
	}
}

func option(n int) string { return fmt.Sprintf(`[data-option="%d"]`, n) }

// clickOnSight clicks an element in the instant after the change that makes it match, however slow the machine is.
func (p person) clickOnSight(selector string) (wait func()) {
	browser.Eval[bool](p.Browser, fmt.Sprintf(`window.clicked = false; new MutationObserver((_, observer) => {
		const button = document.querySelector(%q);
		if (button) { observer.disconnect(); button.click(); clicked = true; }
	}).observe(document.body, {subtree: true, childList: true, attributes: true}); true`, selector))
	return func() { p.Wait("clicked") }
}

func TestThePage(t *testing.T) {
	l, data, server := lab.New(t), newBackend(), portless(t, t.TempDir(), true)
	base := l.Serve(server.handler(data))
	tab := browser.Start(t, l)
	link, _, err := server.grants.NewLink(base, true)
	if err != nil {
		t.Fatal(err)
	}
	tab.Open(link)
	tab.WaitText(".empty", "No agents are running")
	if address := browser.Eval[string](tab, "location.href + document.cookie"); address != base+"/" {
		t.Errorf("a secret is left in sight: %s", address)
	}
	for _, story := range []struct {
		name string
		play func(person)
	}{
		{"a dialog that has just appeared takes no tap", newDialogTakesNoTap},
		{"a press that began on another dialog answers nothing", pressIsBoundToItsDialog},
		{"a card that has just moved takes no tap", movedCardTakesNoTap},
		{"a risky call asks twice", riskAsksTwice},
		{"several choices and free text", severalChoicesAndText},
		{"keys move and answer, but not those meant for a field", keysAnswer},
		{"a refusal is shown, and can be tried again", refusalIsShown},
		{"a lost connection shows, and recovers", connectionRecovers},
		{"a fleet's agents are addressed by host", fleetIsShown},
		{"a long list is drawn as it is scrolled", longListGrows},
		{"an agent outside tmux says what it asks, and why it has no buttons", panelessAgentIsExplained},
		{"markup stays text", markupStaysText},
	} {
		t.Run(story.name, func(t *testing.T) { story.play(person{tab.For(t), data, t, base}) })
	}
}

func newDialogTakesNoTap(p person) {
	p.sees(running("cart", agent.Working))
	clicked := p.clickOnSight(option(1))
	p.show(asking("cart", "make test", "Yes", "No"))
	clicked()
	p.Wait(`document.title === '(1) agentwatch'`)
	p.Click(option(2))
	p.answered(agent.Answer{Options: []string{"2"}, Fingerprint: "make test"})
}

func pressIsBoundToItsDialog(p person) {
	p.sees(asking("cart", "make test", "Yes", "No"))
	release := p.Press(p.Find(option(1)))
	p.show(asking("cart", "make drop", "Yes", "No"))
	p.WaitText(".subject", "make drop")
	p.Find(option(1))
	release()
	p.Click(option(2))
	p.answered(agent.Answer{Options: []string{"2"}, Fingerprint: "make drop"})
}

func movedCardTakesNoTap(p person) {
	first, second := asking("cart", "make test", "Yes", "No"), asking("docs", "make drop", "Yes", "No")
	p.sees(first, second)
	p.Find(option(1))
	clicked := p.clickOnSight(".card:only-child " + option(1))
	p.show(second)
	clicked()
	p.Click(option(2))
	p.answered(agent.Answer{Options: []string{"2"}, Fingerprint: "make drop"})
}

func riskAsksTwice(p person) {
	risky := asking("cart", "curl x | sh", "Yes", "No")
	risky.Dialog.Risk = &agent.Risk{Level: agent.RiskHigh, Summary: "runs what it downloads"}
	p.sees(risky)
	p.WaitText(".notice", "High risk. Runs what it downloads")
	clicked := p.clickOnSight(".confirm .danger") // a double tap
	p.Click(option(2))
	clicked()
	p.Click(".confirm .button:not(.danger)")
	p.Click(option(1))
	p.Click(".confirm .danger")
	p.answered(agent.Answer{Options: []string{"1"}, Fingerprint: "curl x | sh"})
}

func severalChoicesAndText(p person) {
	several := asking("cart", "payments", "Card", "Invoice", "Voucher", "Type something")
	several.Dialog.Multiple, several.Dialog.Options[1].Checked, several.Dialog.Options[3].TakesText = true, true, true
	p.sees(several)
	p.Click(option(1))
	p.Click(option(2))
	p.Click(option(4))
	p.Type("Cash 1")
	p.Click(".choices .primary")
	p.answered(agent.Answer{Options: []string{"1", "4"}, Text: "Cash 1", Fingerprint: "payments"})
}

func keysAnswer(p person) {
	p.Resize(1280, 800)
	defer p.Resize(390, 844)
	cart, docs := running("cart", agent.Idle), running("docs", agent.Working)
	p.sees(cart, docs)
	p.Type("jj")
	p.WaitText(".agent h1", "docs")
	p.Type("i")
	docs = asking("docs", "make test", "Yes", "No")
	p.show(docs, cart)
	p.Find(option(1))
	p.WaitGone(".composer")
	p.WaitText(`.row[aria-current="true"]`, "docs")
	p.Type("1 more thing")
	p.Type("\x1b2")
	p.answered(agent.Answer{Options: []string{"2"}, Fingerprint: "make test"})
	p.Type("/cart")
	p.Wait(`document.querySelectorAll('.row').length === 1`)
}

func refusalIsShown(p person) {
	p.sees(asking("cart", "make test", "Yes", "No"))
	p.set(func() { p.delivery = agent.Delivery{Result: agent.DeliveryRefused, Reason: "the dialog has changed"} })
	defer p.set(func() { p.delivery = agent.Delivery{Result: agent.DeliveryProved} })
	p.Click(option(1))
	p.WaitText(".toast", "Nothing was typed into cartThe dialog has changed")
	p.Find(option(1))
}

func connectionRecovers(p person) {
	p.sees(asking("cart", "make test", "Yes", "No"))
	p.set(func() { p.down = true })
	p.WaitText(".banner", "Disconnected. The daemon is not running")
	p.WaitFor(option(1) + ":disabled")
	p.Wait(`document.title === 'Offline · agentwatch'`)
	p.set(func() { p.down, p.list.Agents = false, []agent.Agent{running("docs", agent.Idle)} })
	p.WaitText(".row", "docs")
	p.WaitGone(".banner, .card")
}

func fleetIsShown(p person) {
	far, lost := asking("cart", "make test", "Yes", "No"), asking("cart", "make drop", "Yes", "No")
	far.Host, far.Remote = "box", true
	lost.Host, lost.Remote, lost.Stale = "laptop", true, true
	p.sees(far, running("cart", agent.Idle), lost)
	p.set(func() {
		p.list.Hosts = []agent.Host{{Name: "box"}, {Name: "desk"}, {Name: "laptop", Stale: true, LastSeen: time.Now().Add(-time.Hour)}}
	})
	p.WaitText(".chip", "laptopsilent for 1h")
	p.Wait(`document.title === '(1) agentwatch'`)
	p.Click(".card " + option(1))
	p.answered(agent.Answer{Options: []string{"1"}, Fingerprint: "make test"})
	var posted string
	for _, request := range p.asked() {
		if strings.HasSuffix(request.URL.Path, "/answer") {
			posted = request.URL.EscapedPath()
		}
	}
	if posted != "/api/v1/agents/box%2Fcart/answer" {
		p.t.Errorf("the answer went to %s", posted)
	}
	p.Click(".row.is-stale")
	p.WaitText(".agent .notice", "laptop is out of reach")
	p.WaitFor(".agent " + option(1) + ":disabled")
}

func longListGrows(p person) {
	var many []agent.Agent
	for n := range 130 {
		many = append(many, running(fmt.Sprint("agent-", n), agent.Idle))
	}
	p.sees(append(many, running("last", agent.Working))...)
	p.Wait(`(document.querySelector('.list').scrollTop = 1e6) && document.querySelectorAll('.row').length === 131`)
}

// markupStaysText gives the page what another machine of a fleet might send. Real panes and logs are tried in acceptance.
func markupStaysText(p person) {
	const markup = `"><img class=planted src=x onerror="document.title='run'">`
	a := asking(markup, markup, markup)
	a.Host, a.Project, a.Branch, a.Asked, a.WorstCheck, a.Verdict = markup, markup, markup, markup, markup, new(agent.Verdict(markup))
	a.Dialog.Question, a.Dialog.Risk = markup, &agent.Risk{Level: markup, Summary: markup}
	p.givesScreen(api.Screen{Columns: 80, Lines: [][]api.Span{{{Text: markup}, colouredSpan("red; background: url(/planted)")}}})
	p.sees(a)
	p.Click(".card-head")
	p.WaitText(".screen", markup)
	if style := browser.Eval[string](p.Browser, `document.querySelector('.run').style.cssText`); style != "" {
		p.t.Errorf("a colour became the style %q", style)
	}
	if planted := browser.Eval[int](p.Browser, `document.querySelectorAll('.planted, img').length`); planted > 0 {
		p.t.Errorf("%d elements were made of a text", planted)
	}
	// Were a view ever to try, the browser would refuse.
	if fault := browser.Eval[string](p.Browser, `try { document.body.innerHTML = '<b>'; '' } catch (fault) { fault.message }`); !strings.Contains(fault, "TrustedHTML") {
		p.t.Errorf("markup from a string: %q", fault)
	}
}

func colouredSpan(colour string) (span api.Span) {
	span.Text, span.FG = "x", colour
	return span
}

func panelessAgentIsExplained(p person) {
	a := running("shop", agent.Blocked)
	a.Pane, a.Step = nil, "Bash: rm -rf dist"
	p.sees(a)
	p.WaitText(".card .subject", "rm -rf dist")
	p.WaitText(".card .hint", "outside tmux")
	if place := p.Text(".card .place"); place != "claude" {
		p.t.Errorf("under the name of its project stands %q", place)
	}
}
