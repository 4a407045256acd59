package health

import (
	"strconv"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

// tally counts the signs of one possible episode.
type tally[S any] struct {
	state S // what else the check keeps
	count int
	// counted is false if the latest attempt came in the same response as the one before it.
	counted bool

	key        string
	last, turn int   // the index and the turn of its latest attempt
	unreported []int // steps
}

// tallies holds a check's possible episodes, and ends those that the session has left behind.
type tallies[K comparable, S any] struct {
	pass   *check.Pass
	held   recent[K, tally[S]]
	opened int
}

// add counts an attempt under a key, with the steps that show it. The calls of one response count once.
func (t *tallies[K, S]) add(key K, a *attempt, steps ...int) *tally[S] {
	if len(t.held.items) == recentCapacity && t.held.find(key) == nil {
		t.end(t.held.items[0].key)
	}
	found, known := t.held.use(key)
	if !known {
		t.opened++
		found.key = strconv.Itoa(t.opened)
	}
	found.counted = found.turn != a.turn
	found.count += oneIf(found.counted)
	found.last, found.turn = a.index, a.turn
	for _, step := range steps {
		found.unreported = check.KeepLast(found.unreported, 4*remembered, step)
	}
	return found
}

// report raises or grows the tally's finding, unless the severity is 0.
func (t *tallies[K, S]) report(found *tally[S], severity agent.Severity, message check.Message) {
	if severity > 0 {
		t.pass.Report(check.Report{Key: found.key, Severity: severity, Steps: found.unreported, Message: message})
		found.unreported = found.unreported[:0]
	}
}

func (t *tallies[K, S]) endIf(over func(K, *tally[S]) bool) {
	t.held.forget(func(key K, found *tally[S]) bool {
		if !over(key, found) {
			return false
		}
		t.pass.Resolve(found.key)
		return true
	})
}

func (t *tallies[K, S]) end(key K) { t.endIf(func(other K, _ *tally[S]) bool { return other == key }) }

func (t *tallies[K, S]) endAll() { t.endIf(func(K, *tally[S]) bool { return true }) }

// expire ends the tallies that nothing has added to for more than gap steps.
func (t *tallies[K, S]) expire(a *attempt, gap int) {
	if len(t.held.items) > 0 && a.index-t.held.items[0].value.last > gap {
		t.endIf(func(_ K, found *tally[S]) bool { return a.index-found.last > gap })
	}
}
