package cli

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
)

// sourceVersion is raised for each release. It is all that a build knows if Go does not ask git.
const sourceVersion = "v0.1.0"

// release is set by the linker, for `make dist VERSION=...`.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return VersionOf(info)
	}
	return sourceVersion
}

// VersionOf gives a build's version: its commit's tag, or else the sources' version with the commit's time and hash.
func VersionOf(info *debug.BuildInfo) string {
	git := map[string]string{}
	for _, setting := range info.Settings {
		git[setting.Key] = setting.Value
	}
	commit := fmt.Sprintf("%.12s", git["vcs.revision"])
	switch tag := info.Main.Version; {
	case commit == "":
		return sourceVersion
	case strings.HasPrefix(tag, "v") && !strings.Contains(tag, commit): // without a tag, Go makes one up from the commit
		return tag
	}
	exact := sourceVersion + "+" + strings.NewReplacer("-", "", "T", "", ":", "", "Z", "").Replace(git["vcs.time"]) + "." + commit
	if git["vcs.modified"] == "true" {
		exact += ".dirty"
	}
	return exact
}

// buildStamp changes with the binary, and so with the checks in it, also between two builds of one version.
func buildStamp() string {
	path, _ := os.Executable() // without it, the version must do
	info, err := os.Stat(path)
	if err != nil {
		return version()
	}
	return fmt.Sprintf("%s %d %d", version(), info.Size(), info.ModTime().Unix())
}
