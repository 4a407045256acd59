package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"agentwatch/internal/source/transcript/database"
	"agentwatch/internal/store"
)

func (x *exam) examineDatabase(ctx context.Context) []Result {
	path := filepath.Join(x.dirs.State, store.FileName)
	if !exists(path) {
		return []Result{fine("there is none yet; the daemon or the first report makes it")}
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return []Result{{Status: Failed, Message: path + " is not a regular file", Fix: "move it away"}}
	}
	if err := unix.Access(path, unix.R_OK|unix.W_OK); err != nil {
		return []Result{{Status: Failed, Message: fmt.Sprintf("%s cannot be read and written: %v", path, err), Fix: "make it yours, then " + chmod("600", path)}}
	}
	// It is read as an agent's database is, which leaves no file behind and upgrades nothing.
	schema, newest, err := store.Inspect(path, 2*time.Second, func(query string, columns ...any) error {
		return database.Read(ctx, path, func(s database.Snapshot) error { return s.Each(query, nil, columns, func() {}) })
	})
	taken := info.Size()
	if log, err := os.Stat(path + "-wal"); err == nil {
		taken += log.Size() // a young database is nearly all in here
	}
	switch {
	case err != nil:
		return []Result{problem(Failed, err.Error(), reportBug)}
	case schema < newest:
		return []Result{fine("%s is sound (%s); its next use upgrades it from schema %d to %d", path, size(taken), schema, newest)}
	}
	return []Result{fine("%s is sound (%s, schema %d)", path, size(taken), schema)}
}
