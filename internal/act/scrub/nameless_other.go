//go:build !linux

package scrub

import "io/fs"

// createNameless returns nil: only Linux can give a name to a file that has none.
func createNameless(string, fs.FileMode) pendingFile { return nil }
