package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"agentwatch/internal/act/scrub"
	"agentwatch/internal/history"
	"agentwatch/internal/program"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// scrubInput is the text to scrub, with what is known of its session.
type scrubInput struct {
	*scrub.Input
	// logs are the sessions in it; none if it is some other text.
	logs []transcript.Log
	// fileName is what its copy is named after. It is empty for a stream.
	fileName string
}

// openScrubInput takes a file, standard input, a running agent or a session's id.
func (e *env) openScrubInput(ctx context.Context, name string, inPlace bool) (scrubInput, error) {
	if name == "-" {
		return withLogs(scrub.Spool("standard input", e.stdin))
	}
	info, statErr := os.Stat(name)
	isFile := statErr == nil && !info.IsDir()
	if isFile && (inPlace || !needsExport(name)) || statErr != nil && !errors.Is(statErr, os.ErrNotExist) {
		return withLogs(scrub.Open(name))
	}
	if name == "" {
		return scrubInput{}, errors.New("the name is empty; give a session or a file")
	}
	log, err := e.reach().ResolveLog(ctx, name)
	switch {
	case err == nil:
		return openLog(ctx, log)
	case statErr == nil && info.IsDir():
		return withLogs(scrub.Open(name))
	case errors.Is(err, history.ErrNoSuchSession):
		return scrubInput{}, fmt.Errorf("no such file, running agent or session: %s; check the path or the id", name)
	}
	return scrubInput{}, err
}

// needsExport reports whether a file is a log, but not the text of its session.
func needsExport(path string) bool {
	logs, err := program.Transcripts.IdentifyInLittleMemory(path)
	if err != nil {
		return false
	}
	exporter, exports := program.Exporters[logs[0].Format]
	isText := logs[0].Session != "" && exporter.Extension == filepath.Ext(path)
	return exports && !isText || logs[0].IsEncoded()
}

func withLogs(in *scrub.Input, err error) (scrubInput, error) {
	if err != nil {
		return scrubInput{}, err
	}
	input := scrubInput{Input: in}
	input.logs, _ = program.Transcripts.IdentifyInLittleMemory(in.Path()) // any other text is scrubbed too
	if in.IsFile {
		input.fileName = in.Name
	}
	return input, nil
}

func openLog(ctx context.Context, log transcript.Log) (scrubInput, error) {
	input := scrubInput{logs: []transcript.Log{log}, fileName: log.Path}
	exporter, exports := program.Exporters[log.Format]
	var err error
	switch {
	case exports && log.Session != "":
		input.fileName = strings.NewReplacer("/", "-", ":", "-").Replace(log.Session) + exporter.Extension
	case !exports && log.IsEncoded():
		exporter.Write, input.fileName = transcript.CopyText, transcript.Unpacked(log.Path)
	case !exports:
		input.Input, err = scrub.Open(log.Path)
		return input, err
	}
	input.Input, err = scrub.SpoolFrom(log.Key(), func(out io.Writer) error { return exporter.Write(ctx, log, out) })
	return input, err
}

// learn reads what the structure of the input's sessions, and their other logs, give away.
func (in scrubInput) learn(ctx context.Context) (*secret.Sharing, error) {
	sharing := secret.NewSharing()
	for _, log := range in.logs {
		if err := history.LearnForSharing(ctx, log, sharing); err != nil {
			return nil, fmt.Errorf("cannot scrub %s: %w", in.Name, err)
		}
	}
	return sharing, nil
}

// defaultCopyPath is in the working folder or, if an agent keeps its logs there, in the home folder.
func (e *env) defaultCopyPath(in scrubInput) string {
	name := scrub.CopyName(filepath.Base(in.fileName))
	if dir, err := os.Getwd(); err == nil && e.reach().IsAmongLogs(dir) {
		e.remark("an agent keeps its logs in the working folder, so the copy goes to your home folder")
		return filepath.Join(e.getenv("HOME"), name)
	}
	return name
}
