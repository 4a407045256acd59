package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/hook"
)

const toolPayload = `{"session_id":"s1","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"make"}}`

// hookedHome is a home whose daemon is a handler of the test.
type hookedHome struct {
	*testing.T
	dir     string
	signals chan agent.Signal
}

func newHookedHome(t *testing.T, answer http.HandlerFunc) *hookedHome {
	h := &hookedHome{T: t, dir: t.TempDir(), signals: make(chan agent.Signal, 10)}
	state := filepath.Join(h.dir, ".local/state/agentwatch")
	writeUnder(t, state, "any", "")
	listener, err := api.Listen(api.SocketPath(state))
	if err != nil {
		t.Fatal(err)
	}
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var signal agent.Signal
		if err := json.NewDecoder(r.Body).Decode(&signal); err != nil {
			t.Error(err)
		}
		h.signals <- signal
		answer(w, r)
	})}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return h
}

func refusing(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, `{"refusal": "Say \"no\"."}`)
}

func (h *hookedHome) run(stdin io.Reader, args ...string) string {
	h.Helper()
	var out, errOut strings.Builder
	e := &env{stdin: stdin, stdout: &out, stderr: &errOut, now: time.Now, getenv: func(name string) string {
		return map[string]string{"HOME": h.dir}[name]
	}}
	if code := run(h.Context(), e, args); code != 0 || errOut.Len() > 0 {
		h.Errorf("%v: exit %d\n%s", args, code, errOut.String())
	}
	return out.String()
}

func (h *hookedHome) received() agent.Signal {
	h.Helper()
	select {
	case signal := <-h.signals:
		return signal
	case <-time.After(10 * time.Second):
		h.Fatal("the daemon got no signal")
		return agent.Signal{}
	}
}

// neverClosed gives the text, and then blocks.
func (h *hookedHome) neverClosed(text string) io.Reader {
	reader, writer := io.Pipe()
	h.Cleanup(func() { _ = writer.Close() })
	return io.MultiReader(strings.NewReader(text), reader)
}

func TestAHookRefusesOnlyACallThatItMay(t *testing.T) {
	h := newHookedHome(t, refusing)
	const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"Say \"no\"."}}` + "\n"
	for _, c := range []struct{ args, payload, want string }{
		{"claude --loop-breaker", toolPayload, denial},
		{"codex --from-a-newer-version=1 --loop-breaker", toolPayload, denial},
		{"claude", toolPayload, ""},
		{"claude --loop-breaker", strings.Replace(toolPayload, "PreToolUse", "PermissionRequest", 1), ""},
		{"claude --loop-breaker", strings.Replace(toolPayload, "make", strings.Repeat("x", mostCallBytes), 1), ""},
		{"gemini --loop-breaker", strings.Replace(toolPayload, "PreToolUse", "BeforeTool", 1), ""},
	} {
		got := h.run(h.neverClosed(c.payload), strings.Fields("hook "+c.args)...)
		signal := h.received()
		if got != c.want || signal.MayRefuse != (c.want != "") {
			t.Errorf("%s printed %q; may refuse: %v", c.args, got, signal.MayRefuse)
		}
		if signal.SessionID != "s1" || signal.Time.IsZero() || len(signal.Ancestors) == 0 || signal.Ancestors[0] != os.Getppid() {
			t.Errorf("%s sent %+v", c.args, signal)
		}
	}
}

func TestAHookSendsTheStartOfALongCommand(t *testing.T) {
	// With the race detector, reading megabytes takes about as long as a hook may.
	usual := hookDeadline
	hookDeadline = time.Minute
	t.Cleanup(func() { hookDeadline = usual })
	h := newHookedHome(t, refusing)
	for _, size := range []int{mostCallBytes, 5 << 20} {
		command := `rm -rf ~; echo \"` + strings.Repeat(`\\`, size)
		h.run(strings.NewReader(strings.Replace(toolPayload, "make", command, 1)), "hook", "claude")
		call := h.received().Call
		if call.Command != "" || len(call.CommandStart) != mostCallBytes || !strings.HasPrefix(call.CommandStart, `rm -rf ~; echo "\`) {
			t.Errorf("of %d bytes it sent %.40q, and the start %.40q", size, call.Command, call.CommandStart)
		}
	}
}

func TestAHookLetsTheCallThroughWhateverTheDaemonDoes(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"hangs":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"dies":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"fails":     func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(http.StatusBadRequest); refusing(w, r) },
		"stops off": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"refusal": "no"`) },
	} {
		h := newHookedHome(t, answer)
		if got := h.run(strings.NewReader(toolPayload), "hook", "claude", "--loop-breaker"); got != "" || !h.received().MayRefuse {
			t.Errorf("with a daemon that %s it printed %q", name, got)
		}
	}
}

func TestAHookSendsNothingOfWhatIsNoPayload(t *testing.T) {
	h := newHookedHome(t, refusing)
	torn := toolPayload[:len(toolPayload)-1]
	for _, stdin := range []io.Reader{strings.NewReader(""), strings.NewReader("\x00\xff}"), strings.NewReader(torn), h.neverClosed(torn)} {
		if got := h.run(stdin, "hook", "claude", "--loop-breaker"); got != "" || len(h.signals) > 0 {
			t.Errorf("it printed %q and sent %d signals", got, len(h.signals))
		}
	}
}

func TestAHugePayloadIsReportedAndReadToItsEnd(t *testing.T) {
	h := newHookedHome(t, refusing)
	stdin, agentEnd := io.Pipe()
	go func() { h.run(stdin, "hook", "claude", "--loop-breaker") }()
	_, _ = io.WriteString(agentEnd, strings.Replace(toolPayload, "make", strings.Repeat("x", 2*hook.MostPayloadBytes), 1))
	defer agentEnd.Close()
	if signal := h.received(); signal.Kind != agent.SignalToolStart || signal.MayRefuse || signal.Call.Input != "" {
		t.Errorf("got %+v", signal)
	}
}

const statusLineInput = `{"session_id": "s1", "model": {"id": "m", "display_name": "Opus\u001b[2J 5"}, "cost": {"total_cost_usd": 1.234},
"context_window": {"context_window_size": 1000000, "used_percentage": 14},
"rate_limits": {"five_hour": {"used_percentage": 23.4, "resets_at": 1798200000}, "seven_day": {"used_percentage": 0}}}`

func TestTheStatusLinePassesOnWindowAndQuota(t *testing.T) {
	h := newHookedHome(t, refusing)
	line := h.run(h.neverClosed(statusLineInput), "statusline")
	if !strings.HasSuffix(line, "5 · context 14% of 1M · $1.23 · 5h quota 23% · 7d quota 0%\n") || strings.Contains(line, "\x1b") {
		t.Errorf("got %q", line)
	}
	signal := h.received()
	if signal.Kind != agent.SignalStatusLine || signal.Window != 1000000 || len(signal.Quotas) != 2 {
		t.Fatalf("got %+v", signal)
	}
	if q := signal.Quotas[0]; q.Period != 5*time.Hour || q.UsedPercent != 23.4 || q.Resets.Unix() != 1798200000 || !signal.Quotas[1].Resets.IsZero() {
		t.Errorf("got %+v", signal.Quotas)
	}
	const pools = `{"model": {"id": "m"}, "rate_limits": {"seven_day_opus": {"used_percentage": 9}, "seven_day": {"used_percentage": 50},` +
		`"spend_limit": {"used_percentage": 3}}}`
	if line := h.run(strings.NewReader(pools),
		"statusline"); line != "m · 7d quota 50% · 7d Opus quota 9% · spend quota 3%\n" {
		t.Errorf("several pools gave %q", line)
	}
	const unknown = `{"model": {"id": "m"}, "context_window": {"used_percentage": null}, "rate_limits": {"five_hour": {"used_percentage": null}}}`
	if line := h.run(strings.NewReader(unknown), "statusline"); line != "m\n" {
		t.Errorf("unknown figures gave %q", line)
	}
}

func TestAWrappedStatusLineGetsTheInputAndTheLastWord(t *testing.T) {
	h := newHookedHome(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	got := h.run(strings.NewReader(statusLineInput+"\n"), "statusline", "--wrap", `printf '\033[31m'; cat; exit 2`)
	if got != "\x1b[31m"+statusLineInput+"\n" || h.received().Window == 0 {
		t.Errorf("got %q", got)
	}
}

func descend(depth int) {
	if depth > 0 {
		descend(depth - 1)
	}
}

// deaths are the ways in which a Go program exits with 2.
var deaths = map[string]func(context.Context){
	"panic":               func(context.Context) { panic("fault") },
	"goroutine's panic":   func(ctx context.Context) { go panic("fault"); <-ctx.Done() },
	"fatal error":         func(context.Context) { new(sync.Mutex).Unlock() },
	"stack overflow":      func(context.Context) { debug.SetMaxStack(1 << 20); descend(1 << 30) },
	"SIGQUIT":             raising(syscall.SIGQUIT),
	"SIGABRT":             raising(syscall.SIGABRT),
	"SIGSEGV from a kill": raising(syscall.SIGSEGV),
}

func raising(signal syscall.Signal) func(context.Context) {
	return func(ctx context.Context) {
		_ = syscall.Kill(os.Getpid(), signal)
		pause.For(ctx, time.Minute)
	}
}

func TestNoCrashEndsAShieldedProcessWithTwo(t *testing.T) {
	if die, isChild := deaths[os.Getenv("DEATH")]; isChild {
		if os.Getenv("SHIELDED") == "true" {
			shield(die)
		} else {
			die(t.Context())
		}
		syscall.Exit(0)
	}
	for name := range deaths {
		for _, shielded := range []bool{false, true} {
			child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
			child.Env = []string{"DEATH=" + name, fmt.Sprint("SHIELDED=", shielded)}
			output, _ := child.CombinedOutput()
			if code := child.ProcessState.ExitCode(); (code == 2) == shielded || shielded && len(output) > 0 {
				t.Errorf("%s, shielded %v: %v\n%.300s", name, shielded, child.ProcessState, output)
			}
		}
	}
}
