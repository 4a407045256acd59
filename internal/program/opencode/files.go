package opencode

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// Export is the document that `opencode export` prints, or `opencode session export` from version 2 on.
var Export = &transcript.Format{
	Program: "opencode",
	Recognise: func(sample transcript.Sample) bool {
		return isSession(sample.Document().Get("info"))
	},
	Load: loadExport,
}

// Storage is the store of versions before the database: a JSON file for each session, message and part.
var Storage = &transcript.Format{
	Program:   "opencode",
	Find:      findStored,
	Recognise: func(sample transcript.Sample) bool { return isSession(sample.Document()) },
	Subagents: storedSubagents,
	Load:      loadStored,
}

var isJSON = transcript.Suffix(".json")

func isSession(info rawjson.Value) bool {
	return strings.HasPrefix(info.Get("id").String(), "ses_") && info.Get("time").IsObject()
}

func readerFor(recorder *transcript.Recorder, session rawjson.Value) *sessionReader {
	field := func(key string) string { return session.Get(key).String() }
	info := agent.SessionInfo{
		ID: field("id"), Parent: field("parentID"), Version: field("version"), Title: field("title"),
		Dir: cmp.Or(field("directory"), session.Get("location", "directory").String()),
	}
	return newSessionReader(recorder, info, session.Get("time", "created").UnixMilli())
}

func loadExport(_ context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	document, err := transcript.ReadDocument(log.Path)
	if err != nil {
		return err
	}
	reader := readerFor(recorder, document.Get("info"))
	for item := range document.Get("messages").Items() {
		if kind := item.Get("type"); kind.Exists() {
			id := item.Get("id").String()
			reader.record(record{Value: item, id: id, kind: kind.String(), content: item.Get("content")})
			continue
		}
		exported := message{id: item.Get("info", "id").String(), info: item.Get("info")}
		for value := range item.Get("parts").Items() {
			exported.parts = append(exported.parts, part{id: value.Get("id").String(), Value: value})
		}
		reader.message(exported)
	}
	return nil
}

func idOf(path string) string { return strings.TrimSuffix(filepath.Base(path), ".json") }

// findStored leaves out the sessions that were moved into the database, whose files stay behind.
func findStored(places transcript.Places) ([]transcript.Log, error) {
	logs, err := transcript.Walk(filepath.Join(dataFolder(places, "opencode"), "storage", "session"), isJSON)
	if len(logs) == 0 {
		return nil, err
	}
	moved := map[string]bool{}
	inDatabase, _ := Database.Find(places) // it reports its own problems
	for _, log := range inDatabase {
		moved[log.Session] = true
	}
	logs = slices.DeleteFunc(logs, func(log transcript.Log) bool { return moved[idOf(log.Path)] })
	return transcript.MarkSubagents(logs, func(path string) bool { return storedParent(path) != "" }), err
}

func storedParent(path string) string {
	session, _ := transcript.ReadDocument(path) // one that cannot be read has no parent
	return session.Get("parentID").String()
}

func storedSubagents(parent transcript.Log) []transcript.Log {
	logs, _ := transcript.Walk(filepath.Dir(parent.Path), func(path string) bool { // what can be read is listed
		return strings.HasPrefix(filepath.Base(path), "ses_") && storedParent(path) == idOf(parent.Path)
	})
	return transcript.MarkSubagents(logs, isJSON)
}

func loadStored(ctx context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	session, err := transcript.ReadDocument(log.Path)
	if err != nil {
		return err
	}
	return eachStoredMessage(ctx, log, readerFor(recorder, session).message)
}

func eachStoredMessage(ctx context.Context, log transcript.Log, visit func(message)) error {
	storage := filepath.Join(log.Path, "..", "..", "..")
	// Ids sort by time. A file that cannot be read gives an empty value, which is counted as torn.
	for _, path := range transcript.FilesIn(filepath.Join(storage, "message", idOf(log.Path)), isJSON) {
		if err := ctx.Err(); err != nil {
			return err
		}
		stored := message{id: idOf(path)}
		stored.info, _ = transcript.ReadDocument(path)
		for _, path := range transcript.FilesIn(filepath.Join(storage, "part", stored.id), isJSON) {
			value, _ := transcript.ReadDocument(path)
			stored.parts = append(stored.parts, part{id: idOf(path), Value: value})
		}
		visit(stored)
	}
	return nil
}
