package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// The bits of a response's flags.
const (
	flagFast       = 1
	flagRegional   = 2
	flagAggregate  = 4
	flagLoggedCost = 8
)

// The numbers of columns in responses and in totals.
const (
	responseLength = 12
	totalLength    = 11
)

// costUnits make a dollar in the columns logged_cost.
const costUnits = 1e9

const quarterSeconds = int64(15 * time.Minute / time.Second)

// bands are the prompt sizes by which totals are kept apart, so that long-context prices can be applied later.
// Stored totals depend on them: changing them needs a migration.
var bands = []int64{100_000, 128_000, 200_000, 256_000, 272_000}

// Reading is what was read from one log.
type Reading struct {
	Session   Session
	Responses []agent.Response
	Costs     []agent.SessionCost
	// Reread means that an earlier version of the readers has read the log before.
	Reread bool
	// State is nil for a part of a long log, after which more follows.
	State *LogState
}

// SaveUsage stores responses together with how far their logs were read: all of it, or none.
//
// A response that is already stored keeps its session and time, and takes the larger counts. So reading anything
// again, here or in another process, counts nothing twice.
func (s *Store) SaveUsage(ctx context.Context, readings []Reading) error {
	// The work is short, and watching a context costs a goroutine for each statement.
	ctx = context.WithoutCancel(ctx)
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		b, err := saveReadings(ctx, tx, readings)
		if err == nil {
			err = b.supersede(ctx, tx)
		}
		if err == nil {
			err = b.saveResponses(ctx, tx)
		}
		if err == nil && b.revised {
			_, err = tx.ExecContext(ctx, "UPDATE usage_state SET revision = revision + 1")
		}
		return err
	}))
}

// responseRow is a row of the table responses.
type responseRow struct {
	key, session, model, time, flags int64

	usage               agent.Usage
	context, loggedCost int64
}

const responseColumns = "key, session, model, time, flags, context, logged_cost, " + usageColumns

const usageColumns = "input, output, cache_read, cache_write, cache_write_1h"

func (r *responseRow) targets() []any {
	return append([]any{&r.key, &r.session, &r.model, &r.time, &r.flags, &r.context, &r.loggedCost},
		usageTargets(&r.usage)...)
}

func usageTargets(u *agent.Usage) []any {
	return []any{&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite, &u.CacheWriteHour}
}

func appendUsage(values []int64, u agent.Usage) []int64 {
	return append(values, u.Input, u.Output, u.CacheRead, u.CacheWrite, u.CacheWriteHour)
}

// appendTo gives the values in the table's own order.
func (r *responseRow) appendTo(values []int64) []int64 {
	values = appendUsage(append(values, r.key, r.session, r.model, r.time, r.flags), r.usage)
	return append(values, r.context, r.loggedCost)
}

// merge takes in another record of the same response.
func (r *responseRow) merge(other responseRow) {
	r.usage, r.flags = r.usage.Max(other.usage), r.flags|other.flags
	r.context, r.loggedCost = cmp.Or(other.context, r.context), max(r.loggedCost, other.loggedCost)
}

// promptSize is 0 where the row is not one request.
func (r *responseRow) promptSize() int64 {
	if r.flags&flagAggregate != 0 {
		return 0
	}
	return cmp.Or(r.context, r.usage.Prompt())
}

// totalKey is the key of the table totals.
type totalKey struct{ quarter, session, model, flags, band int64 }

func (r *responseRow) totalKey() totalKey {
	key := totalKey{quarter: r.time - r.time%quarterSeconds, session: r.session, model: r.model, flags: r.flags}
	for _, band := range bands {
		if r.promptSize() > band {
			key.band = band
		}
	}
	return key
}

// responseKey is 64 bits: among ten million responses, the chance that any two share one is three in a million.
func responseKey(program, id string) int64 {
	sum := sha256.Sum256([]byte(program + "\x00" + id))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func flagsOf(response agent.Response) (flags int64) {
	if response.Tier.Fast {
		flags |= flagFast
	}
	if response.Tier.Regional {
		flags |= flagRegional
	}
	if response.Aggregate {
		flags |= flagAggregate
	}
	if response.LoggedUSD > 0 {
		flags |= flagLoggedCost
	}
	return flags
}

// totalChanges is what a transaction adds to the table totals.
type totalChanges map[totalKey]totalChange

type totalChange struct {
	usage      agent.Usage
	loggedCost int64
}

func (c totalChanges) add(row responseRow) {
	key := row.totalKey()
	c[key] = totalChange{c[key].usage.Plus(row.usage), c[key].loggedCost + row.loggedCost}
}

func (c totalChanges) subtract(row responseRow) {
	key := row.totalKey()
	c[key] = totalChange{c[key].usage.Minus(row.usage), c[key].loggedCost - row.loggedCost}
}

func (c totalChanges) save(ctx context.Context, tx *sql.Tx) error {
	var values []int64
	for key, change := range c {
		values = appendUsage(append(values, key.quarter, key.session, key.model, key.flags, key.band), change.usage)
		values = append(values, change.loggedCost)
	}
	return insertRows(ctx, tx, "INSERT INTO totals VALUES", `ON CONFLICT DO UPDATE SET
		input = input + excluded.input, output = output + excluded.output,
		cache_read = cache_read + excluded.cache_read,
		cache_write = cache_write + excluded.cache_write, cache_write_1h = cache_write_1h + excluded.cache_write_1h,
		logged_cost = logged_cost + excluded.logged_cost`, totalLength, values)
}

// batch is the responses of one transaction.
type batch struct {
	// rows has one row for each key, and places finds it.
	rows       []responseRow
	places     map[int64]int
	successors []successor
	changes    totalChanges
	// revised means that stored usage has changed otherwise than by growing.
	revised bool
}

// saveReadings saves all but the responses, which it returns.
func saveReadings(ctx context.Context, tx *sql.Tx, readings []Reading) (*batch, error) {
	names, err := prepareNames(ctx, tx)
	if err != nil {
		return nil, err
	}
	var formerUntil int64
	if err := tx.QueryRowContext(ctx, "SELECT former_until FROM usage_state").Scan(&formerUntil); err != nil {
		return nil, err
	}
	count := 0
	for _, reading := range readings {
		count += len(reading.Responses)
	}
	b := &batch{rows: make([]responseRow, 0, count), places: make(map[int64]int, count), changes: totalChanges{}}
	for _, reading := range readings {
		session, err := names.session(ctx, reading.Session)
		if err == nil && reading.State != nil {
			err = names.saveLog(ctx, session, reading.State)
		}
		if err == nil && len(reading.Costs) > 0 {
			b.revised, err = true, names.saveCosts(ctx, tx, session, reading.Costs)
		}
		if err != nil {
			return nil, err
		}
		for _, response := range reading.Responses {
			row := newResponseRow(reading.Session.Program, session, response)
			if row.model, err = names.model(ctx, response.Model); err != nil {
				return nil, err
			}
			b.add(row)
			if response.FormerID != "" && (reading.Reread || row.time <= formerUntil) {
				formerKey := responseKey(reading.Session.Program, response.FormerID)
				b.successors = append(b.successors, successor{formerKey, row.key, row.time, row.usage})
			}
		}
	}
	return b, nil
}

func newResponseRow(program string, session int64, response agent.Response) responseRow {
	return responseRow{
		key: responseKey(program, response.ID), session: session, time: response.Time.Unix(), flags: flagsOf(response),
		usage: response.Usage, context: response.Context, loggedCost: int64(math.Round(response.LoggedUSD * costUnits)),
	}
}

func (b *batch) add(row responseRow) {
	if place, known := b.places[row.key]; known {
		b.rows[place].merge(row)
	} else {
		b.places[row.key], b.rows = len(b.rows), append(b.rows, row)
	}
}

func (b *batch) saveResponses(ctx context.Context, tx *sql.Tx) error {
	slices.SortFunc(b.rows, func(a, b responseRow) int { return cmp.Compare(a.key, b.key) })
	keys := make([]int64, len(b.rows))
	for i, row := range b.rows {
		keys[i] = row.key
	}
	stored, err := storedResponses(ctx, tx, keys)
	if err != nil {
		return err
	}
	added := make([]int64, 0, len(b.rows)*responseLength)
	var grown []int64
	for _, row := range b.rows {
		if old, known := stored[row.key]; known {
			incoming := row
			row = old
			if row.merge(incoming); row == old {
				continue
			}
			b.changes.subtract(old)
			grown = row.appendTo(grown)
		} else {
			added = row.appendTo(added)
		}
		b.changes.add(row)
	}
	// OR FAIL spares SQLite a journal for each statement; an error undoes the whole transaction anyway.
	if err := insertRows(ctx, tx, "INSERT OR FAIL INTO responses VALUES", "", responseLength, added); err != nil {
		return err
	}
	if err := insertRows(ctx, tx, "INSERT OR REPLACE INTO responses VALUES", "", responseLength, grown); err != nil {
		return err
	}
	return b.changes.save(ctx, tx)
}

func storedResponses(ctx context.Context, tx *sql.Tx, keys []int64) (map[int64]responseRow, error) {
	const query = "SELECT " + responseColumns + ` FROM (SELECT value FROM json_each(?)) AS wanted
		CROSS JOIN responses ON responses.key = wanted.value`
	stored := map[int64]responseRow{}
	var row responseRow
	err := eachRow(ctx, tx, query, []any{jsonList(keys)}, row.targets(), func() { stored[row.key] = row })
	return stored, err
}

func jsonList(numbers []int64) string {
	list := []byte{'['}
	for i, number := range numbers {
		if i > 0 {
			list = append(list, ',')
		}
		list = strconv.AppendInt(list, number, 10)
	}
	return string(append(list, ']'))
}

// insertRows inserts rows of numbers, several to a statement: most of a statement's cost is outside SQLite.
func insertRows(ctx context.Context, tx *sql.Tx, before, after string, rowLength int, values []int64) error {
	const rowsAtOnce = 8
	row := ",(?" + strings.Repeat(",?", rowLength-1) + ")"
	var statement *sql.Stmt
	var args []any
	for chunk := range slices.Chunk(values, rowLength*rowsAtOnce) {
		if len(chunk) != len(args) {
			var err error
			query := before + strings.Repeat(row, len(chunk)/rowLength)[1:] + after
			if statement, err = tx.PrepareContext(ctx, query); err != nil { // closed with the transaction
				return err
			}
			args = make([]any, len(chunk))
		}
		for i, value := range chunk {
			args[i] = value
		}
		if _, err := statement.ExecContext(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}
