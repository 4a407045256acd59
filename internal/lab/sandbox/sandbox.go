// Package sandbox gives a test a small Linux machine of its own: new PID, network, mount, IPC and
// host-name namespaces, an ordinary user, and a root folder in memory that shows only the host's
// system programs. Nothing in it outlives the process that started it.
//
// The calling program runs itself twice more: once as PID 1, which builds the file system and reaps
// orphans, and once as the runner, which acts for the caller as the sandbox's user.
package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/rpc"
	"os/exec"
	"sync"
	"time"
)

// The sandbox's only user, and the name of its machine.
const (
	User     = "dev"
	UID      = 1000
	Home     = "/home/dev"
	Hostname = "devbox"
)

// SmallDisk is a file system of 4 MB, for a test to fill.
const SmallDisk = "/small"

// ErrUnavailable means that this system, or this user, cannot make the namespaces.
var ErrUnavailable = errors.New("no Linux namespaces to be had")

// Mount shows a file or folder of the host inside the sandbox, read-only.
type Mount struct {
	Host, Inside string
}

// Command is a program to run inside. It gets Env and no other variable.
type Command struct {
	Args    []string
	Env     []string
	Dir     string
	Stdin   string
	Timeout time.Duration
}

// Result is what a command left. Code is 128 plus the signal for one that was killed.
type Result struct {
	Stdout, Stderr string
	Code           int
	TimedOut       bool
}

// File is a file to write inside.
type File struct {
	Path string
	Data []byte
	Mode fs.FileMode
}

// maxPieceBytes keeps the connection's buffers small. Both ends keep them at their largest size, and each lab is sent
// the whole product.
const maxPieceBytes = 256 << 10

// Piece is a part of a File on its way to the runner.
type Piece struct {
	Path string
	Mode fs.FileMode
	// Draft is the temporary file that has the earlier pieces. It is empty for the first.
	Draft string
	Data  []byte
	Last  bool
}

// Sandbox is a running sandbox. Its methods may be called concurrently.
type Sandbox struct {
	pid1   *exec.Cmd
	runner *rpc.Client

	// The runner hands sockets over on a channel of their own, one at a time.
	handoverLock sync.Mutex
	handover     *net.UnixConn
}

// Run runs a command to its end. A failing command is a Result; one that cannot start, an error.
func (s *Sandbox) Run(command Command) (Result, error) {
	var result Result
	err := s.runner.Call("Runner.Run", command, &result)
	return result, err
}

// WriteFile replaces a file atomically, making the folders above it.
func (s *Sandbox) WriteFile(file File) error {
	piece := Piece{Path: file.Path, Mode: file.Mode}
	for rest := file.Data; !piece.Last; {
		size := min(len(rest), maxPieceBytes)
		piece.Data, rest, piece.Last = rest[:size], rest[size:], size == len(rest)
		var draft string
		if err := s.runner.Call("Runner.WritePiece", piece, &draft); err != nil {
			return err
		}
		piece.Draft = draft
	}
	return nil
}

// ReadFile returns the contents of a file inside.
func (s *Sandbox) ReadFile(path string) ([]byte, error) {
	var data []byte
	err := s.runner.Call("Runner.ReadFile", path, &data)
	return data, err
}

// Listen opens a TCP port on the sandbox's loopback and lets the caller serve it from outside.
func (s *Sandbox) Listen() (net.Listener, error) {
	s.handoverLock.Lock()
	defer s.handoverLock.Unlock()
	if err := s.runner.Call("Runner.Listen", "127.0.0.1:0", new(bool)); err != nil {
		return nil, fmt.Errorf("listening in the sandbox: %w", err)
	}
	socket, err := receiveSocket(s.handover)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileListener(socket)
}

// Dial connects to a TCP address inside, and lets the caller use the connection from outside.
func (s *Sandbox) Dial(address string) (net.Conn, error) {
	s.handoverLock.Lock()
	defer s.handoverLock.Unlock()
	if err := s.runner.Call("Runner.Dial", address, new(bool)); err != nil {
		return nil, fmt.Errorf("connecting in the sandbox: %w", err)
	}
	socket, err := receiveSocket(s.handover)
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileConn(socket)
}

// Close returns once every process of the sandbox has ended.
func (s *Sandbox) Close() {
	_ = s.runner.Close()
	_ = s.handover.Close()
	_ = s.pid1.Process.Kill() // the kernel ends a PID namespace with its first process
	_ = s.pid1.Wait()
}

// FarAddresses look like other machines', but lead to the sandbox itself. They are reserved for documentation.
var FarAddresses = [...]string{"192.0.2.1", "198.51.100.1", "203.0.113.1"}
