package agent

import (
	"cmp"
	"time"
)

// Usage counts tokens. The four public counts do not overlap.
type Usage struct {
	Input      int64 `json:"input"`  // fresh input only
	Output     int64 `json:"output"` // includes reasoning
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	// CacheWriteHour is the part of CacheWrite that is kept for an hour, which costs more.
	CacheWriteHour int64 `json:"-"`
}

// Prompt is all the input of a request, cached or not: how full the context was.
func (u Usage) Prompt() int64 { return u.Input + u.CacheRead + u.CacheWrite }

// Total is every token, in and out.
func (u Usage) Total() int64 { return u.Prompt() + u.Output }

// Plus adds two counts.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		Input:          u.Input + v.Input,
		Output:         u.Output + v.Output,
		CacheRead:      u.CacheRead + v.CacheRead,
		CacheWrite:     u.CacheWrite + v.CacheWrite,
		CacheWriteHour: u.CacheWriteHour + v.CacheWriteHour,
	}
}

// Minus is the difference of two counts.
func (u Usage) Minus(v Usage) Usage {
	return u.Plus(Usage{-v.Input, -v.Output, -v.CacheRead, -v.CacheWrite, -v.CacheWriteHour})
}

// Max merges two records of one response, whose counts grow while it streams.
func (u Usage) Max(v Usage) Usage {
	return Usage{
		Input:          max(u.Input, v.Input),
		Output:         max(u.Output, v.Output),
		CacheRead:      max(u.CacheRead, v.CacheRead),
		CacheWrite:     max(u.CacheWrite, v.CacheWrite),
		CacheWriteHour: max(u.CacheWriteHour, v.CacheWriteHour),
	}
}

// Tier is the way a request was served, where that changes its price.
type Tier struct {
	Fast     bool // the fast or priority tier
	Regional bool // inference pinned to one region
}

// Response is one answer of the model, with what it was billed for.
type Response struct {
	// ID is the same wherever the response is copied (other lines, a resumed or forked log), and differs from that
	// of every other response of the program.
	ID string
	// FormerID is the ID that the first version of the readers gave it, if that was another. Responses may share one.
	FormerID string
	Thread   string
	Time     time.Time
	Model    string // as logged; empty if the log does not say
	Usage    Usage
	Tier     Tier
	Window   int64 // the size of the context window; 0 unless logged
	// Context is the input of the last pass, if Usage is the sum of several passes over the conversation. Otherwise 0.
	Context int64
	// LoggedUSD is the cost that the agent itself logged, or 0.
	LoggedUSD float64

	// Update means that the response came before with lower counts, which these replace.
	Update bool
	// Echo marks a copy of another log's response. It counts in a report, once, but not in this log's own totals.
	Echo bool
	// Aggregate marks the sum of several requests, which says nothing of context fill or long-context prices.
	Aggregate bool
	// Side marks a pass beside the conversation, such as an advisor's. It is billed, but says nothing of context fill.
	Side bool
}

// PromptSize is the input of one request, which picks the long-context price. It is 0 if unknown.
func (r Response) PromptSize() int64 {
	if r.Aggregate {
		return 0
	}
	return cmp.Or(r.Context, r.Usage.Prompt())
}

// ContextFill is the number of tokens in the thread's context at this response, or 0 if it does not tell.
func (r Response) ContextFill() int64 {
	if r.Echo || r.Side {
		return 0
	}
	return r.PromptSize()
}

// SessionCost is the cost that an agent has logged for a session's use of one model so far.
type SessionCost struct {
	Model  string
	Tokens int64
	USD    float64
}

// Of is the share of the cost that falls to some of the tokens.
func (c SessionCost) Of(usage Usage) float64 {
	return c.USD * float64(usage.Total()) / float64(c.Tokens)
}
