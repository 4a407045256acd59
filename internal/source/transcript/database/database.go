// Package database reads other programs' SQLite databases without changing them or holding up their writers.
package database

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver

	"agentwatch/internal/source/transcript"
)

// Snapshot is a database as it was at one moment, with what its write-ahead log held.
type Snapshot struct {
	Path string
	tx   *sql.Tx
}

// Read opens a database for as long as read runs.
func Read(ctx context.Context, path string, read func(Snapshot) error) error {
	// SQLite keeps the write-ahead log beside the target of a link.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	// A program that opens or closes the database meanwhile makes the choice of options wrong.
	for range attempts {
		var began bool
		if began, err = readOnce(ctx, path, read); began {
			break
		}
	}
	return err
}

const attempts = 4

var errChanged = errors.New("the database changed while it was read; try again")

// readOnce avoids what a plain read-only connection would do: create the -wal and -shm files, and write to the latter.
func readOnce(ctx context.Context, path string, read func(Snapshot) error) (began bool, err error) {
	before, err := os.Stat(path)
	if err != nil {
		return false, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: "mode=ro&_pragma=busy_timeout(2000)"}
	closed := !exists(path+"-wal") && !exists(path+"-journal")
	if closed {
		address.RawQuery += "&immutable=1"
	} else if exists(path + "-shm") {
		address.RawQuery += "&readonly_shm=1"
	}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return false, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return false, err
	}
	defer func() { _ = tx.Rollback() }() // nothing was written
	if err := tx.QueryRow("SELECT count(*) FROM sqlite_schema").Scan(new(int)); err != nil {
		return false, err
	}
	if err := read(Snapshot{Path: path, tx: tx}); err != nil {
		return true, err
	}
	// Nothing locks a database that is read as immutable.
	if after, err := os.Stat(path); closed && err == nil && !after.ModTime().Equal(before.ModTime()) {
		return true, errChanged
	}
	return true, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Each runs a query, and for each row fills the columns and calls visit.
func (s Snapshot) Each(query string, args, columns []any, visit func()) error {
	rows, err := s.tx.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// Has reports whether a table has a column.
func (s Snapshot) Has(table, column string) bool {
	return s.Finds("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", table, column)
}

// HasTable reports whether the name of a table fits a glob.
func (s Snapshot) HasTable(glob string) bool {
	return s.Finds("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name GLOB ?", glob)
}

// Finds reports whether a query for one number gives a row.
func (s Snapshot) Finds(query string, args ...any) bool {
	return s.tx.QueryRow(query, args...).Scan(new(int)) == nil
}

// Recognise reports whether a sample is of a SQLite database whose tables fit.
func Recognise(sample transcript.Sample, fits func(Snapshot) bool) bool {
	if !bytes.HasPrefix(sample.Head, []byte("SQLite format 3\x00")) {
		return false
	}
	recognised := false
	err := Read(context.Background(), sample.Path, func(snapshot Snapshot) error {
		recognised = fits(snapshot)
		return nil
	})
	return err == nil && recognised
}
