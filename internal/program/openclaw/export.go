package openclaw

import (
	"bufio"
	"context"
	"io"

	"agentwatch/internal/source/transcript"
	"agentwatch/internal/source/transcript/database"
)

// ExportFromDatabase writes a session's rows as the lines that earlier versions kept in a file.
func ExportFromDatabase(ctx context.Context, log transcript.Log, out io.Writer) error {
	lines := bufio.NewWriter(out)
	err := database.ReadLog(ctx, log.Path, func(db database.Snapshot) error {
		return eachEvent(db, log.Session, func(event []byte) {
			_, _ = lines.Write(event) // Flush reports it
			_ = lines.WriteByte('\n')
		})
	})
	if err != nil {
		return err
	}
	return lines.Flush()
}
