package scrub

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

type namelessFile struct {
	*os.File
	path string
}

// createNameless returns nil where the file system cannot do that.
func createNameless(path string, mode fs.FileMode) pendingFile {
	fd, err := unix.Open(filepath.Dir(path), unix.O_WRONLY|unix.O_TMPFILE|unix.O_CLOEXEC, ownerOnly)
	if err != nil {
		return nil
	}
	f := &namelessFile{os.NewFile(uintptr(fd), path), path}
	if _, err := os.Stat(f.inProc()); err != nil || f.Chmod(mode) != nil {
		_ = f.Close()
		return nil
	}
	return f
}

func (f *namelessFile) inProc() string { return fmt.Sprintf("/proc/self/fd/%d", f.Fd()) }

func (f *namelessFile) link(path string) error {
	if err := unix.Linkat(unix.AT_FDCWD, f.inProc(), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.path, err)
	}
	return nil
}

func (f *namelessFile) CloseAtomicallyReplace() error {
	if err := f.Sync(); err != nil {
		return err
	}
	if err := f.link(f.path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	// A link cannot replace a file, so the whole copy has another name for a moment.
	passing := filepath.Join(filepath.Dir(f.path), ".agentwatch-"+rand.Text())
	if err := f.link(passing); err != nil {
		return err
	}
	err := os.Rename(passing, f.path)
	if err != nil {
		_ = os.Remove(passing) // the error that matters is the first
	}
	return err
}

func (f *namelessFile) Cleanup() error { return f.Close() }
