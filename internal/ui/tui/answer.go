package tui

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// armingTime is how long a dialog must have been on show before it takes a key: one pressed sooner was meant for
// whatever was there before.
const armingTime = 600 * time.Millisecond

// answering is the state of the way from a key to an answer.
type answering struct {
	// onShow identifies the dialog in the last frame, which takes keys from armedAt.
	onShow  string
	armedAt time.Time
	// underway is set from an answer until its result.
	underway bool

	// asker and bound are the agent and the dialog for which the choice was begun, and boundAs is their identity.
	asker   *agent.Agent
	bound   *agent.Dialog
	boundAs string
	// pointer is a place in the options. picked has numbers of options.
	pointer int
	picked  []int
	reply   string
	// partlySeen is set if the choice was made on a dialog that had been cut to fit.
	partlySeen bool
}

// dialogIdentity changes with the agent, with what an answer would agree to, and with whether that is risky.
func dialogIdentity(a *agent.Agent) string {
	if a == nil || a.Dialog == nil {
		return ""
	}
	return fmt.Sprintln(a.Ref(), a.Dialog.Fingerprint, a.Dialog.Risk.NeedsCare())
}

func (m *model) noteDialogOnShow() {
	identity := ""
	if m.drawn.dialog != nil && m.current() {
		identity = dialogIdentity(m.selected)
	}
	if identity != m.onShow {
		m.onShow, m.armedAt = identity, m.now().Add(armingTime)
	}
}

func (m *model) boundIsCurrent() bool {
	return m.current() && !m.ended && dialogIdentity(m.selected) == m.boundAs && !m.selected.Stale
}

// dropStaleChoice leaves a choice whose dialog has changed. An input stays open, or the rest of a sentence would
// become commands.
func (m *model) dropStaleChoice() {
	if m.mode&(choosing|confirming) != 0 && !m.boundIsCurrent() {
		m.refuseStaleChoice()
	}
}

func (m *model) refuseStaleChoice() {
	m.open(browsing)
	m.tell(danger, "The dialog of %s has changed, so nothing was answered.", m.asker.Name)
}

// bind begins a choice in the selected agent's dialog, and otherwise says why not.
func (m *model) bind() bool {
	a := m.target()
	switch {
	case a == nil:
	case m.underway:
		m.tell(warning, "The last answer is still on its way.")
	case a.Dialog == nil:
		m.tell(plain, "%s shows no dialog.", a.Name)
	case a.Via != "":
		m.tell(plain, "%s is seen only through %s, and takes no keys. Press enter to go to it.", a.Name, a.Via)
	case len(a.Dialog.Options) == 0:
		m.tell(plain, "This dialog has no options to pick. Press enter to go to it.")
	default:
		m.asker, m.bound, m.boundAs = a, a.Dialog, dialogIdentity(a)
		m.pointer, m.picked, m.reply, m.partlySeen = 0, nil, "", false
		for _, option := range a.Dialog.Options {
			if option.Checked && a.Dialog.Multiple {
				m.picked = append(m.picked, option.N)
			}
		}
		return true
	}
	return false
}

// armed reports whether the bound dialog has been on show for long enough. A key that comes too soon starts the wait
// again, so that a key held down answers one dialog and no more.
func (m *model) armed() bool {
	if m.onShow == m.boundAs && !m.now().Before(m.armedAt) {
		return true
	}
	m.armedAt = m.now().Add(armingTime)
	m.tell(warning, "That dialog had only just appeared. Read it, then press again.")
	return false
}

func (m *model) placeOf(n int) int {
	return slices.IndexFunc(m.bound.Options, func(o agent.Option) bool { return o.N == n })
}

func (m *model) answerByNumber(n int) {
	switch {
	case !m.bind():
	case m.placeOf(n) < 0:
		m.tell(warning, "This dialog has no option %d.", n)
	case m.drawn.dialog == nil, m.bound.Multiple:
		m.open(choosing)
		m.pointAt(n)
	default:
		m.pointer, m.partlySeen = m.placeOf(n), m.drawn.dialog.hides(n)
		m.submitChoice()
	}
}

func (m *model) openChooser() {
	if m.bind() {
		m.open(choosing)
	}
}

func (m *model) moveChoice(by int) {
	m.pointer = min(max(m.pointer+by, 0), len(m.bound.Options)-1)
	m.pageScroll.moved = false
}

func (m *model) pointAt(n int) {
	if place := m.placeOf(n); place >= 0 {
		m.moveChoice(place - m.pointer)
		m.tick()
	}
}

func (m *model) tick() {
	n := m.bound.Options[m.pointer].N
	if place := slices.Index(m.picked, n); place >= 0 {
		m.picked = slices.Delete(m.picked, place, place+1)
	} else if m.bound.Multiple {
		m.picked = append(m.picked, n)
	}
}

func (m *model) submitChoice() {
	if !m.bound.Multiple {
		m.picked = []int{m.bound.Options[m.pointer].N}
	}
	slices.Sort(m.picked)
	switch {
	case len(m.picked) == 0:
		m.tell(warning, "Tick an option with space first.")
	case slices.ContainsFunc(m.picked, func(n int) bool { return m.bound.Options[m.placeOf(n)].TakesText }):
		// The input opens however new the dialog is, or the words that follow would be commands.
		m.mode, m.editor = writing, editor{}
	case m.armed():
		m.confirmOrAnswer()
	}
}

func (m *model) submitText() {
	switch m.reply = m.editor.String(); {
	case !m.boundIsCurrent():
		m.drafts[m.asker.Ref()] = m.reply
		m.refuseStaleChoice()
	case strings.TrimSpace(m.reply) != "" && m.armed():
		m.confirmOrAnswer()
	}
}

func (m *model) confirmOrAnswer() {
	if m.bound.Risk.NeedsCare() || m.partlySeen {
		m.open(confirming)
	} else {
		m.confirm()
	}
}

func (m *model) confirm() {
	a, live := m.asker, m.link.Live
	answer := agent.Answer{Text: m.reply, Fingerprint: m.bound.Fingerprint, Via: agent.ViaDashboard}
	for _, n := range m.picked {
		answer.Options = append(answer.Options, strconv.Itoa(n))
	}
	m.open(browsing)
	m.underway, m.notice = true, notice{text: "Answering " + a.Name + "…", style: faint}
	m.act(func(ctx context.Context) func() {
		delivery, err := live.Answer(ctx, a.Ref(), answer)
		return func() {
			// The next dialog may ask the very same.
			m.underway, m.armedAt = false, m.now().Add(armingTime)
			m.tellDelivery(a, delivery, err)
		}
	})
}
