package watch

import (
	"context"
	"errors"
	"sync"
	"time"

	"agentwatch/internal/pause"
	"agentwatch/internal/source/tmux"
)

const (
	busyTick = 660 * time.Millisecond
	idleTick = time.Second
	// deadTick is for a socket that has outlived its server.
	deadTick = 10 * time.Second
	// listAllEvery is how long it may take to notice a pane that has closed or moved without any output.
	listAllEvery = 10 * time.Second
	// leastGap keeps a storm of wake-ups from becoming a storm of tmux processes.
	leastGap = 100 * time.Millisecond
)

// poller asks one tmux server again and again. It has one request in flight and drops the ticks that it misses, so a
// slow server delays neither the others nor the hooks.
type poller struct {
	server tmux.Server
	wake   chan struct{}
	stop   context.CancelFunc
	// latest is the server's last answer, and awaited is set when a new server may have taken the socket. Only the
	// monitor's loop touches these three.
	latest            serverLook
	answered, awaited bool

	lock sync.Mutex
	// wanted has the first pids of the agents' panes, each with whether to capture it even if it has not changed.
	wanted map[int]bool
	busy   bool
}

func (p *poller) want(panes map[int]bool, busy bool) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.wanted, p.busy = panes, busy
}

func (p *poller) hurry() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *poller) run(ctx context.Context, answers chan<- serverLook) {
	captured := map[int]tmux.Pane{}
	var earlier []tmux.Pane
	var listedAll time.Time
	for {
		if time.Since(listedAll) > listAllEvery {
			earlier, listedAll = nil, time.Now()
		}
		p.lock.Lock()
		wanted := p.wanted
		p.lock.Unlock()
		asked, answer := time.Now(), serverLook{server: p.server}
		answer.panes, answer.err = p.server.LookAgain(ctx, earlier, func(pane tmux.Pane) bool {
			forced, isAgents := wanted[pane.PID]
			return forced || isAgents && mayHaveChanged(captured[pane.PID], pane)
		})
		earlier, captured = answer.panes, lastCaptured(captured, answer.panes)
		select {
		case answers <- answer:
		case <-ctx.Done():
			return
		}
		if !p.wait(ctx, asked, errors.Is(answer.err, tmux.ErrNoServer) || errors.Is(answer.err, tmux.ErrNotInstalled)) {
			return
		}
	}
}

// mayHaveChanged goes by the window's last output, which tmux gives in whole seconds.
func mayHaveChanged(before, now tmux.Pane) bool {
	return !now.Activity.Before(before.Seen.Truncate(time.Second)) || !now.Activity.Equal(before.Activity) ||
		now.Width != before.Width || now.Height != before.Height || now.Title != before.Title
}

func lastCaptured(before map[int]tmux.Pane, panes []tmux.Pane) map[int]tmux.Pane {
	if len(before) > len(panes) {
		clear(before) // so that panes which have gone are forgotten
	}
	for _, pane := range panes {
		if pane.Captured {
			pane.Capture = ""
			before[pane.PID] = pane
		}
	}
	return before
}

func (p *poller) wait(ctx context.Context, asked time.Time, dead bool) bool {
	if !pause.For(ctx, leastGap) {
		return false
	}
	p.lock.Lock()
	tick := idleTick
	if dead {
		tick = deadTick
	} else if p.busy {
		tick = busyTick
	}
	p.lock.Unlock()
	select {
	case <-ctx.Done():
		return false
	case <-p.wake:
	case <-time.After(tick - time.Since(asked)):
	}
	return true
}
