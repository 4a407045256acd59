package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RuleFile is one of the user's files of risk rules. Problem says why it could not be read, and then it has no Text.
type RuleFile struct {
	Path    string
	Text    []byte
	Problem string
}

// RiskRules is the folder of the user's rules about what a tool destroys.
func (d Dirs) RiskRules() string { return filepath.Join(d.Config, "risk-rules") }

// ReadRiskRules reads the files in that folder, in the order of their names, without parsing them.
func ReadRiskRules(dirs Dirs) (files []RuleFile) {
	entries, err := os.ReadDir(dirs.RiskRules())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []RuleFile{{Path: dirs.RiskRules(), Problem: "cannot be read; make it a readable folder, or remove it"}}
	}
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		// Editors keep locks and backups under names that start with a dot.
		if extension != ".yaml" && extension != ".yml" || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		files = append(files, readRuleFile(filepath.Join(dirs.RiskRules(), entry.Name())))
	}
	return files
}

// maxRuleFileBytes holds about a thousand rules.
const maxRuleFileBytes = 256 << 10

func readRuleFile(path string) RuleFile {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxRuleFileBytes) {
		return RuleFile{Path: path, Problem: "rules are a regular file of at most 256 KiB; split it, or move it away"}
	}
	text, err := readAtMost(path, maxRuleFileBytes)
	if err != nil {
		return RuleFile{Path: path, Problem: "cannot be read; make it readable, or move it away"}
	}
	return RuleFile{Path: path, Text: text}
}
