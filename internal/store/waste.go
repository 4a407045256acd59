package store

import (
	"context"
	"database/sql"
	"time"

	"agentwatch/internal/agent"
)

// Review is what the health checks found in one log.
type Review struct {
	Key      string
	Program  string
	Size     int64
	Modified time.Time
	// Traced is false if the log does not say which response paid for some of the episodes' steps.
	Traced   bool
	Episodes []Episode
}

// Episode is a stretch of steps behind health findings.
type Episode struct {
	Check               string
	Severity            agent.Severity
	FirstStep, LastStep int
	// Shares gives, by response id, the part of that response's calls that are in the episode. It is only for saving.
	Shares map[string]float64
}

// Unreviewed lists the keys of the logs, among those of the sessions with usage in a period, that have changed since
// they were reviewed or were not reviewed under these rules.
func (s *Store) Unreviewed(ctx context.Context, from, to time.Time, rules string) (map[string]bool, error) {
	const query = `SELECT key FROM logs LEFT JOIN reviews ON reviews.log = logs.key
		WHERE session IN (SELECT session FROM totals WHERE quarter >= ? AND quarter < ?)
		AND (rules IS NOT ? OR reviews.size != logs.size OR reviews.modified_ns != logs.modified_ns)`
	keys := map[string]bool{}
	var key string
	err := eachRow(ctx, s.db, query, []any{from.Unix(), to.Unix(), rules}, []any{&key}, func() { keys[key] = true })
	return keys, s.explain(err)
}

// SaveReviews replaces what is known of these logs: all of it, or none.
func (s *Store) SaveReviews(ctx context.Context, rules string, reviews []Review) error {
	ctx = context.WithoutCancel(ctx) // as in SaveUsage
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		var w reviewWriter
		for statement, query := range map[**sql.Stmt]string{
			&w.putReview: `INSERT INTO reviews (log, size, modified_ns, rules, traced) VALUES (?1, ?2, ?3, ?4, ?5)
				ON CONFLICT DO UPDATE SET size = ?2, modified_ns = ?3, rules = ?4, traced = ?5 RETURNING id`,
			&w.dropEpisodes: "DELETE FROM episodes WHERE review = ?",
			&w.dropWasted:   "DELETE FROM wasted WHERE review = ?",
			&w.addEpisode:   "INSERT INTO episodes VALUES (?, ?, ?, ?, ?, ?)",
			&w.addWasted:    "INSERT OR REPLACE INTO wasted VALUES (?, ?, ?, ?)",
		} {
			var err error
			if *statement, err = tx.PrepareContext(ctx, query); err != nil {
				return err
			}
		}
		for _, review := range reviews {
			if err := w.save(ctx, rules, review); err != nil {
				return err
			}
		}
		return nil
	}))
}

type reviewWriter struct{ putReview, dropEpisodes, dropWasted, addEpisode, addWasted *sql.Stmt }

func (w reviewWriter) save(ctx context.Context, rules string, review Review) error {
	var id int64
	err := w.putReview.QueryRowContext(ctx, review.Key, review.Size, review.Modified.UnixNano(), rules, review.Traced).Scan(&id)
	exec := func(statement *sql.Stmt, args ...any) {
		if err == nil {
			_, err = statement.ExecContext(ctx, args...)
		}
	}
	exec(w.dropEpisodes, id)
	exec(w.dropWasted, id)
	for number, episode := range review.Episodes {
		exec(w.addEpisode, id, number, episode.Check, int(episode.Severity), episode.FirstStep, episode.LastStep)
		for response, share := range episode.Shares {
			exec(w.addWasted, id, number, responseKey(review.Program, response), share)
		}
	}
	return err
}

// Waste is the part of one response that an episode used up.
type Waste struct {
	Spending // of the whole response
	Share    float64
	Log      string // the key of the episode's log
	Episode  Episode
}

// EachWaste visits the waste from one time to before another, and lists the sessions whose waste is known.
// A response that was copied into several logs counts for the first of them that was reviewed.
func (s *Store) EachWaste(ctx context.Context, from, to time.Time, visit func(Waste)) (map[Session]bool, error) {
	const wasteQuery = `SELECT ` + responseColumns + `, share, wasted.review, log, check_name, severity, first_step, last_step
		FROM wasted CROSS JOIN responses ON responses.key = wasted.response
		CROSS JOIN episodes ON episodes.review = wasted.review AND episodes.number = wasted.episode
		CROSS JOIN reviews ON reviews.id = wasted.review
		WHERE time >= ? AND time < ? ORDER BY wasted.review`
	const knownQuery = `SELECT session FROM reviews CROSS JOIN logs ON logs.key = reviews.log GROUP BY session HAVING min(traced)`
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, s.explain(err)
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	names, err := readNames(ctx, tx)
	if err != nil {
		return nil, s.explain(err)
	}
	var row responseRow
	var waste Waste
	var review, session int64
	episode, countedFor := &waste.Episode, map[int64]int64{}
	targets := append(row.targets(), &waste.Share, &review, &waste.Log, &episode.Check, &episode.Severity, &episode.FirstStep, &episode.LastStep)
	err = eachRow(ctx, tx, wasteQuery, []any{from.Unix(), to.Unix()}, targets, func() {
		if first, counted := countedFor[row.key]; !counted || first == review {
			countedFor[row.key] = review
			waste.Spending = names.spending(&row)
			visit(waste)
		}
	})
	known := map[Session]bool{}
	if err == nil {
		err = eachRow(ctx, tx, knownQuery, nil, []any{&session}, func() { known[names.sessions[session]] = true })
	}
	return known, s.explain(err)
}
