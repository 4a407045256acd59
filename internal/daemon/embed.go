package daemon

import (
	"context"
	"net/http"

	"agentwatch/internal/api"
	"agentwatch/internal/daemon/journal"
)

// Embed watches in this process, for a dashboard that finds no daemon, and returns after its first look. It takes no
// lock, opens no socket and tells nobody anything, so any number can run beside a daemon. stop waits for it to end.
func Embed(outer context.Context, options Options) (handler http.Handler, stop func(), err error) {
	d, err := newDaemon(options)
	if err != nil {
		return nil, nil, err
	}
	d.embedded = true
	ctx, cancel := context.WithCancelCause(outer)
	d.assemble(ctx, journal.OpenUnsaved(d.Dirs.State))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		d.watch(ctx, cancel)
	}()
	select {
	case <-ended:
		return nil, nil, context.Cause(ctx)
	case <-d.monitor.Ready():
		return api.NewHandler(d, d.journal), func() { cancel(nil); <-ended }, nil
	}
}
