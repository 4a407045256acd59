package scrub

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// pendingFile gets its name only once it is whole.
type pendingFile interface {
	io.Writer
	CloseAtomicallyReplace() error
	// Cleanup removes a file that did not get its name.
	Cleanup() error
}

// create prefers a file without a name, which not even a kill leaves behind.
func create(path string, mode fs.FileMode) (pendingFile, error) {
	path = resolve(path)
	if nameless := createNameless(path, mode); nameless != nil {
		return nameless, nil
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithStaticPermissions(mode))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot write in %s: %w; choose another place with -o", filepath.Dir(path), pathErr.Err)
	}
	return pending, err
}
