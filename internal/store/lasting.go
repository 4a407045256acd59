package store

import (
	"context"
	"os"
	"time"
)

// ShortPatience is for the daemon, in which another program's transaction must not hold back an event or an alert.
const ShortPatience = 2 * time.Second

// Briefly opens the store for one piece of work, so that one that was full or damaged works again as soon as it can.
func Briefly(ctx context.Context, dir string, work func(*Store) error) error {
	db, err := OpenWithPatience(ctx, dir, ShortPatience)
	if err != nil {
		return err
	}
	defer db.Close()
	return work(db)
}

// Replaced reports whether the file has been moved or deleted since it was opened. What is written to it then is lost.
func (s *Store) Replaced() bool {
	now, err := os.Stat(s.path)
	return err != nil || !os.SameFile(now, s.file)
}
