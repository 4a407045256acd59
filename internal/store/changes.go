package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Stamp changes whenever the database in a state folder is written, and costs far less than opening it. It is empty if
// there is none.
func Stamp(dir string) string {
	var stamp []byte
	for _, name := range []string{FileName, FileName + "-wal"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			stamp = fmt.Appendln(stamp, info.Size(), info.ModTime().UnixNano())
		}
	}
	return string(stamp)
}

// UsageMark is a state of the stored usage. The zero value is that of an empty store.
type UsageMark struct {
	// A response that grows is written anew, so it is then the last row too.
	row, key, tokens int64
	revision         int64
}

// UsageChangedSince gives the present mark, and a time before which no usage has changed since an earlier one.
func (s *Store) UsageChangedSince(ctx context.Context, mark UsageMark) (from time.Time, now UsageMark, err error) {
	var earliest int64
	// Without the response of the mark, this is another database.
	const query = `SELECT responses.rowid, key, input + output + cache_read + cache_write, revision,
		CASE WHEN revision = ?3 AND EXISTS (SELECT 1 FROM responses WHERE key = ?2 AND rowid >= ?1)
			THEN (SELECT min(time) FROM responses WHERE rowid >= ?1) ELSE 0 END
		FROM responses CROSS JOIN usage_state ORDER BY responses.rowid DESC LIMIT 1`
	targets := []any{&now.row, &now.key, &now.tokens, &now.revision, &earliest}
	err = eachRow(ctx, s.db, query, []any{mark.row, mark.key, mark.revision}, targets, func() {})
	return time.Unix(earliest, 0), now, s.explain(err)
}

// EmptiedSince lists the quarters of an hour from which usage has moved away.
func (s *Store) EmptiedSince(ctx context.Context, from time.Time) (quarters []time.Time, err error) {
	const query = "SELECT DISTINCT quarter FROM totals WHERE quarter >= ? AND input + output + cache_read + cache_write = 0"
	var quarter int64
	err = eachRow(ctx, s.db, query, []any{from.Unix()}, []any{&quarter},
		func() { quarters = append(quarters, time.Unix(quarter, 0)) })
	return quarters, s.explain(err)
}
