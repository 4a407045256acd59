package transcript

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Formats is a list of formats, in the order in which they are tried.
type Formats []*Format

// ErrNotTranscript is the error for a file that no format recognises.
var ErrNotTranscript = errors.New("not a transcript")

// Find lists the logs of all formats, newest first. One broken place does not hide the others.
func (formats Formats) Find(places Places) ([]Log, []error) {
	var all []Log
	var problems []error
	for _, format := range formats {
		if format.Find == nil {
			continue
		}
		logs, err := format.Find(places)
		for _, err := range split(err) {
			problems = append(problems, fmt.Errorf("looking for %s logs: %w", format.Program, format.blame(err)))
		}
		all = append(all, format.own(withoutScrubbedCopies(logs))...)
	}
	sortNewestFirst(all)
	return all, Grouped(problems)
}

// blame names the program in an error that says that one of its logs is not understood.
func (f *Format) blame(err error) error {
	if unread, ok := errors.AsType[*FormatError](err); ok {
		unread.Program = f.Program
	}
	return err
}

// Identify recognises a file by its content and lists its sessions, newest first. There is at least one.
func (formats Formats) Identify(path string) ([]Log, error) {
	return formats.identify(path, sampleWindows)
}

// IdentifyInLittleMemory is Identify for a file that is likely no log. It misses one that only a huge line tells.
func (formats Formats) IdentifyInLittleMemory(path string) ([]Log, error) {
	return formats.identify(path, sampleWindows[:len(sampleWindows)-1])
}

func (formats Formats) identify(path string, windows []window) ([]Log, error) {
	log, err := FileLog(path)
	if err != nil {
		return nil, err
	}
	var start Sample
	for i, window := range windows {
		sample, err := readSample(path, window)
		if err != nil {
			return nil, err
		}
		if i == 0 && len(sample.Head) == 0 {
			return nil, fmt.Errorf("%s is %w: it is empty", path, ErrNotTranscript)
		}
		if i == 0 {
			start = sample
		}
		// A format would recognise such a file by its first record, and then read nothing.
		if cause := start.rewritten(); cause != "" {
			return nil, fmt.Errorf("%s %s", path, cause)
		}
		for _, format := range formats {
			if format.Recognise(sample) {
				return format.sessions(log)
			}
		}
		if i == 0 && len(sample.Head) < window.size/2 {
			break
		}
	}
	if cause := start.disguised(); cause != "" {
		return nil, fmt.Errorf("%s is %w: %s", path, ErrNotTranscript, cause)
	}
	return nil, fmt.Errorf("%s is %w of a known agent (%s)", path, ErrNotTranscript, formats.programs())
}

// ProgramOf names the program whose log a file starts like, or gives "". It reads less than Identify.
func (formats Formats) ProgramOf(path string) string {
	if _, err := FileLog(path); err != nil { // opening a pipe would block
		return ""
	}
	sample, _ := readSample(path, sampleWindows[0]) // no format recognises an empty sample
	for _, format := range formats {
		if format.Recognise(sample) {
			return format.Program
		}
	}
	return ""
}

// Of picks the formats of one program.
func (formats Formats) Of(program string) Formats {
	return slices.DeleteFunc(slices.Clone(formats), func(f *Format) bool { return f.Program != program })
}

func (formats Formats) programs() string {
	var names []string
	for _, format := range formats {
		if !slices.Contains(names, format.Program) {
			names = append(names, format.Program)
		}
	}
	return strings.Join(names, ", ")
}

func (f *Format) sessions(file Log) ([]Log, error) {
	if f.Sessions == nil {
		return f.own([]Log{file}), nil
	}
	logs, err := f.Sessions(file.Path)
	if unread, ok := errors.AsType[*FormatError](f.blame(err)); ok && len(logs) == 0 {
		return nil, unread
	} else if err != nil && !ok {
		return nil, fmt.Errorf("reading %s: %w", file.Path, err)
	}
	if len(logs) == 0 {
		return nil, fmt.Errorf("%s is a log of %s, but holds no session", file.Path, f.Program)
	}
	sortNewestFirst(logs)
	return f.own(logs), nil
}

func (f *Format) own(logs []Log) []Log {
	for i := range logs {
		logs[i].Format = f
	}
	return logs
}

// Subagents lists the logs of the session's subagents.
func (l Log) Subagents() []Log {
	if l.Format.Subagents == nil {
		return nil
	}
	return l.Format.own(withoutScrubbedCopies(l.Format.Subagents(l)))
}

func sortNewestFirst(logs []Log) {
	slices.SortStableFunc(logs, func(a, b Log) int { return b.Modified.Compare(a.Modified) })
}

// FileLog describes the log that is the file at path.
func FileLog(path string) (Log, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Log{}, err
	}
	if !info.Mode().IsRegular() {
		return Log{}, fmt.Errorf("%s is %w: it is a folder, a pipe or a device", path, ErrNotTranscript)
	}
	return Log{Path: path, Size: info.Size(), Modified: info.ModTime()}, nil
}

// Walk lists the files at any depth under root whose path is wanted. It follows links, and reads no folder twice.
// A missing root is no error, and a folder that cannot be read does not hide the others.
func Walk(root string, wanted func(path string) bool) ([]Log, error) {
	walker := walker{wanted: wanted, linked: map[string]bool{}}
	walker.follow(root)
	return walker.logs, errors.Join(walker.problems...)
}

type walker struct {
	wanted   func(path string) bool
	linked   map[string]bool
	logs     []Log
	problems []error
}

func (w *walker) follow(link string) {
	target, err := filepath.EvalSymlinks(link)
	if err == nil && !w.linked[target] {
		w.linked[target] = true
		w.folder(link)
	}
}

func (w *walker) folder(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.problems = append(w.problems, err)
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			w.folder(path)
		case entry.Type()&fs.ModeSymlink != 0 && isFolder(path):
			w.follow(path)
		case w.wanted(path):
			if log, err := FileLog(path); err == nil {
				w.logs = append(w.logs, log)
			}
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Dir is the folder that an environment variable names or, if it is not set, the fallback under the home folder.
func (p Places) Dir(variable string, fallback ...string) string {
	if dir := p.Getenv(variable); dir != "" {
		return dir
	}
	return filepath.Join(append([]string{p.Home}, fallback...)...)
}

// FilesIn lists the wanted files directly in a folder.
func FilesIn(dir string, wanted func(path string) bool) []string {
	entries, _ := os.ReadDir(dir) // what can be read is listed
	var found []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); wanted(path) {
			found = append(found, path)
		}
	}
	return found
}
