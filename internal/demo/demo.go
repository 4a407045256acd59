// Package demo stages recorded agents in a private tmux and a scratch home, and watches them with a daemon of its own.
package demo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/demo/player"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/tmux"
	"agentwatch/internal/text/shell"
	"agentwatch/internal/watch"
)

const (
	socketName = "tmux.sock"
	// longestParent keeps the daemon's socket inside the folder, which a longer path would not fit.
	longestParent = 28

	startPatience = 60 * time.Second
	pollEvery     = 25 * time.Millisecond

	settings = "alerts: []\n"
)

// Demo is a running demo.
type Demo struct {
	// home holds all of its files, and self is this program's file.
	home, self string
	server     tmux.Server
	janitor    *janitor
	stopDaemon func()
}

// Start returns when the daemon knows all the agents. It moves this process into the demo's environment for good, so
// that no later code can reach the user's files or agents by a variable.
func Start(ctx context.Context, version, build string) (*Demo, error) {
	if !tmux.Installed() {
		return nil, errors.New("the demo needs tmux 3.2 or newer; install it with 'brew install tmux' or 'sudo apt install tmux'")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find this program's file, which plays the agents: %w", err)
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil || len(parent) > longestParent || strings.Contains(parent, ":") {
		parent = "/tmp"
	}
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !describesTerminal(variable) })
	janitor, home, err := hireJanitor(parent, kept)
	if err != nil {
		return nil, err
	}
	d := &Demo{home: home, self: self, server: tmux.Server{Socket: filepath.Join(home, socketName), Timeout: startPatience}, janitor: janitor, stopDaemon: func() {}}
	os.Clearenv()
	for _, variable := range slices.Concat(kept, d.environment()) {
		name, value, _ := strings.Cut(variable, "=")
		_ = os.Setenv(name, value) // it has been a variable before
	}
	if err := d.start(ctx, version, build); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// describesTerminal picks the variables that are needed to draw and to find tmux.
func describesTerminal(variable string) bool {
	return slices.ContainsFunc([]string{
		"PATH=", "TZ=", "LANG=", "LC_", "LOCPATH=", "LOCALE_ARCHIVE=", "LD_LIBRARY_PATH=", "TERM", "COLOR", "NO_COLOR=", "CLICOLOR", "COLUMNS=",
	}, func(start string) bool { return strings.HasPrefix(variable, start) })
}

// environment points any agentwatch command at the demo.
func (d *Demo) environment() []string {
	return []string{"HOME=" + d.home, watch.DemoVariable + "=" + d.home, "AGENTWATCH_TMUX_SOCKET=" + d.server.Socket}
}

// Command is the start of a shell command that runs agentwatch on the demo.
func (d *Demo) Command() string {
	return `env -i PATH="$PATH" TERM="$TERM" LANG="$LANG" ` + shell.Join(append(d.environment(), d.self))
}

func (d *Demo) start(outer context.Context, version, build string) error {
	ctx, cancel := context.WithTimeoutCause(outer, startPatience, errors.New("the demo did not start within a minute"))
	defer cancel()
	roles, err := player.Roles()
	if err != nil {
		return err
	}
	dirs, err := config.FindDirs(os.Getenv)
	if err != nil {
		return err
	}
	if err := d.furnish(dirs, roles); err != nil {
		return fmt.Errorf("cannot write the demo's files: %w", err)
	}
	if err := d.raiseCurtain(ctx, roles); err != nil {
		return err
	}
	if err := d.inventDay(ctx, dirs); err != nil {
		return err
	}

	watching, stop := context.WithCancel(context.WithoutCancel(outer))
	ended := make(chan struct{})
	d.stopDaemon = func() { stop(); <-ended }
	ctx, fail := context.WithCancelCause(ctx)
	go func() {
		defer close(ended)
		fail(daemon.Run(watching, daemon.Options{Dirs: dirs, Sockets: []string{d.server.Socket}, Getenv: os.Getenv, Version: version, Build: build}))
	}()
	client := api.NewClient(dirs.State)
	return await(ctx, func() bool {
		list, _ := client.Agents(ctx) // it fails until the daemon listens
		return len(list.Agents) == len(roles) && !slices.ContainsFunc(list.Agents, func(a agent.Agent) bool { return a.CostUSD == nil })
	})
}

func await(ctx context.Context, holds func() bool) error {
	for !holds() {
		if !pause.For(ctx, pollEvery) {
			return context.Cause(ctx)
		}
	}
	return nil
}

// furnish writes the config, the projects and the logs of earlier days.
func (d *Demo) furnish(dirs config.Dirs, roles []*player.Role) error {
	err := errors.Join(writeFile(dirs.File(), settings), player.WriteHistory(d.home, roles, time.Now()))
	for _, role := range roles {
		err = errors.Join(err, writeFile(filepath.Join(role.Dir(d.home), ".git", "HEAD"), "ref: refs/heads/"+role.Branch+"\n"))
	}
	return err
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// Close ends the demo, and removes all that it has made.
func (d *Demo) Close() {
	d.stopDaemon()
	d.janitor.dismiss()
	// In case it was the janitor that someone killed.
	_ = d.server.Run(context.Background(), []string{"kill-server"})
	_ = os.RemoveAll(d.home)
}
