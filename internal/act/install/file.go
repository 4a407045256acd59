package install

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"agentwatch/internal/pause"
	"agentwatch/internal/text/jsonedit"
)

// file is a settings file at one moment.
type file struct {
	// path has no symbolic link at its end, so that replacing the file leaves a link alone.
	path   string
	exists bool
	data   []byte
	info   fs.FileInfo
}

const mostSettingsBytes = 16 << 20

func readFile(path string) (file, error) {
	path, err := followLinks(path)
	if err != nil {
		return file{}, err
	}
	f := file{path: path}
	f.info, err = os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err == nil && (!f.info.Mode().IsRegular() || f.info.Size() > mostSettingsBytes):
		return f, errors.New("it is not a settings file; move it away")
	case err == nil:
		f.exists = true
		f.data, err = os.ReadFile(path)
	}
	if err != nil {
		return f, fmt.Errorf("%w; make it readable", err)
	}
	return f, nil
}

// readSettled waits a moment for a file that is empty or torn and was written just now: its writer may not be done.
func readSettled(ctx context.Context, path string) (file, error) {
	const justNow = 300 * time.Millisecond
	giveUp := time.Now().Add(patience)
	for {
		f, err := readFile(path)
		if err != nil || !f.exists || time.Now().After(giveUp) {
			return f, err
		}
		if _, torn := jsonedit.Parse(f.data); torn == nil || !writtenWithin(f.path, justNow) {
			return f, nil
		}
		if !pause.For(ctx, retryEvery) {
			return f, context.Cause(ctx)
		}
	}
}

func writtenWithin(path string, period time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && time.Since(info.ModTime()).Abs() < period
}

// followLinks also follows a link to a file that does not exist yet.
func followLinks(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		// A link's ".." starts from the folder that really holds it.
		path = inRealFolder(path)
		if info, _ := os.Lstat(path); info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return filepath.Abs(path)
		}
		target, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		if !filepath.IsAbs(target) {
			target = filepath.Dir(path) + "/" + target
		}
		path = target
	}
	return "", errors.New("its symbolic links go round in a circle; repair them")
}

// inRealFolder resolves as much of the path's folder as exists, so that a file has one name before and after it is made.
func inRealFolder(path string) string {
	folder, name := filepath.Split(path)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil || folder == "" {
		return filepath.Join(resolved, name)
	}
	return filepath.Join(inRealFolder(strings.TrimSuffix(folder, "/")), name)
}

// checkReplaceable refuses what a rename would get around, or break.
func (f file) checkReplaceable() error {
	if !f.exists {
		return nil
	}
	if err := unix.Access(f.path, unix.W_OK); err != nil {
		return fmt.Errorf("it cannot be written (%w); make it writable", err)
	}
	if stat, ok := f.info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 {
		return errors.New("it is a hard link, which an atomic write would break; make it a symbolic link")
	}
	return nil
}

// replaceWith makes the change atomically, unless the file is no longer f. The agents take no lock that we could
// share, so it looks once more when only the rename is left to do.
func (f file) replaceWith(next file) error {
	commit := func() error { return os.Remove(f.path) }
	if next.exists {
		pending, err := f.prepare(next.data)
		if err != nil {
			return fmt.Errorf("%w; make its folder writable, or free some space", err)
		}
		defer func() { _ = pending.Cleanup() }()
		commit = func() error { return f.swapIn(pending.Name()) }
	}
	now, err := readFile(f.path)
	if err != nil {
		return err
	}
	if now.exists != f.exists || !bytes.Equal(now.data, f.data) {
		return errOvertaken
	}
	return commit()
}

// swapIn renames a prepared file into place. Where the system can exchange the two, it sees what it has displaced,
// and puts that back if it was written in the instant since the last look.
func (f file) swapIn(prepared string) error {
	if exchange(prepared, f.path) != nil {
		return os.Rename(prepared, f.path)
	}
	if displaced, err := os.ReadFile(prepared); err == nil && f.exists && bytes.Equal(displaced, f.data) {
		return nil
	}
	return cmp.Or(os.Rename(prepared, f.path), errOvertaken)
}

// prepare writes the data to disk beside the file, with its mode and owner.
func (f file) prepare(data []byte) (*renameio.PendingFile, error) {
	folder, mode := filepath.Dir(f.path), fs.FileMode(0o600)
	if f.exists {
		mode = f.info.Mode().Perm()
	} else if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	pending, err := renameio.NewPendingFile(f.path, renameio.WithTempDir(folder), renameio.WithStaticPermissions(mode))
	if err != nil {
		return nil, err
	}
	if f.exists {
		if stat, ok := f.info.Sys().(*syscall.Stat_t); ok {
			_ = pending.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
		}
	}
	_, err = pending.Write(data)
	if err = errors.Join(err, pending.Sync()); err != nil {
		return nil, errors.Join(err, pending.Cleanup())
	}
	return pending, nil
}
