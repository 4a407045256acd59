// Package notify delivers alerts. It decides nothing, and its errors never hold a destination's address.
package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

// Timeout is how long a destination may take over one message.
const Timeout = 10 * time.Second

// Errors that say that nobody is there to be told.
var (
	ErrNoDesktop = errors.New("there is no desktop session")
	ErrNoClient  = errors.New("no terminal is attached to tmux")
)

// Destination takes alerts, one at a time.
type Destination interface {
	// send returns soon after ctx ends.
	send(ctx context.Context, alert agent.Alert) error
}

// Send makes one attempt, of at most timeout. No destination gets an unsent draft.
func Send(ctx context.Context, to Destination, alert agent.Alert, timeout time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := to.send(ctx, withoutDrafts(alert))
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("it did not finish within %s", timeout)
	}
	return err
}

// quote makes what a program or a server said fit for a log.
func quote(said string) string {
	const widest = 200
	return text.Fit(secret.Line(said), widest)
}
