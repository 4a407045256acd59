package openclaw

import (
	"path/filepath"
	"strings"
	"testing"

	"agentwatch/internal/lab/logtest"
)

func TestAnExportedSessionReadsLikeTheDatabase(t *testing.T) {
	content, home := logtest.Data(t, "tour.jsonl"), t.TempDir()
	id := logtest.ReadText(t, Transcript, content).Session.ID
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema)
	writer.Exec(`INSERT INTO session_windows VALUES (?, 'main', 2, NULL, NULL)`, id)
	for seq, event := range strings.Split(strings.TrimSpace(content), "\n") {
		writer.Exec("INSERT INTO transcript_events VALUES (?, ?, ?, 9, NULL)", id, seq, event)
	}
	logtest.Exports(t, logtest.Find(t, Database, home, nil)[0], ExportFromDatabase, Transcript)
}
