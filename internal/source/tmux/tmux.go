// Package tmux is the only code that runs tmux. It never attaches a client, which would change the user's session
// and can crash the server; each look is one short-lived tmux process, however many panes there are.
package tmux

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// Errors that are no fault of a server.
var (
	ErrNotInstalled = errors.New("tmux is not installed, or not on PATH")
	ErrNoServer     = errors.New("no tmux server is running there")
)

// DefaultTimeout is how long a server may take to answer.
const DefaultTimeout = 2 * time.Second

// Server is a tmux server, known by its socket.
type Server struct {
	Socket string
	// Timeout is DefaultTimeout if zero.
	Timeout time.Duration
}

// call is one run of the tmux client.
type call struct {
	*exec.Cmd
	server Server
	ctx    context.Context
	stderr bytes.Buffer
}

func (s Server) timeout() time.Duration { return cmp.Or(s.Timeout, DefaultTimeout) }

func (s Server) newCall(ctx context.Context, args ...string) (*call, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout())
	// -u keeps non-ASCII text in any locale, and -N never starts a server.
	c := &call{Cmd: exec.CommandContext(ctx, "tmux", append([]string{"-u", "-N", "-S", s.Socket}, args...)...), server: s, ctx: ctx}
	c.Stderr = &c.stderr
	// The client hands its pipes to the server, so a hung server holds them open after the client is killed.
	c.WaitDelay = 100 * time.Millisecond
	return c, cancel
}

// explain names the cause of a failed call.
func (c *call) explain(err error) error {
	said, _, _ := strings.Cut(strings.TrimSpace(c.stderr.String()), "\n")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return ErrNotInstalled
	case errors.Is(c.ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the server did not answer within %s; it may be stopped or overloaded", c.server.timeout())
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case strings.HasPrefix(said, "no server running"), strings.HasSuffix(said, "(No such file or directory)"):
		return ErrNoServer
	case strings.Contains(said, "option -- N"):
		return errors.New("this tmux is too old; install 3.2 or newer")
	case said != "":
		return errors.New(said)
	}
	return err
}

// converse runs a call that ends in "source-file -", while talk reads its output and gives it further commands. The
// exit code says nothing: tmux can refuse and exit with 0, and a pane that has died makes it 1.
func (c *call) converse(talk func(commands io.WriteCloser, output *bufio.Reader) error) error {
	stdin, err := c.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := c.StdoutPipe()
	if err != nil {
		return err
	}
	if err := c.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(c.ctx, func() { _ = stdout.Close() })()
	err = talk(stdin, bufio.NewReaderSize(stdout, 1<<14))
	_ = stdin.Close()
	_ = c.Wait()
	return err
}

// run runs commands that print little.
func (s Server) run(ctx context.Context, args ...string) (string, error) {
	c, cancel := s.newCall(ctx, args...)
	defer cancel()
	// The pipe is read to its end before the wait, whose delay a busy machine can exceed.
	stdout, err := c.StdoutPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return "", c.explain(err)
	}
	defer context.AfterFunc(c.ctx, func() { _ = stdout.Close() })()
	output, readErr := io.ReadAll(stdout)
	if err = c.Wait(); err == nil || errors.Is(err, exec.ErrWaitDelay) {
		err = readErr
	}
	if err != nil {
		return "", c.explain(err)
	}
	return string(output), nil
}

// Installed reports whether there is a tmux to run.
func Installed() bool {
	_, err := exec.LookPath("tmux")
	return err == nil
}
