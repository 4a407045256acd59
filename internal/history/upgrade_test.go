package history

import (
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
)

// released is a home with the logs in testdata/released, and the database that the first release made of them.
func released(t *testing.T) *world {
	w := &world{TB: t, home: t.TempDir()}
	for _, name := range []string{"claude", "codex"} {
		w.must(os.CopyFS(filepath.Join(w.home, "."+name), os.DirFS("testdata/released/"+name)))
	}
	for _, log := range w.logs() {
		w.must(os.Chtimes(log.Path, testDay, testDay))
	}
	packed, err := os.Open("testdata/released/agentwatch.db.gz")
	w.must(err)
	defer packed.Close()
	reader, err := gzip.NewReader(packed)
	w.must(err)
	data, err := io.ReadAll(reader)
	w.must(err)
	path := filepath.Join(w.home, store.FileName)
	w.must(os.WriteFile(path, data, 0o600))
	db, err := sql.Open("sqlite", path)
	w.must(err)
	_, err = db.ExecContext(t.Context(), "UPDATE logs SET key = replace(key, '/home/dev', ?)", w.home)
	w.must(err)
	w.must(db.Close())
	w.useStore(w.home)
	return w
}

// bySession gives each session's input and output as "in/out", without reading any log.
func (w *world) bySession() map[string]string {
	report, err := NewReport(w.Context(), w.store, Prices(nil), wholeYear)
	w.must(err)
	got := map[string]string{}
	for _, row := range report.Rows(BySession) {
		got[row.Session] = fmt.Sprintf("%d/%d", row.Usage.Input, row.Usage.Output)
	}
	return got
}

func (w *world) logNamed(name string) string {
	logs := w.logs()
	return logs[slices.IndexFunc(logs,
		func(log transcript.Log) bool { return strings.HasSuffix(log.Path, name+".jsonl") })].Path
}

var (
	asReleased = map[string]string{"gateway-1": "5000/100", "plain": "30/120", "resumed": "40/9", "advisor": "4/2",
		"codex": "500/20"}
	corrected = map[string]string{
		"gateway-1": "6000/300", "gateway-2": "5000/100", "plain": "30/120", "resumed": "40/9", "advisor": "704/82",
		"codex": "700/30",
	}
)

func TestAReleasedHistoryIsCorrectedAsFarAsItsLogsExist(t *testing.T) {
	const gone = 0
	for name, c := range map[string]struct {
		linesLeft map[string]int
		differs   map[string]string // from corrected
	}{
		"all logs": {},
		"no logs": {
			map[string]int{"gateway-1": gone, "gateway-2": gone, "plain": gone, "resumed": gone, "advisor": gone,
				"codex": gone},
			map[string]string{"gateway-1": "5000/100", "gateway-2": "", "advisor": "4/2", "codex": "500/20"},
		},
		"the largest of one id is gone": {map[string]int{"gateway-2": gone},
			map[string]string{"gateway-1": "11000/400", "gateway-2": ""}},
		"only the largest is left":       {map[string]int{"gateway-1": gone}, map[string]string{"gateway-1": ""}},
		"a copy outlives its original":   {map[string]int{"plain": gone}, nil},
		"a log cut between responses":    {map[string]int{"plain": 3, "codex": 4}, nil},
		"a log cut within a response":    {map[string]int{"plain": 5}, nil},
		"an original and its copy cut":   {map[string]int{"plain": 2, "resumed": 2}, nil},
		"a log cut after the first of 3": {map[string]int{"gateway-1": 2}, map[string]string{"gateway-1": "1000/100"}},
	} {
		w := released(t)
		if got := w.bySession(); !maps.Equal(got, asReleased) {
			t.Fatalf("before any log is read: %v", got)
		}
		for log, left := range c.linesLeft {
			path := w.logNamed(log)
			content, err := os.ReadFile(path)
			w.must(err)
			if w.must(os.Remove(path)); left != gone {
				w.must(os.WriteFile(path, []byte(strings.Join(strings.SplitAfter(string(content), "\n")[:left], "")),
					0o600))
			}
		}
		want := maps.Clone(corrected)
		maps.Copy(want, c.differs)
		maps.DeleteFunc(want, func(_, counts string) bool { return counts == "" })
		for range 2 {
			w.index()
			if got := w.bySession(); !maps.Equal(got, want) {
				t.Errorf("%s:\n got %v\nwant %v", name, got, want)
			}
		}
	}
}

func TestACorrectionDoesNotDependOnTheOrderOfTheLogs(t *testing.T) {
	for _, order := range []func([]transcript.Log){func([]transcript.Log) {}, slices.Reverse[[]transcript.Log]} {
		w := released(t)
		logs := w.logs()
		order(logs)
		for _, log := range logs {
			_, err := Indexer{Store: w.store}.Index(t.Context(), []transcript.Log{log})
			w.must(err)
		}
		if got := w.bySession(); !maps.Equal(got, corrected) {
			t.Errorf("got %v", got)
		}
	}
}

func TestANewResponseDoesNotReplaceAStoredOneWithItsID(t *testing.T) {
	w := released(t)
	w.must(os.RemoveAll(filepath.Join(w.home, ".claude")))
	w.write("later", lines(response{session: "later", id: "relay", time: "2026-04-02T10:00:00Z", input: 9000,
		output: 900}))
	w.index()
	if got := w.bySession(); got["gateway-1"] != "5000/100" || got["later"] != "9000/900" {
		t.Errorf("got %v", got)
	}
}

func TestACorrectionIsNewsOfAllTime(t *testing.T) {
	w := released(t)
	_, mark, err := w.store.UsageChangedSince(t.Context(), store.UsageMark{})
	w.must(err)
	w.must(os.Remove(w.logNamed("gateway-1")))
	w.index()
	from, _, err := w.store.UsageChangedSince(t.Context(), mark)
	w.must(err)
	emptied, err := w.store.EmptiedSince(t.Context(), from)
	w.must(err)
	if len(emptied) != 1 || emptied[0].UTC().Day() != 20 {
		t.Errorf("emptied since %v: %v", from, emptied)
	}
}
