package tui

import (
	"context"
	"errors"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/pause"
)

const (
	retryEvery = time.Second
	// lookForDaemonEvery is how often a dashboard that watches by itself asks whether a daemon has started.
	lookForDaemonEvery = 2 * time.Second
)

// connection is how the dashboard stands with its source.
type connection struct {
	link Link
	// linked ends with the link. It is nil before the first list.
	linked context.Context
	// lost says why what shows is no longer current, and lostAt since when.
	lost   error
	lostAt time.Time
	// hadDaemon is set once a daemon has been the source, so that its end is news.
	hadDaemon bool
}

func (c *connection) current() bool { return c.linked != nil && c.lost == nil }

// alone reports whether this process watches for want of a daemon.
func (c *connection) alone() bool { return c.link.DaemonRuns != nil }

var errDaemonStarted = errors.New("a daemon has started")

// keepLinked follows the list, and connects again whenever that ends.
func (m *model) keepLinked(link Link) {
	for {
		began := time.Now()
		err := m.followList(link)
		link.Close()
		for {
			if cause := err; !errors.Is(cause, errDaemonStarted) {
				m.post(m.ctx, func() { m.lose(cause) })
			}
			if !pause.For(m.ctx, retryEvery-time.Since(began)) {
				return
			}
			began = time.Now()
			if link, err = m.Connect(m.ctx); err == nil {
				break
			}
		}
	}
}

func (m *model) followList(link Link) error {
	ctx, end := context.WithCancelCause(m.ctx)
	defer end(nil)
	if link.DaemonRuns != nil {
		go func() {
			for pause.For(ctx, lookForDaemonEvery) {
				if link.DaemonRuns(ctx) {
					end(errDaemonStarted)
				}
			}
		}()
	}
	end(link.Watch(ctx, func(list api.Agents) {
		m.post(m.ctx, func() {
			if m.linked != ctx {
				m.adopt(ctx, link)
			}
			m.all = list
			m.relist()
		})
	}))
	return context.Cause(ctx)
}

func (m *model) adopt(ctx context.Context, link Link) {
	m.link, m.linked, m.lost = link, ctx, nil
	m.hadDaemon = m.hadDaemon || !m.alone()
	m.screen.retry()
	m.review.retry()
	m.steps.retry()
	m.explanation.retry()
	m.today.retry()
	m.costs.retry()
	if m.recent = nil; link.Live != nil && m.Only == "" {
		go func() {
			// A fleet's list outlasts a hub that is away, and its events do not.
			for m.followEvents(ctx, link.Live); pause.For(ctx, restAfterFailure); {
				m.followEvents(ctx, link.Live)
			}
		}()
	}
}

func (m *model) lose(cause error) {
	if m.lost == nil {
		m.lostAt = m.now()
	}
	m.lost = cause
}
