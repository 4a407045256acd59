package harness

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/shell"

	"agentwatch/internal/text"
)

const (
	envFile = "harness.env"

	thresholdKey  = "LEAD_NUDGE_THRESHOLD_S"
	contextDirKey = "CONTEXT_DIR"
	projectKey    = "HARNESS_PROJECT"
)

// inherited are the only variables of the lead that harness.env can refer to.
var inherited = []string{thresholdKey, contextDirKey, projectKey, "HOME", "USER", "XDG_STATE_HOME"}

// Settings are what the lead's environment says, or else harness.env.
type Settings struct {
	// IdleThreshold is 0 if neither gives one.
	IdleThreshold time.Duration
	ContextDir    string
	// contextDirNamed is set if the user expects rows there.
	contextDirNamed bool
}

// PauseFile silences the team for as long as it exists.
func (s Settings) PauseFile() string {
	return filepath.Join(filepath.Dir(s.ContextDir), "waiting-agents.paused")
}

// Paused reports whether PauseFile exists.
func (s Settings) Paused() bool {
	_, err := os.Lstat(s.PauseFile())
	return err == nil
}

// VerdictLog is where the harness's users look for verdicts, or "" if no publisher has made its folder.
func (s Settings) VerdictLog() string {
	if info, err := os.Stat(s.ContextDir); err != nil || !info.IsDir() {
		return ""
	}
	return filepath.Join(filepath.Dir(s.ContextDir), "lead-nudge.log")
}

// Settings reads the settings of a lead with this environment. A wrong value is a problem, and the next source counts.
func (p Project) Settings(getenv func(string) string, home string) (settings Settings, problems []error) {
	home = cmp.Or(getenv("HOME"), home)
	path, file, problems := p.readEnvFile(func(name string) string {
		switch {
		case name == "HOME":
			return home
		case slices.Contains(inherited, name):
			return getenv(name)
		}
		return ""
	})
	for _, source := range []struct{ name, value string }{{"the lead's environment", getenv(thresholdKey)}, {path, file[thresholdKey]}} {
		if source.value == "" || settings.IdleThreshold > 0 {
			continue
		}
		const year = 365 * 24 * 3600
		if seconds, err := strconv.ParseFloat(strings.TrimSpace(source.value), 64); err == nil && seconds > 0 {
			settings.IdleThreshold = time.Duration(min(seconds, year) * float64(time.Second))
		} else {
			problems = append(problems, fmt.Errorf("%s: %s=%.40q is ignored; give a number of seconds above 0, such as 900", source.name, thresholdKey, source.value))
		}
	}

	dir := cmp.Or(getenv(contextDirKey), file[contextDirKey])
	settings.contextDirNamed = dir != ""
	switch {
	case dir == "":
		dir = filepath.Join(home, ".local/state", cmp.Or(getenv(projectKey), file[projectKey], filepath.Base(p.Main)), "context")
	case strings.HasPrefix(dir, "~/"):
		dir = filepath.Join(home, dir[1:])
	case !filepath.IsAbs(dir):
		dir = filepath.Join(p.Root, dir)
	}
	settings.ContextDir = filepath.Clean(dir)
	return settings, problems
}

// readEnvFile also looks in the main checkout, since a file that git ignores is in no worktree.
func (p Project) readEnvFile(getenv func(string) string) (path string, values map[string]string, problems []error) {
	for _, dir := range []string{p.Root, p.Main} {
		path = filepath.Join(dir, envFile)
		if data, err := readFile(path); err == nil {
			values, problems = parseEnvFile(path, string(data), getenv)
			return path, values, problems
		} else if !errors.Is(err, fs.ErrNotExist) {
			return path, nil, []error{err}
		}
	}
	return path, nil, nil
}

// parseEnvFile takes the assignments of a file that is meant for a shell, and runs nothing.
func parseEnvFile(path, content string, getenv func(string) string) (values map[string]string, problems []error) {
	assignment := regexp.MustCompile(`^(?:export\s+)?(\w+)\s*=\s*(?:"([^"]*)"(?:#.*)?|'([^']*)'(?:#.*)?|#.*|(.*?));?(?:\s+#.*)?$`)
	values = map[string]string{}
	lookUp := func(name string) string { return cmp.Or(values[name], getenv(name)) }
	for i, line := range strings.Split(content, "\n") {
		parts := assignment.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			continue
		}
		name, literal := parts[1], parts[3]
		value, ok := expand(parts[2]+parts[4], lookUp)
		if ok {
			values[name] = value + literal
		} else if name == thresholdKey || name == contextDirKey || name == projectKey {
			problems = append(problems, fmt.Errorf("%s:%d: %s is ignored, as only a shell can work it out; write its value", path, i+1, name))
		}
	}
	return values, problems
}

// expand refuses what could grow without bound: long values, and the replacement of patterns.
func expand(written string, lookUp func(string) string) (value string, ok bool) {
	const mostBytes = 1024
	if len(written) > mostBytes || replacement().MatchString(written) {
		return "", false
	}
	defer func() { _ = recover() }() // the library panics at forms that it does not know, and ok stays false
	value, err := shell.Expand(written, lookUp)
	return value, err == nil && len(value) <= mostBytes
}

var replacement = text.LazyRegexp(`\$\{[^}:/]*/`)
