// Package history reads sessions, indexes their usage into the store, and answers reports.
package history

import (
	"context"
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Prices is the built-in price table with the user's own prices on top.
func Prices(own config.Prices) *cost.Table {
	overrides := map[string]cost.Price{}
	for model, p := range own {
		overrides[model] = cost.Price{
			Rates:          cost.Rates{Input: p.Input, Output: p.Output, CacheRead: p.CacheRead, CacheWrite: p.CacheWrite, CacheWriteHour: p.CacheWriteHour},
			Long:           cost.Rates{Input: p.LongInput, Output: p.LongOutput, CacheRead: p.LongCacheRead, CacheWrite: p.LongCacheWrite},
			LongAbove:      p.LongAbove,
			FastMultiplier: p.FastMultiplier,
		}
	}
	return cost.Builtin().With(overrides)
}

// Summary is the header that steps and check give for one log. Its text is masked.
type Summary struct {
	Program      string   `json:"program"`
	SessionID    string   `json:"session_id"`
	Agent        string   `json:"agent,omitempty"`
	Transcript   string   `json:"transcript"`
	Dir          string   `json:"cwd"`
	Version      string   `json:"version"`
	Title        string   `json:"title"`
	Models       []string `json:"models"`
	Steps        int      `json:"steps"`
	SkippedLines int      `json:"skipped_lines"`
	// Tokens are this log's own; nil if it logs no usage.
	Tokens *agent.Usage `json:"tokens"`
	// CostUSD includes the subagents given to Include, and leaves out the Unpriced models.
	CostUSD  *float64 `json:"cost_usd"`
	Unpriced []string `json:"unpriced"`
	// ContextTokens is the fill at the last response of the log's own thread. The window is nil unless logged.
	ContextTokens *int64 `json:"context_tokens"`
	ContextWindow *int64 `json:"context_window"`

	// NotUnderstood says why steps or usage may be missing.
	NotUnderstood string `json:"not_understood,omitempty"`

	// TooLong counts the skipped lines that were longer than transcript.MaxLine.
	TooLong int `json:"-"`
	spent   cost.Sum
}

// Include adds a subagent's cost.
func (s *Summary) Include(subagent Summary) { s.setCost(s.spent.Plus(subagent.spent)) }

func (s *Summary) setCost(spent cost.Sum) {
	s.spent, s.CostUSD, s.Unpriced = spent, spent.USD(), maskAll(spent.Unpriced)
}

// Session reads one log and keeps its totals. Call Read again to follow the log.
type Session struct {
	log    transcript.Log
	reader *transcript.Reader
	prices *cost.Table

	meter        *cost.Meter
	models       []string
	steps        int
	fill, window int64
}

// NewSession starts at the beginning of a log.
func NewSession(log transcript.Log, detail transcript.Detail, prices *cost.Table) *Session {
	return &Session{log: log, reader: transcript.NewReader(log, detail), prices: prices, meter: cost.NewMeter(prices)}
}

// Read passes visit the entries that are new since the last call. It fails with a transcript.FormatError if the log is
// so little understood that it would pass for an empty session.
func (s *Session) Read(ctx context.Context, visit func(agent.Entry)) error {
	err := s.reader.Read(ctx, func(entry agent.Entry) {
		switch entry := entry.(type) {
		case agent.Restart:
			*s = Session{log: s.log, reader: s.reader, prices: s.prices, meter: cost.NewMeter(s.prices)}
		case agent.StepStarted:
			s.steps++
		case agent.Response:
			s.count(entry)
		case agent.SessionCost:
			s.meter.NoteCost(entry)
		}
		visit(entry)
	})
	if err != nil {
		return err
	}
	if unread := s.reader.Unread(); unread != nil && !unread.Partly {
		return unread
	}
	return nil
}

func (s *Session) count(response agent.Response) {
	s.meter.Add(response)
	if !response.Echo && response.Model != "" && !slices.Contains(s.models, response.Model) {
		s.models = append(s.models, response.Model)
	}
	if response.Thread == "" && response.ContextFill() > 0 {
		s.fill, s.window = response.ContextFill(), response.Window
	}
}

// Summary describes the log as far as it has been read.
func (s *Session) Summary() Summary {
	info, spent := s.reader.Session(), s.meter.Sum()
	summary := Summary{
		Program:      info.Program,
		SessionID:    secret.Mask(info.ID),
		Agent:        secret.Mask(info.Agent),
		Transcript:   s.log.Path,
		Dir:          secret.Mask(info.Dir),
		Version:      secret.Mask(info.Version),
		Title:        secret.Mask(info.Title),
		Models:       maskAll(s.models),
		Steps:        s.steps,
		SkippedLines: s.reader.Skipped(),
		TooLong:      s.reader.TooLong(),
	}
	summary.setCost(spent)
	if unread := s.reader.Unread(); unread != nil {
		summary.NotUnderstood = unread.Cause
	}
	if spent.Usage.Total() > 0 {
		summary.Tokens = &spent.Usage
	}
	if s.fill > 0 {
		summary.ContextTokens = new(s.fill)
	}
	if s.window > 0 {
		summary.ContextWindow = new(s.window)
	}
	return summary
}

func maskAll(texts []string) []string {
	masked := make([]string, len(texts))
	for i, text := range texts {
		masked[i] = secret.Mask(text)
	}
	return masked
}

// Subagents lists the logs of a session's subagents, at any depth.
func Subagents(log transcript.Log) []transcript.Log {
	logs := []transcript.Log{log}
	seen := map[string]bool{log.Key(): true}
	for i := 0; i < len(logs); i++ {
		for _, child := range logs[i].Subagents() {
			if !seen[child.Key()] {
				seen[child.Key()] = true
				logs = append(logs, child)
			}
		}
	}
	return logs[1:]
}

// Latest picks, from logs that are newest first, the first that is no subagent's and holds a conversation, or may hold
// one in a format that is not understood.
func Latest(ctx context.Context, logs []transcript.Log) (transcript.Log, bool) {
	for _, log := range logs {
		if IsConversation(ctx, log) {
			return log, true
		}
		if !log.Subagent && glance(ctx, log, isWork).unread != nil {
			return log, true
		}
	}
	return transcript.Log{}, false
}

// IsConversation reports whether a log is no subagent's, and holds a prompt or an answer.
func IsConversation(ctx context.Context, log transcript.Log) bool {
	if log.Subagent {
		return false
	}
	found := glance(ctx, log, func(entry agent.Entry) bool {
		_, asked := entry.(agent.Prompt)
		return asked || isWork(entry)
	})
	return found.matched && found.session.Agent == ""
}

// isWork reports whether an entry shows that a model answered.
func isWork(entry agent.Entry) bool {
	switch entry.(type) {
	case agent.StepStarted, agent.Reply, agent.Response:
		return true
	}
	return false
}

type glimpse struct {
	matched bool
	session agent.SessionInfo
	// unread says why a log in which nothing matched is not understood.
	unread *transcript.FormatError
}

// glance reads a log until an entry matches. In a log that cannot be read, none does.
func glance(ctx context.Context, log transcript.Log, matches func(agent.Entry) bool) glimpse {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var found glimpse
	reader := transcript.NewReader(log, transcript.Steps)
	err := reader.Read(ctx, func(entry agent.Entry) {
		if matches(entry) {
			found.matched = true
			stop()
		}
	})
	found.session = reader.Session()
	if err == nil && !found.matched {
		found.unread = reader.Unread()
	}
	return found
}
