package doctor

import (
	"agentwatch/internal/config"
	"agentwatch/internal/history"
)

func (x *exam) examineRiskRules() (results []Result) {
	rules, problems := history.LoadRiskRules(config.ReadRiskRules(x.dirs))
	if rules != nil {
		results = append(results, fine("%s of your own, in %s", counted(rules.Count, "risk rule"),
			counted(len(rules.Files), "file")))
	}
	for _, err := range problems {
		results = append(results, problem(Failed, err.Error(), "correct the file, or move it away"))
	}
	return results
}
