package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"agentwatch/internal/program/agy"
	"agentwatch/internal/program/claude"
)

func (h *home) wantEntries(folder string, want int) {
	h.Helper()
	if entries, _ := os.ReadDir(folder); len(entries) != want {
		h.Errorf("%s holds %v, want %d entries", folder, entries, want)
	}
}

func TestWhatWasCreatedIsRemoved(t *testing.T) {
	h := newHome(t, agy.Hooks)
	realHome := h.Places.Home
	h.Places.Home = filepath.Join(t.TempDir(), "link")
	h.must(os.Symlink(realHome, h.Places.Home))
	h.install(Parts{})
	if info, err := os.Stat(h.path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatalf("got %v, %v", info, err)
	}
	h.uninstall(Parts{})
	h.wantEntries(realHome, 0)
	h.wantEntries(h.Receipts, 0)
}

func TestADryRunWritesNothing(t *testing.T) {
	h := newHome(t, claude.Hooks)
	h.DryRun = true
	if status := h.install(everything); !status.Changed || status.State != Installed {
		t.Errorf("got %+v", status)
	}
	h.wantEntries(h.Places.Home, 0)
	h.wantEntries(filepath.Dir(h.Receipts), 0)
	h.DryRun = false
	h.install(everything)
	h.DryRun = true
	h.wantNoWrite(func() { h.uninstall(Parts{}) })
}

func TestLinksAndModeStay(t *testing.T) {
	h := newHome(t, claude.Hooks)
	dotfiles := t.TempDir()
	target := filepath.Join(dotfiles, "claude.json")
	// The folder is a link, and the file in it a relative link to a file that is not there yet.
	h.must(os.Mkdir(filepath.Join(dotfiles, "claude"), 0o700))
	h.must(os.Symlink(filepath.Join(dotfiles, "claude"), filepath.Dir(h.path)))
	h.must(os.Symlink("../claude.json", h.path))
	h.install(Parts{})
	h.wantEntries(dotfiles, 2)
	h.uninstall(Parts{})
	h.wantEntries(dotfiles, 1)

	h.write(target, otherHooks)
	h.must(os.Chmod(target, 0o664))
	for _, change := range []func(Parts) Status{h.install, h.uninstall} {
		changed := change(Parts{}).Changed
		link, _ := os.Lstat(h.path)
		info, _ := os.Stat(target)
		if !changed || link.Mode()&fs.ModeSymlink == 0 || info.Mode() != 0o664 {
			t.Errorf("changed: %v, the link is %v, the file %v", changed, link.Mode(), info.Mode())
		}
	}
	h.wantText(otherHooks)
	h.wantEntries(dotfiles, 2)
}

func TestWhatIsNoPlainFileIsRefused(t *testing.T) {
	for want, create := range map[string]func(h *home) error{
		"not a settings file": func(h *home) error { return syscall.Mkfifo(h.path, 0o600) },
		"in a circle":         func(h *home) error { return os.Symlink(h.path, h.path) },
		"hard link":           func(h *home) error { h.write(h.path, "{}"); return os.Link(h.path, h.path+".twin") },
	} {
		h := newHome(t, claude.Hooks)
		h.must(os.Mkdir(filepath.Dir(h.path), 0o700))
		h.must(create(h))
		if _, err := h.Install(t.Context(), h.dialect, Parts{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTwentyInstallsAndAnotherWriterLoseNothing(t *testing.T) {
	h := claudeHome(t, otherHooks)
	var group sync.WaitGroup
	var writes atomic.Int32
	for i := range 20 {
		group.Go(func() {
			status, err := h.Install(t.Context(), h.dialect, Parts{})
			if err != nil {
				t.Error(err)
			} else if status.Changed {
				writes.Add(1)
			}
		})
		if i == 10 { // like the agents, it takes no lock
			h.write(h.path+".new", strings.Replace(h.text(), "{", `{"added": true,`, 1))
			h.must(os.Rename(h.path+".new", h.path))
			// It may have put back a version without our hooks, which an install that is yet to start mends.
		}
	}
	group.Wait()
	h.wantState(Installed, "")
	if hooks := strings.Count(h.text(), "hook claude"); hooks != len(h.dialect.Settings.Events) || writes.Load() > 2 {
		t.Errorf("%d installs wrote:\n%s", writes.Load(), h.text())
	}
	h.uninstall(Parts{})
	h.wantText(strings.Replace(otherHooks, "{", `{"added": true,`, 1))
	h.wantEntries(filepath.Dir(h.path), 1)
}

func TestAWriteSinceOurReadIsNeverReplaced(t *testing.T) {
	h := claudeHome(t, "{}")
	read, err := readFile(h.path)
	h.must(err)
	const theirs = `{"theirs": 1}`
	h.write(h.path, theirs)
	h.write(h.path+".prepared", "ours")
	for i, err := range []error{
		read.replaceWith(file{exists: true, data: []byte("ours")}),
		read.replaceWith(file{}),
		read.swapIn(h.path + ".prepared"), // as if it had come after the last look
	} {
		if !errors.Is(err, errOvertaken) {
			t.Errorf("%d: got %v", i, err)
		}
	}
	h.wantText(theirs)
	h.wantEntries(filepath.Dir(h.path), 1)
}

func TestAFileThatIsBeingWrittenIsWaitedFor(t *testing.T) {
	h := claudeHome(t, "")
	writer, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND, 0)
	h.must(err)
	_, err = writer.WriteString(" ")
	h.must(err)
	time.AfterFunc(30*time.Millisecond, func() {
		_, _ = fmt.Fprint(writer, `{"theirs": 1}`)
		_ = writer.Close()
	})
	h.install(Parts{})
	h.uninstall(Parts{})
	h.wantText(` {"theirs": 1}`)
}

func TestAnInstallThatWaitsForItsTurnCanBeStopped(t *testing.T) {
	h := claudeHome(t, "{}")
	unlock, err := lockReceipts(t.Context(), h.Receipts)
	h.must(err)
	defer unlock()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(3*retryEvery, cancel)
	if _, err := h.Install(ctx, h.dialect, Parts{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	h.wantText("{}")
}
