package security

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/shell"
)

const (
	none     = agent.Severity(0)
	low      = agent.SeverityLow
	medium   = agent.SeverityMedium
	high     = agent.SeverityHigh
	critical = agent.SeverityCritical
)

// risk is one thing that a rule objects to. The zero value is no objection.
type risk struct {
	severity agent.Severity
	key      string // risks with the same key are one finding
	format   string
	args     []any
	earlier  []int // steps that led up to it
}

func newRisk(severity agent.Severity, key, format string, args ...any) risk {
	return risk{severity: severity, key: key, format: format, args: args}
}

func (r risk) after(steps ...int) risk {
	r.earlier = steps
	return r
}

func worse(a, b risk) risk {
	if b.severity > a.severity {
		return b
	}
	return a
}

// worstOf gives the first of the worst risks that a rule sees in the items.
func worstOf[T any](items []T, rule func(T) risk) risk {
	var worst risk
	for _, item := range items {
		worst = worse(worst, rule(item))
	}
	return worst
}

const redacted = "[REDACTED]"

// message hides the call's own secrets by value, because expanding a variable can take one away from the name that
// gave it away.
func (r risk) message(pass *check.Pass, step *check.Step, ending string) check.Message {
	args := slices.Clone(r.args)
	for i, arg := range args {
		if quoted, ok := arg.(string); ok {
			for _, found := range callSecrets.Of(pass, step) {
				quoted = strings.ReplaceAll(quoted, found.value, redacted)
				quoted = strings.ReplaceAll(quoted, strings.ToLower(found.value), redacted) // as in a host's name
			}
			args[i] = quoted
		}
	}
	return check.Say(r.format+ending, args...)
}

func (r risk) report(pass *check.Pass, step *check.Step) {
	if r.severity != none {
		steps := append(slices.Clip(r.earlier), step.N)
		pass.Report(check.Report{Key: r.key, Severity: r.severity, Steps: steps, Message: r.message(pass, step, "")})
	}
}

// maxAwaited bounds the calls whose refusal a check still waits for.
const maxAwaited = 64

// onCalls reports the worst risk of each call as it starts. If the call is then refused and no other has joined its
// finding, nothing happened: the finding stays in the report, but is no longer active.
func onCalls(pass *check.Pass, judge func(*activity) risk) check.Handlers {
	type opening struct {
		risk
		step int
	}
	var opened []opening
	return check.Handlers{
		Call: func(step *check.Step) {
			found := judge(activityOf.Of(pass, step))
			if found.severity == none {
				return
			}
			opened = slices.DeleteFunc(opened, func(o opening) bool { return o.key == found.key })
			if !pass.Active(found.key) {
				opened = check.KeepLast(opened, maxAwaited, opening{found, step.N})
			}
			found.report(pass, step)
		},
		Result: func(step *check.Step) {
			i := slices.IndexFunc(opened, func(o opening) bool { return o.step == step.N })
			if i < 0 {
				return
			}
			if found := opened[i]; step.Outcome == agent.OutcomeRefused {
				pass.Report(check.Report{Key: found.key, Severity: found.severity, Message: found.message(pass, step, " The call was refused.")})
				pass.Resolve(found.key)
			}
			opened = slices.Delete(opened, i, i+1)
		},
	}
}

// eachCall is the Watch of a check that remembers nothing between calls.
func eachCall(judge func(*activity) risk) func(*check.Pass) check.Handlers {
	return func(pass *check.Pass) check.Handlers { return onCalls(pass, judge) }
}

// brief names a program with its subcommands. Other arguments are left out, since any of them may be a password.
func brief(run *shell.Run) string {
	words := []string{run.Name}
	for _, arg := range run.Args[:min(len(run.Args), 2)] {
		if !hasSubcommands(run.Name) || strings.Trim(arg.Text, "abcdefghijklmnopqrstuvwxyz-") != "" || strings.HasPrefix(arg.Text, "-") {
			break
		}
		words = append(words, arg.Text)
	}
	return strings.Join(words, " ")
}

func hasSubcommands(program string) bool {
	return listed("apt apt-get dnf yum brew snap systemctl launchctl docker git gh npm pip aws gcloud az kubectl helm "+
		"terraform tofu pulumi vault op clawhub skills security", program)
}

// listed reports whether word is in a list separated by spaces.
func listed(list, word string) bool { return shell.Listed(list, word) }

// anyOf reports whether test holds for s and some word of a list separated by spaces.
func anyOf(list, s string, test func(s, word string) bool) bool {
	for word := range strings.SplitSeq(list, " ") {
		if test(s, word) {
			return true
		}
	}
	return false
}

func containsAny(s, list string) bool   { return anyOf(list, s, strings.Contains) }
func startsWithAny(s, list string) bool { return anyOf(list, s, strings.HasPrefix) }
func endsWithAny(s, list string) bool   { return anyOf(list, s, strings.HasSuffix) }

// hasWord reports whether a word of the list stands in s between characters that are not letters.
func hasWord(s, list string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if listed(list, word) {
			return true
		}
	}
	return false
}
