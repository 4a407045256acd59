// Package lab runs tests against the real thing: a private tmux server, real agent CLIs and the
// freshly built agentwatch, all in a sandbox whose only network peer is a scripted model.
//
//	l := lab.New(t)
//	claude := l.StartClaude(lab.Options{})
//	claude.Ask("Clean up", model.Call(model.Shell{Command: "rm -rf dist"}))
//	claude.WaitFor(`Do you want to proceed\?`)
//	status := l.Agentwatch("status", "--json")
//
// A method that cannot do its job fails the test. Paths are those inside the sandbox, and a relative
// one starts at Home. See docs/testing.md.
package lab

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentwatch/internal/lab/model"
	"agentwatch/internal/lab/sandbox"
)

const (
	// Home is the scratch home.
	Home = sandbox.Home
	// Project is the folder that panes start in unless told otherwise.
	Project = Home + "/shop"
	// SmallDisk is a file system of 4 MB, for a test to fill.
	SmallDisk = sandbox.SmallDisk
	// Socket is the lab's tmux socket: the default one of the sandbox's user.
	Socket = "/tmp/tmux-1000/default"

	// patience bounds every wait. It only matters to a test that fails, so it allows for a busy machine.
	patience     = 60 * time.Second
	pollInterval = 50 * time.Millisecond
)

// Lab is one sandbox. It ends with its test.
type Lab struct {
	// Model answers the lab's agents.
	Model *model.Server

	t        testing.TB
	box      *sandbox.Sandbox
	env      []string
	modelURL string
	install  sync.Once

	lock  sync.Mutex // guards panes, and the agents' shared settings files
	panes int
}

// New starts an empty lab. The tmux server starts with the first pane.
func New(t testing.TB) *Lab {
	t.Helper()
	return NewWithAgents(t, "agents")
}

// NewWithAgents is New with the npm packages in another folder of the tools, in place of the pinned agents.
func NewWithAgents(t testing.TB, folder string) *Lab {
	t.Helper()
	mounts, searchPath := hostPrograms(t, folder)
	box, err := sandbox.Start(mounts)
	if errors.Is(err, sandbox.ErrUnavailable) {
		Skip(t, "%v; run the tests on Linux, as root or with user namespaces allowed", err)
	}
	if err != nil {
		t.Fatal(err)
	}
	l := &Lab{t: t, box: box, env: []string{
		"HOME=" + Home, "USER=" + sandbox.User, "SHELL=/bin/bash", "LANG=C.UTF-8", "PATH=" + searchPath,
		"TERMINFO_DIRS=/opt/tmux/share/terminfo:", // for a tmux that is not the system's; the empty entry is the usual place
	}}
	t.Cleanup(box.Close)
	l.Model = model.NewServer(func(err error) { t.Error(err) })
	l.modelURL = l.Serve(l.Model)
	l.WriteFile(".bashrc", `PS1='\u@\h:\w\$ '`+"\n")
	l.WriteFile(".tmux.conf", tmuxConfig)
	return l
}

// Skip skips a test that this machine cannot run. With CI=true it fails the test instead, so that a
// green run always means that everything ran.
func Skip(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("no test may skip with CI=true: "+format, args...)
	}
	t.Skipf(format, args...)
}

// ModelURL is where the lab's programs reach Model.
func (l *Lab) ModelURL() string { return l.modelURL }

// Listen opens a port on the sandbox's loopback, whose connections the test accepts.
func (l *Lab) Listen() net.Listener {
	l.t.Helper()
	listener, err := l.box.Listen()
	l.check(err)
	return listener
}

// Serve serves a handler of the test on the sandbox's loopback, and returns its URL there.
func (l *Lab) Serve(handler http.Handler) string {
	l.t.Helper()
	listener := l.Listen()
	server := &http.Server{Handler: handler}
	go func() { _ = server.Serve(listener) }()
	l.t.Cleanup(func() { _ = server.Close() })
	return "http://" + listener.Addr().String()
}

// Result is what a command left: its Stdout, Stderr and exit Code.
type Result = sandbox.Result

// Command is a command with more than arguments.
type Command struct {
	Args []string
	// Env adds NAME=value pairs to the lab's few variables, or replaces them.
	Env []string
	// Dir is Home by default.
	Dir   string
	Stdin string
}

// Exec runs a command inside, as the lab's user, and waits for it. It may exit with any code.
func (l *Lab) Exec(command Command) Result {
	l.t.Helper()
	if len(command.Args) > 0 && command.Args[0] == product {
		l.InstallAgentwatch()
	}
	result, err := l.box.Run(sandbox.Command{
		Args:    command.Args,
		Env:     slices.Concat(l.env, command.Env),
		Dir:     inside(command.Dir),
		Stdin:   command.Stdin,
		Timeout: patience,
	})
	l.check(err)
	if result.TimedOut {
		l.t.Fatalf("%q did not end within %v\n%s%s", command.Args, patience, result.Stdout, result.Stderr)
	}
	return result
}

// Run is Exec with only arguments.
func (l *Lab) Run(args ...string) Result {
	l.t.Helper()
	return l.Exec(Command{Args: args})
}

// Must runs a command that has to succeed, and returns its output without the last line end.
func (l *Lab) Must(args ...string) string {
	l.t.Helper()
	return strings.TrimSuffix(l.output(Command{Args: args}), "\n")
}

func (l *Lab) output(command Command) string {
	l.t.Helper()
	result := l.Exec(command)
	if result.Code != 0 {
		l.t.Fatalf("%q exited with %d\n%s%s", command.Args, result.Code, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// WriteFile writes a file inside, making the folders above it. A script (#!) is made executable.
func (l *Lab) WriteFile(name, content string) {
	l.t.Helper()
	file := sandbox.File{Path: inside(name), Data: []byte(content), Mode: 0o644}
	if strings.HasPrefix(content, "#!") {
		file.Mode = 0o755
	}
	l.check(l.box.WriteFile(file))
}

// ReadFile returns a file's contents.
func (l *Lab) ReadFile(name string) string {
	l.t.Helper()
	data, err := l.box.ReadFile(inside(name))
	l.check(err)
	return string(data)
}

// Exists reports whether there is a file or folder of that name.
func (l *Lab) Exists(name string) bool {
	l.t.Helper()
	return l.Run("test", "-e", inside(name)).Code == 0
}

// Eventually repeats check until it returns nil, and fails with its last error if it never does.
func (l *Lab) Eventually(check func() error) {
	l.t.Helper()
	deadline := time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			l.t.Fatalf("after %v: %v", patience, err)
		}
		time.Sleep(pollInterval)
	}
}

// WaitUntil waits for a condition, such as a gate's Reached.
func (l *Lab) WaitUntil(what string, condition func() bool) {
	l.t.Helper()
	l.Eventually(func() error {
		if !condition() {
			return fmt.Errorf("still waiting until %s", what)
		}
		return nil
	})
}

func (l *Lab) check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

func inside(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(Home, name)
}
