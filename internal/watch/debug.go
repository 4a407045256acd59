package watch

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/config"
	"agentwatch/internal/judge/state"
	"agentwatch/internal/text"
)

const (
	keepCapturesFor = 4 * time.Hour
	mostCaptures    = 200 // a pane
	pruneEvery      = time.Minute
	capturePattern  = "capture_*.txt"
)

// debugLog keeps what the monitor saw, as service.debug asks.
type debugLog struct {
	settings config.Debug
	log      *slog.Logger
	changes  int
	pruned   time.Time
}

func (d *debugLog) detection(s *subject) {
	if d.settings.Enabled && d.settings.LogDetections && s.reading != nil {
		d.log.Info("detection", "pane", s.pane.ID, "program", s.reading.Program, "state", s.reading.State,
			"detail", s.secrets.known.MaskAgain(s.reading.Detail), "confidence", s.reading.Confidence)
	}
}

func (d *debugLog) stateChange(s *Sighting, change *state.Change, now time.Time) {
	if !d.settings.Enabled {
		return
	}
	d.changes++
	path, err := d.saveCapture(s, now)
	if err != nil {
		d.log.Warn("a capture was not saved", "error", err)
	}
	if d.settings.LogStateChanges {
		title := func(word string) string { return strings.ToUpper(word[:1]) + word[1:] }
		d.log.Info(fmt.Sprintf("*** STATE CHANGE #%d *** %s -> %s (detail: %s)", d.changes, title(string(change.From)), title(string(change.To)), s.Agent.Detail),
			"agent", s.Agent.ID, "source", s.Verdict.Source, "capture", path)
	}
	if now.Sub(d.pruned) > pruneEvery {
		d.pruned = now
		pruneCaptures(d.settings.CaptureDir, now)
	}
}

var unsafeInName = text.LazyRegexp(`[^\pL\pN_.-]+`)

func (d *debugLog) saveCapture(s *Sighting, now time.Time) (string, error) {
	if s.Pane == nil || !s.Pane.Captured {
		return "", nil
	}
	dir := filepath.Join(d.settings.CaptureDir, unsafeInName().ReplaceAllString(s.Agent.Address, "_"))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, fmt.Sprintf("capture_%s_%06d.txt", now.UTC().Format("20060102T150405"), d.changes))
	return path, os.WriteFile(path, []byte(s.MaskedScreen()), 0o600)
}

// pruneCaptures removes only our own files, as the folder is the user's choice. What cannot be removed stays.
func pruneCaptures(root string, now time.Time) {
	panes, _ := os.ReadDir(root)
	for _, pane := range panes {
		dir := filepath.Join(root, pane.Name())
		files, _ := os.ReadDir(dir)
		kept, removed := 0, 0
		for _, file := range slices.Backward(files) {
			info, err := file.Info()
			if ours, _ := filepath.Match(capturePattern, file.Name()); !ours || err != nil {
				continue
			}
			if kept < mostCaptures && now.Sub(info.ModTime()) < keepCapturesFor {
				kept++
			} else if os.Remove(filepath.Join(dir, file.Name())) == nil {
				removed++
			}
		}
		if removed > 0 && removed == len(files) {
			_ = os.Remove(dir)
		}
	}
}
