package transcript

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// Exporter writes a session that is not one file as a file of its program's own format.
type Exporter struct {
	Extension string
	Write     func(context.Context, Log, io.Writer) error
}

// CopyText writes a log's file as UTF-8, also when it is compressed or UTF-16.
func CopyText(_ context.Context, log Log, out io.Writer) error {
	f, err := openFile(log.Path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(out, f)
	return err
}

// IsEncoded reports whether a log's file is compressed or UTF-16.
func (l Log) IsEncoded() bool {
	f, err := openFile(l.Path)
	if err != nil {
		return false
	}
	defer f.Close()
	return !f.seekable()
}

func withoutScrubbedCopies(logs []Log) []Log {
	return slices.DeleteFunc(logs, func(log Log) bool { return isScrubbedCopy(log.Path) })
}

// isScrubbedCopy recognises what scrub writes beside a log: NAME.scrubbed.EXT, and the backup NAME.jsonl.bak.
func isScrubbedCopy(path string) bool {
	name := filepath.Base(path)
	return strings.Contains(name+".", ".scrubbed.") || strings.HasSuffix(name, ".jsonl.bak") || strings.HasSuffix(name, ".json.bak")
}
