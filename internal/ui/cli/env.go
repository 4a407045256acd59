package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"golang.org/x/term"

	"agentwatch/internal/config"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/reach"
	"agentwatch/internal/text"
)

// env is the outside world, passed in so that tests can replace it.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time

	stdoutIsTerminal, stderrIsTerminal bool
	columns                            int // 0 when lines may be of any length

	theme       string   // the value of --theme
	tmuxSockets []string // from --tmux-socket
	fleet       bool     // from --fleet
	security    bool     // from web --security
}

func processEnv() *env {
	e := &env{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now,
		stdoutIsTerminal: term.IsTerminal(int(os.Stdout.Fd())),
		stderrIsTerminal: term.IsTerminal(int(os.Stderr.Fd())),
	}
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil {
		e.columns = columns
	} else if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil {
		e.columns = max(columns, 0)
	}
	return e
}

func (e *env) dirs() (config.Dirs, error) { return config.FindDirs(e.getenv) }

// printf writes data to stdout. A write that fails ends the command, so there is no error to handle.
func (e *env) printf(format string, args ...any) { _, _ = fmt.Fprintf(e.stdout, format, args...) }

// remark writes one line to stderr. Its arguments may be untrusted.
func (e *env) remark(format string, args ...any) {
	_, _ = fmt.Fprintf(e.stderr, "agentwatch: %s\n", text.Safe(fmt.Sprintf(format, args...)))
}

func (e *env) printJSON(value any) error {
	encoder := json.NewEncoder(e.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// style is the parameter of an SGR sequence. Only the terminal's own palette is used, so light and dark both work.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	cyan    style = "36"
	boldRed style = "1;31"
)

// paint styles s, unless stdout is no terminal or the user has asked for no colour.
func (e *env) paint(st style, s string) string {
	if st == plain || s == "" || !e.stdoutIsTerminal || e.getenv("NO_COLOR") != "" || e.getenv("TERM") == "dumb" {
		return s
	}
	return "\x1b[" + string(st) + "m" + s + "\x1b[0m"
}

func isTerminal(stream io.Reader) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func (e *env) reach() reach.Scope {
	return reach.Scope{
		Getenv: e.getenv, Now: e.now, Sockets: e.sockets(), Fleet: e.fleet, Security: e.security,
		Version: version(), Build: buildStamp(), Remark: e.remark,
	}
}

// chosenTheme is that of --theme, or else that of the config. Both have been checked.
func (e *env) chosenTheme(settings config.Config) score.Theme {
	theme, _ := score.ThemeNamed(cmp.Or(e.theme, settings.Theme))
	return theme
}

// sockets are the tmux servers to which the user has restricted this command, as absolute paths.
func (e *env) sockets() []string {
	given := e.tmuxSockets
	if len(given) == 0 {
		given = filepath.SplitList(e.getenv("AGENTWATCH_TMUX_SOCKET"))
	}
	var sockets []string
	for _, socket := range given {
		if absolute, err := filepath.Abs(socket); err == nil {
			socket = absolute
		}
		sockets = append(sockets, socket)
	}
	return sockets
}
