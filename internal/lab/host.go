package lab

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"agentwatch/internal/lab/sandbox"
)

const (
	product = "agentwatch"
	// Bin is first on the lab's PATH: the place for a test's own scripts, and for agentwatch.
	Bin = Home + "/.local/bin"
	// Ccusage is the rival that `make bench` fetches.
	Ccusage = agentsInside + "/ccusage/native"

	toolsVariable = "AGENTWATCH_TOOLS"
	agentsInside  = "/opt/agents"
	agentsBin     = agentsInside + "/node_modules/.bin"
)

// hostPrograms returns what a lab needs of the host beyond its system folders, and the lab's PATH.
func hostPrograms(t testing.TB, agents string) (mounts []sandbox.Mount, searchPath string) {
	t.Helper()
	dirs := []string{Bin, agentsBin}
	show := func(host, inside string) {
		if resolved, err := filepath.EvalSymlinks(host); err == nil {
			mounts = append(mounts, sandbox.Mount{Host: resolved, Inside: inside})
		}
	}
	tools, err := toolsDir()
	if err != nil {
		t.Fatal(err)
	}
	show(filepath.Join(tools, agents), agentsInside)

	// A version manager keeps its programs in the user's home, with their libraries beside them.
	for _, name := range []string{"tmux", "node"} {
		program, err := exec.LookPath(name)
		if err == nil {
			program, err = filepath.EvalSymlinks(program)
		}
		if err != nil || strings.HasPrefix(program, "/usr/") {
			continue
		}
		prefix := "/opt/" + name
		show(program, prefix+"/bin/"+name)
		show(filepath.Join(filepath.Dir(program), "..", "lib"), prefix+"/lib")
		show(filepath.Join(filepath.Dir(program), "..", "share", "terminfo"), prefix+"/share/terminfo")
		dirs = append(dirs, prefix+"/bin")
	}
	return mounts, strings.Join(append(dirs, "/usr/local/bin", "/usr/bin", "/bin"), ":")
}

// toolsDir is the folder that `make tools` fills.
func toolsDir() (string, error) {
	dir := os.Getenv(toolsVariable)
	if filepath.IsAbs(dir) {
		return dir, nil
	}
	if dir == "" {
		dir = ".tools"
	}
	root, err := moduleRoot()
	return filepath.Join(root, dir), err
}

var moduleRoot = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above the working directory: run lab tests inside the repository")
})

// Require skips the test unless the lab can run each of these programs.
func (l *Lab) Require(programs ...string) {
	l.t.Helper()
	for _, program := range programs {
		if l.Run("sh", "-c", `command -v "$0"`, program).Code != 0 {
			Skip(l.t, "%s is not installed; `make tools` fetches what the tests need", program)
		}
	}
}

// Agentwatch runs the product inside, where the pids that tmux reports are valid.
func (l *Lab) Agentwatch(args ...string) Result {
	l.t.Helper()
	return l.Run(append([]string{product}, args...)...)
}

// InstallAgentwatch puts the product on the lab's PATH. Agentwatch, Run and Exec see to that
// themselves; call it before a pane, a hook or a key binding is to run the product.
func (l *Lab) InstallAgentwatch() {
	l.t.Helper()
	binary, err := buildProduct()
	l.check(err)
	l.install.Do(func() {
		l.check(l.box.WriteFile(sandbox.File{Path: Bin + "/" + product, Data: binary, Mode: 0o755}))
	})
}

// buildProduct builds once for each test binary. The result stays in memory, as no test is the last.
var buildProduct = sync.OnceValues(func() ([]byte, error) {
	root, err := moduleRoot()
	if err != nil {
		return nil, err
	}
	// go test reuses a result until something that the test itself opened has changed.
	for _, sources := range []string{"cmd", "internal"} {
		err := filepath.WalkDir(filepath.Join(root, sources), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			return nil, err
		}
	}
	dir, err := os.MkdirTemp("", product)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, product)
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/"+product)
	build.Dir = root
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building %s: %w\n%s", product, err, output)
	}
	return os.ReadFile(binary)
})
