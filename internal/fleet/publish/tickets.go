package publish

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"sync"
	"time"

	"agentwatch/internal/fleet"
)

const (
	// rememberTickets is far longer than anyone repeats a request.
	rememberTickets = 5 * time.Minute
	mostTickets     = 1000 // for one machine
	// abandonAfter ends a message that is still being held when whoever sent it has stopped asking.
	abandonAfter = 5 * time.Second
)

// tickets make a request expire without comparing clocks, and run at most once. They do not outlive the process, so a
// request from before a restart never runs.
type tickets struct {
	lock  sync.Mutex
	given map[string]map[string]*ticket // by machine
}

type ticket struct {
	// touched is when it was given out, or its request ended.
	touched time.Time
	// done is nil until it is used, and is closed when result is set.
	done    chan struct{}
	result  fleet.Response
	abandon *time.Timer
}

func (ts *tickets) issue(to string) fleet.Response {
	ts.lock.Lock()
	defer ts.lock.Unlock()
	if ts.given == nil {
		ts.given = map[string]map[string]*ticket{}
	}
	if ts.given[to] == nil {
		ts.given[to] = map[string]*ticket{}
	}
	maps.DeleteFunc(ts.given[to], func(_ string, t *ticket) bool { return t.abandon == nil && fleet.Age(t.touched) > rememberTickets })
	if len(ts.given[to]) >= mostTickets {
		return refusal(http.StatusTooManyRequests, "%s has made too many requests; try again in a few minutes", to)
	}
	id := rand.Text()
	ts.given[to][id] = &ticket{touched: time.Now()}
	return fleet.Response{Ticket: id}
}

// redeem runs the work the first time. Each time it gives the result, or says that there is none yet.
func (ts *tickets) redeem(ctx context.Context, from, id string, work func(context.Context) fleet.Response) fleet.Response {
	ts.lock.Lock()
	t := ts.given[from][id]
	switch {
	case t == nil:
		ts.lock.Unlock()
		return fleet.Response{Forgotten: true}
	case t.done == nil && fleet.Age(t.touched) > fleet.TicketLife:
		ts.lock.Unlock()
		return refusal(http.StatusRequestTimeout, "the request expired on its way; try again")
	case t.done == nil:
		ts.start(ctx, t, work)
	case t.abandon != nil:
		t.abandon.Reset(abandonAfter)
	}
	ts.lock.Unlock()
	select {
	case <-t.done:
		return t.result
	case <-time.After(fleet.AskAgainEvery):
		return fleet.Response{Running: true}
	}
}

func (ts *tickets) start(ctx context.Context, t *ticket, work func(context.Context) fleet.Response) {
	ctx, stop := context.WithCancel(ctx)
	t.done, t.abandon = make(chan struct{}), time.AfterFunc(abandonAfter, stop)
	go func() {
		defer stop()
		result := work(ctx)
		ts.lock.Lock()
		defer ts.lock.Unlock()
		t.abandon.Stop()
		t.result, t.touched, t.abandon = result, time.Now(), nil
		close(t.done)
	}()
}
