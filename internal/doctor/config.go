package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentwatch/internal/config"
)

func (x *exam) loadConfig() (config.Config, error) {
	if info, err := os.Stat(x.dirs.File()); err == nil && !info.Mode().IsRegular() {
		return config.Config{}, fmt.Errorf("%s is not a regular file; make it one, or remove it", x.dirs.File())
	}
	return x.Config()
}

func (x *exam) examineConfig(context.Context) []Result {
	return append(x.examineConfigFile(), x.examineRiskRules()...)
}

func (x *exam) examineConfigFile() []Result {
	file := x.dirs.File()
	settings, err := x.config()
	if err != nil {
		return []Result{problem(Failed, err.Error(), "correct that line; until then most commands stop with exit code 3")}
	}
	if _, err := os.Stat(file); err != nil {
		return []Result{x.withoutConfig()}
	}
	results := []Result{fine("%s is valid", file)}
	holdsAddress := slices.ContainsFunc(settings.Alerts, func(a config.Alert) bool { return a.URL != "" || a.Webhook != "" })
	switch {
	case openToOthers(file, 0o002):
		results = append(results, Result{Status: Warning, Message: "other users can change it, and so have the daemon run their commands", Fix: chmod("600", file)})
	case holdsAddress && openToOthers(file, 0o004):
		results = append(results, Result{Status: Warning, Message: "other users can read the addresses of your alerts in it", Fix: chmod("600", file)})
	}
	return append(results, x.examineIdleSettings(settings)...)
}

// examineIdleSettings finds the valid settings that do nothing, and have no area of their own.
func (x *exam) examineIdleSettings(settings config.Config) (results []Result) {
	if settings.Budget.IsSet() {
		results = append(results, x.needsDaemon("a budget is set")...)
	}
	if settings.Metrics.Listen != "" {
		results = append(results, x.needsDaemon("metrics.listen is set")...)
	}
	detectors, _ := x.detectors()
	for i, name := range settings.UnprovedKeys {
		if detectors.Find(name) == nil {
			results = append(results, Result{Status: Warning, Message: fmt.Sprintf("unproved_keys[%d] is no known program", i),
				Fix: "give a name from the first column of 'agentwatch detectors list'"})
		}
	}
	return results
}

// withoutConfig looks for a config that was meant to be read, and is not.
func (x *exam) withoutConfig() Result {
	file := x.dirs.File()
	if target, err := os.Readlink(file); err == nil {
		return Result{Status: Warning, Message: file + " is a link to " + target + ", which is gone, so the defaults apply", Fix: "mend the link, or remove it"}
	}
	entries, _ := os.ReadDir(x.dirs.Config) // the folders' area reports a failure
	for _, entry := range entries {
		if slices.Contains([]string{"config.yaml", "config.yml", "config.yaml.txt", "config.json", "config.toml"}, strings.ToLower(entry.Name())) {
			return Result{Status: Warning, Message: filepath.Join(x.dirs.Config, entry.Name()) + " is not read, so the defaults apply",
				Fix: "write it as YAML, and name it config.yaml"}
		}
	}
	return fine("there is no %s, so the defaults apply", file)
}
