package codex

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// tokens are counts as Codex logs them: Input includes both kinds of cached tokens.
type tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
}

func readTokens(usage rawjson.Value) tokens {
	return tokens{
		Input:      usage.Get("input_tokens").Int(),
		CacheRead:  usage.Get("cached_input_tokens").Int(),
		CacheWrite: usage.Get("cache_write_input_tokens").Int(),
		Output:     usage.Get("output_tokens").Int(),
	}
}

func (t tokens) minus(u tokens) tokens {
	return tokens{t.Input - u.Input, t.CacheRead - u.CacheRead, t.CacheWrite - u.CacheWrite, t.Output - u.Output}
}

// meter turns running totals and usage records into responses, each once.
//
// A call is logged before the usage that paid for it, so a response is named by its turn and its place in the turn.
// That name is the same in an archived, compressed or forked copy.
type meter struct {
	Thread string `json:"thread,omitempty"`
	Turn   string `json:"turn,omitempty"`
	Count  int    `json:"count,omitempty"`

	Total tokens `json:"total"`
	// Inherits means that the totals go on from a parent's, of which none has been seen yet.
	Inherits bool `json:"inherits,omitempty"`
	Answered bool `json:"answered,omitempty"` // the model has written something of this thread's own
	// LastRecord is the latest token_usage_record. Where there are records, the totals only repeat them.
	LastRecord record `json:"last_record,omitzero"`
	// Repeats counts the turn's responses that had the id of the one before, which the first readers left out.
	Repeats int `json:"repeats,omitempty"`
}

// record identifies a token_usage_record. Its id alone does not, as a gateway may give every response the same.
type record struct {
	ID    string `json:"id"`
	Usage tokens `json:"usage"`
	Total tokens `json:"total"`
	Turn  string `json:"turn,omitempty"`
}

func (m *meter) enterThread(id string) {
	if id != m.Thread {
		m.Thread, m.Turn, m.Count, m.Repeats = id, "", 0, 0
	}
}

func (m *meter) enterTurn(id string) {
	if id != m.Turn {
		m.Turn, m.Count, m.Repeats = id, 0, 0
	}
}

func (m *meter) nextID() string { return cmp.Or(m.Turn, m.Thread) + "#" + strconv.Itoa(m.Count+1) }

func (m *meter) nextFormerID() string {
	return cmp.Or(m.Turn, m.Thread) + "/" + strconv.Itoa(m.Count-m.Repeats+1)
}

// advance takes a running total and the last request's counts, and gives what was spent since the total before.
func (m *meter) advance(total, last tokens) tokens {
	spent := total.minus(m.Total)
	switch {
	case m.Inherits && !m.Answered:
		spent = tokens{}
	case m.Inherits, spent.Input < 0 || spent.Output < 0:
		spent = cmp.Or(last, total) // the total started from elsewhere
		if total == (tokens{}) {
			spent = total
		}
	}
	m.Total, m.Inherits = total, false
	return spent
}

func (p *rolloutParser) tokenCount(event rawjson.Value, at time.Time) {
	p.quotas(event.Get("rate_limits"), at)
	info := event.Get("info")
	if !info.Get("total_token_usage").IsObject() {
		return
	}
	p.state.Window = cmp.Or(info.Get("model_context_window").Int(), p.state.Window)
	last := readTokens(info.Get("last_token_usage"))
	if p.state.Fork != nil {
		p.state.Meter.Inherits = false // the copy holds the parent's totals
	}
	spent := p.state.Meter.advance(readTokens(info.Get("total_token_usage")), last)
	if p.state.Meter.LastRecord.ID == "" {
		p.spend(spent, agent.Response{Time: at, Aggregate: spent != last}, false)
	}
}

func (p *rolloutParser) usageRecord(payload rawjson.Value, at time.Time) {
	id, last := payload.Get("response_id").String(), p.state.Meter.LastRecord
	next := record{
		ID: cmp.Or(id, "unnamed"), Turn: p.state.Meter.Turn,
		Usage: readTokens(payload.Get("usage")), Total: readTokens(payload.Get("thread_token_usage")),
	}
	if id != "" && next == last {
		return
	}
	p.state.Meter.LastRecord = next
	p.spend(next.Usage, agent.Response{Time: at, Model: payload.Get("model").String()}, id == last.ID)
}

func (p *rolloutParser) spend(spent tokens, response agent.Response, repeatsID bool) {
	if spent == (tokens{}) {
		return
	}
	if p.state.Meter.Thread == "" {
		p.state.Meter.Thread = p.path // the header is lost, and responses still need names of their own
	}
	response.ID = p.state.Meter.nextID()
	if repeatsID {
		p.state.Meter.Repeats++
	} else {
		response.FormerID = p.state.Meter.nextFormerID()
	}
	p.state.Meter.Count++
	if p.state.Fork != nil {
		return
	}
	response.Model = cmp.Or(response.Model, p.state.Model)
	response.Window, response.Tier.Fast = p.state.Window, p.state.Fast
	response.Usage = agent.Usage{
		Input:      spent.Input - spent.CacheRead - spent.CacheWrite,
		Output:     spent.Output,
		CacheRead:  spent.CacheRead,
		CacheWrite: spent.CacheWrite,
	}
	p.recorder.Response(response)
}

// generalLimit is the id of the limit that all models share. Older versions name no limit, and mean this one.
const generalLimit = "codex"

func (p *rolloutParser) quotas(limits rawjson.Value, at time.Time) {
	if !p.tellsSteps() {
		return
	}
	limitName := limits.Get("limit_name").String()
	id := cmp.Or(limits.Get("limit_id").String(), limitName)
	if strings.EqualFold(id, generalLimit) {
		id, limitName = "", ""
	}
	for _, name := range []string{"primary", "secondary"} {
		limit := limits.Get(name)
		if !limit.Get("used_percent").Exists() {
			continue
		}
		quota := agent.Quota{
			Time:        at,
			Limit:       id,
			LimitName:   limitName,
			Period:      time.Duration(limit.Get("window_minutes").Int()) * time.Minute,
			UsedPercent: limit.Get("used_percent").Float(),
		}
		if resets := limit.Get("resets_at").Int(); resets > 0 {
			quota.Resets = time.Unix(resets, 0).UTC()
		} else if seconds := limit.Get("resets_in_seconds").Int(); seconds > 0 {
			quota.Resets = at.Add(time.Duration(seconds) * time.Second)
		}
		p.note(quota)
	}
}
