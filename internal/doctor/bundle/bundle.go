// Package bundle makes the archive for a bug report. A file gets in only by being named here, and only masked.
package bundle

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/doctor"
	"agentwatch/internal/program"
	"agentwatch/internal/text"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// Sources are what a bundle is made from.
type Sources struct {
	Report doctor.Report
	// Look is nil if the agents could not be looked at.
	Look    *watch.Look
	Screens bool
	Getenv  func(string) string
}

// File is one file of a bundle.
type File struct {
	Name  string `json:"name"`
	Holds string `json:"holds"`

	content  string
	isScreen bool
	// secrets are those of the session that a screen shows.
	secrets *secret.Known
}

// Bundle is the masked files, and what could not be added.
type Bundle struct {
	Files   []File   `json:"files"`
	Missing []string `json:"missing"`
}

// mostBytes is how much of a file's end is taken.
const mostBytes = 1 << 20

// Gather reads and masks. What cannot be read or masked is left out, and named.
func Gather(ctx context.Context, from Sources) Bundle {
	dirs, homeless := config.FindDirs(from.Getenv)
	m := &masker{home: dirs.Home}
	b := Bundle{Missing: []string{}}
	b.addJSON("doctor.json", "the results of 'agentwatch doctor'", from.Report)
	b.addJSON("system.json", "the build, the system, and the variables that move folders", describeSystem(from.Getenv))
	if from.Look != nil {
		b.addAgents(ctx, from.Look, from.Screens)
	}
	if homeless == nil {
		b.addOwnFiles(dirs, m)
	}
	for _, file := range b.Files {
		m.learnSecretsIn(file.content)
	}
	raw := b.Files
	b.Files = nil
	for _, file := range raw {
		mask := m.text
		if file.isScreen {
			mask = func(capture string) string { return m.screen(file.secrets.MaskScreen(capture)) }
		}
		var err error
		if file.content, err = m.withoutPersonalData(ctx, file.Name, mask(file.content)); err != nil {
			b.miss(file.Name, err)
			continue
		}
		b.Files = append(b.Files, file)
	}
	return b
}

func (b *Bundle) add(name, holds, content string) {
	b.Files = append(b.Files, File{Name: name, Holds: holds, content: content})
}

func (b *Bundle) addJSON(name, holds string, value any) {
	var content strings.Builder
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		b.miss(name, err)
		return
	}
	b.add(name, holds, content.String())
}

// miss leaves out the path of an error, which nothing would mask.
func (b *Bundle) miss(name string, err error) {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	b.Missing = append(b.Missing, fmt.Sprintf("%s: %v", name, err))
}

func (b *Bundle) addOwnFiles(dirs config.Dirs, m *masker) {
	if source, found := b.readEnd(dirs.File()); found {
		masked, private := maskConfig(source)
		m.learnSecretsIn(source)
		m.learnConfig(private)
		b.add("config.yaml", "your config's keys, numbers and switches; every other word is "+hidden, masked)
	}
	detectors, _ := program.UserDetectors(dirs.Detectors()) // the report names those that cannot be read
	for _, file := range detectors {
		b.add("detectors/"+m.text(text.OneLine(filepath.Base(file.Name))), "a detector of your own", printable(file.Data))
	}
	if log, found := b.readEnd(daemon.LogPath(dirs)); found {
		b.add("daemon.log", "the end of the daemon's log, which names agents, their states and what was decided about them", log)
	}
	if log, found := b.readEnd(daemon.ErrorPath(dirs)); found && log != "" {
		b.add("daemon.err", "why the daemon crashed or did not start", log)
	}
}

// readEnd gives whole lines only, since half a secret is not recognised.
func (b *Bundle) readEnd(path string) (content string, found bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := os.Open(path)
	var data []byte
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.NewSectionReader(file, max(info.Size()-mostBytes, 0), mostBytes))
	}
	if err != nil {
		b.miss(filepath.Base(path), err)
		return "", false
	}
	if content = printable(data); info.Size() > mostBytes {
		_, content, _ = strings.Cut(content, "\n")
	}
	return content, true
}

// printable keeps tabs, which are a common fault in YAML.
func printable(data []byte) string {
	parts := strings.Split(string(text.Decode(data)), "\t")
	for i := range parts {
		parts[i] = text.Safe(parts[i])
	}
	return strings.Join(parts, "\t")
}
