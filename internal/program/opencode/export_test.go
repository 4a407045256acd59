package opencode

import (
	"path/filepath"
	"testing"

	"agentwatch/internal/lab/logtest"
)

func TestAnExportedSessionReadsLikeTheDatabase(t *testing.T) {
	home := t.TempDir()
	writer := logtest.NewWriter(t, filepath.Join(home, databasePath), schema+logtest.Data(t, "version1.sql"))
	for _, upgrade := range []string{"SELECT 1", schema2 + logtest.Data(t, "version2.sql")} {
		writer.Exec(upgrade)
		for _, log := range logtest.Find(t, Database, home, nil) {
			logtest.Exports(t, log, ExportFromDatabase, Export)
		}
	}
}
