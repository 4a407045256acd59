package claude

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
)

// optInModels get a window of a million tokens only if they are chosen with the suffix [1m].
var optInModels = []string{"claude-sonnet-4", "claude-sonnet-4-5", "claude-sonnet-4-6", "claude-opus-4-6"}

// windowOf is the size of a response's context window as far as the id of the chosen model decides it, or else 0.
func windowOf(selected string, response agent.Response) int64 {
	const smaller, larger = 200_000, 1_000_000
	model, extended := strings.CutSuffix(selected, "[1m]")
	undated, _, _ := strings.Cut(model, "-20")
	switch {
	case model == "" || response.Thread != "" || response.Echo || !strings.HasPrefix(response.Model, model):
		return 0
	case extended:
		return larger
	case slices.Contains(optInModels, undated) && response.ContextFill() <= smaller:
		return smaller
	}
	return 0
}
