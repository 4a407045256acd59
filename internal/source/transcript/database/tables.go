package database

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"agentwatch/internal/source/transcript"
)

// NotUnderstood makes the error for a database whose tables are not those that its format reads.
func (s Snapshot) NotUnderstood(cause string) error {
	log := transcript.Log{Path: s.Path}
	for _, path := range []string{s.Path, s.Path + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.ModTime().After(log.Modified) {
			log.Modified = info.ModTime()
		}
	}
	return transcript.NotUnderstood(log, cause)
}

// ReadLog is Read for a database of sessions. It recognises SQLite's errors that come from another format.
func ReadLog(ctx context.Context, path string, read func(Snapshot) error) error {
	s, err := Snapshot{Path: path}, Read(ctx, path, read)
	switch message := fmt.Sprint(err); {
	case strings.Contains(message, "no such column"), strings.Contains(message, "no such table"):
		return s.NotUnderstood("the database lacks a table or a column that is read")
	case strings.Contains(message, "file is not a database"):
		return s.NotUnderstood("the file is no SQLite database, or is encrypted")
	}
	return err
}

// NoKnownTables is the error for a database in which a format finds none of its tables. It is nil for one that its
// program has only just created.
func (s Snapshot) NoKnownTables() error {
	if !slices.ContainsFunc(s.tables(), s.hasRows) {
		return nil
	}
	return s.NotUnderstood("the database has none of the tables and columns that are known to hold sessions")
}

// CheckOtherTables reports the tables, beyond the known ones, that seem to hold sessions or usage. An upgrade may leave
// the old tables in place and go on in new ones.
func (s Snapshot) CheckOtherTables(known ...string) error {
	return s.check(func(table string) bool {
		return !slices.Contains(known, table) && (successor.MatchString(table) || s.holdsUsage(table))
	})
}

// CheckSuccessors is CheckOtherTables for a program that repeats its usage in many tables. It goes by names alone.
func (s Snapshot) CheckSuccessors() error { return s.check(successor.MatchString) }

func (s Snapshot) check(isUnread func(table string) bool) error {
	unread := slices.DeleteFunc(s.tables(), func(table string) bool { return !s.hasRows(table) || !isUnread(table) })
	if len(unread) == 0 {
		return nil
	}
	return s.NotUnderstood("the database has sessions or usage in unknown tables: " + strings.Join(unread, ", "))
}

var (
	plainName = regexp.MustCompile(`^\w{1,64}$`)
	successor = regexp.MustCompile(`^(session|message|part|transcript)\w*_v\d+$`)
)

// tables lists the names that are safe to put in a query and to show.
func (s Snapshot) tables() (names []string) {
	const query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY name"
	var name string
	_ = s.Each(query, nil, []any{&name}, func() { // the snapshot began by reading this table
		if plainName.MatchString(name) {
			names = append(names, name)
		}
	})
	return names
}

func (s Snapshot) hasRows(table string) bool { return s.Finds(`SELECT 1 FROM "` + table + `" LIMIT 1`) }

// holdsUsage looks for a column of output tokens, or for such a count in the JSON of the first rows.
func (s Snapshot) holdsUsage(table string) bool {
	if s.Finds("SELECT 1 FROM pragma_table_info(?) WHERE name LIKE '%token%' AND name LIKE '%output%'", table) {
		return true
	}
	found := false
	for _, column := range []string{"data", "payload", "event_json"} {
		if s.Has(table, column) {
			var data []byte
			query := `SELECT ` + column + ` FROM "` + table + `" WHERE octet_length(` + column + `) < 65536 LIMIT 16`
			// What cannot be read gives no hint.
			_ = s.Each(query, nil, []any{&data}, func() { found = found || transcript.CountsTokens(data) })
		}
	}
	return found
}
