package opencode

import "agentwatch/internal/source/session"

// ReadSession says only that a subagent's turn is logged to its end, as one may go on in the background. No file ties a
// process to its session.
func ReadSession(session.Running) (session.Report, error) {
	return session.Report{SubagentsLogTheirEnd: true}, nil
}
