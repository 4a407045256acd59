package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentwatch/internal/api"
	"agentwatch/internal/config"
)

const (
	startPatience = 20 * time.Second
	stopPatience  = 10 * time.Second
	pollEvery     = 10 * time.Millisecond
)

// RunArguments are those that make the program a daemon for these tmux servers.
func RunArguments(sockets []string) []string {
	args := []string{"daemon", "run"}
	for _, socket := range sockets {
		args = append(args, "--tmux-socket", socket)
	}
	return args
}

var errEnded = errors.New("the daemon has ended")

// Start runs a daemon in the background unless one runs already, and returns when that has had its first look.
func Start(ctx context.Context, dirs config.Dirs, sockets []string) (status api.Status, isNew bool, err error) {
	// One that holds the lock may be on its way out.
	status, err = await(ctx, dirs, func() error {
		if _, running, err := Running(dirs.State); err != nil || running {
			return err
		}
		return errEnded
	})
	if !errors.Is(err, errEnded) {
		return status, false, err
	}
	status, err = spawn(ctx, dirs, sockets)
	return status, true, err
}

func spawn(ctx context.Context, dirs config.Dirs, sockets []string) (api.Status, error) {
	// With a home that cannot be written, the child would have nowhere to say so.
	lock, err := openLock(dirs.State)
	if err != nil {
		return api.Status{}, err
	}
	_ = lock.Close()
	executable, err := os.Executable()
	if err != nil {
		return api.Status{}, fmt.Errorf("cannot find this program's file: %w; use 'agentwatch daemon run'", err)
	}
	child := exec.Command(executable, RunArguments(sockets)...)
	child.Dir, child.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	// The daemon outlives the pane in which it was started.
	child.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "TMUX=") || strings.HasPrefix(variable, "TMUX_PANE=")
	})
	stderr := openErrorFile(dirs)
	if stderr.File != nil {
		defer stderr.Close()
		child.Stderr = stderr.File
	}
	if err := child.Start(); err != nil {
		return api.Status{}, fmt.Errorf("cannot start %s: %w; use 'agentwatch daemon run'", executable, err)
	}
	ended := make(chan struct{})
	go func() {
		_ = child.Wait() // stderr tells more
		close(ended)
	}()
	return await(ctx, dirs, func() error {
		select {
		case <-ended:
			// Of two that are started at once, one gives way.
			if _, running, _ := Running(dirs.State); !running {
				return fmt.Errorf("the daemon did not start: %s", stderr.news())
			}
		default:
		}
		return nil
	})
}

// Await returns when a daemon that something else has started has had its first look.
func Await(ctx context.Context, dirs config.Dirs) (api.Status, error) {
	return await(ctx, dirs, func() error { return nil })
}

func await(ctx context.Context, dirs config.Dirs, failed func() error) (api.Status, error) {
	ctx, cancel := context.WithTimeout(ctx, startPatience)
	defer cancel()
	for client := api.NewClient(dirs.State); ctx.Err() == nil; time.Sleep(pollEvery) {
		if status, err := client.Status(ctx); err == nil && status.Ready {
			return status, nil
		}
		if err := failed(); err != nil {
			return api.Status{}, err
		}
	}
	return api.Status{}, fmt.Errorf("the daemon is not ready yet; see 'agentwatch daemon status' and %s", LogPath(dirs))
}

// errorFile takes what a background daemon cannot put in its log: why it did not start, or a crash.
type errorFile struct {
	*os.File // nil if it cannot be opened, which is no reason not to watch
	start    int64
}

func openErrorFile(dirs config.Dirs) errorFile {
	_ = os.MkdirAll(dirs.Cache, 0o700)
	file, err := os.OpenFile(ErrorPath(dirs), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return errorFile{}
	}
	start, _ := file.Seek(0, io.SeekEnd)
	return errorFile{file, start}
}

// news is the first line that was added since the file was opened.
func (f errorFile) news() string {
	added := make([]byte, 4096)
	n, _ := f.ReadAt(added, f.start)
	if n == 0 {
		return "'agentwatch daemon run' shows why"
	}
	line, _, _ := strings.Cut(string(added[:n]), "\n")
	return strings.TrimPrefix(line, "agentwatch: ")
}

// Stop ends the daemon of a state directory and waits until it has gone. It returns its pid, or 0 if none ran.
func Stop(ctx context.Context, stateDir string) (int, error) {
	pid, running, err := Running(stateDir)
	if err != nil || !running {
		return 0, err
	}
	if pid == 0 {
		return 0, errors.New("the daemon runs where this process cannot see it, such as in a container; stop it from there")
	}
	// One that is suspended must wake up to end.
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGCONT} {
		if err := syscall.Kill(pid, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
			return 0, fmt.Errorf("cannot signal the daemon, process %d: %w; stop it as the user who started it", pid, err)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, stopPatience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(pollEvery) {
		if holder, running, err := Running(stateDir); err != nil || !running || holder != pid {
			return pid, err
		}
	}
	return 0, fmt.Errorf("the daemon has not stopped yet; 'kill -9 %d' ends it, and the history stays sound", pid)
}
