package model

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Step is one reply of the model. The steps of a script answer the requests of one turn in order;
// the agent asks again only after a step that calls tools.
type Step struct {
	Thinking string
	Text     string
	Tools    []Tool

	// Pace is the pause after each word of Thinking and Text.
	Pace time.Duration
	// Hold keeps the reply open, before any tool call, until the gate is released: at the end of
	// Text, or without Text at the end of Thinking, or without either before the first word.
	Hold *Gate
	// Fail answers with an HTTP error instead.
	Fail *Failure
}

// text gives a step with neither text nor tools something to end on: agents ask again after an
// empty reply.
func (s Step) text() string {
	if s.Text == "" && len(s.Tools) == 0 {
		return DefaultReply
	}
	return s.Text
}

// Say is a step that only replies.
func Say(text string) Step { return Step{Text: text} }

// Call is a step that only calls tools.
func Call(tools ...Tool) Step { return Step{Tools: tools} }

// Fail is a step that fails for good with an HTTP status.
func Fail(status int) Step { return Step{Fail: &Failure{Status: status}} }

// Failure is an HTTP error in the API's own format.
type Failure struct {
	Status int
	// Code and Message replace the ones that go with Status.
	Code, Message string
	// Times is how many requests fail before the rest of the step is played. With 0 all fail, and
	// the agent is told not to retry.
	Times int
	// RetryAfter is the wait that the server asks for.
	RetryAfter time.Duration
}

// Gate lets a test keep an agent working for as long as it needs, with no sleeping.
type Gate struct {
	reached, released chan struct{}
	reach, release    sync.Once
	abandoned         atomic.Bool
}

// NewGate returns a closed gate.
func NewGate() *Gate {
	return &Gate{reached: make(chan struct{}), released: make(chan struct{})}
}

// Reached reports whether a reply has come as far as the gate.
func (g *Gate) Reached() bool {
	select {
	case <-g.reached:
		return true
	default:
		return false
	}
}

// Abandoned reports whether an agent has hung up on a reply that waited at the gate.
func (g *Gate) Abandoned() bool { return g.abandoned.Load() }

// Release opens the gate for good.
func (g *Gate) Release() { g.release.Do(func() { close(g.released) }) }

// pass waits until the gate opens or the agent hangs up. A nil gate is open.
func (g *Gate) pass(ctx context.Context) {
	if g == nil || ctx.Err() != nil {
		return
	}
	g.reach.Do(func() { close(g.reached) })
	select {
	case <-g.released:
	case <-ctx.Done():
		g.abandoned.Store(true)
	}
}
