// Package pause is a sleep that a context can end.
package pause

import (
	"context"
	"time"
)

// For waits, and reports whether the context has lasted.
func For(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
	return ctx.Err() == nil
}
