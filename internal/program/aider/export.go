package aider

import (
	"bufio"
	"context"
	"io"

	"agentwatch/internal/source/transcript"
)

// ExportSession writes the lines of one session in a chat history.
func ExportSession(ctx context.Context, log transcript.Log, out io.Writer) error {
	lines, names, isWanted := bufio.NewWriter(out), namer{}, false
	err := transcript.EachLine(ctx, log.Path, new(transcript.Recorder), func(line []byte) {
		if started, opens := sessionStart(line); opens {
			isWanted = names.name(started) == log.Session
		}
		if isWanted {
			_, _ = lines.Write(line) // Flush reports it
			_ = lines.WriteByte('\n')
		}
	})
	if err != nil {
		return err
	}
	return lines.Flush()
}
