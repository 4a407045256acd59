package daemon

import (
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/DeRuina/timberjack"

	"agentwatch/internal/config"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
)

const (
	logMegabytes = 5
	oldLogs      = 3
)

// LogPath is the daemon's log.
func LogPath(dirs config.Dirs) string { return filepath.Join(dirs.Cache, "daemon.log") }

// ErrorPath takes the standard error of a daemon in the background.
func ErrorPath(dirs config.Dirs) string { return filepath.Join(dirs.Cache, "daemon.err") }

// logFile rotates, and remembers whether its last write failed.
type logFile struct {
	file  *timberjack.Logger
	echo  io.Writer // may be nil
	fault fault
}

func openLog(dirs config.Dirs, echo io.Writer) *logFile {
	_ = os.MkdirAll(dirs.Cache, 0o700) // for the mode; the first write reports a failure
	return &logFile{echo: echo, file: &timberjack.Logger{
		Filename: LogPath(dirs), MaxSize: logMegabytes, MaxBackups: oldLogs, FileMode: 0o600,
	}}
}

func (l *logFile) Write(line []byte) (int, error) {
	if l.echo != nil {
		_, _ = l.echo.Write(line)
	}
	n, err := l.file.Write(line)
	l.fault.set(err)
	return n, err
}

// logger masks every text, whoever logs it.
func (l *logFile) logger() *slog.Logger {
	mask := func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			attr.Value = slog.StringValue(secret.Mask(text.Safe(attr.Value.String())))
		}
		return attr
	}
	return slog.New(slog.NewTextHandler(l, &slog.HandlerOptions{ReplaceAttr: mask}))
}
