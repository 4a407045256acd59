package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"agentwatch/internal/act/install"
	"agentwatch/internal/config"
	"agentwatch/internal/daemon"
	"agentwatch/internal/daemon/service"
	"agentwatch/internal/text"
)

func newDaemonInstallCommand(e *env) *cobra.Command {
	var dryRun bool
	cmd := e.daemonCommand("install", "Start the daemon now and at every login, with systemd or launchd",
		func(ctx context.Context, dirs config.Dirs) error { return e.installDaemon(ctx, dirs, dryRun) })
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the service's file, and change nothing")
	return cmd
}

func (e *env) service(dirs config.Dirs) (service.Service, error) {
	executable, err := install.OwnBinary()
	if err != nil {
		return service.Service{}, err
	}
	return service.New(runtime.GOOS, dirs, append([]string{executable}, daemon.RunArguments(e.sockets())...), e.getenv)
}

func (e *env) installDaemon(ctx context.Context, dirs config.Dirs, dryRun bool) error {
	unit, err := e.service(dirs)
	if err != nil {
		return err
	}
	if dryRun {
		e.remark("this would be written to %s", unit.Path)
		e.printf("%s", unit.Text)
		return nil
	}
	if executable, _ := install.OwnBinary(); install.IsTemporary(executable) {
		return errors.New("'go run' deletes its binary, so a service cannot use it; install agentwatch first")
	}
	if _, err := e.reach().Config(); err != nil {
		return err
	}
	if err := unit.Write(); err != nil {
		return err
	}
	e.printf("Wrote %s\n", text.OneLine(e.tilde(unit.Path)))
	if err := unit.Reachable(ctx); err != nil {
		e.remark("warning: the service is not enabled: %v; run this again in a login session, or use 'agentwatch daemon start'", err)
		return nil
	}
	// One that was started by hand would keep the service's from starting.
	if _, err := daemon.Stop(ctx, dirs.State); err != nil {
		return err
	}
	if err := unit.Activate(ctx); err != nil {
		return fmt.Errorf("%w; no daemon runs now, so use 'agentwatch daemon start'", err)
	}
	status, err := daemon.Await(ctx, dirs)
	if err != nil {
		return err
	}
	e.printf("The daemon runs as process %d, and will start at every login.\n", status.PID)
	return nil
}

func (e *env) uninstallDaemon(ctx context.Context, dirs config.Dirs) error {
	unit, err := e.service(dirs)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(unit.Path); errors.Is(err, os.ErrNotExist) {
		e.printf("The service is not installed.\n")
		return nil
	}
	if err := unit.Deactivate(ctx); err != nil {
		e.remark("warning: %v; if the daemon still runs, 'agentwatch daemon stop' ends it", err)
	}
	if err := unit.Remove(); err != nil {
		return err
	}
	e.printf("Removed %s\n", text.OneLine(e.tilde(unit.Path)))
	return nil
}
