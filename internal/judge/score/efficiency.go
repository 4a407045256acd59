package score

import (
	"time"

	"agentwatch/internal/agent"
)

const (
	// longestPause is what a gap in the log counts for at most, so a session left open overnight is not a long one.
	longestPause = 5 * time.Minute
	// warmUp is the time for which spend rates are ignored.
	warmUp = 2 * time.Minute
)

// Efficiency follows how hard a log's own thread works its resources. The zero value is ready.
type Efficiency struct {
	settled, latest agent.Usage // all responses before the latest, and the latest
	latestID        string
	firstPrompt     int64 // the first request cannot hit the cache
	steps, replies  int
	last            time.Time
	worked          time.Duration
}

// Feed takes the log's next entry.
func (e *Efficiency) Feed(entry agent.Entry) {
	switch entry := entry.(type) {
	case agent.Restart:
		*e = Efficiency{}
	case agent.Prompt:
		if entry.Thread == "" && entry.Time.After(e.last) {
			e.last = entry.Time // the wait for the person is not work
		}
	case agent.StepStarted:
		if e.tick(entry.Time); entry.Thread == "" {
			e.steps++
		}
	case agent.StepEnded:
		e.tick(entry.Ended)
	case agent.Reply:
		if e.tick(entry.Time); entry.Thread == "" {
			e.replies++
		}
	case agent.Response:
		e.count(entry)
	}
}

func (e *Efficiency) tick(now time.Time) {
	if !now.After(e.last) {
		return
	}
	if !e.last.IsZero() {
		e.worked += min(now.Sub(e.last), longestPause)
	}
	e.last = now
}

func (e *Efficiency) count(response agent.Response) {
	if response.Echo || response.Side || response.Thread != "" || response.Update && response.ID != e.latestID {
		return
	}
	e.tick(response.Time)
	if !response.Update {
		e.settled = e.settled.Plus(e.latest)
	}
	e.latest, e.latestID = response.Usage, response.ID
	if e.settled.Total() == 0 && !response.Aggregate {
		e.firstPrompt = response.Usage.Input + response.Usage.CacheWrite
	}
}

// Score takes the share of the context window that is used, or nil if that is unknown, which costs no points.
// It reports false for a log without usage.
func (e *Efficiency) Score(contextUsed *float64) (Score, bool) {
	usage := e.settled.Plus(e.latest)
	if usage.Total() == 0 {
		return Score{}, false
	}
	fresh := float64(usage.Input + usage.CacheWrite)
	var fill, burn, ratio, misses float64
	if contextUsed != nil {
		fill = min(*contextUsed, 1)
	}
	if e.worked > warmUp {
		burn = ramp((fresh+float64(usage.Output))/e.worked.Minutes(), 5_000, 30_000)
		ratio = ramp(fresh/float64(max(usage.Output, 1)), 10, 40)
	}
	if cacheable := usage.Prompt() - e.firstPrompt; cacheable > 0 {
		misses = (fresh - float64(e.firstPrompt)) / float64(cacheable)
	}
	return scoreOf([]Loss{
		{"context fill", 30 * fill},
		{"token spend", 20 * burn},
		{"input per output", 10 * ratio},
		{"cache misses", 15 * misses},
		{"steps per reply", 10 * ramp(float64(e.steps)/float64(max(e.replies, 1)), 5, 25)},
		{"session length", 15 * ramp(e.worked.Minutes(), 30, 90)},
	}), true
}
