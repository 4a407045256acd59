package tui

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/agent"
)

// awkward is text that a terminal would obey, and text whose width is easy to get wrong.
const awkward = "\x1b]2;title\a\x1b[2J\u009b2J\r\n\t\u202e\xff 日本語 👩‍👩‍👧 ❤️ 🇳🇴 e\u0301 1️⃣ 👍🏽 \u200b\u00ad \u0301नमस्ते \x1b["

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (p *person) checkFrame() {
	p.t.Helper()
	rows := strings.Split(colourCode.ReplaceAllString(p.painted(), ""), "\n")
	if len(rows) != p.m.height {
		p.t.Fatalf("%d rows at %dx%d:\n%s", len(rows), p.m.width, p.m.height, p.screen())
	}
	for _, row := range rows {
		if strings.ContainsFunc(row, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }) {
			p.t.Fatalf("a control character in %q", row)
		}
		if ansi.StringWidth(row) != p.m.width || ansi.StringWidthWc(row) != p.m.width {
			p.t.Fatalf("%q is not %d wide at a height of %d", row, p.m.width, p.m.height)
		}
	}
}

func TestEveryViewFillsItsWindowWithNothingButTextAndColour(t *testing.T) {
	blocked := asking("shop", "make"+awkward, agent.RiskHigh)
	blocked.Name, blocked.Branch, blocked.Asked, blocked.Version = "shop"+awkward, awkward, awkward, awkward
	blocked.Dialog.Question, blocked.Dialog.Options[0].Label, blocked.Dialog.Risk.Summary = awkward, awkward, awkward
	snapshot := agent.Snapshot{
		Agents:   []agent.Agent{blocked, working("日本語"), {ID: "bare", State: agent.Unknown, Remote: true, Host: awkward}},
		Problems: []agent.Problem{{Source: awkward, Message: awkward}}, Hosts: []agent.Host{{Name: awkward}},
		Quotas: []agent.QuotaUse{{Program: awkward, UsedPercent: 140, Resets: new(noon.Add(time.Hour))}},
	}
	p := sitDown(t, awkward)
	atEverySize := func() {
		t.Helper()
		for _, width := range []int{1, 30, 41, 60, 80, 111, 140, 250} {
			for _, height := range []int{1, 8, 11, 15, 24, 45, 70} {
				p.resize(width, height)
				p.checkFrame()
			}
		}
	}
	p.sees("No agents are running")
	atEverySize()
	p.snapshot(snapshot)
	p.waitFor("today $2.00")
	for _, step := range []struct{ key, shows string }{
		{"", "screen of shop"}, {"tab", "Tell it what"}, {"tab", "200 ✗"}, {"tab", "−45 loop"}, {"tab", "Title"}, {"tab", "the screen says so"},
		{"z", "Because"}, {"esc", "Recent"}, {"c", "By model"}, {"left", "$360.00 in all"}, {"esc", "Recent"}, {"?", "Signs"}, {"esc", "Recent"},
		{"i日本語", "Send to"}, {"esc", "Recent"}, {"/nothing", "No agent matches"}, {"esc", "Recent"},
	} {
		p.press(step.key)
		p.waitFor(step.shows)
		atEverySize()
	}
	for _, size := range [][2]int{{30, 8}, {41, 11}, {60, 15}, {250, 70}} {
		p.resize(size[0], size[1])
		p.press("a")
		p.checkFrame()
		p.reads()
		p.press("enter")
		p.checkFrame()
		p.press("esc")
	}
}

func TestTheSmallestWindowHasTheListAndTheWholeDialog(t *testing.T) {
	p := sitDown(t, "", asking("shop", "make deploy", agent.RiskHigh), working("docs"), working("api"), working("web"))
	p.resize(60, 15)
	p.sees("1 blocked", "▌◆ blocked", "● working", "docs", "▲ high risk", "the reason", "make deploy", "1  Yes", "2  No", "1-9 answer", "? help")
}

func TestADialogReplacesTheEntryOfItsHook(t *testing.T) {
	hooked := asking("shop", "make", agent.RiskNone)
	hooked.Dialog = nil
	var recent []agent.Event
	for _, event := range []agent.Event{
		{Type: agent.EventState, Agent: hooked}, {Type: agent.EventState, Agent: working("docs")},
		{Type: agent.EventDialog, Agent: asking("shop", "make", agent.RiskNone)}, {Type: agent.EventDialog, Agent: asking("shop", "ls", agent.RiskNone)},
	} {
		recent = withEvent(recent, event)
	}
	var got []string
	for _, event := range recent {
		_, said := describeEvent(&event)
		got = append(got, said.String())
	}
	if want := "Allow make, working, Allow ls"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func crowd(count int) (agents []agent.Agent) {
	for i := range count {
		agents = append(agents, working(fmt.Sprint("agent-", i)))
	}
	return agents
}

func TestTheSelectionStaysInSightAndTakesClicks(t *testing.T) {
	agents := crowd(500)
	p := sitDown(t, "", agents...)
	p.press("G", "k")
	p.sees("499 of 500")
	p.list(append([]agent.Agent{asking("new", "make", agent.RiskNone)}, agents...)...)
	p.sees("500 of 501", "↑ 1 blocked")
	click := func(part string) {
		before, _, _ := strings.Cut(p.screen(), part)
		x := ansi.StringWidth(before[strings.LastIndexByte(before, '\n')+1:])
		p.m.Update(tea.MouseClickMsg{X: x, Y: strings.Count(before, "\n"), Button: tea.MouseLeft})
	}
	click("agent-495")
	p.waitFor("screen of agent-495")
	click("Steps")
	p.waitFor("200 ✗")
	p.press("pgup")
	if strings.Contains(p.screen(), "200 ✗") {
		t.Errorf("it has not scrolled:\n%s", p.screen())
	}
}

func TestAFrameIsDrawnAgainEverySecondOnlyWhileItShowsSeconds(t *testing.T) {
	a := working("shop")
	p := sitDown(t, "", a)
	if wait := p.m.drawn.stale.Sub(noon); wait != slowestClock {
		t.Errorf("at rest it waits %s", wait)
	}
	a.Since = noon.Add(-5 * time.Second)
	if p.list(a); p.m.drawn.stale.Sub(noon) != time.Second {
		t.Errorf("with seconds on show it waits until %s", p.m.drawn.stale)
	}
}

// BenchmarkFrame is our own part of a key: from its message to what the terminal is sent.
func BenchmarkFrame(b *testing.B) {
	p := sitDown(b, "", crowd(500)...)
	p.resize(250, 70)
	p.waitFor("200 ✗")
	for i := 0; b.Loop(); i++ {
		shown := p.m.frame
		p.press([]string{"j", "k", "G", "g"}[i%4])
		p.m.frame.changesFrom(shown)
	}
}
