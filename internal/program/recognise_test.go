package program

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
	"agentwatch/internal/source/transcript"
)

func TestEverySampleIsClaimedByItsOwnProgram(t *testing.T) {
	samples, err := filepath.Glob("*/testdata/transcripts/*.*")
	if err != nil || len(samples) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	for _, sample := range samples {
		if filepath.Ext(sample) == ".sql" {
			continue // it makes a database, and is no log itself
		}
		content, err := os.ReadFile(sample)
		if err != nil {
			t.Fatal(err)
		}
		want, _, _ := strings.Cut(sample, "/")
		got := "none"
		for _, format := range Transcripts {
			if format.Recognise(transcript.Sample{Path: "log", Head: content}) {
				got = format.Program
				break
			}
		}
		if got != want {
			t.Errorf("%s is taken for a log of %s", sample, got)
		}
	}
}

func TestOtherFilesAreNoTranscripts(t *testing.T) {
	database := filepath.Join(t.TempDir(), "opencode.db")
	logtest.NewWriter(t, database, "CREATE TABLE session (id); CREATE TABLE message (id)")
	for _, path := range []string{
		database,
		logtest.Write(t, "SQLite format 3\x00 and then nothing of the kind"),
		logtest.Write(t, "# Notes", "", "#### A heading", "> Tokens: 2k sent"),
		logtest.Write(t, `{"name":"shop","version":"1.0.0","info":{"id":"ses_1"},"messages":[]}`),
		logtest.Write(t, `{"type":"message","message":"started","sessionId":"1"}`, `{"type":"session"}`),
		logtest.Write(t, `[{"role":"user","content":"Hello"}]`),
	} {
		if logs, err := Transcripts.Identify(path); !errors.Is(err, transcript.ErrNotTranscript) {
			t.Errorf("%s gives %+v, %v", path, logs, err)
		}
	}
}
