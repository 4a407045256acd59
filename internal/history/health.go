package history

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

// Health is the review in brief.
func (r *Review) Health() agent.Health {
	// Copies, or each event that has the health would keep its whole review in memory.
	health := agent.Health{
		Verdict: new(r.Verdict), Scores: new(r.Scores), ContextUsed: r.ContextUsed, ContextTokens: r.ContextTokens, CostUSD: r.CostUSD,
		SecurityNotChecked: r.SecurityNotChecked,
	}
	if !r.pulse.Minute.IsZero() {
		health.Pulse = new(r.pulse)
	}
	for _, finding := range r.unacknowledged() {
		if finding.Active {
			health.OpenFindings = append(health.OpenFindings, finding.ID)
		}
	}
	if problems := score.Problems(r.unacknowledged()); len(problems) > 0 {
		if lead := problems[0].Lead(); lead.Active && lead.Severity >= agent.SeverityMedium {
			health.WorstCheck = lead.Check
		}
	}
	return health
}

// HealthCache spares a one-off look from reviewing a log that has not changed. It holds figures and no text of a log,
// and can be lost at any time.
type HealthCache struct {
	path    string
	rules   Rules
	edition string
	// Store holds the acknowledgements. It may be nil.
	Store *store.Store

	lock    sync.Mutex
	entries map[string]cachedHealth
	changed bool
}

type cachedHealth struct {
	Stamp    string       `json:"stamp"`
	Reviewed time.Time    `json:"reviewed"`
	Health   agent.Health `json:"health"`
}

// keepHealthFor drops the entries of agents that are long gone.
const keepHealthFor = 7 * 24 * time.Hour

// OpenHealthCache loads the cache in a folder. The edition must change with the program and with its config.
func OpenHealthCache(dir string, rules Rules, edition string) *HealthCache {
	c := &HealthCache{path: filepath.Join(dir, "health.json"), rules: rules, edition: edition}
	data, _ := os.ReadFile(c.path)
	if json.Unmarshal(data, &c.entries) != nil || c.entries == nil {
		c.entries = map[string]cachedHealth{}
	}
	return c
}

// Health reviews a session, unless neither its log nor those of its subagents have changed, and nothing more
// has been acknowledged.
func (c *HealthCache) Health(ctx context.Context, log transcript.Log) (agent.Health, error) {
	var acks store.Acks
	if c.Store != nil {
		var err error
		if acks, err = c.Store.Acks(ctx, log.Key()); err != nil {
			return agent.Health{}, err
		}
	}
	facts := fmt.Appendf(nil, "%s %v", c.edition, acks)
	for _, l := range append(Subagents(log), log) {
		facts = fmt.Appendf(facts, "\n%s %d %d", l.Key(), l.Size, l.Modified.UnixNano())
	}
	stamp := fmt.Sprintf("%.12x", sha256.Sum256(facts))
	c.lock.Lock()
	entry := c.entries[log.Key()]
	c.lock.Unlock()
	if entry.Stamp == stamp {
		return entry.Health, nil
	}
	review, err := reviewLog(ctx, log, c.rules, nil)
	if err != nil {
		return agent.Health{}, err
	}
	review.ApplyAcks(acks)
	entry = cachedHealth{Stamp: stamp, Reviewed: time.Now(), Health: review.Health()}
	c.lock.Lock()
	defer c.lock.Unlock()
	c.entries[log.Key()], c.changed = entry, true
	return entry.Health, nil
}

// Save writes the cache if it has changed.
func (c *HealthCache) Save() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	if !c.changed {
		return nil
	}
	maps.DeleteFunc(c.entries, func(_ string, entry cachedHealth) bool { return time.Since(entry.Reviewed) > keepHealthFor })
	data, err := json.Marshal(c.entries)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(c.path, data, 0o600)
}
