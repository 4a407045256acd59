package health

import (
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
)

var (
	pressureWarn = check.Setting{Name: "percent", Default: 70, Min: 1, Max: 100, Doc: "How full the window is at medium"}
	pressureHigh = check.Setting{Name: "high_percent", Default: 85, Min: 1, Max: 100, Doc: "How full it is at high"}
)

var contextPressure = &check.Check{
	Name:        "context_pressure",
	Category:    agent.CategoryContext,
	Description: "The context window is filling up.",
	Details: "Medium at 70% and high at 85%, by the input of the latest response. It stays low for a program that " +
		"compacts by itself, where a full window is routine. It is silent unless the size of the window is " +
		"known, and it ends when the conversation is compacted or shrinks.",
	Advice:   "Compact the conversation, or start a fresh session with a short summary of where things stand.",
	Settings: []check.Setting{pressureWarn, pressureHigh},
	Watch: func(pass *check.Pass) check.Handlers {
		return check.Handlers{
			Context:    func(used, window int64) { judgePressure(pass, used, window) },
			Compaction: func(agent.Compaction) { pass.ResolveAll() },
		}
	},
}

func judgePressure(pass *check.Pass, used, window int64) {
	if window == 0 {
		pass.ResolveAll()
		return
	}
	percent := int(min(100*used/window, 100))
	severity := agent.SeverityMedium
	switch {
	case percent >= pass.Setting(pressureHigh):
		severity = agent.SeverityHigh
	case percent < pass.Setting(pressureWarn):
		pass.ResolveAll()
		return
	}
	advice := ""
	if pass.CompactsItself() {
		severity, advice = agent.SeverityLow, "It will compact by itself. To choose what is kept, compact at a good stopping point."
	}
	pass.Report(check.Report{Severity: severity, Advice: advice,
		Message: check.Say("The context window is %d%% full (%dk of %dk tokens).", percent, used/1000, window/1000)})
}
