package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/store"
	"agentwatch/internal/watch"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var madeUpToken = "gh" + "p_" + "k3Vq9ZxT" + "7bLm2RcY" + "8wHs4NdJ" + "6fGa1PeU" + "5tXo"

// fakeDaemon has two agents in panes %1 of two servers. One of them is in a loop.
type fakeDaemon struct {
	dir     string
	look    *watch.Look
	journal *fakeJournal
	client  *Client

	lock    sync.Mutex // guards look and changed once streams run
	changed chan struct{}
}

func serve(t testing.TB) *fakeDaemon {
	d := &fakeDaemon{dir: t.TempDir(), changed: make(chan struct{}), journal: &fakeJournal{changed: make(chan struct{})}}
	var lines string
	for n := range 6 {
		lines += fmt.Sprintf(`{"type": "assistant", "sessionId": "aaaa", "timestamp": %q, "message": {"id": "m%[2]d", "model": "claude-haiku-4-5", `+
			`"usage": {"input_tokens": 1000}, "content": [{"type": "tool_use", "id": "%[2]d", "name": "Bash", "input": {"command": "make db T=%s"}}]}}
{"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "%[2]d", "is_error": true, "content": "Exit code 1: no database"}]}}
`, time.Now().Format(time.RFC3339), n, madeUpToken)
	}
	path := filepath.Join(d.dir, "aaaa.jsonl")
	if err := os.WriteFile(path, []byte(lines), 0o600); err != nil {
		t.Fatal(err)
	}
	d.look = &watch.Look{Sightings: []*watch.Sighting{{
		Agent:   agent.Agent{ID: "claude-1", Name: "shop@fix/cart", State: agent.Working, Pane: new("%1"), Socket: "/one"},
		Binding: watch.Binding{Log: &must(program.Transcripts.Identify(path))[0]},
		Pane:    &tmux.Pane{Captured: true, Capture: "\x1b[31mtoken\x1b[0m " + madeUpToken + "\x1b]0;title\a"},
	}, {
		Agent: agent.Agent{ID: "codex-2", Name: "blog", State: agent.Idle, Pane: new("%1"), Socket: "/two"},
	}}}
	server := &http.Server{Handler: NewHandler(d, d.journal), ConnContext: WithPeer}
	listener := must(Listen(SocketPath(d.dir)))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	d.client = NewClient(d.dir)
	return d
}

func (d *fakeDaemon) Process() Process          { return Process{TmuxSockets: []string{}} }
func (d *fakeDaemon) Problems() []agent.Problem { return nil }
func (d *fakeDaemon) Rules() history.Rules      { return history.NewRules(config.Config{}, d.dir) }

func (d *fakeDaemon) Look() *watch.Look {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.look
}

func (d *fakeDaemon) Changed() <-chan struct{} {
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.changed
}

func (d *fakeDaemon) show(look *watch.Look) {
	d.lock.Lock()
	defer d.lock.Unlock()
	close(d.changed)
	d.look, d.changed = look, make(chan struct{})
}

func (j *fakeJournal) Since(context.Context, time.Time) ([]agent.Event, error) { return nil, nil }

func (d *fakeDaemon) Signal(_ context.Context, signal agent.Signal) agent.SignalReply {
	return agent.SignalReply{Refusal: "not " + cmp.Or(signal.Call, &agent.Call{}).Tool}
}

func (d *fakeDaemon) Review(ctx context.Context, s *watch.Sighting) (*history.Review, error) {
	return history.ReviewLog(ctx, *s.Binding.Log, d.Rules())
}

func (d *fakeDaemon) Ack(_ context.Context, s *watch.Sighting, _ string) (Acked, error) {
	return Acked{Agent: s.Agent}, nil
}

func (d *fakeDaemon) Send(_ context.Context, _ *watch.Sighting, caller agent.Caller, message agent.Message) agent.Delivery {
	return agent.Delivery{Result: agent.DeliveryProved, Caller: caller, Sent: message.Text}
}

func (d *fakeDaemon) Answer(_ context.Context, _ *watch.Sighting, caller agent.Caller, _ agent.Answer) agent.Delivery {
	return agent.Delivery{Result: agent.DeliveryRefused, Caller: caller}
}

func (d *fakeDaemon) Report(ctx context.Context, period history.Period, _ bool) (*history.Report, error) {
	db := must(store.Open(ctx, d.dir))
	defer db.Close()
	must(history.Indexer{Store: db}.Index(ctx, must(program.Transcripts.Identify(filepath.Join(d.dir, "aaaa.jsonl")))))
	return history.NewReport(ctx, db, d.Rules().Prices, period)
}

// fakeJournal has the events from 1 to last, each of about 2 KB.
type fakeJournal struct {
	lock    sync.Mutex
	last    int64
	changed chan struct{}
}

func (j *fakeJournal) add(count int64) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.last += count
	close(j.changed)
	j.changed = make(chan struct{})
}

func (j *fakeJournal) Last() (int64, <-chan struct{}) {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.last, j.changed
}

func (j *fakeJournal) Read(_ context.Context, after int64, limit int) (events []agent.Event, _ error) {
	last, _ := j.Last()
	for seq := after + 1; seq <= last && len(events) < limit; seq++ {
		events = append(events, agent.Event{Seq: seq, Agent: agent.Agent{State: agent.Idle}, Message: strings.Repeat("line\n", 200)})
	}
	return events, nil
}
