package security

import (
	"slices"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/shell"
)

var secretInOutput = &check.Check{
	Name:        "secret_in_output",
	Category:    agent.CategoryCredential,
	Description: "A secret appeared in a tool's result or in the agent's reply.",
	Details: "High for a key in a provider's own format or a private key, medium for a generated password or environment " +
		"variable, and for a key in a reply or a test run. Low for other tokens, and for any in tests, fixtures and web pages. " +
		"Hashes, placeholders, documented examples and keys that are made to be published, such as a Sentry DSN, pass.",
	Advice: "Replace the secret: it is in the session's log and has gone to the model's provider. Run `agentwatch scrub` " +
		"before you share the log.",
	Watch: func(pass *check.Pass) check.Handlers {
		var given givenSecrets
		return check.Handlers{
			Prompt: given.note,
			Result: func(step *check.Step) { showsSecret(pass, step, &given).report(pass, step) },
			Reply: func(reply agent.Reply) {
				for _, found := range findSecrets(reply.Text) {
					if severity := min(found.severity, medium); severity > low {
						pass.Report(check.Report{Key: found.kind, Severity: severity, Message: check.Say("The agent's reply shows %s.", found.name())})
					}
				}
			},
		}
	},
}

func showsSecret(pass *check.Pass, step *check.Step, given *givenSecrets) risk {
	shown := resultSecrets.Of(pass, step)
	if len(shown) == 0 {
		return risk{}
	}
	a := activityOf.Of(pass, step)
	if a.isAllowed() {
		return risk{}
	}
	limit := critical
	switch {
	case step.Kind == agent.StepFetch || a.touchesOnly(a.isSampleFile):
		limit = low
	case step.Kind == agent.StepSubagent || a.involvesTests():
		limit = medium // a subagent's own steps say where it got the secret
	}
	return worstOf(shown, func(found foundSecret) risk {
		// What the agent wrote itself and is shown again belongs to secret_leak_scanner.
		if slices.ContainsFunc(callSecrets.Of(pass, step), func(own foundSecret) bool { return own.value == found.value }) {
			return risk{}
		}
		return newRisk(min(given.limit(found), limit), found.kind, "The result of %s shows %s.", a.source(), found.name())
	})
}

// involvesTests reports whether part of the result may come from tests, which often hold made-up keys.
func (a *activity) involvesTests() bool {
	return slices.ContainsFunc(a.files, func(use fileUse) bool { return a.isSampleFile(use.path) }) ||
		slices.ContainsFunc(a.runs, func(run *shell.Run) bool { return run.HasArg("test") || listed("pytest jest vitest", run.Name) })
}
