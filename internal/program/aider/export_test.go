package aider

import (
	"testing"

	"agentwatch/internal/lab/logtest"
)

func TestAnExportedSessionReadsLikeItsPartOfTheHistory(t *testing.T) {
	history := logtest.Data(t, "history.md")
	path := logtest.Write(t, sessionHeader+"2020-01-01 10:00:00", "", "#### Something else", "", history)
	logtest.Exports(t, logtest.Open(t, Transcript, path), ExportSession, Transcript)
}
