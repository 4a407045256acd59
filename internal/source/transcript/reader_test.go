package transcript

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/rawjson"
)

// sayings is a format whose lines are {"say": TEXT}. It numbers them, to have a state worth saving.
var sayings = &Format{
	Program:   "test",
	Recognise: func(s Sample) bool { return strings.Contains(string(s.Head), `"say"`) },
	NewParser: func(_ Log, r *Recorder) Parser { return &sayingParser{recorder: r} },
}

type sayingParser struct {
	recorder *Recorder
	count    struct{ Lines int }
}

func (p *sayingParser) State() any { return &p.count }

func (p *sayingParser) Line(line []byte) bool {
	if !rawjson.Value(line).Complete() {
		return false
	}
	p.count.Lines++
	p.recorder.Note("", agent.Reply{Text: fmt.Sprint(p.count.Lines, rawjson.Value(line).Get("say").String())})
	return true
}

func say(words ...string) (log string) {
	for _, word := range words {
		log += `{"say":"` + word + "\"}\n"
	}
	return log
}

func writeLog(t *testing.T, path, content string) Log {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Log{Format: sayings, Path: path}
}

func heard(t *testing.T, r *Reader) string {
	t.Helper()
	var all []string
	err := r.Read(t.Context(), func(entry agent.Entry) {
		if reply, ok := entry.(agent.Reply); ok {
			all = append(all, reply.Text)
		} else {
			all = append(all, strings.TrimPrefix(fmt.Sprintf("%T", entry), "agent."))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(all, " ")
}

func TestTheWayAFileWasSavedChangesNothing(t *testing.T) {
	plain := say("a", "b")
	compressor, _ := zstd.NewWriter(nil)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	var zipped strings.Builder
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(plain)); err != nil || zipper.Close() != nil {
		t.Fatal("cannot compress:", err)
	}
	for name, content := range map[string]string{
		"gzip":            zipped.String(),
		"byte order mark": "\uFEFF" + plain,
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"blank lines":     "\n" + strings.ReplaceAll(plain, "\n", "\n \n"),
		"no last newline": strings.TrimSpace(plain),
		"zeros":           say("a") + "\x00\x00" + say("b"),
		"UTF-16":          utf16,
		"zstd":            string(compressor.EncodeAll([]byte(plain), nil)),
	} {
		path := writeLog(t, filepath.Join(t.TempDir(), "any name"), content).Path
		logs, err := Formats{sayings}.Identify(path)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		r := NewReader(logs[0], Steps)
		if first, again := heard(t, r), heard(t, r); first != "1a 2b" || again != "" || r.Skipped() != 0 {
			t.Errorf("%s: heard %q, then %q, and skipped %d", name, first, again, r.Skipped())
		}
	}
}

func TestAFileThatWasRewrittenIsRefusedWithItsCause(t *testing.T) {
	plain := say("a", "b")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(plain)
	for content, cause := range map[string]string{
		strings.ReplaceAll(plain, "\n", "\r"):                        "carriage return",
		strings.NewReplacer("{", "{\n  ", "}", "\n}").Replace(plain): "jq -c .",
		`[{"role":"a"},{"role":"b"}]`:                                "JSON array",
		wide:                                                         "not UTF-8",
		"\x1f\x8b":                                                   "decompressing",
	} {
		_, err := Formats{sayings}.Identify(writeLog(t, filepath.Join(t.TempDir(), "log"), content).Path)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %s", content, err, cause)
		}
	}
}

func TestFollowingALogByteByByteHearsEachLineOnce(t *testing.T) {
	path, content := filepath.Join(t.TempDir(), "log"), say("a")+"{\"say\":\"to\n"+say("b", "c")
	var cursor Cursor
	var all []string
	for end := range len(content) + 1 {
		r := Resume(writeLog(t, path, content[:end]), Steps, cursor)
		all = append(all, strings.Fields(heard(t, r))...)
		saved, _ := json.Marshal(r.Cursor())
		if err := json.Unmarshal(saved, &cursor); err != nil {
			t.Fatal(err)
		}
	}
	if got := strings.Join(all, " "); got != "1a 2b 3c" {
		t.Errorf("heard %q", got)
	}
}

func TestAHalfWrittenLineCountsAsSkippedUntilItIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	r := NewReader(writeLog(t, path, "junk\n"+say("a")+`{"sa`), Steps)
	if got := heard(t, r); got != "1a" || r.Skipped() != 2 {
		t.Errorf("heard %q and skipped %d", got, r.Skipped())
	}
	writeLog(t, path, "junk\n"+say("a", "b"))
	if got := heard(t, r); got != "2b" || r.Skipped() != 1 {
		t.Errorf("heard %q and skipped %d", got, r.Skipped())
	}
}

func TestALineAppendedToATornOneIsRead(t *testing.T) {
	r := NewReader(writeLog(t, filepath.Join(t.TempDir(), "log"), `{"say":"to`+say("a", "b")), Steps)
	if got := heard(t, r); got != "1a 2b" || r.Skipped() != 1 {
		t.Errorf("heard %q and skipped %d", got, r.Skipped())
	}
}

func TestAReplacedLogRestarts(t *testing.T) {
	for content, want := range map[string]string{say("x"): "Restart 1x", say("x", "b", "c"): "Restart 1x 2b 3c", "": "Restart"} {
		path := filepath.Join(t.TempDir(), "log")
		r := NewReader(writeLog(t, path, say("a", "b")), Steps)
		heard(t, r)
		writeLog(t, path, content)
		if got := heard(t, r); got != want {
			t.Errorf("heard %q, want %q", got, want)
		}
	}
}

func TestALineOfTensOfMegabytesIsRead(t *testing.T) {
	long := strings.Repeat("x", 30<<20)
	r := NewReader(writeLog(t, filepath.Join(t.TempDir(), "log"), say("a", long, "b")), Steps)
	if got := heard(t, r); got != "1a 2"+long+" 3b" {
		t.Errorf("heard %d bytes", len(got))
	}
}

func TestLinesPastTheLimitAreSkippedAndTheirNeighboursRead(t *testing.T) {
	const limit = maxPooled + 3*chunkSize
	for _, excess := range []int{1, chunkSize, limit} {
		long, longest := strings.Repeat("x", limit+excess), strings.Repeat("y", limit-1)+"\n"
		content := "a\n" + long + "\n" + longest + long
		for _, ahead := range []io.ReaderAt{nil, strings.NewReader(content)} {
			var got string
			s := lineScanner{limit: limit, ahead: ahead, line: func(line []byte) { got += string(line) }, tooLong: func() { got += "!" }}
			if err := s.scan(t.Context(), iotest.HalfReader(strings.NewReader(content))); err != nil {
				t.Fatal(err)
			}
			if got != "a\n!"+longest+"!" || s.consumed != int64(len(content)) {
				t.Errorf("%d too many: got %.20q and consumed %d of %d", excess, got, s.consumed, len(content))
			}
		}
	}
}

func TestALogIsRecognisedPastAHugeFirstLine(t *testing.T) {
	log := writeLog(t, filepath.Join(t.TempDir(), "log"), strings.Repeat("x", 65<<20)+"\n"+say("a"))
	if _, err := (Formats{sayings}).Identify(log.Path); err != nil {
		t.Error(err)
	}
}

func TestAReloadedLogTellsOnlyWhatIsNew(t *testing.T) {
	outcome, output := agent.OutcomePending, int64(1)
	log := writeLog(t, filepath.Join(t.TempDir(), "db"), "")
	log.Format = &Format{Load: func(_ context.Context, _ Log, r *Recorder) error {
		r.Note("m1", agent.Prompt{})
		r.Response(agent.Response{ID: "m2", Usage: agent.Usage{Output: output}})
		r.Start(agent.Step{ID: "c1"})
		r.End("c1", agent.Result{Outcome: outcome})
		return nil
	}}
	r := NewReader(log, Steps)
	if got := heard(t, r); got != "Prompt Response StepStarted" {
		t.Errorf("first: %q", got)
	}
	outcome, output = agent.OutcomeOK, 9
	for i, want := range []string{"Response StepEnded", ""} {
		writeLog(t, log.Path+"-wal", strings.Repeat("x", i+1))
		if got := heard(t, r); got != want {
			t.Errorf("after change %d: %q, want %q", i+1, got, want)
		}
	}
}

func TestOtherFilesAreNoTranscripts(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{dir, writeLog(t, dir+"/empty", "").Path, writeLog(t, dir+"/text", "# Notes\n").Path} {
		if _, err := (Formats{sayings}).Identify(path); !errors.Is(err, ErrNotTranscript) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestWalkFollowsLinksWithoutGoingInCircles(t *testing.T) {
	root, elsewhere := t.TempDir(), t.TempDir()
	writeLog(t, elsewhere+"/log", "")
	if err := errors.Join(os.Symlink(elsewhere, root+"/moved"), os.Symlink(root, elsewhere+"/back")); err != nil {
		t.Fatal(err)
	}
	if logs, err := Walk(root, func(string) bool { return true }); err != nil || len(logs) != 1 {
		t.Errorf("got %v, %v", logs, err)
	}
}
