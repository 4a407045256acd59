package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"agentwatch/internal/agent"
)

// mode says what keys mean. A binding has a set of them.
type mode uint16

const (
	browsing mode = 1 << iota
	choosing
	confirming
	writing // the text of an answer
	messaging
	filtering
	costing
	helping

	typing  = writing | messaging | filtering
	anyMode = ^mode(0)
)

// binding is one row of the key table, from which come dispatch, the footer, the help and the docs.
type binding struct {
	modes mode
	keys  []string
	// label is how the keys are written.
	label string
	// hint is its word in the footer, if it has one. Of those that fit, the earlier rows show.
	hint string
	help string
	// applies keeps the hint out of the footer when the key would be of no use. It may be nil.
	applies func(*model) bool
	// do gets the place of the key in keys.
	do func(m *model, key int)
}

// keyGroup is a heading of the help.
type keyGroup struct {
	title    string
	bindings []binding
}

func simply(do func(*model)) func(*model, int) { return func(m *model, _ int) { do(m) } }

func running(command tea.Cmd) func(*model, int) { return func(m *model, _ int) { m.command = command } }

// direction is -1 for the first of each pair of keys, and 1 for the second.
func direction(key int) int { return key%2*2 - 1 }

func keyTable() []keyGroup {
	digits := []string{"1", "2", "3", "4", "5", "6", "7", "8", "9"}
	upDown, leftRight := []string{"up", "down", "k", "j"}, []string{"left", "right", "h", "l", "shift+tab", "tab"}
	selected := func(holds func(*agent.Agent) bool) func(*model) bool {
		return func(m *model) bool { return m.link.Live != nil && m.selected != nil && !m.ended && holds(m.selected) }
	}
	hasList := func(m *model) bool { return m.Only == "" && len(m.all.Agents) > 0 }
	hasDetail := func(m *model) bool { return m.selected != nil }
	return []keyGroup{
		{"Act", []binding{
			{browsing, digits, "1-9", "answer", "Answer the dialog on show with that option",
				func(m *model) bool { return m.drawn.dialog != nil && len(m.drawn.dialog.Options) > 0 },
				func(m *model, key int) { m.answerByNumber(key + 1) }},
			{browsing, []string{"a"}, "a", "", "Open the dialog in full, and choose with the arrows", nil, simply((*model).openChooser)},
			{browsing, []string{"enter"}, "enter", "jump", "Jump to the agent's tmux pane",
				selected(func(a *agent.Agent) bool { return a.Pane != nil && !a.Remote }), simply((*model).jump)},
			{browsing, []string{"i"}, "i", "send", "Write a message to the agent",
				selected(func(a *agent.Agent) bool {
					return a.Pane != nil && a.Via == "" && a.Dialog == nil && !a.Stale
				}), simply((*model).beginMessage)},
			{browsing, []string{"x"}, "x", "ack", "Mark its findings as seen, so that they leave its verdict",
				selected(func(a *agent.Agent) bool { return len(a.OpenFindings) > 0 }), simply((*model).acknowledge)},
		}},
		{"Look", []binding{
			{browsing, leftRight, "← → h l tab", "view", "Screen, findings, steps, scores, subagents, explain", hasDetail,
				func(m *model, key int) { m.turnTab(direction(key)) }},
			{browsing, []string{"/"}, "/", "filter", "Filter by name, project, branch, program, host, state or task", hasList, simply((*model).beginFilter)},
			{browsing, []string{"c"}, "c", "cost", "Cost, waste and quota", func(m *model) bool { return m.link.Live != nil }, simply((*model).openCosts)},
			{browsing, []string{"s"}, "s", "security", "Run all security checks, also on connections", hasDetail, simply((*model).toggleSecurity)},
			{browsing, []string{"m"}, "m", "mute", "Mute its alerts, or unmute them",
				selected(func(a *agent.Agent) bool { return !a.Stale }), simply((*model).toggleMute)},
			{browsing, []string{"z"}, "z", "zoom", "Give the agent the whole window, or bring the list back", hasList,
				func(m *model, _ int) { m.zoomed = !m.zoomed }},
		}},
		{"Move", []binding{
			{browsing, upDown, "↑ ↓ k j", "", "Select an agent; with no list on show, scroll", nil, func(m *model, key int) { m.move(direction(key)) }},
			{browsing, []string{"n"}, "n", "next in need", "Select the next agent that needs you", hasList, simply((*model).selectNextInNeed)},
			{browsing, []string{"home", "end", "g", "G"}, "home end g G", "", "Go to the first or the last", nil,
				func(m *model, key int) { m.move(direction(key) << 24) }},
			{browsing | choosing | confirming | costing | helping, []string{"pgup", "pgdown", "ctrl+u", "ctrl+d", "K", "J"}, "pgup pgdn K J", "",
				"Scroll the view by half a page", nil, func(m *model, key int) { m.scroll(direction(key) * max(m.scrolled().shown/2, 1)) }},
			{browsing, []string{"esc"}, "esc", "", "Leave the zoom, or clear the filter", nil, simply((*model).back)},
			{browsing, []string{"?"}, "?", "help", "Help, and any problem with a source", nil, func(m *model, _ int) { m.open(helping) }},
			{browsing, []string{"q"}, "q", "quit", "Quit", nil, running(tea.Quit)},
			{anyMode, []string{"ctrl+c"}, "ctrl+c", "", "Quit, from anywhere", nil, running(tea.Quit)},
			{anyMode, []string{"ctrl+z", "ctrl+l"}, "ctrl+z ctrl+l", "", "Suspend; draw the window again", nil,
				func(m *model, key int) { m.command = []tea.Cmd{tea.Suspend, tea.ClearScreen}[key] }},
		}},
		{"In a dialog", []binding{
			{confirming, []string{"y"}, "y", "yes, answer", "Confirm an answer that is asked for twice", nil, simply((*model).confirm)},
			{choosing, upDown, "↑ ↓ k j", "move", "Move to an option", nil, func(m *model, key int) { m.moveChoice(direction(key)) }},
			{choosing, digits, "1-9", "", "Move to that option, and tick it if several can be chosen", nil, func(m *model, key int) { m.pointAt(key + 1) }},
			{choosing, []string{"space"}, "space", "tick", "Tick or untick it", func(m *model) bool { return m.bound.Multiple }, simply((*model).tick)},
			{choosing, []string{"enter"}, "enter", "answer", "Answer", nil, simply((*model).submitChoice)},
			{choosing | confirming, []string{"esc", "n", "q"}, "esc n q", "cancel", "Go back with no answer", nil, func(m *model, _ int) { m.open(browsing) }},
		}},
		{"While typing", []binding{
			{messaging, []string{"enter"}, "enter", "send", "Send the message", nil, simply((*model).sendMessage)},
			{writing, []string{"enter"}, "enter", "answer", "Answer with the text", nil, simply((*model).submitText)},
			{filtering, []string{"enter", "down"}, "enter ↓", "keep", "Keep the filter", nil, func(m *model, _ int) { m.open(browsing) }},
			{typing, []string{"esc"}, "esc", "cancel", "Cancel; a message is kept as a draft", nil, simply((*model).cancelTyping)},
			{typing, []string{"left", "right", "home", "end", "ctrl+a", "ctrl+e"}, "← → home end", "", "Move the cursor", nil,
				func(m *model, key int) { m.editor.move(direction(key), key > 1) }},
			{typing, []string{"backspace", "ctrl+h", "delete", "ctrl+w", "ctrl+u"}, "bksp ctrl+w ctrl+u", "", "Erase a character, a word or the line", nil,
				func(m *model, key int) {
					m.erase([]erasure{charBefore, charBefore, charAfter, wordBefore, allBefore}[key])
				}},
		}},
		{"In the cost view and the help", []binding{
			{costing, leftRight, "← → h l tab", "period", "Show 7, 30 or 90 days", nil,
				func(m *model, key int) { m.period = (m.period + len(costPeriods) + direction(key)) % len(costPeriods) }},
			{costing | helping, upDown, "↑ ↓ k j", "scroll", "Scroll", nil, func(m *model, key int) { m.scroll(direction(key)) }},
			{costing | helping, []string{"esc", "q", "c", "?"}, "esc q", "back", "Go back", nil, func(m *model, _ int) { m.open(browsing) }},
		}},
	}
}

// bindings are those of the present mode.
func (m *model) bindings() (active []binding) {
	for _, group := range keyTable() {
		for _, b := range group.bindings {
			if b.modes&m.mode != 0 {
				active = append(active, b)
			}
		}
	}
	return active
}

func (m *model) press(key tea.KeyPressMsg) {
	m.notice = notice{}
	if m.mode&typing != 0 && key.Text != "" {
		m.typed(key.Text)
		return
	}
	for _, b := range m.bindings() {
		if i := slices.Index(b.keys, key.String()); i >= 0 {
			b.do(m, i)
			return
		}
	}
}
