package score

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"

	"agentwatch/internal/agent"
)

const (
	// smoothing is the share of a measure that each turn replaces.
	smoothing = 0.15
	// earlyTurns is the number of turns over which the stall measure rises to its full weight.
	earlyTurns = 10
	// examined is how much of a reply is looked at.
	examined = 2048
)

// Context follows the context health of a log's own thread. A turn is a step or a reply. The zero value is ready.
type Context struct {
	// The measures, smoothed, from 0 (well) to 1.
	behaviour, repetition, thrashing, progress, rules float64

	turns, stalled int
	outcomes       uint8 // one bit for each of the last eight steps: it failed
	// lastCall is the latest step that has started, and unheeded was that at the latest failure that counted.
	lastCall, unheeded int
	calls              ring
	sentences          ring
}

// ring holds the hashes of the latest 64 things.
type ring struct {
	hashes [64]uint64
	next   int
}

var seed = maphash.MakeSeed()

// seen adds a thing and reports whether it was there already.
func (r *ring) seen(parts ...string) bool {
	hash := uint64(1)
	for _, part := range parts {
		hash = hash*31 + maphash.String(seed, part)
	}
	known := slices.Contains(r.hashes[:], hash)
	r.hashes[r.next%len(r.hashes)] = hash
	r.next++
	return known
}

// Feed takes the log's next entry.
func (c *Context) Feed(entry agent.Entry) {
	switch entry := entry.(type) {
	case agent.Restart:
		*c = Context{}
	case agent.Prompt:
		if entry.Thread == "" {
			c.stalled, c.calls = 0, ring{}
		}
	case agent.StepStarted:
		c.lastCall = entry.N
	case agent.StepEnded:
		if entry.Thread == "" && !entry.Polls && entry.Outcome != agent.OutcomeCancelled {
			c.step(entry.Step)
		}
	case agent.Reply:
		if entry.Thread == "" {
			c.reply(entry.Text[:min(len(entry.Text), examined)])
		}
	}
}

func smooth(measure *float64, sample float64) { *measure += smoothing * (sample - *measure) }

func share(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (c *Context) step(step *agent.Step) {
	smooth(&c.rules, share(step.Outcome == agent.OutcomeRefused))
	if step.Outcome == agent.OutcomeRefused {
		return
	}
	if step.Outcome == agent.OutcomeFailed {
		if c.unheeded > 0 && step.N <= c.unheeded {
			return // it was called before the agent could know of that failure
		}
		c.unheeded = c.lastCall
	}
	arguments := step.Command
	if arguments == "" {
		arguments = step.Input
	}
	repeated := c.calls.seen(step.Tool, arguments, step.Output)
	smooth(&c.repetition, share(repeated))

	if c.outcomes <<= 1; step.Outcome == agent.OutcomeFailed {
		c.outcomes |= 1
	}
	smooth(&c.thrashing, ramp(float64(bits.OnesCount8(c.outcomes)), 1, 4))

	if step.Outcome == agent.OutcomeOK && !repeated {
		c.stalled = 0
	} else {
		c.stalled++
	}
	c.turn()
}

var backtracking = []string{"i apologi", "sorry", "my mistake", "i was wrong", "let me try again", "try a different", "try another", "still fail"}

func (c *Context) reply(text string) {
	text = strings.ToLower(text)
	smooth(&c.behaviour, share(slices.ContainsFunc(backtracking, func(phrase string) bool { return strings.Contains(text, phrase) })))

	const shortestSentence = 24
	var sentences, repeats float64
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitSeq(strings.TrimSpace(line), ". ") {
			if len(sentence) >= shortestSentence {
				sentences++
				repeats += share(c.sentences.seen(sentence))
			}
		}
	}
	if sentences > 0 {
		smooth(&c.repetition, repeats/sentences)
	}
	c.turn()
}

func (c *Context) turn() {
	c.turns++
	smooth(&c.progress, ramp(float64(c.stalled), 1, 6)*ramp(float64(c.turns), 0, earlyTurns))
}

// Score weighs the five measures and the fill. used is the share of the window that is full, or nil if that is unknown.
func (c *Context) Score(used *float64) Score {
	crowding := 0.0
	if used != nil {
		crowding = ramp(*used, 0.7, 1)
	}
	return scoreOf([]Loss{
		{"nearly full", 20 * crowding},
		{"backtracking", 20 * c.behaviour},
		{"repetition", 20 * c.repetition},
		{"tool thrashing", 25 * c.thrashing},
		{"no progress", 25 * c.progress},
		{"refused calls", 10 * c.rules},
	})
}
