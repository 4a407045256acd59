package security

import (
	"agentwatch/internal/judge/check"
)

// UnreadOpening starts the message of the finding that a command could not be followed whole.
const UnreadOpening = "Part of a command was not judged"

// isUnread notes what could not be followed, so that such a call never passes for one without risk.
func isUnread(a *activity) risk {
	if a.gap == nil {
		return risk{}
	}
	return newRisk(low, "unread "+a.gap.Error(), UnreadOpening+", since it %s. The risk of that part is unknown.",
		a.gap.Error())
}

// both runs two sets of handlers for calls, each with findings of its own.
func both(first, second check.Handlers) check.Handlers {
	return check.Handlers{
		Call:   func(step *check.Step) { first.Call(step); second.Call(step) },
		Result: func(step *check.Step) { first.Result(step); second.Result(step) },
	}
}
