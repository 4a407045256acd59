package tui

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/figure"
)

func (m *model) drawHeader() []line {
	lines := []line{m.summaryBar()}
	if hosts := m.hostsBar(); hosts != nil && m.height >= 12 {
		lines = append(lines, join(gap(1), hosts).fit(m.width))
	}
	if st, choices := m.alarm(); choices != nil {
		var texts []line
		for _, choice := range choices {
			texts = append(texts, plain.of(" "+choice))
		}
		lines = append(lines, firstThatFits(m.width, texts...).fit(m.width).restyled(func(style) style { return st }))
	}
	return lines
}

// summaryBar drops detail, the least needed first, until it fits.
func (m *model) summaryBar() line {
	brand, space := join(accent.strong().of("agent"), bold.of("watch")), gap(2)
	var banner, shortBanner, alone line
	if m.Banner != "" {
		first, _, _ := strings.Cut(m.Banner, ": ")
		banner, shortBanner = branch.chip(m.Banner), branch.chip(first)
	}
	security, securitySign := m.securityBadge()
	if m.alone() && m.Banner == "" {
		alone = faint.of("no daemon")
	}
	counts, signs, today := m.counts(true), m.counts(false), m.todayCost()
	gauges, fullest := m.quotaGauges(), m.fullestQuota(0)
	bar := func(left line, right ...line) [2]line {
		return [2]line{join(gap(1), left), join(apart(gap(3), right...), gap(1))}
	}
	choices := [][2]line{
		bar(apart(space, brand, banner, counts), alone, security, gauges, today),
		bar(apart(space, brand, shortBanner, counts), alone, security, gauges, today),
		bar(apart(space, brand, shortBanner, counts), alone, security, fullest, today),
		bar(apart(space, brand, shortBanner, counts), securitySign, fullest, today),
		bar(apart(space, shortBanner, counts), securitySign, fullest, today),
		bar(apart(space, shortBanner, counts), securitySign, m.fullestQuota(nearlyFull), today),
		bar(apart(space, brand, shortBanner, signs), securitySign, fullest, today),
		bar(apart(space, shortBanner, signs), securitySign, fullest, today),
		bar(apart(space, shortBanner, signs), securitySign, today),
		bar(apart(space, shortBanner, signs)),
	}
	for _, choice := range choices {
		if choice[0].width()+2+choice[1].width() <= m.width {
			return spread(choice[0], choice[1], m.width)
		}
	}
	return choices[len(choices)-1][0].fit(m.width)
}

func (m *model) counts(inWords bool) line {
	if m.link.Live == nil {
		return nil
	}
	counts, stale := map[agent.State]int{}, 0
	for i := range m.all.Agents {
		if a := &m.all.Agents[i]; a.Stale {
			stale++
		} else {
			counts[a.State]++
		}
	}
	var parts []line
	add := func(look look, count int, word string) {
		label := fmt.Sprintf("%s %d", look.sign, count)
		if inWords {
			label += " " + word
		}
		switch {
		case count == 0:
		case m.lost != nil:
			parts = append(parts, faint.of(label))
		case word == string(agent.Blocked):
			parts = append(parts, look.style.chip(label))
		default:
			parts = append(parts, look.style.of(label))
		}
	}
	for _, state := range agent.States {
		add(stateLook(state), counts[state], string(state))
	}
	add(staleLook, stale, "stale")
	return apart(gap(2), parts...)
}

func (m *model) todayCost() line {
	if !m.today.ready || m.today.err != nil {
		return nil
	}
	total := m.today.value.Total
	cost := figure.Dollars(total.CostUSD)
	if total.Partial {
		cost += "+"
	}
	return join(faint.of("today "), bold.of(cost))
}

// quotas leaves out the figures of periods that have ended.
func (m *model) quotas() []agent.QuotaUse {
	return slices.DeleteFunc(slices.Clone(m.all.Quotas), func(q agent.QuotaUse) bool { return q.Resets != nil && q.Resets.Before(m.now()) })
}

func quotaName(q agent.QuotaUse) string {
	const day = 24 * time.Hour
	switch period := q.Period(); {
	case period == 0:
		return q.Pool()
	case period%day == 0:
		return fmt.Sprintf("%s %dd", q.Pool(), period/day)
	case period%time.Hour == 0:
		return fmt.Sprintf("%s %dh", q.Pool(), period/time.Hour)
	default:
		return q.Pool() + " " + figure.Duration(period)
	}
}

// fullestQuota is empty unless a limit is at least so full.
func (m *model) fullestQuota(least float64) (shown line) {
	for _, q := range m.quotas() {
		if share := q.UsedPercent / 100; share >= least {
			least, shown = share, join(faint.of(quotaName(q)+" "), fullness(share).of(percent(share)))
		}
	}
	return shown
}

func (m *model) quotaGauges() line {
	var parts []line
	for _, q := range m.quotas() {
		share := q.UsedPercent / 100
		parts = append(parts, join(faint.of(quotaName(q)+" "), gauge(share, 8, fullness(share)), plain.of(" "+percent(share))))
	}
	return apart(gap(3), parts...)
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// hostsBar has the silent machines first, as the line may be cut.
func (m *model) hostsBar() line {
	var silent, heard []line
	for _, host := range m.all.Hosts {
		if host.Stale {
			silent = append(silent, warning.of(fmt.Sprintf("%s %s silent for %s", staleLook.sign, host.Name, m.age(host.LastSeen))))
		} else {
			heard = append(heard, join(good.of("● "), plain.of(host.Name)))
		}
	}
	if len(m.all.Hosts) == 0 {
		return nil
	}
	return apart(gap(2), slices.Concat([]line{faint.of("hosts")}, silent, heard)...)
}

// alarm is what is wrong with the watching itself, in wordings from long to short.
func (m *model) alarm() (style, []string) {
	switch problems := m.all.Problems; {
	case m.lost != nil:
		since := "✗ Disconnected since " + m.lostAt.Format(time.TimeOnly)
		return danger.with(isBold | isReverse), []string{
			fmt.Sprintf("%s: %v. This is how it was then. Trying again…", since, m.lost), since + "; not current. Trying again…",
		}
	case m.alone() && m.hadDaemon:
		return warning.with(isReverse), []string{
			"! The daemon is gone, so no alerts are sent. This window watches by itself until 'agentwatch daemon start'.",
			"! The daemon is gone: no alerts. Watching from here.",
		}
	case len(problems) > 1:
		return warning, []string{fmt.Sprintf("! %d problems (press ?): %s", len(problems), problems[0].Message)}
	case len(problems) == 1:
		return warning, []string{"! " + problems[0].Message, "! A problem (press ?): " + problems[0].Message}
	}
	return plain, nil
}
