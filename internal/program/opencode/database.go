package opencode

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
)

// Database is opencode's SQLite store, which holds all sessions.
var Database = databaseFormat("opencode", holdsSessions)

// KiloDatabase is the store of Kilo, a fork of opencode. It has a few tables more.
var KiloDatabase = databaseFormat("kilo", func(db database.Snapshot) bool {
	return holdsSessions(db) && (db.HasTable("kilo_*") || strings.HasPrefix(filepath.Base(db.Path), "kilo"))
})

// Home and KiloHome are the folders of data that hold one account.
var (
	Home     = home("opencode")
	KiloHome = home("kilo")
)

var mayBeStore = transcript.Suffix(".sqlite", ".sqlite3", ".duckdb", ".jsonl")

func home(program string) *transcript.Home {
	return &transcript.Home{Program: program, Variable: "XDG_DATA_HOME", Usual: ".local/share", Logs: []string{program}}
}

func databaseFormat(program string, fits func(database.Snapshot) bool) *transcript.Format {
	return &transcript.Format{
		Program: program,
		Find: func(places transcript.Places) ([]transcript.Log, error) {
			paths := databasePaths(places, program)
			logs, err := transcript.SessionsIn(paths, allSessions)
			others := transcript.FilesIn(dataFolder(places, program), func(path string) bool {
				return mayBeStore(path) && !slices.Contains(paths, path)
			})
			return newestCopies(logs), errors.Join(err, transcript.Strays(others))
		},
		Recognise: func(sample transcript.Sample) bool {
			return database.Recognise(sample, fits)
		},
		Sessions: allSessions,
		Subagents: func(parent transcript.Log) []transcript.Log {
			var logs []transcript.Log
			_ = database.ReadLog(context.Background(), parent.Path, func(db database.Snapshot) (err error) {
				logs, err = listSessions(db, parent.Path, "WHERE s.parent_id = ?", parent.Session)
				return err
			}) // what can be read is listed
			return logs
		},
		Load: loadFromDatabase,
	}
}

func dataFolder(places transcript.Places, program string) string {
	return filepath.Join(places.Dir("XDG_DATA_HOME", ".local", "share"), program)
}

// databasePaths lists <program>.db, the databases of other release channels, and the one that <PROGRAM>_DB names.
func databasePaths(places transcript.Places, program string) []string {
	folder := dataFolder(places, program)
	paths := transcript.FilesIn(folder, func(path string) bool {
		return transcript.OpensWith(filepath.Base(path), program, "opencode") && strings.HasSuffix(path, ".db")
	})
	switch named := places.Getenv(strings.ToUpper(program) + "_DB"); {
	case filepath.IsAbs(named):
		paths = append(paths, filepath.Clean(named))
	case named != "":
		paths = append(paths, filepath.Join(folder, named))
	}
	return paths
}

// layout is a table of sessions and the table of their messages.
type layout struct{ sessions, messages string }

var (
	version1 = layout{"session", "message"}
	version2 = layout{"session_v2", "session_message"}
	// The previews of version 2 kept its messages under the old table of sessions.
	preview = layout{"session", "session_message"}
)

// layouts lists what a database holds, oldest first. The upgrade to version 2 copies each session under its id, and
// leaves the old tables as they are.
func layouts(db database.Snapshot) (found []layout) {
	hasOld := db.Has("session", "directory")
	if hasOld && db.Has("message", "data") && db.Has("part", "message_id") {
		found = append(found, version1)
	}
	switch hasMessages := db.Has("session_message", "data") && db.Has("session_message", "seq"); {
	case hasMessages && db.Has("session_v2", "directory"):
		found = append(found, version2)
	case hasMessages && hasOld:
		found = append(found, preview)
	}
	return found
}

func holdsSessions(db database.Snapshot) bool { return len(layouts(db)) > 0 }

func allSessions(path string) (logs []transcript.Log, err error) {
	err = database.ReadLog(context.Background(), path, func(db database.Snapshot) (err error) {
		if !holdsSessions(db) {
			return db.NoKnownTables()
		}
		if logs, err = listSessions(db, path, ""); err != nil {
			return err
		}
		known := []string{"part", "session_part", "event"} // an event repeats a change to a message
		for _, tables := range layouts(db) {
			known = append(known, tables.sessions, tables.messages)
		}
		return db.CheckOtherTables(known...)
	})
	return logs, err
}

func listSessions(db database.Snapshot, path, filter string, args ...any) (logs []transcript.Log, err error) {
	places := map[string]int{}
	for _, tables := range layouts(db) {
		query := `SELECT s.id, s.parent_id IS NOT NULL, coalesce(sum(octet_length(m.data)), 0),
				max(s.time_updated, coalesce(max(m.time_updated), 0))
			FROM ` + tables.sessions + ` s LEFT JOIN ` + tables.messages + ` m ON m.session_id = s.id ` + filter + `
			GROUP BY s.id`
		log, modified := transcript.Log{Path: path}, int64(0)
		err := db.Each(query, args, []any{&log.Session, &log.Subagent, &log.Size, &modified}, func() {
			log.Modified = time.UnixMilli(modified)
			if i, listed := places[log.Session]; listed {
				logs[i].Size += log.Size
				logs[i].Modified = time.UnixMilli(max(modified, logs[i].Modified.UnixMilli()))
			} else {
				places[log.Session], logs = len(logs), append(logs, log)
			}
		})
		if err != nil {
			return logs, err
		}
	}
	return logs, nil
}

// newestCopies lists a session once, although the upgrade also copies those of the preview's own database.
func newestCopies(logs []transcript.Log) (kept []transcript.Log) {
	places := map[string]int{}
	for _, log := range logs {
		if i, listed := places[log.Session]; !listed {
			places[log.Session], kept = len(kept), append(kept, log)
		} else if log.Modified.After(kept[i].Modified) {
			kept[i] = log
		}
	}
	return kept
}
