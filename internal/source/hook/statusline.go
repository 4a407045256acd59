package hook

import "agentwatch/internal/agent"

// StatusLine is what a program gives the command of its status line. Its texts are untrusted.
type StatusLine struct {
	// Signal has the window and the quotas, and no Time or Ancestors.
	Signal agent.Signal
	Model  string
	// ContextPercent and CostUSD are nil where it gives none.
	ContextPercent *int
	CostUSD        *float64
}
