package history

import (
	"maps"
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/judge/check/catalog"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/judge/score"
	"agentwatch/internal/program"
)

// Rules say how logs are reviewed.
type Rules struct {
	Health, Security bool // the kinds of check to run
	Connections      bool // the daemon also samples connections for the security checks
	Options          check.Options
	Prices           *cost.Table
	// Problems are those of the files of risk rules that are left out.
	Problems []error
}

// NewRules follows the config. home is the user's home folder.
func NewRules(settings config.Config, home string) Rules {
	own, problems := LoadRiskRules(settings.RiskRules)
	options := check.Options{
		Home: home, Agents: program.Footprints, SelfCompacting: program.SelfCompacting,
		Allow: check.Allow(settings.Allow), Tuning: map[string]check.Tuning{}, Rules: own,
	}
	for name, tuned := range settings.Checks {
		options.Tuning[name] = check.Tuning{
			Disabled: tuned.Enabled != nil && !*tuned.Enabled, MaxSeverity: tuned.MaxSeverity, Settings: tuned.Settings,
		}
	}
	return Rules{
		Health: true, Security: settings.ChecksSecurity(), Connections: settings.SamplesConnections(),
		Options: options, Prices: Prices(settings.Prices), Problems: problems,
	}
}

// Checks lists the checks of the chosen kinds, disabled ones too.
func (r Rules) Checks() []*check.Check {
	return slices.DeleteFunc(catalog.All(), func(c *check.Check) bool {
		return c.Kind() == agent.KindHealth && !r.Health || c.Kind() == agent.KindSecurity && !r.Security
	})
}

// KnownChecksAndTheme is the config.Rule that holds a config to the checks and themes that exist.
func KnownChecksAndTheme(settings config.Config) error {
	if _, known := score.ThemeNamed(settings.Theme); !known {
		return config.Invalid("theme", "unknown theme; 'agentwatch themes' lists them")
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Checks)) {
		all := catalog.All()
		i := slices.IndexFunc(all, func(c *check.Check) bool { return c.Name == name })
		if i < 0 {
			return config.Invalid("checks."+name, "unknown check; 'agentwatch checks --security' lists them")
		}
		tuned := settings.Checks[name].Settings
		for _, setting := range slices.Sorted(maps.Keys(tuned)) {
			if err := validateSetting(all[i], setting, tuned[setting]); err != nil {
				return err
			}
		}
	}
	return nil
}

func validateSetting(c *check.Check, name string, value int) error {
	key := "checks." + c.Name + ".settings." + name
	var known []string
	for _, setting := range c.Settings {
		switch {
		case setting.Name != name:
			known = append(known, setting.Name)
		case value < setting.Min || value > setting.Max:
			return config.Invalid(key, "expected a number from %d to %d", setting.Min, setting.Max)
		default:
			return nil
		}
	}
	if len(known) == 0 {
		return config.Invalid(key, "this check has no settings; use enabled or max_severity")
	}
	return config.Invalid(key, "unknown setting; this check has %s", strings.Join(known, ", "))
}
