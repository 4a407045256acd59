package scrub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const ownerOnly = 0o600

// Input is a text that can be read twice. What is appended to a file after it is opened is not part of it.
type Input struct {
	Name   string
	IsFile bool // false for a pipe
	file   *os.File
	info   fs.FileInfo
}

// Open opens the file or the named pipe at path.
func Open(path string) (*Input, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check the path and its permissions", path, errors.Unwrap(err))
	}
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return &Input{Name: path, IsFile: true, file: file, info: info}, nil
	}
	defer file.Close()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name one file in it", path)
	case info.Mode()&fs.ModeDevice != 0:
		return nil, fmt.Errorf("%s is a device; name a file, or - for standard input", path)
	}
	// Some files that claim to be empty are not.
	in, err := Spool(path, file)
	if err == nil {
		in.IsFile = info.Mode().IsRegular()
	}
	return in, err
}

// Spool keeps a stream in a temporary file that has no name, so that nothing is left behind however the process ends.
func Spool(name string, stream io.Reader) (*Input, error) {
	return SpoolFrom(name, func(out io.Writer) error {
		_, err := io.Copy(out, stream)
		return err
	})
}

// SpoolFrom is Spool for what a function writes.
func SpoolFrom(name string, write func(io.Writer) error) (*Input, error) {
	file, err := os.CreateTemp("", "agentwatch-scrub-")
	if err != nil {
		return nil, fmt.Errorf("cannot buffer %s: %w; set TMPDIR to a folder that you can write to", name, err)
	}
	in := &Input{Name: name, file: file}
	if err = os.Remove(file.Name()); err == nil {
		err = write(file)
	}
	if err == nil {
		in.info, err = file.Stat()
	}
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("cannot buffer %s: %w", name, err)
	}
	return in, nil
}

// Path leads to the text for as long as the input is open, also if it has no name.
func (in *Input) Path() string {
	if in.IsFile {
		return in.Name
	}
	return fmt.Sprintf("/dev/fd/%d", in.file.Fd())
}

// Close releases the input.
func (in *Input) Close() error { return in.file.Close() }

func (in *Input) reader() io.Reader { return io.NewSectionReader(in.file, 0, in.info.Size()) }

// CopyName is the name of the copy of path: session.jsonl gives session.scrubbed.jsonl.
func CopyName(path string) string {
	extension := filepath.Ext(path)
	if extension == filepath.Base(path) {
		extension = ""
	}
	return strings.TrimSuffix(path, extension) + ".scrubbed" + extension
}

// ToFile writes the scrubbed copy to path, whole or not at all. Only with overwrite does it replace a file with content.
func ToFile(ctx context.Context, path string, in *Input, options Options, overwrite bool) ([]Item, error) {
	if existing, err := os.Stat(path); err == nil {
		switch {
		case os.SameFile(existing, in.info):
			return nil, fmt.Errorf("%s is the file being scrubbed; use --in-place to change it", path)
		case !existing.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a regular file; give -o a file name, or - for standard output", path)
		case existing.Size() > 0 && !overwrite:
			return nil, fmt.Errorf("%s exists; add --force to replace it, or choose another name with -o", path)
		case existing.Size() > 0:
			if err := requireNotOpen(ctx, path); err != nil {
				return nil, err
			}
		}
	}
	pending, err := create(path, ownerOnly)
	if err != nil {
		return nil, err
	}
	defer pending.Cleanup() //nolint:errcheck // the error that matters is already being returned
	items, err := Copy(ctx, pending, in, options)
	if err != nil {
		return nil, err
	}
	return items, pending.CloseAtomicallyReplace()
}

// InPlace replaces the input's file, or the file that it links to, unless there is nothing to remove or a process has it
// open. With keepBackup the original stays beside it, under the name that is returned.
func InPlace(ctx context.Context, in *Input, options Options, keepBackup bool) (items []Item, backup string, err error) {
	if !in.IsFile {
		return nil, "", fmt.Errorf("%s is not a file of plain text, so --in-place cannot change it; use -o", in.Name)
	}
	path := resolve(in.Name)
	pending, err := create(path, in.info.Mode().Perm())
	if err != nil {
		return nil, "", err
	}
	defer pending.Cleanup() //nolint:errcheck // the error that matters is already being returned
	if items, err = Copy(ctx, pending, in, options); err != nil || len(items) == 0 {
		return items, "", err
	}
	if err := requireNotOpen(ctx, path); err != nil {
		return nil, "", err
	}
	now, err := os.Stat(path)
	if err != nil || !os.SameFile(now, in.info) || now.Size() != in.info.Size() || !now.ModTime().Equal(in.info.ModTime()) {
		return nil, "", fmt.Errorf("%s changed while it was read, and is left as it is; stop the agent that writes it, or scrub to a copy", in.Name)
	}
	if keepBackup {
		backup = path + ".bak"
		if err := os.Link(path, backup); err != nil {
			return nil, "", fmt.Errorf("cannot keep the original as %s: %w; move that file away, or add --no-backup", backup, errors.Unwrap(err))
		}
	}
	if err := pending.CloseAtomicallyReplace(); err != nil {
		if keepBackup {
			_ = os.Remove(backup) // the original is still in its place
		}
		return nil, "", err
	}
	if keepBackup {
		err = os.Chmod(backup, ownerOnly)
	}
	return items, backup, err
}

// resolve follows symbolic links, since a rename would replace the link and leave its target as it was.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
