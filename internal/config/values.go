package config

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// MostDays keeps a number of days within what a date can hold.
const MostDays = 36_600

// ParseDuration reads a length of time, for the config and for flags alike: Go's syntax, with spaces and whole days.
func ParseDuration(written string) (time.Duration, error) {
	written = strings.ToLower(strings.ReplaceAll(written, " ", ""))
	if count, rest, found := strings.Cut(written, "d"); found {
		if days, err := strconv.ParseUint(count, 10, 16); err == nil && strings.IndexFunc(rest, unicode.IsLetter) != 0 {
			written = fmt.Sprintf("%dh%s", 24*days, rest)
		}
	}
	duration, err := time.ParseDuration(written)
	if err != nil || duration < 0 {
		return 0, errors.New("expected a length of time with its unit, such as 30s, 5m, 1h30m or 2d")
	}
	return duration, nil
}

// WithHost turns a port that stands alone into HOST:PORT, with the host of the usual address.
func WithHost(address, usual string) string {
	if _, err := strconv.ParseUint(address, 10, 16); err != nil {
		return address
	}
	host, _, _ := net.SplitHostPort(usual)
	return net.JoinHostPort(host, address)
}

// resolvePath makes a path absolute. The daemon and a command have different working folders, so a relative one starts
// from the config's.
func resolvePath(path *string, key string, dirs Dirs) error {
	switch {
	case strings.Contains(*path, "\n") || strings.Contains(*path, "-----BEGIN"):
		// Each later error would quote it, and it may be a key.
		return Invalid(key, "expected a path, not the text of a file; save the text, and give that file's path")
	case *path == "~" || strings.HasPrefix(*path, "~/"):
		*path = filepath.Join(dirs.Home, (*path)[1:])
	case *path != "" && !filepath.IsAbs(*path):
		*path = filepath.Join(dirs.Config, *path)
	}
	return nil
}
