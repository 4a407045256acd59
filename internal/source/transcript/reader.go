package transcript

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// Reader follows one log. It holds no file open between reads, and is not safe for concurrent use.
type Reader struct {
	// LineLimit, if set, has lines skipped from a length below MaxLine.
	LineLimit int

	log      Log
	recorder *Recorder
	parser   Parser

	offset      int64
	fingerprint uint64
	loaded      string // the stamp of the files when they were last read whole
	tornEnd     bool
	partial     bool // the start of the log was not read

	// cause is why the log was not understood when its tally was judged.
	judged tally
	cause  string
}

// Cursor is where a Reader stands, for going on in another process. It marshals to JSON and holds no prompt or
// output. Calls that were pending are not in it, so their results are lost.
type Cursor struct {
	Offset      int64             `json:"offset"`
	Fingerprint uint64            `json:"fingerprint"`
	Steps       int               `json:"steps,omitempty"`
	Session     agent.SessionInfo `json:"session"`
	State       json.RawMessage   `json:"state,omitempty"`
	// UnreadUsage counts the unknown records with token counts since the last response.
	UnreadUsage int `json:"unread_usage,omitempty"`
}

// NewReader starts at the beginning of a log.
func NewReader(log Log, detail Detail) *Reader {
	r := &Reader{log: log}
	r.reset(detail)
	return r
}

// Resume goes on from a cursor. A log that cannot be entered in the middle is read from its start.
func Resume(log Log, detail Detail, cursor Cursor) *Reader {
	r := NewReader(log, detail)
	if r.parser == nil || cursor.Offset <= 0 {
		return r
	}
	if parser, ok := r.parser.(Resumable); ok && json.Unmarshal(cursor.State, parser.State()) != nil {
		return NewReader(log, detail)
	}
	r.offset, r.fingerprint, r.partial = cursor.Offset, cursor.Fingerprint, true
	r.recorder.steps, r.recorder.session, r.recorder.tally.unreadUsage = cursor.Steps, cursor.Session, cursor.UnreadUsage
	return r
}

func (r *Reader) reset(detail Detail) {
	*r = Reader{LineLimit: r.LineLimit, log: r.log, recorder: newRecorder(r.log.Format.Program, detail)}
	if r.log.Format.NewParser != nil {
		r.parser = r.log.Format.NewParser(r.log, r.recorder)
	}
}

// Cursor says how far the log has been read.
func (r *Reader) Cursor() Cursor {
	cursor := Cursor{Offset: r.offset, Fingerprint: r.fingerprint, Steps: r.recorder.steps, Session: r.Session()}
	cursor.UnreadUsage = r.recorder.tally.unreadUsage
	cursor.Session.Title = "" // a title is made from a prompt
	if parser, ok := r.parser.(Resumable); ok {
		cursor.State, _ = json.Marshal(parser.State()) // without it, Resume starts again
	}
	return cursor
}

// Session is what is known of the session so far.
func (r *Reader) Session() agent.SessionInfo { return r.recorder.session }

// Skipped counts the lines that were torn, unknown or too long, a half-written last line among them.
// With UsageOnly, lines that cannot hold usage are not examined.
func (r *Reader) Skipped() int {
	if r.tornEnd {
		return r.recorder.skipped + 1
	}
	return r.recorder.skipped
}

// TooLong counts the skipped lines that were longer than MaxLine.
func (r *Reader) TooLong() int { return r.recorder.tooLong }

// Read passes emit the entries that are new since the last call, and returns at the end of the log.
// A half-written last line is left for the next call.
func (r *Reader) Read(ctx context.Context, emit func(agent.Entry)) error {
	r.recorder.emit = func(entry agent.Entry) {
		r.recorder.tally.add(entry)
		emit(entry)
	}
	defer func() { r.recorder.tally.read = true }()
	if r.parser == nil {
		return r.load(ctx)
	}
	f, err := openFile(r.log.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	if !f.seekable() {
		return r.readEncoded(ctx, f)
	}
	if r.loaded != "" || (r.offset > 0 && f.fingerprint(r.offset) != r.fingerprint) {
		r.restart()
	}
	if _, err := f.raw.Seek(r.offset, io.SeekStart); err != nil {
		return err
	}
	consumed, err := r.parseLines(ctx, f, io.NewSectionReader(f.raw, r.offset, math.MaxInt64-r.offset))
	r.offset += consumed
	r.fingerprint = f.fingerprint(r.offset)
	return err
}

func (r *Reader) restart() {
	emit := r.recorder.emit
	r.reset(r.recorder.detail)
	r.recorder.emit = emit
	emit(agent.Restart{})
}

// readEncoded reads a compressed or UTF-16 file, which has no offsets to resume from.
func (r *Reader) readEncoded(ctx context.Context, f *file) error {
	current := stamp(r.log.Path)
	if current == r.loaded {
		return nil
	}
	if r.loaded != "" || r.offset > 0 {
		r.restart()
	}
	r.loaded = "unfinished"
	if _, err := r.parseLines(ctx, f, nil); err != nil {
		return err
	}
	r.loaded = current
	return nil
}

func (r *Reader) parseLines(ctx context.Context, source io.Reader, ahead io.ReaderAt) (int64, error) {
	parse := func(line []byte) {
		switch line = trimLine(line); {
		case len(line) == 0:
		case r.parser.Line(line):
			r.recorder.tally.known++
		default:
			r.recorder.SkipUnknown(line)
			if next := runOn(line); next != nil {
				r.parser.Line(next)
			}
		}
	}
	scanner := lineScanner{limit: cmp.Or(r.LineLimit, MaxLine), line: parse, tooLong: r.recorder.skipTooLong, ahead: ahead}
	scanner.lastLine = func(line []byte) bool {
		line = trimLine(line)
		whole := rawjson.Value(line).Complete()
		if whole {
			parse(line)
		}
		r.tornEnd = !whole && len(line) > 0
		if r.tornEnd && line[0] != '{' {
			r.recorder.tally.garbled = max(r.recorder.tally.garbled, 1)
		}
		return whole
	}
	if err := scanner.scan(ctx, source); err != nil {
		return scanner.consumed, fmt.Errorf("reading %s: %w", r.log.Path, err)
	}
	return scanner.consumed, nil
}

func (r *Reader) load(ctx context.Context) error {
	// SQLite writes to the -wal file and leaves the database itself alone.
	current := stamp(r.log.Path) + stamp(r.log.Path+"-wal")
	if companion := r.log.Format.Companion; companion != nil {
		current += stamp(companion(r.log))
	}
	if current == r.loaded {
		return nil
	}
	r.recorder.skipped, r.recorder.tooLong = 0, 0
	r.recorder.tally.unknown, r.recorder.tally.garbled, r.recorder.tally.unreadUsage = 0, 0, 0
	if err := r.log.Format.Load(ctx, r.log, r.recorder); err != nil {
		return fmt.Errorf("reading %s: %w", r.log.Key(), r.log.Format.blame(err))
	}
	r.loaded = current
	return nil
}

// stamp changes whenever the file does.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing;"
	}
	return fmt.Sprintf("%d at %s;", info.Size(), info.ModTime().Format(time.RFC3339Nano))
}
