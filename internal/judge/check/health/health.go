// Package health holds the checks that ask whether a session is getting anywhere.
//
// They judge progress, not counts. Each ended step becomes an attempt, which knows whether it failed, whether it
// brought anything new and whether things got better. A request from the user starts every count afresh.
package health

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

// Checks lists the health checks.
func Checks() []*check.Check {
	return []*check.Check{
		loop, reread, thrash, stall, sameOutcome, fileChurn, explorationStall,
		errorSpiral, errorBlindness, errorClassPersistence, syntaxLoop, highErrorRate,
		contextPressure, contextRot, rediscovery,
	}
}

// judge is a check's state for one request of the user. It may also be a waiter, an expecter, a forgetter or a forecaster.
type judge interface{ see(*attempt) }

type (
	// waiter is told when the agent sleeps or polls.
	waiter interface{ waited() }
	// expecter is told when the agent says that the failure just seen is what it wanted.
	expecter interface{ intended() }
	// forgetter is told when the context is compacted.
	forgetter interface{ compacted() }
	// forecaster names the episode that a call would prolong.
	forecaster interface{ continues(call) string }
)

// eachRequest makes a check's Watch, which starts a new judge whenever the user speaks.
func eachRequest(start func(*check.Pass) judge) func(*check.Pass) check.Handlers {
	return func(pass *check.Pass) check.Handlers {
		current := start(pass)
		return check.Handlers{
			Prompt: func(agent.Prompt) {
				pass.ResolveAll()
				*check.Shared[memory](pass) = memory{}
				current = start(pass)
			},
			Call: func(step *check.Step) { check.Shared[memory](pass).turns.lastCall = step.N },
			Result: func(step *check.Step) {
				if a := attempts.Of(pass, step); a.status != ignored {
					current.see(a)
				} else if w, ok := current.(waiter); ok && (a.Sleeps || a.Polls) {
					w.waited()
				}
			},
			Reply: func(reply agent.Reply) {
				known := &check.Shared[memory](pass).known
				known.hear(reply.Text)
				if e, ok := current.(expecter); ok && known.wasIntended(reply.Text) {
					e.intended()
				}
			},
			Context: func(_, _ int64) { check.Shared[memory](pass).turns.marked = true },
			Compaction: func(agent.Compaction) {
				if f, ok := current.(forgetter); ok {
					f.compacted()
				}
			},
			Continues: func(step *check.Step) string {
				if f, ok := current.(forecaster); ok {
					return f.continues(readCall(step))
				}
				return ""
			},
		}
	}
}

// count declares a setting that is a number of steps, rounds or files.
func count(name string, value int, doc string) check.Setting {
	return check.Setting{Name: name, Default: value, Min: 2, Max: 100, Doc: doc}
}

// grade is medium or high once a count has reached those settings, and otherwise 0.
func grade(pass *check.Pass, n int, medium, high check.Setting) agent.Severity {
	switch {
	case n < pass.Setting(medium):
		return 0
	case n < pass.Setting(high):
		return agent.SeverityMedium
	}
	return agent.SeverityHigh
}

func mentions(s string, words ...string) bool {
	s = strings.ToLower(s)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s, word) })
}
