package tui

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
)

const (
	// settleTime spares the source a request for each row that a held key passes.
	settleTime = 30 * time.Millisecond
	// restFactor keeps a slow answer, such as the steps of a very long log, to a tenth of the source's time.
	restFactor = 10

	restAfterSession = 300 * time.Millisecond
	restAfterReport  = 10 * time.Second
	restAfterFailure = 3 * time.Second
)

// fetched is the latest answer about a subject. It is asked for again when its stamp changes.
type fetched[T any] struct {
	value T
	err   error
	ready bool

	subject, stamp string
	// stop is set from a request until the end of the rest after it.
	stop context.CancelFunc
}

// of reports whether there is an answer about the subject.
func (f *fetched[T]) of(subject string) bool { return f.ready && f.subject == subject }

// retry keeps the answer on show, but asks again at once.
func (f *fetched[T]) retry() {
	if f.stop != nil {
		f.stop()
	}
	f.stamp, f.stop = "", nil
}

func (f *fetched[T]) want(m *model, subject, stamp string, rest time.Duration, ask func(context.Context) (T, error)) {
	if subject != f.subject {
		f.retry()
		*f = fetched[T]{subject: subject}
	}
	if f.stop != nil || stamp == f.stamp {
		return
	}
	ctx, stop := context.WithCancel(m.linked)
	f.stamp, f.stop = stamp, stop
	go func() {
		if !pause.For(ctx, settleTime) {
			return
		}
		began := time.Now()
		value, err := ask(ctx)
		rest = max(rest, restFactor*time.Since(began))
		m.post(ctx, func() { f.value, f.err, f.ready = value, err, true })
		mayPass := err != nil && !api.HasStatus(err, http.StatusNotFound) && !api.HasStatus(err, http.StatusForbidden)
		if mayPass {
			rest = max(rest, restAfterFailure)
		}
		pause.For(ctx, rest)
		m.post(ctx, func() {
			if f.retry(); !mayPass {
				f.stamp = stamp
			}
		})
	}()
}

// fetchWhatShows asks for whatever the last frame would have shown.
func (m *model) fetchWhatShows() {
	if !m.current() {
		return
	}
	m.startScanIfWanted()
	m.followScreen()
	if a := m.selected; a != nil && !m.ended {
		m.fetchSession(a)
	}
	if live := m.link.Live; live != nil {
		stamp := m.spendingStamp()
		m.today.want(m, "today", stamp, restAfterReport, func(ctx context.Context) (api.Report, error) {
			return live.Report(ctx, api.ReportQuery{Days: 1})
		})
		if days := costPeriods[m.period]; m.mode == costing {
			m.costs.want(m, fmt.Sprint(days), stamp, restAfterReport, func(ctx context.Context) (api.Report, error) {
				return live.Report(ctx, api.ReportQuery{Days: days, By: []string{"day", "model", "project", "program"}, Waste: true})
			})
		}
	}
}

func (m *model) fetchSession(a *agent.Agent) {
	ref, link, reviewer := a.Ref(), m.link, m.reviewer(a)
	if !m.drawn.needsReview && !m.drawn.needsSteps && !m.drawn.needsExplanation {
		return
	}
	state, _ := json.Marshal(a) // it came as JSON
	stamp := string(state)
	if m.drawn.needsReview {
		m.review.want(m, ref, stamp, restAfterSession, func(ctx context.Context) (*api.Review, error) { return reviewer.Findings(ctx, ref) })
	}
	if m.drawn.needsSteps {
		m.steps.want(m, ref, stamp, restAfterSession, func(ctx context.Context) (*timeline, error) {
			steps, err := link.Steps(ctx, ref)
			if err != nil {
				return nil, err
			}
			return newTimeline(steps), nil
		})
	}
	if m.drawn.needsExplanation && link.Live != nil {
		m.explanation.want(m, ref, stamp, restAfterSession, func(ctx context.Context) (api.Detail, error) { return link.Live.Agent(ctx, ref, "") })
	}
}

// spendingStamp changes with any agent's cost, and at midnight.
func (m *model) spendingStamp() string {
	var sum float64
	for i := range m.all.Agents {
		if cost := m.all.Agents[i].CostUSD; cost != nil {
			sum += *cost
		}
	}
	return fmt.Sprintf("%d %.4f", m.now().YearDay(), sum)
}
