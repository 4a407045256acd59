package opencode

import (
	"context"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
	"agentwatch/internal/text/rawjson"
)

func loadFromDatabase(ctx context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	return database.ReadLog(ctx, log.Path, func(db database.Snapshot) error {
		return readSession(db, log.Session, recorder.WantsSteps(), func(info agent.SessionInfo, created time.Time) messageSink {
			return newSessionReader(recorder, info, created)
		})
	})
}

// messageSink takes a session's messages, of either version.
type messageSink interface {
	message(message)
	record(record)
}

// readSession calls begin if the session exists, and gives the result its messages.
func readSession(
	db database.Snapshot, session string, wantsSteps bool, begin func(agent.SessionInfo, time.Time) messageSink,
) error {
	found := layouts(db)
	if len(found) == 0 {
		return db.NoKnownTables()
	}
	var info agent.SessionInfo
	var created int64
	var newest layout
	for _, tables := range found {
		query := `SELECT id, coalesce(parent_id, ''), directory, version, coalesce(title, ''), time_created
				FROM ` + tables.sessions + ` WHERE id = ?`
		columns := []any{&info.ID, &info.Parent, &info.Dir, &info.Version, &info.Title, &created}
		if err := db.Each(query, []any{session}, columns, func() { newest = tables }); err != nil {
			return err
		}
	}
	if info.ID == "" { // a deleted session has nothing more to tell
		return nil
	}
	rows := sessionRows{db: db, id: info.ID}
	hasOld := found[0] == version1 && db.Finds("SELECT 1 FROM message WHERE session_id = ?", info.ID)
	if !hasOld {
		reader := begin(info, time.UnixMilli(created))
		if newest == version1 {
			return nil
		}
		return rows.eachRecord("", reader.record)
	}
	// The copy of an old message lacks some of its usage, so the original is read. Version 1 may also write its
	// messages to the preview's table, under other ids.
	var later []record
	if newest == version2 {
		err := rows.eachRecord("AND m.id NOT IN (SELECT id FROM message WHERE session_id = ?1)", func(r record) {
			later = append(later, r)
		})
		if err != nil {
			return err
		}
	}
	if strings.HasPrefix(info.Version, "1.") && slices.ContainsFunc(later, record.isAnswer) {
		info.Version = "" // it is that of the session's start
	}
	return rows.readBoth(begin(info, time.UnixMilli(created)), wantsSteps, later)
}

// sessionRows reads the messages of one session.
type sessionRows struct {
	db database.Snapshot
	id string
}

// readBoth tells the messages of version 1 and those of version 2 in the order of time, as a person may go back and
// forth between the two programs.
func (s sessionRows) readBoth(reader messageSink, wantsSteps bool, records []record) error {
	err := s.eachMessage(wantsSteps, func(m message) {
		for len(records) > 0 && createdAt(records[0].Value).Before(createdAt(m.info)) {
			reader.record(records[0])
			records = records[1:]
		}
		reader.message(m)
	})
	if err != nil {
		return err
	}
	for _, r := range records {
		reader.record(r)
	}
	return nil
}

func (s sessionRows) eachMessage(wantsSteps bool, visit func(message)) error {
	// The parts that hold usage are small, and SQLite knows a part's length without reading it.
	const query = `SELECT m.id, m.data, coalesce(p.id, ''), p.data FROM message m
		LEFT JOIN part p ON p.message_id = m.id AND (? OR octet_length(p.data) < 4096)
		WHERE m.session_id = ? ORDER BY m.time_created, m.id, p.id`
	var current message
	var messageID, partID string
	var messageData, partData []byte
	err := s.db.Each(query, []any{wantsSteps, s.id}, []any{&messageID, &messageData, &partID, &partData}, func() {
		if messageID != current.id {
			if current.id != "" {
				visit(current)
			}
			current = message{id: messageID, info: messageData}
		}
		if partID != "" {
			current.parts = append(current.parts, part{id: partID, Value: rawjson.Value(partData)})
		}
	})
	if err == nil && current.id != "" {
		visit(current)
	}
	return err
}

func (s sessionRows) eachRecord(filter string, visit func(record)) error {
	// A response's content is in its row, or in rows of its own.
	content := "NULL"
	if s.db.Has("session_part", "ordinal") {
		content = `(SELECT '[' || group_concat(data, ',' ORDER BY ordinal) || ']'
			FROM session_part WHERE message_id = m.id)`
	}
	query := `SELECT m.id, m.type, m.data, ` + content + ` FROM session_message m
		WHERE m.session_id = ?1 ` + filter + ` ORDER BY m.seq`
	var id, kind string
	var data, parts []byte
	return s.db.Each(query, []any{s.id}, []any{&id, &kind, &data, &parts}, func() {
		r := record{Value: data, id: id, kind: kind, content: parts}
		if parts == nil {
			r.content = r.Get("content")
		}
		visit(r)
	})
}
