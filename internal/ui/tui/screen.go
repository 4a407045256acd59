package tui

import (
	"context"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
)

// screenFeed is the live screen of one agent.
type screenFeed struct {
	ref   string
	stop  context.CancelFunc
	ready bool
	lines []line
	err   error
}

func (s *screenFeed) retry() {
	if s.stop != nil {
		s.stop()
	}
	s.stop = nil
}

func (m *model) followScreen() {
	if !m.drawn.needsScreen || m.ended {
		m.screen.retry()
		return
	}
	ref, live := m.selected.Ref(), m.link.Live
	if ref != m.screen.ref {
		m.screen.retry()
		m.screen = screenFeed{ref: ref}
	}
	if m.screen.stop != nil {
		return
	}
	ctx, stop := context.WithCancel(m.linked)
	m.screen.stop = stop
	go func() {
		for wait := settleTime; pause.For(ctx, wait); wait = restAfterFailure {
			err := live.WatchScreen(ctx, ref, func(screen api.Screen) {
				lines := screenLines(screen)
				m.post(ctx, func() { m.screen.lines, m.screen.err, m.screen.ready = lines, nil, true })
			})
			pause.For(ctx, restAfterSession) // if the agent or the daemon has gone, the list says so better
			m.post(ctx, func() { m.screen.err = err })
		}
	}()
}

// screenLines leaves out the empty rows at the end, and all but one of each run of them.
func screenLines(screen api.Screen) (lines []line) {
	afterEmpty := false
	for _, spans := range screen.Lines {
		var row line
		empty := true
		for _, s := range spans {
			row = append(row, styleOf(s).of(s.Text)...)
			empty = empty && strings.TrimSpace(s.Text) == ""
		}
		if !empty && afterEmpty && len(lines) > 0 {
			lines = append(lines, nil)
		}
		if afterEmpty = empty; !empty {
			lines = append(lines, row)
		}
	}
	return lines
}

func styleOf(s api.Span) style {
	st := style{fg: parseColour(s.FG), bg: parseColour(s.BG)}
	set := func(a attribute, on bool) {
		if on {
			st.attributes |= a
		}
	}
	set(isBold, s.Bold)
	set(isFaint, s.Faint)
	set(isItalic, s.Italic)
	set(isUnderline, s.Underline)
	set(isReverse, s.Reverse)
	set(isStruck, s.Strike)
	return st
}

func (m *model) screenPage(a *agent.Agent, width int) page {
	if a.Pane == nil {
		return remark("This agent runs outside tmux, so its screen cannot be seen. Its steps and findings can.", width)
	}
	m.drawn.needsScreen = true
	switch feed := &m.screen; {
	case feed.ref != a.Ref():
		return page{}
	case feed.err != nil:
		return remark(feed.err.Error(), width)
	}
	const lowWindow = 32
	lines := m.screen.lines
	if m.height < lowWindow {
		lines = slices.DeleteFunc(slices.Clone(lines), func(row line) bool { return row == nil })
	}
	return page{rows: len(lines), fromEnd: true, row: func(i int) line { return cutScreenRow(lines[i], width) }}
}

// cutScreenRow marks a cut only where words are lost, and not the rest of a rule or of a margin.
func cutScreenRow(row line, width int) line {
	kept := row.clip(width)
	if strings.Trim(strings.TrimPrefix(row.String(), kept.String()), " ─━╌═│╮╯▀▄") == "" {
		return kept
	}
	return row.cut(width)
}

func (l line) String() string {
	var all strings.Builder
	for _, s := range l {
		all.WriteString(s.text)
	}
	return all.String()
}
