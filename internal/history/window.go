package history

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/cost"
)

// modelWindow follows the size of the context window of a log's own thread, where only its model tells that.
type modelWindow struct {
	model string
	peak  int64 // the most tokens that the context has held with this model
	size  int64 // 0 if unknown
}

// update takes a response, and reports whether the size has changed.
func (w *modelWindow) update(response agent.Response) bool {
	fill, before := response.ContextFill(), w.size
	if response.Thread != "" || fill == 0 || response.Model == w.model && fill <= w.peak {
		return false
	}
	w.model, w.peak, w.size = response.Model, fill, cost.Window(response.Model, fill)
	return w.size != before
}
