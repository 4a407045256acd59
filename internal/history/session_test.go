package history

import (
	"runtime"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab/loggen"
	"agentwatch/internal/source/transcript"
)

func TestLatestPassesOverSubagentsAndEmptySessions(t *testing.T) {
	w := newWorld(t)
	w.write("older", lines(response{id: "a", output: 1}))
	want := w.write("newer", lines(response{id: "b", output: 1}))
	w.write("newer/subagents/agent-1", lines(response{id: "c", output: 1}))
	w.write("just-opened", `{"type":"permission-mode"}`)
	if got, found := Latest(t.Context(), w.logs()); !found || got.Path != want {
		t.Errorf("got %s", got.Path)
	}
}

func TestNamedTakesTheStartOfAnID(t *testing.T) {
	w := newWorld(t)
	want := w.write("12345678-aaaa", "")
	w.write("12345678-aaaa/subagents/agent-1", "")
	w.write("12345678-bbbb", "")
	if got, err := Named(w.logs(), "12345678-a"); err != nil || got.Path != want {
		t.Errorf("got %s, %v", got.Path, err)
	}
	for _, id := range []string{"12345678", "345678-aaaa"} {
		if got, err := Named(w.logs(), id); err == nil {
			t.Errorf("%s found %s", id, got.Path)
		}
	}
}

func TestAWindowThatIsNotLoggedIsNotGuessed(t *testing.T) {
	w := newWorld(t)
	w.write("one", lines(response{id: "a", model: "mystery", input: 145_000}))
	timeline, err := ReadTimeline(t.Context(), w.logs()[0], Prices(nil), nil)
	w.must(err)
	if *timeline.ContextTokens != 145_000 || timeline.ContextWindow != nil {
		t.Errorf("got %+v", timeline.Summary)
	}
}

func TestAHugeLogIsNotHeldInMemory(t *testing.T) {
	const size = 60e6
	w := newWorld(t)
	w.generate(loggen.Options{Bytes: size, SessionBytes: size})
	log, _ := Latest(t.Context(), w.logs())
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before, samples := live(), 0
	w.must(NewSession(log, transcript.StepsAndExtras, Prices(nil)).Read(t.Context(), func(entry agent.Entry) {
		if step, ok := entry.(agent.StepEnded); ok && step.N%1000 == 0 {
			samples++
			if held := live() - before; held > size/8 {
				t.Fatalf("%d bytes are held at step %d", held, step.N)
			}
		}
	}))
	if samples < 3 {
		t.Errorf("only %d samples were taken", samples)
	}
}
