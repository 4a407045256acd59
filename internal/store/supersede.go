package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"agentwatch/internal/agent"
)

// When the readers name responses anew, what is stored under the former ids must give way to what the logs show, and
// stay where the logs are gone. A former row may hold the largest counts of several responses that shared an id. So it
// is compared with the largest counts found under that id, and keeps what those do not explain. The result does not
// depend on the order in which logs are read, nor on how often.

// successor is a response that may be stored under a former id.
type successor struct {
	formerKey, key, time int64
	usage                agent.Usage
}

// formerRow is a row stored under a former id.
type formerRow struct {
	responseRow // as it is in responses now

	stored, found agent.Usage
}

// unexplained is the part of the stored counts that no response in the logs accounts for.
func (f *formerRow) unexplained() agent.Usage {
	above := func(stored, found int64) int64 {
		if stored > found {
			return stored
		}
		return 0
	}
	rest := agent.Usage{
		Input:      above(f.stored.Input, f.found.Input),
		CacheRead:  above(f.stored.CacheRead, f.found.CacheRead),
		CacheWrite: above(f.stored.CacheWrite, f.found.CacheWrite),
		Output:     f.stored.Output,
	}
	rest.CacheWriteHour = min(f.stored.CacheWriteHour, rest.CacheWrite)
	// A larger input was another response's. A larger output alone is the end of one that was found cut short.
	if rest.Prompt() == 0 {
		rest.Output = max(f.stored.Output-f.found.Output, 0)
	}
	return rest
}

// supersede shrinks or deletes the former rows of a batch's responses.
func (b *batch) supersede(ctx context.Context, tx *sql.Tx) error {
	if len(b.successors) == 0 {
		return nil
	}
	former, err := formerRows(ctx, tx, b.successors)
	if err != nil || len(former) == 0 {
		return err
	}
	renamed := map[int64]int64{}
	for _, next := range b.successors {
		if old := former[next.formerKey]; old != nil {
			old.found = old.found.Max(next.usage)
			if next.time == old.time { // it stays with the session in which it was first found
				b.rows[b.places[next.key]].session = old.session
				renamed[next.formerKey] = next.key
			}
		}
	}
	if err := moveWaste(ctx, tx, renamed); err != nil {
		return err
	}
	var explained []int64
	for key, old := range former {
		b.changes.subtract(old.responseRow)
		if old.usage = old.unexplained(); old.usage.Total() == 0 {
			explained = append(explained, key)
			continue
		}
		old.context = old.stored.Prompt() // so that its price stays
		b.changes.add(old.responseRow)
		if err := old.save(ctx, tx); err != nil {
			return err
		}
	}
	b.revised = true
	for _, table := range []string{"responses", "superseded"} {
		query := "DELETE FROM " + table + " WHERE key IN (SELECT value FROM json_each(?))"
		if _, err := tx.ExecContext(ctx, query, jsonList(explained)); err != nil {
			return err
		}
	}
	return nil
}

// moveWaste gives waste its responses' new keys, as its log may be gone before it is reviewed again.
func moveWaste(ctx context.Context, tx *sql.Tx, renamed map[int64]int64) error {
	const query = `UPDATE OR REPLACE wasted SET response = ?1 ->> ('$."' || response || '"')
		WHERE response IN (SELECT CAST(key AS INTEGER) FROM json_each(?1))`
	keys, err := json.Marshal(renamed)
	if err == nil {
		_, err = tx.ExecContext(ctx, query, string(keys))
	}
	return err
}

func formerRows(ctx context.Context, tx *sql.Tx, successors []successor) (map[int64]*formerRow, error) {
	keys := make([]int64, len(successors))
	for i, next := range successors {
		keys[i] = next.formerKey
	}
	rows, err := storedResponses(ctx, tx, keys)
	if err != nil {
		return nil, err
	}
	former := make(map[int64]*formerRow, len(rows))
	for key, row := range rows {
		former[key] = &formerRow{responseRow: row, stored: row.usage}
	}
	const query = "SELECT key, stored, found FROM superseded WHERE key IN (SELECT value FROM json_each(?))"
	var key int64
	var stored, found []byte
	var damaged error
	args := []any{jsonList(slices.Collect(maps.Keys(rows)))}
	err = eachRow(ctx, tx, query, args, []any{&key, &stored, &found}, func() {
		old := former[key]
		damaged = errors.Join(damaged, decodeUsage(stored, &old.stored), decodeUsage(found, &old.found))
	})
	return former, errors.Join(err, damaged)
}

func decodeUsage(data []byte, usage *agent.Usage) error {
	targets := usageTargets(usage)
	return json.Unmarshal(data, &targets)
}

func (f *formerRow) save(ctx context.Context, tx *sql.Tx) error {
	stored, found := jsonList(appendUsage(nil, f.stored)), jsonList(appendUsage(nil, f.found))
	const query = "INSERT OR REPLACE INTO superseded VALUES (?, ?, ?)"
	if _, err := tx.ExecContext(ctx, query, f.key, stored, found); err != nil {
		return err
	}
	return insertRows(ctx, tx, "INSERT OR REPLACE INTO responses VALUES", "", responseLength, f.appendTo(nil))
}
