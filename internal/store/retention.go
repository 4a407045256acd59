package store

import (
	"context"
	"database/sql"
	"time"
)

// DropUsage deletes the usage, waste and waits from before a time, which is on a quarter of an hour. The place in a log
// that still exists is kept, so that it is not read again.
func (s *Store) DropUsage(ctx context.Context, before time.Time, exists func(logKey string) bool) error {
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		if err := dropLogs(ctx, tx, before, exists); err != nil {
			return err
		}
		for _, statement := range []string{
			"DELETE FROM wasted WHERE response IN (SELECT key FROM responses WHERE time < ?)",
			"DELETE FROM superseded WHERE key IN (SELECT key FROM responses WHERE time < ?)",
			"DELETE FROM responses WHERE time < ?",
			"DELETE FROM totals WHERE quarter < ?",
			"DELETE FROM waits WHERE ended_ms < ? * 1000",
		} {
			if _, err := tx.ExecContext(ctx, statement, before.Unix()); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE id NOT IN (SELECT session FROM logs UNION SELECT session FROM totals);
			DELETE FROM session_costs WHERE session NOT IN (SELECT id FROM sessions)`)
		return err
	}))
}

func dropLogs(ctx context.Context, tx *sql.Tx, before time.Time, exists func(logKey string) bool) error {
	var gone []string
	var key string
	err := eachRow(ctx, tx, "SELECT key FROM logs WHERE modified_ns < ?", []any{before.UnixNano()}, []any{&key}, func() {
		if !exists(key) {
			gone = append(gone, key)
		}
	})
	if err != nil {
		return err
	}
	for _, key := range gone {
		for _, statement := range []string{
			"DELETE FROM wasted WHERE review IN (SELECT id FROM reviews WHERE log = ?)",
			"DELETE FROM episodes WHERE review IN (SELECT id FROM reviews WHERE log = ?)",
			"DELETE FROM reviews WHERE log = ?",
			"DELETE FROM acks WHERE log = ?",
			"DELETE FROM logs WHERE key = ?",
		} {
			if _, err := tx.ExecContext(ctx, statement, key); err != nil {
				return err
			}
		}
	}
	return nil
}
