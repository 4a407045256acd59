package tmux

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Sockets lists the user's sockets in tmux's own folder, after that of the server in which this process runs.
func Sockets(getenv func(string) string) []string {
	var sockets []string
	if own := OwnSocket(getenv); own != "" {
		sockets = append(sockets, own)
	}
	dir := filepath.Join(cmp.Or(getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()))
	entries, _ := os.ReadDir(dir) // no folder means that tmux has never run
	for _, entry := range entries {
		if entry.Type()&os.ModeSocket != 0 {
			sockets = append(sockets, filepath.Join(dir, entry.Name()))
		}
	}
	return sockets
}

// OwnSocket is the socket of the server in which this process runs, or "". $TMUX is "SOCKET,PID,SESSION".
func OwnSocket(getenv func(string) string) string {
	fields := strings.Split(getenv("TMUX"), ",")
	return strings.Join(fields[:max(len(fields)-2, 0)], ",")
}

// SameSocket reports whether two paths lead to one socket.
func SameSocket(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return a == b
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// Distinct drops the paths that lead to a socket already listed.
func Distinct(sockets []string) []string {
	var distinct []string
	for _, socket := range sockets {
		if !slices.ContainsFunc(distinct, func(seen string) bool { return SameSocket(seen, socket) }) {
			distinct = append(distinct, socket)
		}
	}
	return distinct
}
