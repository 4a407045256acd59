package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

// Spending is the usage of one session and model within one quarter of an hour, all bought on the same terms.
type Spending struct {
	Session Session
	Model   string
	Time    time.Time
	Tier    agent.Tier
	// PromptSize is on the same side of each threshold that was asked for as every prompt in the sum.
	PromptSize int64
	Usage      agent.Usage
	// LoggedUSD is what the agent logged as the cost of all of Usage, or 0.
	LoggedUSD float64
}

// EachSpending visits the usage from one time to before another, both on a quarter of an hour. Requests on
// different sides of one of the thresholds, which are prompt sizes, are never summed.
func (s *Store) EachSpending(ctx context.Context, from, to time.Time, thresholds []int64, visit func(Spending)) error {
	summed := !slices.ContainsFunc(thresholds, func(threshold int64) bool { return !slices.Contains(bands, threshold) })
	return s.eachSpending(ctx, from, to, summed, visit)
}

// EachResponse visits the usage of each response from one second to before another. It reads all that are stored.
func (s *Store) EachResponse(ctx context.Context, from, to time.Time, visit func(Spending)) error {
	return s.eachSpending(ctx, from, to, false, visit)
}

func (s *Store) eachSpending(ctx context.Context, from, to time.Time, summed bool, visit func(Spending)) error {
	// Both queries give the columns of responses, with a prompt size in the place of the key.
	query := `SELECT band + 1, session, model, quarter, flags, 0, logged_cost, ` + usageColumns + `
		FROM totals WHERE quarter >= ? AND quarter < ? AND input + output + cache_read + cache_write > 0`
	if !summed {
		query = "SELECT " + responseColumns + " FROM responses WHERE time >= ? AND time < ?"
	}
	// One snapshot, so that every row's session and model is known while another process writes.
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	known, err := readNames(ctx, tx)
	if err != nil {
		return s.explain(err)
	}
	var row responseRow
	return s.explain(eachRow(ctx, tx, query, []any{from.Unix(), to.Unix()}, row.targets(), func() {
		spending := known.spending(&row)
		if summed {
			spending.PromptSize = row.key
		}
		visit(spending)
	}))
}

// storedNames is what the numbers in a row stand for.
type storedNames struct {
	sessions map[int64]Session
	models   map[int64]string
	costs    map[[2]int64]agent.SessionCost // by session and model
}

func (n storedNames) spending(r *responseRow) Spending {
	spent := Spending{
		Session:    n.sessions[r.session],
		Model:      n.models[r.model],
		Time:       time.Unix(r.time, 0),
		Tier:       agent.Tier{Fast: r.flags&flagFast != 0, Regional: r.flags&flagRegional != 0},
		PromptSize: r.promptSize(),
		Usage:      r.usage,
		LoggedUSD:  float64(r.loggedCost) / costUnits,
	}
	if cost, logged := n.costs[[2]int64{r.session, r.model}]; logged && r.loggedCost == 0 {
		spent.LoggedUSD = cost.Of(r.usage)
	}
	return spent
}

func readNames(ctx context.Context, q querier) (storedNames, error) {
	n := storedNames{map[int64]Session{}, map[int64]string{}, map[[2]int64]agent.SessionCost{}}
	var id, modelID int64
	var session Session
	var model string
	var cost agent.SessionCost
	targets := []any{&id, &session.Program, &session.ID, &session.Project}
	err := eachRow(ctx, q, "SELECT id, program, name, project FROM sessions", nil, targets,
		func() { n.sessions[id] = session })
	if err == nil {
		err = eachRow(ctx, q, "SELECT id, name FROM models", nil, []any{&id, &model}, func() { n.models[id] = model })
	}
	if err == nil {
		targets = []any{&id, &modelID, &cost.Tokens, &cost.USD}
		err = eachRow(ctx, q, "SELECT * FROM session_costs", nil, targets,
			func() { n.costs[[2]int64{id, modelID}] = cost })
	}
	return n, err
}

// FirstUsage is the quarter of an hour of the oldest stored usage, or zero if there is none.
func (s *Store) FirstUsage(ctx context.Context) (first time.Time, err error) {
	const query = `SELECT quarter FROM totals WHERE quarter > 0 AND input + output + cache_read + cache_write > 0
		ORDER BY quarter LIMIT 1`
	var quarter int64
	err = eachRow(ctx, s.db, query, nil, []any{&quarter}, func() { first = time.Unix(quarter, 0) })
	return first, s.explain(err)
}

// Models lists every model of which usage has been stored.
func (s *Store) Models(ctx context.Context) (all []string, err error) {
	var model string
	err = eachRow(ctx, s.db, ModelsQuery, nil, []any{&model}, func() { all = append(all, model) })
	return all, s.explain(err)
}

// ModelsQuery is what Models asks, for a caller that must not open the store. It works on every schema.
const ModelsQuery = "SELECT name FROM models WHERE name != '' ORDER BY name"
