package api

import (
	"bufio"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/agent"
)

func TestAnAgentIsFoundAsOnTheCommandLine(t *testing.T) {
	d := serve(t)
	for _, c := range []struct {
		query, socket, want string
		status              int
	}{
		{query: "shop@fix/cart", want: "claude-1"},
		{query: "bl", socket: "/one", want: "codex-2"},
		{query: "%1", socket: "/two", want: "codex-2"},
		{query: "%1", status: http.StatusConflict},
		{query: "%1", socket: "/three", status: http.StatusNotFound},
		{query: "a?b#c", status: http.StatusNotFound},
		{query: "", status: http.StatusNotFound},
	} {
		found, err := d.client.Agent(t.Context(), c.query, c.socket)
		if found.Agent.ID != c.want || err != nil && !HasStatus(err, c.status) {
			t.Errorf("%+v: got %q, %v", c, found.Agent.ID, err)
		}
	}
}

func TestNoSecretOrEscapeSequenceIsServed(t *testing.T) {
	d := serve(t)
	for path, want := range map[string]string{"": "token ****", "/steps": "make db", "/findings": `"check":"loop"`} {
		body := must(d.client.open(t.Context(), http.MethodGet, "/agents/shop"+path, nil))
		got := string(must(io.ReadAll(body)))
		_ = body.Close()
		if !strings.Contains(got, want) || strings.Contains(got, madeUpToken[8:]) || strings.Contains(got, `\u001b`) {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestABadRequestIsToldItsCause(t *testing.T) {
	d := serve(t)
	for request, want := range map[string]string{
		"GET /events?after=-1":       "whole number",
		"GET /events?limit=0":        "from 1 to 1000",
		"GET /events?since=1":        `no parameter "since"`,
		"GET /events/stream?after=9": "the latest is 0",
		"GET /report?by=colour":      "cannot group",
		"GET /report?waste=perhaps":  "true or false",
		"GET /agents/blog/steps":     "no known transcript",
		"DELETE /agents":             "there is no DELETE",
		"POST /signals":              "one JSON object",

		"GET /agents/%251?tmux_socket=/a;b":             "escape each value",
		`POST /agents/blog/answer {"fingerprnt": "ab"}`: `unknown field "fingerprnt"`,
		`POST /agents/blog/send {"caller": {"pid": 1}}`: `unknown field "caller"`,
		`POST /agents/blog/send {"text": "a"} {"b": 1}`: "more follows",
	} {
		method, path, _ := strings.Cut(request, " ")
		path, body, _ := strings.Cut(path, " ")
		_, err := d.client.open(t.Context(), method, path, strings.NewReader(body))
		if fault, ok := errors.AsType[*Error](err); !ok || fault.Status/100 != 4 || !strings.Contains(fault.Message, want) {
			t.Errorf("%s: got %v, want %q", request, err, want)
		}
	}
}

func TestASignalGetsItsReply(t *testing.T) {
	newer := struct {
		agent.Signal
		Added bool `json:"added_later"`
	}{Signal: agent.Signal{Call: &agent.Call{Tool: "Bash"}}}
	reply, err := Post[agent.SignalReply](t.Context(), serve(t).client, "/signals", newer)
	if err != nil || reply.Refusal != "not Bash" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestTheStreamResumesAndGoesOnWithNoGapOrRepeat(t *testing.T) {
	d := serve(t)
	d.journal.add(mostBehind + 500) // a long past is not slowness
	want := int64(8)
	err := d.client.Follow(t.Context(), 7, func(event agent.Event) bool {
		if event.Seq != want {
			t.Fatalf("got %d, want %d", event.Seq, want)
		}
		if want++; want > mostBehind {
			d.journal.add(1)
		}
		return want < mostBehind+2000
	})
	if err != nil {
		t.Error(err)
	}
}

func TestABrowsersLastEventIDWinsOverItsFirstURL(t *testing.T) {
	d := serve(t)
	d.journal.add(5)
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, "http://agentwatch"+Prefix+"/events/stream?after=1", nil))
	request.Header.Set("Last-Event-ID", "4")
	response, err := d.client.http.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got := must(bufio.NewReader(response.Body).ReadString('{')); got != "id: 4\n\nid: 5\ndata: {" {
		t.Errorf("the stream starts with %q", got)
	}
}

func TestASlowClientIsDroppedAndToldWhileOthersGoOn(t *testing.T) {
	d := serve(t)
	slow := must(d.client.open(t.Context(), http.MethodGet, "/events/stream", nil))
	defer slow.Close()

	d.journal.add(PageSize)
	err := d.client.Follow(t.Context(), 0, func(event agent.Event) bool {
		if event.Seq%PageSize == 0 {
			d.journal.add(PageSize)
		}
		return event.Seq < 2*mostBehind
	})
	if err != nil {
		t.Fatal(err)
	}
	_, last, _ := strings.Cut(string(must(io.ReadAll(slow))), "event: dropped\n")
	if !strings.Contains(last, "events behind; connect again with after=") {
		t.Errorf("the slow client was told %q", last)
	}
}

func TestTheSocketFitsItsLimitAndIsOwnerOnly(t *testing.T) {
	long := "/" + strings.Repeat("deep/", 30)
	if a, b := SocketPath(long+"a"), SocketPath(long+"b"); len(a) > longestSocketPath || a == b {
		t.Errorf("got %s and %s", a, b)
	}

	d := serve(t)
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(d.dir, link); err != nil {
		t.Fatal(err)
	}
	must(NewClient(link).Status(t.Context()))
	if mode := must(os.Stat(SocketPath(d.dir))).Mode().Perm(); mode != 0o600 {
		t.Errorf("the mode is %v", mode)
	}
	if _, err := NewClient(t.TempDir()).Status(t.Context()); !errors.Is(err, ErrNotRunning) {
		t.Errorf("with no daemon: %v", err)
	}

	shared := filepath.Join(t.TempDir(), "run")
	if err := errors.Join(os.Mkdir(shared, 0o700), os.Chmod(shared, 0o777)); err != nil {
		t.Fatal(err)
	}
	_, listening := Listen(filepath.Join(shared, "daemon.sock"))
	_, calling := NewClient(filepath.Dir(shared)).Status(t.Context())
	for _, err := range []error{listening, calling} {
		if err == nil || !strings.Contains(err.Error(), "yours alone") {
			t.Errorf("in a folder that others may write: %v", err)
		}
	}
}
