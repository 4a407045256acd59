package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// rowFile takes a number in quotes too, as a shell script writes it.
type rowFile struct {
	Agent       string      `json:"agent"`
	Time        string      `json:"ts"`
	Activity    string      `json:"activity"`
	IdleSeconds json.Number `json:"idle_s"`
	Context     struct {
		RemainingPercent json.Number `json:"remaining_pct"`
	} `json:"context"`
}

// Rows reads the rows that were written after a time; those of past sessions pile up. No publisher is needed, so a
// missing folder is a problem only if the user has named it.
func (s Settings) Rows(after time.Time) (rows []agent.ContextRow, problems []error) {
	entries, err := os.ReadDir(s.ContextDir)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && s.contextDirNamed:
		return nil, []error{fmt.Errorf("context dir missing: %s; correct or remove %s", s.ContextDir, contextDirKey)}
	case err != nil && !missing:
		return nil, []error{fmt.Errorf("cannot read the context rows: %w", err)}
	}
	for _, entry := range entries {
		path := filepath.Join(s.ContextDir, entry.Name())
		if !strings.HasSuffix(path, ".json") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if info, err := os.Stat(path); err != nil || info.ModTime().Before(after) {
			continue
		}
		if row, err := readRow(path); err == nil {
			rows = append(rows, row)
		} else if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	return rows, problems
}

func readRow(path string) (row agent.ContextRow, err error) {
	data, err := readFile(path)
	if err != nil || len(data) == 0 { // it is being written in place
		return row, err
	}
	if row, err = parseRow(data); err != nil {
		err = fmt.Errorf("the context row %s is ignored; %w", path, err)
	}
	return row, err
}

func parseRow(data []byte) (row agent.ContextRow, err error) {
	var file rowFile
	if json.Unmarshal(data, &file) != nil {
		return row, errors.New("write one JSON object, with numbers for idle_s and remaining_pct")
	}
	row = agent.ContextRow{Name: Name(file.Agent), Time: parseTime(file.Time), State: agent.Unknown}
	if row.Name == "" || row.Time.IsZero() {
		return row, errors.New(`give it an "agent", and a "ts" such as 2026-12-01T09:30:00Z`)
	}
	if state := agent.State(strings.ToLower(strings.TrimSpace(file.Activity))); state == agent.Idle || state == agent.Working {
		row.State = state
	}
	const mostSeconds = 1e9
	if seconds, err := file.IdleSeconds.Float64(); err == nil && seconds > 0 {
		row.IdleFor = time.Duration(min(seconds, mostSeconds) * float64(time.Second))
	}
	if left, err := file.Context.RemainingPercent.Float64(); err == nil && left >= 0 && left <= 100 {
		row.ContextUsed = new((100 - left) / 100)
	}
	return row, nil
}

// parseTime takes a time without a zone for UTC, which is what publishers write.
func parseTime(stamp string) time.Time {
	stamp = strings.Replace(strings.ToUpper(strings.TrimSpace(stamp)), " ", "T", 1)
	for _, zone := range []string{"Z07:00", "Z0700", "Z07", ""} {
		if at, err := time.Parse("2006-01-02T15:04:05"+zone, stamp); err == nil {
			return at
		}
	}
	return time.Time{}
}
