package openclaw

import (
	"bytes"
	"context"
	"time"

	"github.com/klauspost/compress/zstd"

	"agentwatch/internal/agent"
	"agentwatch/internal/program/pi"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
)

// Database is the store of versions from 2026.8 on, which holds each line of a session as a row.
var Database = &transcript.Format{
	Program: "openclaw",
	Find: func(places transcript.Places) ([]transcript.Log, error) {
		return transcript.SessionsIn(inAgents(places, "agent/openclaw-agent.sqlite"), allSessions)
	},
	Recognise: func(sample transcript.Sample) bool { return database.Recognise(sample, holdsTranscripts) },
	Sessions:  allSessions,
	Subagents: func(parent transcript.Log) []transcript.Log {
		logs, _ := listSessions(parent.Path, "WHERE ("+parentOfWindow+") = ?", parent.Session) // what can be read is listed
		return logs
	},
	Load: loadSession,
}

// parentOfWindow is the session that spawned the one in w. A key names a series of sessions, one after each reset.
const parentOfWindow = `SELECT p.session_id FROM session_windows p
	WHERE p.session_key = w.spawned_by AND p.created_at <= w.created_at ORDER BY p.created_at DESC LIMIT 1`

func holdsTranscripts(db database.Snapshot) bool { return db.Has("transcript_events", "event_json") }

func allSessions(path string) ([]transcript.Log, error) { return listSessions(path, "") }

func listSessions(path, filter string, args ...any) ([]transcript.Log, error) {
	const query = `SELECT w.session_id, w.spawned_by IS NOT NULL, e.seq + 1, e.created_at FROM session_windows w
		JOIN transcript_events e ON e.session_id = w.session_id
			AND e.seq = (SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id) `
	var logs []transcript.Log
	err := database.ReadLog(context.Background(), path, func(db database.Snapshot) error {
		if !holdsTranscripts(db) { // before 2026.8 the file held other things only
			return db.CheckOtherTables()
		}
		if !db.Has("session_windows", "spawned_by") {
			return db.NoKnownTables()
		}
		log, modified := transcript.Log{Path: path}, int64(0)
		err := db.Each(query+filter, args, []any{&log.Session, &log.Subagent, &log.Size, &modified}, func() {
			log.Modified = time.UnixMilli(modified)
			logs = append(logs, log)
		})
		if err != nil || filter != "" {
			return err
		}
		return db.CheckSuccessors()
	})
	return logs, err
}

func loadSession(ctx context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	return database.ReadLog(ctx, log.Path, func(db database.Snapshot) error {
		info := agent.SessionInfo{ID: log.Session}
		if log.Subagent {
			info.Agent = log.Session
		}
		query := "SELECT coalesce(w.display_name, ''), coalesce((" + parentOfWindow + "), '') FROM session_windows w WHERE w.session_id = ?"
		err := db.Each(query, []any{log.Session}, []any{&info.Title, &info.Parent}, func() { recorder.Describe(info) })
		if err != nil {
			return err
		}
		return readEvents(db, log.Session, recorder)
	})
}

func readEvents(db database.Snapshot, session string, recorder *transcript.Recorder) error {
	parser := pi.NewParser(recorder, dialect)
	return eachEvent(db, session, func(event []byte) {
		if len(event) == 0 || !parser.Line(event) {
			recorder.SkipUnknown(event)
		}
	})
}

func eachEvent(db database.Snapshot, session string, visit func(event []byte)) error {
	decompressor, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(transcript.MaxLine))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	compressedColumn := "NULL"
	if db.Has("transcript_events", "event_zstd") {
		compressedColumn = "event_zstd"
	}
	var event, compressed []byte
	query := "SELECT event_json, " + compressedColumn + " FROM transcript_events WHERE session_id = ? ORDER BY seq"
	return db.Each(query, []any{session}, []any{&event, &compressed}, func() {
		if compressed != nil {
			event, _ = decompressor.DecodeAll(compressed, nil) // what is left of a damaged one is counted as torn
		}
		visit(bytes.TrimSpace(event))
	})
}
