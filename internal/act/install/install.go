// Package install puts our hooks into an agent's settings and takes them out again. It changes nothing else there.
package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentwatch/internal/source/hook"
	"agentwatch/internal/source/transcript"
)

// Installer works on the settings of one user.
type Installer struct {
	Places transcript.Places
	// Binary is the absolute path by which the hooks are to call us.
	Binary string
	// Receipts is the folder that remembers what an installation created.
	Receipts string
	DryRun   bool
}

// Choice is what to do about an optional part.
type Choice int

// The zero Choice leaves a part as it is, so that installing again never takes one away.
const (
	Keep Choice = iota
	On
	Off
)

// Parts are the optional parts. One that a program does not offer is ignored.
type Parts struct{ LoopBreaker, StatusLine Choice }

// Install adds what is missing, and brings what is there up to date.
func (in Installer) Install(ctx context.Context, dialect *hook.Dialect, parts Parts) (Status, error) {
	status, err := in.change(ctx, dialect, func(s *settings) error {
		if err := s.addHooks(parts.LoopBreaker); err != nil {
			return err
		}
		return s.setStatusLine(parts.StatusLine)
	})
	if status.Changed && !slices.Contains(status.Notices, dialect.Settings.Notice) {
		status.Notices = append(status.Notices, dialect.Settings.Notice)
	}
	if status.StatusLine && parts.StatusLine == On {
		status.Notices = append(status.Notices, dialect.Settings.StatusLineNotice)
	}
	return status, err
}

// Uninstall takes out everything of ours or, if any part is Off, only those parts.
func (in Installer) Uninstall(ctx context.Context, dialect *hook.Dialect, parts Parts) (Status, error) {
	return in.change(ctx, dialect, func(s *settings) error {
		everything := parts.LoopBreaker != Off && parts.StatusLine != Off
		if everything || parts.StatusLine == Off {
			s.removeStatusLine()
		}
		if everything {
			s.removeHooks()
		} else if parts.LoopBreaker == Off {
			s.removeLoopBreaker()
		}
		return nil
	})
}

// Status says what is installed, and writes nothing.
func (in Installer) Status(ctx context.Context, dialect *hook.Dialect) (Status, error) {
	return in.change(ctx, dialect, func(*settings) error { return nil })
}

const (
	// patience is how long a change waits for its turn and tries again, with a pause between two tries.
	patience   = 10 * time.Second
	retryEvery = 20 * time.Millisecond
)

// errOvertaken says that another program wrote the file after we had read it.
var errOvertaken = errors.New("another program keeps changing it; try again in a moment")

func (in Installer) change(ctx context.Context, dialect *hook.Dialect, edit func(*settings) error) (Status, error) {
	path := dialect.Settings.File(in.Places)
	planned, err := in.plan(ctx, dialect, edit)
	changed := planned.changed()
	// Most runs change nothing, and so need no lock and no folder for it.
	if err == nil && changed && !in.DryRun {
		planned, changed, err = in.apply(ctx, dialect, edit)
	}
	if err != nil {
		err = fmt.Errorf("%s is left as it is: %w", path, err)
		return failedStatus(dialect, path, err), err
	}
	status := planned.status(in.Places)
	status.File, status.Changed = path, changed
	return status, nil
}

// plan is a change that has been made in memory.
type plan struct {
	*settings
	before file
	after  file
}

func (p plan) changed() bool {
	return p.before.exists != p.after.exists || !bytes.Equal(p.before.data, p.after.data)
}

func (in Installer) plan(ctx context.Context, dialect *hook.Dialect, edit func(*settings) error) (plan, error) {
	before, err := readSettled(ctx, dialect.Settings.File(in.Places))
	if err != nil {
		return plan{}, err
	}
	s, err := openSettings(dialect, in.Binary, before, readReceipt(in.Receipts, before.path))
	if err != nil {
		return plan{}, err
	}
	if err := edit(s); err != nil {
		return plan{}, err
	}
	after, err := s.result(before)
	planned := plan{s, before, after}
	if err == nil && planned.changed() {
		err = before.checkReplaceable()
	}
	return planned, err
}

// apply plans and writes, under the lock, until nothing is left to change. It looks again a moment after a write,
// because a program that had read the file just before may have put its own version back.
func (in Installer) apply(ctx context.Context, dialect *hook.Dialect, edit func(*settings) error) (last plan, wrote bool, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errOvertaken)
	defer cancel()
	unlock, err := lockReceipts(ctx, in.Receipts)
	if err != nil {
		return plan{}, false, err
	}
	defer unlock()
	for {
		if last, err = in.plan(ctx, dialect, edit); err != nil || !last.changed() {
			return last, wrote, err
		}
		if ctx.Err() != nil {
			return last, wrote, context.Cause(ctx)
		}
		if err = last.write(in.Receipts); err != nil && !errors.Is(err, errOvertaken) {
			return last, wrote, err
		}
		wrote = wrote || err == nil
		time.Sleep(retryEvery)
	}
}

// write saves the receipt before the settings and removes it after them, so that no crash leaves it missing.
func (p plan) write(receipts string) error {
	if p.hasOurs() {
		if err := p.receipt.save(receipts); err != nil {
			return err
		}
	}
	err := p.before.replaceWith(p.after)
	if err == nil && !p.hasOurs() {
		p.receipt.discard(receipts)
	}
	return err
}
