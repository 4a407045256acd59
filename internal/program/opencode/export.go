package opencode

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
	"agentwatch/internal/text/rawjson"
)

// exportWriter writes the document that Export reads, a message on each line. Its errors are reported by finish.
type exportWriter struct {
	out       *bufio.Writer
	separator string
}

func newExportWriter(out io.Writer, session []byte) *exportWriter {
	w := &exportWriter{out: bufio.NewWriter(out)}
	fmt.Fprintf(w.out, `{"info":%s,"messages":[`, session)
	return w
}

func (w *exportWriter) write(item []byte) {
	fmt.Fprintf(w.out, "%s\n%s", w.separator, item)
	w.separator = ","
}

func (w *exportWriter) message(m message) {
	var parts [][]byte
	for _, p := range m.parts {
		if p.Complete() {
			parts = append(parts, withField(p.Value, "id", quoted(p.id)))
		}
	}
	if m.info.Complete() {
		w.write(fmt.Appendf(nil, `{"info":%s,"parts":[%s]}`, withField(m.info, "id", quoted(m.id)),
			bytes.Join(parts, []byte(","))))
	}
}

func (w *exportWriter) record(r record) {
	if r.Complete() {
		w.write(withField(withField(withField(r.Value, "content", r.content), "type", quoted(r.kind)), "id",
			quoted(r.id)))
	}
}

func (w *exportWriter) finish() error {
	fmt.Fprint(w.out, "\n]}\n")
	return w.out.Flush()
}

func quoted(s string) []byte {
	encoded, _ := json.Marshal(s) // a string always can be
	return encoded
}

// withField adds to an object what the database keeps in a column of its own, unless the object has it too.
func withField(object rawjson.Value, name string, value []byte) []byte {
	rest, isObject := bytes.CutPrefix(bytes.TrimSpace(object), []byte("{"))
	if !isObject || len(value) == 0 || object.Get(name).Exists() {
		return object
	}
	separator := ","
	if bytes.HasPrefix(bytes.TrimSpace(rest), []byte("}")) {
		separator = ""
	}
	return fmt.Appendf(nil, `{%q:%s%s%s`, name, value, separator, rest)
}

// ExportFromDatabase writes a session as `opencode export` does.
func ExportFromDatabase(ctx context.Context, log transcript.Log, out io.Writer) error {
	var w *exportWriter
	err := database.ReadLog(ctx, log.Path, func(db database.Snapshot) error {
		return readSession(db, log.Session, true, func(info agent.SessionInfo, created time.Time) messageSink {
			session := map[string]any{
				"id": info.ID, "directory": info.Dir, "version": info.Version, "title": info.Title,
				"time": map[string]int64{"created": created.UnixMilli()},
			}
			if info.Parent != "" {
				session["parentID"] = info.Parent
			}
			encoded, _ := json.Marshal(session) // it has only strings and numbers
			w = newExportWriter(out, encoded)
			return w
		})
	})
	switch {
	case err != nil:
		return err
	case w == nil:
		return fmt.Errorf("the session %s is no longer in %s", log.Session, log.Path)
	}
	return w.finish()
}

// ExportFromStorage is ExportFromDatabase for the files of earlier versions.
func ExportFromStorage(ctx context.Context, log transcript.Log, out io.Writer) error {
	session, err := transcript.ReadDocument(log.Path)
	if err != nil {
		return err
	}
	w := newExportWriter(out, session)
	if err := eachStoredMessage(ctx, log, w.message); err != nil {
		return err
	}
	return w.finish()
}
