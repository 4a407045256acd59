package daemon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// ErrRunning is the error of a second daemon for one state directory.
var ErrRunning = errors.New("a daemon is already running")

// instanceLock is a POSIX record lock. Unlike a pid file or flock, it lets the kernel name the holder, so a reused pid is
// never signalled, and asking does not get in the way of a daemon that is starting.
type instanceLock struct{ file *os.File }

func lockPath(stateDir string) string { return filepath.Join(stateDir, "run", "daemon.lock") }

func openLock(stateDir string) (file *os.File, err error) {
	path := lockPath(stateDir)
	err = os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the daemon's lock: %w; make %s a writable folder, or set XDG_STATE_HOME", err, stateDir)
	}
	return file, nil
}

func takeLock(stateDir string) (*instanceLock, error) {
	file, err := openLock(stateDir)
	if err != nil {
		return nil, err
	}
	err = unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_WRLCK})
	if err == nil {
		return &instanceLock{file}, nil
	}
	_ = file.Close()
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EACCES) {
		return nil, fmt.Errorf("%w for %s; 'agentwatch daemon stop' ends it", ErrRunning, stateDir)
	}
	return nil, fmt.Errorf("cannot lock %s: %w; set XDG_STATE_HOME to a folder on a local disk", file.Name(), err)
}

// lost reports whether the file was removed, after which a second daemon could start.
func (l *instanceLock) lost() bool {
	held, err := l.file.Stat()
	if err != nil {
		return false
	}
	current, err := os.Stat(l.file.Name())
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(held, current)
}

func (l *instanceLock) release() { _ = l.file.Close() }

// Running reports whether another process is the daemon of a state directory. Its pid is 0 if it cannot be seen from
// here, as in a container.
func Running(stateDir string) (pid int, running bool, err error) {
	file, err := os.Open(lockPath(stateDir))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, false, nil
	}
	if err != nil {
		return 0, false, fmt.Errorf("cannot read the daemon's lock: %w; check who owns that folder", err)
	}
	defer file.Close()
	holder := unix.Flock_t{Type: unix.F_WRLCK}
	if err := unix.FcntlFlock(file.Fd(), unix.F_GETLK, &holder); err != nil {
		return 0, false, fmt.Errorf("cannot test the lock %s: %w", file.Name(), err)
	}
	return max(int(holder.Pid), 0), holder.Type != unix.F_UNLCK, nil
}
