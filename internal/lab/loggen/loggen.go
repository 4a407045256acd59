// Package loggen writes a made-up Claude Code folder of any size, together with the token totals that it holds.
//
// It sets the traps of real logs: a line for each block of a response, with output counts that grow; resumed
// sessions that repeat earlier lines; subagents, their echoes in progress lines, and echoes whose subagent left no
// log; usage totals inside a tool's result; tool output that quotes a log; and images of a megabyte.
// The text holds no secrets.
package loggen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"agentwatch/internal/agent"
)

// Days is the number of days over which sessions are spread.
const Days = 30

// Options say what to write. The same options give the same bytes.
type Options struct {
	Bytes   int64
	Seed    uint64
	LastDay time.Time // midnight UTC
	// SessionBytes is the size of each session. If 0, sizes vary as real ones do and some sessions are resumed.
	SessionBytes int64
}

// Truth is what was written.
type Truth struct {
	Bytes     int64
	Files     int
	Responses int
	// Days holds the tokens by UTC day and then by model.
	Days map[string]map[string]agent.Usage
}

var (
	projects   = []string{"shop", "gateway", "billing", "mobile", "infra", "handbook", "search", "pipeline"}
	mainModels = []string{"claude-opus-4-5-20251101", "claude-opus-4-6", "claude-sonnet-4-5-20250929", "claude-sonnet-4-6"}
)

const smallModel = "claude-haiku-4-5-20251001"

type generator struct {
	*rand.Rand
	root  string
	pools pools
	truth Truth
	err   error // the first failure to write
}

// Write fills dir/projects.
func Write(dir string, o Options) (Truth, error) {
	g := &generator{Rand: rand.New(rand.NewPCG(o.Seed, 0)), root: dir, truth: Truth{Days: map[string]map[string]agent.Usage{}}}
	g.pools = g.newPools()
	var previous *session
	for n := 0; g.truth.Bytes < o.Bytes && g.err == nil; n++ {
		var s *session
		if n%10 == 3 && o.SessionBytes == 0 {
			s = previous.resume()
		} else {
			start := o.LastDay.AddDate(0, 0, -(n % Days)).Add(g.between(0, 12*time.Hour))
			s = g.newSession(pick(g, projects), pick(g, mainModels), start)
		}
		size := o.SessionBytes
		if size == 0 {
			size = min(int64(g.skewed(660_000, 1.2)), o.Bytes/Days, 25_000_000)
		}
		s.turn()
		for end := min(g.truth.Bytes+size, o.Bytes); g.truth.Bytes < end && g.err == nil; {
			s.turn()
		}
		s.close()
		previous = s
	}
	return g.truth, g.err
}

func (g *generator) count(at time.Time, model string, usage agent.Usage) {
	day := at.Format(time.DateOnly)
	if g.truth.Days[day] == nil {
		g.truth.Days[day] = map[string]agent.Usage{}
	}
	g.truth.Days[day][model] = g.truth.Days[day][model].Plus(usage)
	g.truth.Responses++
}

func (g *generator) check(err error) {
	if g.err == nil {
		g.err = err
	}
}

func pick[T any](g *generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g *generator) chance(probability float64) bool { return g.Float64() < probability }

// skewed is log-normal: mostly near the median, now and then far above it.
func (g *generator) skewed(median, spread float64) int {
	return 1 + int(median*math.Exp(spread*g.NormFloat64()))
}

func (g *generator) between(shortest, longest time.Duration) time.Duration {
	return shortest + time.Duration(g.Int64N(int64(longest-shortest)))
}

func (g *generator) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-a%03x-%012x", g.Uint32(), g.IntN(1<<16), g.IntN(1<<12), g.IntN(1<<12), g.Int64N(1<<48))
}

func (g *generator) apiID(prefix string) string {
	return fmt.Sprintf("%s_%016x%08x", prefix, g.Uint64(), g.Uint32())
}
