package tui

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/history"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/text/styled"
)

var noon = time.Date(2026, 12, 1, 12, 0, 0, 0, time.UTC)

// source stands in for the API. Every text that it gives ends on its suffix.
type source struct {
	Live   // what no test calls
	suffix string
	lists  chan api.Agents

	lock     sync.Mutex
	requests []string
	result   agent.DeliveryResult
}

func (s *source) Watch(ctx context.Context, visit func(api.Agents)) error {
	for {
		select {
		case list, open := <-s.lists:
			if !open {
				return api.ErrStreamEnded
			}
			visit(list)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *source) finding() agent.Finding {
	return agent.Finding{
		Check: "loop" + s.suffix, Severity: agent.SeverityHigh, Active: true, Steps: []int{2, 9},
		Message: "The same test failed eight times" + s.suffix, Advice: "Tell it what to try instead." + s.suffix,
	}
}

func (s *source) Findings(context.Context, string) (*api.Review, error) {
	summary := history.Summary{Agent: "helper" + s.suffix, Title: "Title" + s.suffix, Models: []string{"model" + s.suffix}, CostUSD: new(1.5)}
	return &api.Review{
		Summary: summary, Scores: agent.Scores{Health: new(55), Context: new(90)}, Findings: []agent.Finding{s.finding()},
		Deductions: map[string][]score.Loss{"health": {{Cause: "loop" + s.suffix, Points: 45}}},
		Subagents:  []*api.Review{{Summary: summary, Findings: []agent.Finding{s.finding()}}},
	}, nil
}

func (s *source) Steps(context.Context, string) (*api.Timeline, error) {
	steps := &api.Timeline{Marks: []api.Mark{{Kind: api.MarkPrompt, Text: "Fix it" + s.suffix}}}
	for n := 1; n <= 200; n++ {
		steps.Items = append(steps.Items, api.Step{
			N: n, Time: &noon, Kind: agent.StepCommand, Outcome: agent.OutcomeFailed, Command: "make test" + s.suffix, Error: "no rule" + s.suffix,
		})
	}
	return steps, nil
}

func (s *source) Status(context.Context) (api.Status, error) { return api.Status{}, nil }

func (s *source) Follow(_ context.Context, _ int64, visit func(agent.Event) bool) error {
	visit(agent.Event{Type: agent.EventFinding, Time: noon, Agent: agent.Agent{Name: "shop" + s.suffix}, Finding: new(s.finding())})
	return nil
}

func (s *source) Agent(context.Context, string, string) (api.Detail, error) {
	return api.Detail{Explanation: api.Explanation{
		Reason: "the screen says so" + s.suffix, Evidence: []agent.Evidence{{Source: agent.SourceScreen, Note: "a box" + s.suffix}},
	}}, nil
}

func (s *source) WatchScreen(ctx context.Context, ref string, visit func(api.Screen)) error {
	row := []api.Span{{Text: "screen of " + ref + s.suffix, Style: styled.Style{FG: "174", BG: "1m" + s.suffix}}, {Text: strings.Repeat(" 日本語", 40)}}
	var screen api.Screen
	for range 80 {
		screen.Lines = append(screen.Lines, row)
	}
	visit(screen)
	<-ctx.Done()
	return ctx.Err()
}

func (s *source) Report(_ context.Context, query api.ReportQuery) (api.Report, error) {
	report := api.Report{Since: noon.AddDate(0, 0, 1-query.Days).Format(time.DateOnly), Until: noon.Format(time.DateOnly), Unpriced: []string{s.suffix}}
	for day := range query.Days {
		report.Rows = append(report.Rows, api.ReportRow{
			Key:    history.Key{Day: noon.AddDate(0, 0, -day).Format(time.DateOnly), Model: "model" + s.suffix, Project: fmt.Sprint(day%9, s.suffix)},
			Amount: history.Amount{CostUSD: new(float64(day%5) + 2), WasteUSD: new(1.0)},
		})
		report.Total.CostUSD = new(orZero(report.Total.CostUSD) + float64(day%5) + 2)
	}
	return report, nil
}

func (s *source) deliver(format string, args ...any) (agent.Delivery, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.requests = append(s.requests, fmt.Sprintf(format, args...))
	return agent.Delivery{Result: s.result, Reason: "delivery ended"}, nil
}

func (s *source) Answer(_ context.Context, ref string, answer agent.Answer) (agent.Delivery, error) {
	return s.deliver("answer %s %s %v%s", ref, answer.Fingerprint, answer.Options, answer.Text)
}

func (s *source) Send(_ context.Context, ref string, message agent.Message) (agent.Delivery, error) {
	return s.deliver("send %s %s", ref, message.Text)
}

// person sits at a dashboard whose loop and clock the test turns.
type person struct {
	t      testing.TB
	m      *model
	source *source
	inbox  chan tea.Msg
	time   time.Time
	// next is the source of the next connection.
	next chan *source
}

func newSource(suffix string) *source {
	return &source{suffix: suffix, lists: make(chan api.Agents), result: agent.DeliveryProved}
}

func (s *source) link() Link { return Link{Reviews: s, Live: s, Close: func() {}} }

func sitDown(t testing.TB, suffix string, agents ...agent.Agent) *person {
	p := &person{t: t, source: newSource(suffix), inbox: make(chan tea.Msg), time: noon, next: make(chan *source, 1)}
	ctx := t.Context()
	p.m = newModel(ctx, Options{
		Getenv:    func(name string) string { return map[string]string{"TERM": "xterm-256color"}[name] },
		ScoreWord: score.Themes[0].Word, SecurityWord: score.SecurityWord, ChecksSecurity: true,
		Connect: func(context.Context) (Link, error) {
			select {
			case s := <-p.next:
				return s.link(), nil
			default:
				return Link{}, api.ErrNotRunning
			}
		},
	})
	p.m.now = func() time.Time { return p.time }
	p.m.send = func(msg tea.Msg) {
		select {
		case p.inbox <- msg:
		case <-ctx.Done():
		}
	}
	go p.m.keepLinked(p.source.link())
	p.resize(120, 40)
	p.list(agents...)
	return p
}

func (p *person) resize(width, height int) {
	p.m.Update(tea.WindowSizeMsg{Width: width, Height: height})
}

func (p *person) list(agents ...agent.Agent) { p.snapshot(agent.Snapshot{Agents: agents}) }

func (p *person) snapshot(snapshot agent.Snapshot) {
	p.t.Helper()
	mark := p.m.all.Seq + 1
	p.source.lists <- api.Agents{Snapshot: snapshot, Seq: mark}
	p.waitUntil("the list arrives", func() bool { return p.m.all.Seq == mark })
}

func (p *person) waitUntil(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.After(time.Minute); !holds(); {
		select {
		case msg := <-p.inbox:
			p.m.Update(msg)
		case <-deadline:
			p.t.Fatalf("still waiting until %s:\n%s", what, p.screen())
		}
	}
}

func (p *person) screen() string { return ansi.Strip(p.painted()) }

func (p *person) painted() string {
	var rows []string
	for _, l := range p.m.frame.lines {
		rows = append(rows, string(p.m.frame.palette.appendLine(nil, l)))
	}
	return strings.Join(rows, "\n")
}

func (p *person) waitFor(part string) {
	p.t.Helper()
	p.waitUntil(part+" shows", func() bool { return strings.Contains(p.screen(), part) })
}

func (p *person) sees(parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(p.screen(), part) {
			p.t.Fatalf("want %q in:\n%s", part, p.screen())
		}
	}
}

// reads lets enough time pass for a dialog to take keys.
func (p *person) reads() { p.time = p.time.Add(armingTime) }

func (p *person) press(keys ...string) {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "pgup": tea.KeyPgUp, "left": tea.KeyLeft, "backspace": tea.KeyBackspace}
	for _, key := range keys {
		if code, isNamed := named[key]; isNamed {
			p.m.Update(tea.KeyPressMsg{Code: code})
			continue
		}
		for _, r := range key {
			p.m.Update(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

// hasAsked demands all the requests since it was last called, once none is on its way.
func (p *person) hasAsked(want ...string) {
	p.t.Helper()
	p.waitUntil("no request is on its way", func() bool { return !p.m.underway && !strings.HasPrefix(p.m.notice.text, "Sending") })
	p.source.lock.Lock()
	defer p.source.lock.Unlock()
	if got := p.source.requests; fmt.Sprint(got) != fmt.Sprint(want) {
		p.t.Fatalf("asked %q, want %q:\n%s", got, want, p.screen())
	}
	p.source.requests = nil
}

func working(name string) agent.Agent {
	return agent.Agent{
		ID: name, Name: name, Program: "claude", Project: "project", Branch: "main", Pane: new("%1"), State: agent.Working,
		Since: noon.Add(-time.Hour), Activity: agent.Activity{Asked: "Fix the cart", Step: "Bash: make test"},
		Health: agent.Health{
			Verdict: new(agent.VerdictWarning), WorstCheck: "loop", OpenFindings: []string{"1"}, ContextUsed: new(0.42), CostUSD: new(1.5),
			Pulse: &agent.Pulse{Minute: noon, Counts: []int{1, 0, 7, 3}},
		},
	}
}

// asking has the command as its fingerprint.
func asking(name, command string, level agent.RiskLevel) agent.Agent {
	a := working(name)
	a.State, a.Dialog = agent.Blocked, &agent.Dialog{
		Kind: agent.DialogPermission, Question: "Do you want to proceed?", Subject: command, Fingerprint: command[:min(len(command), 8)],
		Options: []agent.Option{{N: 1, Label: "Yes"}, {N: 2, Label: "No"}}, Risk: &agent.Risk{Level: level, Summary: "the reason"},
	}
	return a
}
