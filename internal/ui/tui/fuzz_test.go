package tui

import (
	"slices"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentwatch/internal/agent"
)

// FuzzFrame holds that no watched or pasted text drives the terminal, moves a border or answers a dialog.
func FuzzFrame(f *testing.F) {
	f.Add(awkward, "shop", uint8(80), uint8(24))
	f.Add("rm -rf dist\n\n", awkward, uint8(30), uint8(8))
	f.Add("İ", "1\ry\r", uint8(200), uint8(50))
	f.Fuzz(func(t *testing.T, watched, pasted string, width, height uint8) {
		a := asking("shop", "make "+watched, agent.RiskHigh)
		a.Name, a.Branch, a.Asked = watched, watched, watched
		a.Dialog.Question, a.Dialog.Options[0].Label, a.Dialog.Risk.Summary = watched, watched, watched
		p := sitDown(t, "", a, working("docs"))
		p.resize(int(width)+1, int(height)%70+1)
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
