package store

import (
	"context"
	"database/sql"
	"time"

	"agentwatch/internal/agent"
)

// Acks is the severity at which each finding of one session was acknowledged, by the finding's key.
type Acks map[string]agent.Severity

// Acks lists what was acknowledged in a session's log.
func (s *Store) Acks(ctx context.Context, log string) (Acks, error) {
	acks := Acks{}
	var finding string
	var severity int
	err := eachRow(ctx, s.db, "SELECT finding, severity FROM acks WHERE log = ?", []any{log}, []any{&finding, &severity}, func() {
		acks[finding] = agent.Severity(severity)
	})
	return acks, s.explain(err)
}

// SaveAcks adds to what was acknowledged in a session's log.
func (s *Store) SaveAcks(ctx context.Context, log string, acks Acks) error {
	const query = "INSERT INTO acks VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET severity = max(severity, excluded.severity)"
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		for finding, severity := range acks {
			if _, err := tx.ExecContext(ctx, query, log, finding, int(severity)); err != nil {
				return err
			}
		}
		return nil
	}))
}

// MarkAnnounced records that a subject has reached a level, and reports whether it never had before.
func (s *Store) MarkAnnounced(ctx context.Context, subject string, level int, now time.Time) (news bool, err error) {
	const query = `INSERT INTO announced VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET level = excluded.level, time = excluded.time WHERE excluded.level > level`
	result, err := s.db.ExecContext(ctx, query, subject, level, now.Unix())
	if err != nil {
		return false, s.explain(err)
	}
	changed, err := result.RowsAffected()
	return changed > 0, s.explain(err)
}

// ForgetAnnounced lets a subject be announced again.
func (s *Store) ForgetAnnounced(ctx context.Context, subject string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM announced WHERE subject = ?", subject)
	return s.explain(err)
}

// PruneAnnounced forgets what was last announced before a time.
func (s *Store) PruneAnnounced(ctx context.Context, before time.Time) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM announced WHERE time < ?", before.Unix())
	return s.explain(err)
}

// Quotas lists the figures that were saved last.
func (s *Store) Quotas(ctx context.Context) ([]agent.QuotaUse, error) {
	var all []agent.QuotaUse
	var row agent.QuotaUse
	var resets, at int64
	targets := []any{&row.Program, &row.Account, &row.Limit, &row.LimitName, &row.PeriodSeconds, &row.UsedPercent,
		&resets, &at}
	err := eachRow(ctx, s.db, "SELECT * FROM quotas", nil, targets, func() {
		use := row
		use.Time = time.Unix(at, 0)
		if resets != 0 {
			use.Resets = new(time.Unix(resets, 0))
		}
		all = append(all, use)
	})
	return all, s.explain(err)
}

// SaveQuotas replaces all figures.
func (s *Store) SaveQuotas(ctx context.Context, all []agent.QuotaUse) error {
	return s.explain(s.transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "DELETE FROM quotas"); err != nil {
			return err
		}
		for _, use := range all {
			var resets int64
			if use.Resets != nil {
				resets = use.Resets.Unix()
			}
			_, err := tx.ExecContext(ctx, "INSERT INTO quotas VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
				use.Program, use.Account, use.Limit, use.LimitName, use.PeriodSeconds, use.UsedPercent, resets, use.Time.Unix())
			if err != nil {
				return err
			}
		}
		return nil
	}))
}
