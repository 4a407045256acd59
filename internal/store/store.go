// Package store keeps agentwatch's history in SQLite. It holds no prompt and no tool output.
//
// Any number of processes may use it at once. To change the schema, add a numbered file to migrations/.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlitelib "modernc.org/sqlite/lib"
)

//go:embed migrations/*.sql
var migrations embed.FS

// FileName is the database's name in the state folder.
const FileName = "agentwatch.db"

const (
	// applicationID tells our database from any other: "AgWt".
	applicationID = 0x41675774
	// lockPatience is how long a command waits for another one's transaction.
	lockPatience = 30 * time.Second
	// checkpointPages is 32 MB. A first indexing rewrites the same pages again and again, and each checkpoint
	// waits for the disk.
	checkpointPages = 8192
	// cacheKiB is a quarter of SQLite's default, which takes twice its size in memory and saves no time here.
	cacheKiB = 500
)

// The reasons for which a database is refused. It is then left as it is.
var (
	ErrNewer   = errors.New("was written by a newer agentwatch")
	ErrDamaged = errors.New("is damaged or is not agentwatch's database")
)

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db       *sql.DB
	path     string
	file     fs.FileInfo
	patience time.Duration
}

// Open opens the database in a state folder, making or upgrading it if need be.
func Open(ctx context.Context, dir string) (*Store, error) {
	return OpenWithPatience(ctx, dir, lockPatience)
}

// OpenWithPatience is Open for a caller that can wait only so long for another one's transaction.
func OpenWithPatience(ctx context.Context, dir string, patience time.Duration) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(dir, FileName))
	if err == nil {
		err = createOwnerOnly(path)
	}
	var file fs.FileInfo
	if err == nil {
		file, err = os.Stat(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot open the history: %w; make %s a writable folder, or set XDG_STATE_HOME", err, dir)
	}
	options := url.Values{
		"_txlock": {"immediate"}, // a transaction that reads before it writes could otherwise not wait for the lock
		"_pragma": {
			fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()),
			fmt.Sprintf("wal_autocheckpoint(%d)", checkpointPages),
			fmt.Sprintf("cache_size(-%d)", cacheKiB),
		},
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db: db, path: path, file: file, patience: patience}
	if err := s.prepare(ctx); err != nil {
		_ = db.Close()
		return nil, s.explain(err)
	}
	return s, nil
}

// createOwnerOnly sets the mode, which SQLite copies to its other files. It does not open a file that exists:
// closing any descriptor would drop the locks that this process holds on it.
func createOwnerOnly(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

func (s *Store) prepare(ctx context.Context) error {
	scripts, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	// Nothing is written before the file is known to be ours.
	version, err := schemaVersion(ctx, s.db, len(scripts))
	if err != nil {
		return err
	}
	if err := s.useWAL(ctx); err != nil || version == len(scripts) {
		return err
	}
	return s.transact(ctx, func(tx *sql.Tx) error { return migrate(ctx, tx, scripts) })
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func schemaVersion(ctx context.Context, q querier, newest int) (int, error) {
	return readSchemaVersion(func(query string, columns ...any) error { return q.QueryRowContext(ctx, query).Scan(columns...) }, newest)
}

func readSchemaVersion(scanRow func(query string, columns ...any) error, newest int) (int, error) {
	var version, owner, tables int
	err := scanRow(`SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_user_version, pragma_application_id`, &version, &owner, &tables)
	switch {
	case err != nil:
		return 0, err
	case version > newest:
		return 0, ErrNewer
	case version < 0, (version == 0) != (tables == 0), version > 0 && owner != applicationID:
		return 0, ErrDamaged
	}
	return version, nil
}

// useWAL lets commands read while another writes. SQLite does not wait for the lock that this change needs.
// Where a file system cannot do WAL, the default journal stays, which is slower and as safe.
func (s *Store) useWAL(ctx context.Context) error {
	for deadline := time.Now().Add(s.patience); ; time.Sleep(10 * time.Millisecond) {
		_, err := s.db.ExecContext(ctx, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
		if resultCode(err) != sqlitelib.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
	}
}

func migrate(ctx context.Context, tx *sql.Tx, scripts []string) error {
	version, err := schemaVersion(ctx, tx, len(scripts)) // another process may have come first
	if err != nil {
		return err
	}
	for _, name := range scripts[version:] {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, string(script)); err != nil {
			return fmt.Errorf("applying %s: %w", name, err)
		}
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(scripts)))
	return err
}

// transact commits all that work writes, or none of it.
func (s *Store) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one that explains
		return err
	}
	return tx.Commit()
}

// eachRow runs a query, scanning each row into targets before it calls visit.
func eachRow(ctx context.Context, q querier, query string, args, targets []any, visit func()) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

func resultCode(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xFF // the rest is the extended code
	}
	return sqlitelib.SQLITE_OK
}

// explain adds the file and what to do. Every exported method passes its error through it.
func (s *Store) explain(err error) error {
	switch code := resultCode(err); {
	case err == nil, errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, ErrNewer):
		return fmt.Errorf("the database %s %w and was left as it is; upgrade agentwatch", s.path, err)
	case errors.Is(err, ErrDamaged), code == sqlitelib.SQLITE_CORRUPT, code == sqlitelib.SQLITE_NOTADB:
		return fmt.Errorf("%s %w, and was left as it is; restore it from a backup, or move it away to "+
			"start again from the logs that still exist", s.path, ErrDamaged)
	case code == sqlitelib.SQLITE_BUSY:
		return fmt.Errorf("the database %s stayed locked for %s: %w; close the program that holds it", s.path, s.patience, err)
	}
	return fmt.Errorf("cannot use the database %s: %w; check that it is writable and that its disk has room", s.path, err)
}
