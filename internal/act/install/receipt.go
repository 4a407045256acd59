package install

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"agentwatch/internal/pause"
)

// receipt is what the settings no longer show of how they were before us. It holds none of their values, which may be
// secret. Without it, uninstalling still takes out all that is ours, and with it whatever that leaves empty.
type receipt struct {
	File string `json:"file"`
	// Binary is what the hooks call, by which they are known even if its name is not ours.
	Binary      string `json:"binary"`
	CreatedFile bool   `json:"created_file,omitempty"`
	// CreatedFolders are listed innermost first.
	CreatedFolders []string `json:"created_folders,omitempty"`
	// Blank is the text of a file that held only space.
	Blank *string `json:"blank,omitempty"`
	// Empty has, by path, the objects and arrays that were there but empty, with the space before their closing bracket.
	Empty map[string]string `json:"empty,omitempty"`
}

// newReceipt describes a file that has nothing of ours.
func newReceipt(f file) receipt {
	r := receipt{File: f.path, CreatedFile: !f.exists}
	if f.exists && isBlank(f.data) {
		r.Blank = new(string(f.data))
	}
	for folder := filepath.Dir(f.path); missing(folder); folder = filepath.Dir(folder) {
		r.CreatedFolders = append(r.CreatedFolders, folder)
	}
	return r
}

func missing(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func receiptPath(folder, settingsFile string) string {
	hash := sha256.Sum256([]byte(settingsFile))
	return filepath.Join(folder, fmt.Sprintf("%x.json", hash[:8]))
}

func readReceipt(folder, settingsFile string) receipt {
	var r receipt
	data, err := os.ReadFile(receiptPath(folder, settingsFile))
	if err != nil || json.Unmarshal(data, &r) != nil || r.File != settingsFile {
		return receipt{File: settingsFile}
	}
	return r
}

func (r receipt) save(folder string) error {
	data, err := json.Marshal(r)
	// Writing it again would only give another writer of the settings more time to overtake us.
	if saved, _ := os.ReadFile(receiptPath(folder, r.File)); err == nil && !bytes.Equal(saved, data) {
		err = renameio.WriteFile(receiptPath(folder, r.File), data, 0o600, renameio.WithTempDir(folder))
	}
	if err != nil {
		return fmt.Errorf("cannot note how to undo the change: %w; make that folder writable, or free some space", err)
	}
	return nil
}

// discard removes the receipt, and the folders that were made for the file unless something else is in them now.
func (r receipt) discard(folder string) {
	for _, created := range r.CreatedFolders {
		_ = unix.Rmdir(created)
	}
	_ = os.Remove(receiptPath(folder, r.File)) // the next installation ignores one that stays
}

// lockReceipts makes our own installations take turns.
func lockReceipts(ctx context.Context, folder string) (unlock func(), err error) {
	var held *os.File
	if err = os.MkdirAll(folder, 0o700); err == nil {
		held, err = os.Open(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; make that folder writable, or set XDG_STATE_HOME", err)
	}
	// On a file system without locks, the last look before the rename still keeps a change from being lost.
	for errors.Is(unix.Flock(int(held.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
		if !pause.For(ctx, retryEvery) {
			return nil, errors.Join(context.Cause(ctx), held.Close())
		}
	}
	return func() { _ = held.Close() }, nil
}
