package copilot

import (
	"cmp"
	"maps"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// ledger keeps what is needed to read the totals that end a run of the program. Versions without usage records log
// nothing else. After a resume, some count from the start of the session and others from zero.
type ledger struct {
	Totals    map[string]agent.Usage `json:"totals,omitempty"`     // by model, at the last shutdown
	RunOutput int64                  `json:"run_output,omitempty"` // the output tokens of the messages since then
	Itemised  bool                   `json:"itemised,omitempty"`   // this run has usage records
}

func readUsage(counts rawjson.Value) agent.Usage {
	return transcript.SplitCached(agent.Usage{
		Input:      counts.Get("inputTokens").Int(),
		Output:     counts.Get("outputTokens").Int(),
		CacheRead:  counts.Get("cacheReadTokens").Int(),
		CacheWrite: counts.Get("cacheWriteTokens").Int(),
	})
}

func (p *eventParser) usageRecord(e event) {
	record := e.data.Get("usage")
	thread := cmp.Or(e.thread, record.Get("parentToolCallId").String())
	p.ledger.Itemised = true
	p.threads[thread] = threadState{responseID: e.id}
	p.recorder.Response(agent.Response{
		ID: e.id, Thread: thread, Time: e.at,
		Model: record.Get("model").String(), Usage: readUsage(record), Window: record.Get("maxPromptTokens").Int(),
	})
}

// compactionUsage records the request for a summary, which has no usage record. Versions without any such records have
// it in their totals.
func (p *eventParser) compactionUsage(e event) {
	if used := e.data.Get("compactionTokensUsed"); p.ledger.Itemised {
		p.recorder.Response(agent.Response{
			ID: e.id, Thread: e.thread, Time: e.at, Model: used.Get("model").String(), Usage: readUsage(used), Side: true,
		})
	}
}

func (p *eventParser) shutdown(e event) {
	totals := map[string]agent.Usage{}
	e.data.Get("modelMetrics").Object(func(model []byte, metrics rawjson.Value) {
		totals[string(model)] = readUsage(metrics.Get("usage"))
	})
	if len(totals) == 0 {
		return
	}
	if !p.ledger.Itemised {
		var counted map[string]agent.Usage
		if p.ledger.continuesInto(totals) {
			counted = p.ledger.Totals
		}
		for _, model := range slices.Sorted(maps.Keys(totals)) {
			usage := totals[model].Minus(counted[model])
			p.recorder.Response(agent.Response{ID: e.id + " " + model, Time: e.at, Model: model, Usage: usage, Aggregate: true})
		}
	}
	p.ledger = ledger{Totals: totals}
}

// continuesInto reports whether new totals include the earlier ones: no count fell, and the output grew by at least
// what this run's messages wrote.
func (l ledger) continuesInto(totals map[string]agent.Usage) bool {
	for model, earlier := range l.Totals {
		if totals[model].Max(earlier) != totals[model] {
			return false
		}
	}
	var growth int64
	for model, usage := range totals {
		growth += usage.Output - l.Totals[model].Output
	}
	return growth >= l.RunOutput
}
