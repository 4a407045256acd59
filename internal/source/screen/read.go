package screen

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

// decisive is the score from which a state rules out what merely goes along with it.
const decisive = 50

// Starting is the detail of a program that is not ready yet, and has no turn at work either.
const Starting = "Starting"

// scored is a pattern that matched.
type scored struct {
	pattern *pattern
	hit     hit
	match   Match
}

func newScored(p *pattern, found hit) scored {
	match := found.describe(p.Item.Name, &p.Test)
	match.State, match.Weight = p.State, *p.Weight
	return scored{p, found, match}
}

func (r *rules) Read(s *Screen) Reading {
	v := s.viewFor(r.def)
	reading := Reading{
		Program:     r.info.Program,
		Version:     firstCapture(r.def.Version, v.region(regionScreen)).oneLine(),
		SessionName: firstCapture(r.def.SessionName, v.region(regionTitle)).oneLine(),
		BoxText:     v.draft(),
		State:       agent.Unknown,
		Screen:      agent.ScreenUnknown,
		Detail:      agent.Unknown.Detail(),
	}
	if len(s.lines) == 0 {
		reading.Detail = "Empty screen"
	}
	matched := v.matchPatterns()
	for _, m := range matched {
		reading.Matches = append(reading.Matches, m.match)
	}
	state, confidence := winner(scores(matched))
	if state == agent.Unknown {
		return reading
	}
	reading.State, reading.Confidence = state, confidence
	matched = slices.DeleteFunc(matched, func(m scored) bool { return m.match.State != state || m.match.Overruled != "" })
	v.describe(&reading, matched)
	v.addControls(&reading)
	return reading
}

// matchPatterns gives the patterns that match, heaviest first.
func (v *view) matchPatterns() []scored {
	var matched []scored
	for i := range v.def.Patterns {
		p := &v.def.Patterns[i]
		if found, ok := v.try(&p.Test); ok {
			matched = append(matched, newScored(p, found))
		}
	}
	sums := scores(matched)
	busy := sums[agent.Working] >= decisive || sums[agent.Blocked] >= decisive
	if !busy && sums[agent.Idle]+sums[agent.Error] > 0 {
		if sign, found := v.matchCommonSign(); found {
			matched, busy = append(matched, sign), true
		}
	}
	slices.SortStableFunc(matched, func(a, b scored) int { return cmp.Compare(b.match.Weight, a.match.Weight) })

	for i := range matched {
		m := &matched[i]
		switch state := m.match.State; {
		case state == agent.Error && busy && v.def.inLastEntry(m.pattern.Test.Condition.Region):
			m.match.Overruled = "the turn has gone on"
		case state != agent.Idle:
		case busy || sums[agent.Error] >= decisive:
			m.match.Overruled = "also shown when not idle"
		case v.panel != nil && m.pattern.Screen == "":
			m.match.Overruled = "a dialog is open"
		case v.box == nil && len(v.def.Layout.Boxes) > 0 && m.pattern.Screen == "":
			m.match.Overruled = "there is no live input box"
		}
	}
	return matched
}

// inLastEntry reports whether the region is the last entry, the tail, or cut out of one of them.
func (d *definition) inLastEntry(name regionName) bool {
	for _, rule := range slices.Backward(d.Regions) {
		if regionName(rule.Item.Name) == name {
			name = rule.From
		}
	}
	return name == regionLastEntry || name == regionTail
}

func scores(matched []scored) map[agent.State]int {
	sums := map[agent.State]int{}
	for _, m := range matched {
		if m.match.Overruled == "" {
			sums[m.match.State] += m.match.Weight
		}
	}
	return sums
}

// winner picks the highest score; a tie goes to the state that is safer to believe. Confidence rises from 0.5 with
// the margin over the runner-up, and reaches 1 only with no runner-up and 100 points.
func winner(sums map[agent.State]int) (agent.State, float64) {
	best, top, second := agent.Unknown, 0, 0
	for _, state := range []agent.State{agent.Blocked, agent.Working, agent.Error, agent.Idle} {
		if score := sums[state]; score > top {
			best, top, second = state, score, top
		} else {
			second = max(second, score)
		}
	}
	margin := float64(top-second) / float64(max(top, 100))
	return best, math.Round(50+50*margin) / 100
}

// describe fills in the reading from the winning state's patterns. The heaviest that gives a field decides it.
func (v *view) describe(reading *Reading, matched []scored) {
	reading.Detail, reading.Screen = "", matched[0].pattern.Screen
	if by, found := dialogPattern(matched); found {
		reading.Dialog = v.dialog(by.pattern, by.match.Text)
		reading.Stake = v.stake(by.pattern, reading.Dialog)
		// A lighter pattern that merely goes along with this kind of dialog must not name it.
		matched = slices.DeleteFunc(matched, func(m scored) bool { return m.pattern.Dialog != by.pattern.Dialog })
	}
	for _, m := range matched {
		reading.Detail = cmp.Or(reading.Detail, m.pattern.Detail)
	}
	if reading.Detail == "" && reading.State == agent.Error {
		reading.Detail = matched[0].hit.message()
	}
	if reading.Detail == "" {
		reading.Detail = defaultDetail(reading.State, reading.Dialog)
	}
	if reading.Screen == "" {
		reading.Screen = v.screenState(reading.State, reading.Dialog)
	}
	switch reading.State {
	case agent.Idle:
		reading.Tentative = !slices.ContainsFunc(matched, func(m scored) bool { return !isSet(m.pattern.Tentative) })
		reading.Weak = !slices.ContainsFunc(matched, v.tellsOfEnd)
		v.addMotion(reading)
	case agent.Working:
		reading.Weak = !slices.ContainsFunc(matched, func(m scored) bool {
			region := m.pattern.Test.Condition.Region
			return region != regionNearBox && region != regionTitle
		})
		status := v.region(regionStatus)
		reading.Elapsed, reading.Progress = elapsed(status), tokenCount().FindString(status.oneLine())
		if last := v.region(regionLastEntry); last != nil {
			reading.Progress += wordsAtEnd(last.lines)
		}
	}
}

// tellsOfEnd reports whether an idle pattern has found, at the end of the history, how the turn ended.
func (v *view) tellsOfEnd(m scored) bool {
	region := m.pattern.Test.Condition.Region
	return !isSet(m.pattern.Tentative) && (region == regionStatus || v.def.inLastEntry(region))
}

// dialogPattern picks the heaviest pattern that names a kind of dialog. Any dialog looks like a menu, so that is last.
func dialogPattern(matched []scored) (scored, bool) {
	i := slices.IndexFunc(matched, func(m scored) bool { return m.pattern.Dialog != "" && m.pattern.Dialog != agent.DialogMenu })
	if i < 0 {
		i = slices.IndexFunc(matched, func(m scored) bool { return m.pattern.Dialog != "" })
	}
	if i < 0 {
		return scored{}, false
	}
	return matched[i], true
}

var dialogDetails = map[agent.DialogKind]string{
	agent.DialogPermission: "Permission dialog",
	agent.DialogQuestion:   "Question",
	agent.DialogReview:     "Review of answers",
	agent.DialogTrust:      "Trust dialog",
	agent.DialogLogin:      "Sign-in",
	agent.DialogMenu:       "Menu selection",
}

func defaultDetail(state agent.State, dialog *agent.Dialog) string {
	if dialog != nil {
		return dialogDetails[dialog.Kind]
	}
	return state.Detail()
}

func (v *view) screenState(state agent.State, dialog *agent.Dialog) agent.Screen {
	switch {
	case dialog != nil && dialog.Kind == agent.DialogTrust:
		return agent.ScreenTrust
	case dialog != nil && dialog.Kind != agent.DialogMenu && dialog.Kind != agent.DialogLogin:
		return agent.ScreenPermission
	case state == agent.Working:
		return agent.ScreenBusy
	case v.box == nil:
		return agent.ScreenNoBox
	case state == agent.Blocked || v.panel != nil:
		return agent.ScreenDialogOverBox
	}
	return agent.ScreenIdle
}

var tokenCount = text.LazyRegexp(`[\d.,]+k? tokens`)

// timer is a duration such as "1h 2m 3s" among the remarks of a status line.
var timer = text.LazyRegexp(`(?:\(|[·•,] )((?:\d+h ?)?(?:\d+m ?)?(?:\d+s)?)(?:\)| [·•]|$)`)

func elapsed(status *region) time.Duration {
	if status == nil {
		return 0
	}
	for _, found := range timer().FindAllStringSubmatch(status.lines[0].text, -1) {
		if d, err := time.ParseDuration(strings.ReplaceAll(found[1], " ", "")); err == nil {
			return d
		}
	}
	return 0
}
