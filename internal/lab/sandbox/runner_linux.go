package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// outputGrace is how long a finished command's output may stay open. A child that it left running
// would otherwise hold the call up for ever.
const outputGrace = 2 * time.Second

// runner answers a Sandbox's calls from inside, as the sandbox's user.
type runner struct {
	handover *net.UnixConn
}

func serveCalls() error {
	calls, err := adoptSocket(callsFD)
	if err != nil {
		return err
	}
	handover, err := adoptSocket(handoverFD)
	if err != nil {
		return err
	}
	server := rpc.NewServer()
	if err := server.RegisterName("Runner", runner{handover}); err != nil {
		return err
	}
	// ServeConn would wait for running commands after the caller has gone. Nothing is ever sent this
	// way on the handover socket, so a read returns exactly when the caller has.
	go server.ServeConn(calls)
	_, _ = handover.Read(make([]byte, 1))
	return nil
}

func (runner) Run(command Command, result *Result) error {
	if len(command.Args) == 0 {
		return errors.New("no command given")
	}
	ctx := context.Background()
	if command.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, command.Timeout)
		defer cancel()
	}
	path, err := findProgram(command)
	if err != nil {
		return err
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, path)
	cmd.Args = command.Args
	cmd.Env = append([]string{}, command.Env...)
	cmd.Dir = command.Dir
	cmd.Stdin = strings.NewReader(command.Stdin)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return unix.Kill(-cmd.Process.Pid, unix.SIGKILL) }
	cmd.WaitDelay = outputGrace
	if err := cmd.Run(); cmd.ProcessState == nil {
		return err
	}

	*result = Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		result.Code = 128 + int(status.Signal())
		result.TimedOut = ctx.Err() != nil
	}
	return nil
}

// findProgram searches the command's PATH, where exec.LookPath would search the runner's.
func findProgram(command Command) (string, error) {
	name := command.Args[0]
	if strings.Contains(name, "/") {
		return name, nil
	}
	var search string
	for _, variable := range command.Env {
		if value, ok := strings.CutPrefix(variable, "PATH="); ok {
			search = value
		}
	}
	for _, dir := range filepath.SplitList(search) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the sandbox's PATH (%s)", name, search)
}

func (runner) WritePiece(piece Piece, draftName *string) error {
	// A child forked while a program is open for writing would make it "text file busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()

	draft, err := openDraft(piece)
	if err != nil {
		return err
	}
	*draftName = draft.Name()
	_, err = draft.Write(piece.Data)
	if err := errors.Join(err, draft.Close()); err != nil || !piece.Last {
		return err
	}
	if err := os.Chmod(draft.Name(), piece.Mode); err != nil {
		return err
	}
	return os.Rename(draft.Name(), piece.Path)
}

func openDraft(piece Piece) (*os.File, error) {
	if piece.Draft != "" {
		return os.OpenFile(piece.Draft, os.O_WRONLY|os.O_APPEND, 0)
	}
	dir := filepath.Dir(piece.Path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, ".draft")
}

func (runner) ReadFile(path string, data *[]byte) (err error) {
	*data, err = os.ReadFile(path)
	return err
}

func (r runner) Listen(address string, _ *bool) error {
	listener, err := net.Listen("tcp4", address)
	if err != nil {
		return err
	}
	defer listener.Close()
	return r.handOver(listener.(*net.TCPListener))
}

func (r runner) Dial(address string, _ *bool) error {
	conn, err := net.Dial("tcp4", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	return r.handOver(conn.(*net.TCPConn))
}

func (r runner) handOver(conn syscall.Conn) error {
	socket, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var sendErr error
	err = socket.Control(func(fd uintptr) {
		_, _, sendErr = r.handover.WriteMsgUnix([]byte{0}, unix.UnixRights(int(fd)), nil)
	})
	return errors.Join(err, sendErr)
}
