package history

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
)

// costs gives the cost of the only log: as a report has it, and as its summary does.
func (w *world) costs() string {
	report, session := w.report(wholeYear), NewSession(w.logs()[0], transcript.Steps, Prices(w.prices))
	w.must(session.Read(w.Context(), func(agent.Entry) {}))
	summary := session.Summary()
	return fmt.Sprint(report.Total.KnownUSD(), report.Total.Unpriced, summary.spent.KnownUSD(), summary.Unpriced)
}

func TestALoggedCostStandsInForAMissingPrice(t *testing.T) {
	const line = `{"type":"message","timestamp":"2026-03-30T12:00:0%dZ","message":{"role":"assistant","model":%q,` +
		`"content":[{"type":"text","text":"Done."}],"usage":{"input":1000000,"output":0,"cost":{"total":%g}}}}` + "\n"
	w := newWorld(t)
	path := filepath.Join(w.home, ".pi", "agent", "sessions", "shop", "one.jsonl")
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	log := `{"type":"session","id":"one","cwd":"/shop","timestamp":"2026-03-30T12:00:00Z"}` + "\n" +
		fmt.Sprintf(line, 1, "rare", 0.25) + fmt.Sprintf(line, 2, "rare", 0.5) +
		fmt.Sprintf(line, 3, "claude-haiku-4-5", 70.0) + // the table wins
		fmt.Sprintf(line, 4, "on-a-plan", 0.0) // 0 is no price
	w.must(os.WriteFile(path, []byte(log), 0o600))
	if got := w.costs(); got != "1.75 [on-a-plan] 1.75 [on-a-plan]" {
		t.Errorf("got %s", got)
	}
}

func TestClaudeCodesOwnSumStandsInForAMissingPrice(t *testing.T) {
	const sum = `{"type":"cost-state","modelUsage":{"claude-next":{"inputTokens":%d,"costUSD":%g}},` +
		`"hasUnknownModelCost":false}` + "\n"
	w := newWorld(t)
	log := lines(response{id: "a", model: "claude-next", input: 1000})
	w.write("one", log)
	if got := w.costs(); got != "0 [claude-next] 0 [claude-next]" {
		t.Errorf("while it runs: %s", got)
	}
	log += fmt.Sprintf(sum, 1000, 0.5)
	w.write("one", log)
	if got := w.costs(); got != "0.5 [] 0.5 []" {
		t.Errorf("when it has ended: %s", got)
	}
	w.write("one", log+lines(response{id: "b", model: "claude-next", input: 3000})+fmt.Sprintf(sum, 4000, 3.0))
	if got := w.costs(); got != "3 [] 3 []" {
		t.Errorf("resumed: %s", got)
	}
}

func TestPassesAreNoLongContext(t *testing.T) {
	w := newWorld(t)
	w.write("one", `{"type":"assistant","cwd":"/shop","timestamp":"2026-03-30T12:00:00Z","message":{"id":"a",`+
		`"content":[],`+
		`"model":"claude-sonnet-4-5","usage":{"input_tokens":300000,"iterations":[{"type":"message",`+
		`"input_tokens":150000},`+
		`{"type":"advisor_message","model":"claude-opus-4-7","input_tokens":100000},{"type":"message",`+
		`"input_tokens":150000}]}}}`)
	if got := w.costs(); got != "1.4 [] 1.4 []" {
		t.Errorf("got %s", got)
	}
}
