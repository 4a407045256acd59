package tui

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// FuzzFrame holds that no watched or pasted text drives the terminal, moves a border or answers a dialog.
func FuzzFrame(f *testing.F) {
	f.Add(awkward, "shop", uint8(80), uint8(24))
	f.Add("rm -rf dist\n\n", awkward, uint8(30), uint8(8))
	f.Add("0", "🏽", uint8(78), uint8(9))
	f.Add("İ", "1\ry\r", uint8(200), uint8(50))
	f.Fuzz(func(t *testing.T, watched, pasted string, width, height uint8) {
		a := asking("shop", "make "+watched, agent.RiskHigh)
		a.Name, a.Branch, a.Asked = watched, watched, watched
		a.Dialog.Question, a.Dialog.Options[0].Label, a.Dialog.Risk.Summary = watched, watched, watched
		p := sitDown(t, "", a, working("docs"))
		p.resize(int(width)%150+1, int(height)%25+1)
		for _, keys := range [][]string{{}, {"a"}, {"esc", "i"}, {"esc", "/"}} {
			p.reads()
			p.press(keys...)
			p.m.Update(tea.PasteMsg{Content: pasted})
			p.checkFrame()
		}
		if len(p.m.listed) > 0 != slices.Contains(p.m.listed, p.m.selected) {
			t.Errorf("the filter %q leaves the selection on %+v", p.m.filter, p.m.selected)
		}
		p.hasAsked()
	})
}

// FuzzText holds that a text is as wide as it is counted, by either way in which terminals count, and loses
// no ASCII.
func FuzzText(f *testing.F) {
	f.Add(awkward, uint8(20))
	f.Add("🏽\u0600 ᄀ\u200bᅡ ─\u0301 ◀\ufe0f 👩\u200d", uint8(7))
	f.Fuzz(func(t *testing.T, s string, width uint8) {
		for _, l := range append(plain.wrap(s, int(width)), plain.of(s), plain.of(s).cut(int(width))) {
			row := "│" + l.String() + "│"
			if want := l.width() + 2; row != text.Safe(row) || ansi.StringWidth(row) != want || ansi.StringWidthWc(row) != want {
				t.Fatalf("%+q is not %d wide", row, want)
			}
		}
		// In a command, a hidden space or slash changes what is approved.
		rest := steady(text.Safe(s))
		for _, r := range text.Safe(s) {
			if _, after, found := strings.Cut(rest, string(r)); r < utf8.RuneSelf && !found {
				t.Fatalf("%q is hidden in %+q", r, s)
			} else if r < utf8.RuneSelf {
				rest = after
			}
		}
	})
}
