package history

import (
	"fmt"

	"agentwatch/internal/config"
	"agentwatch/internal/judge/harm"
)

// RiskRulesSource is the source of a problem with one of the user's files of risk rules.
const RiskRulesSource = "risk-rules"

// LoadRiskRules gives the rules of the files that are in order, or nil, and a problem for each other file.
func LoadRiskRules(files []config.RuleFile) (rules *harm.Rules, problems []error) {
	var readable []harm.File
	for _, file := range files {
		if file.Problem != "" {
			problems = append(problems, &harm.FileError{File: file.Path, Problem: file.Problem})
		} else {
			readable = append(readable, harm.File{Name: file.Path, Data: file.Text})
		}
	}
	rules, faults := harm.Load(readable)
	problems = append(problems, faults...)
	for i, problem := range problems {
		problems[i] = fmt.Errorf("risk rules left out: %w", problem)
	}
	return rules, problems
}
