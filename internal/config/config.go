package config

import (
	"cmp"
	"path/filepath"
	"time"
)

// Config is config.yaml. A section's defaults go in Default, and its rules in validate.
type Config struct {
	Security  *bool     `yaml:"security"` // see ChecksSecurity and SamplesConnections
	Theme     string    `yaml:"theme"`
	Service   Service   `yaml:"service"`
	Alerts    []Alert   `yaml:"alerts"` // nil when the key is absent, which is not the same as an empty list
	AgentsMay AgentsMay `yaml:"agents_may"`
	Team      Team      `yaml:"team"`
	Metrics   Metrics   `yaml:"metrics"`
	Fleet     Fleet     `yaml:"fleet"`
	Prices    Prices    `yaml:"prices"`
	Budget    Budget    `yaml:"budget"`
	Web       Web       `yaml:"web"`
	Retention Retention `yaml:"retention"`

	Checks map[string]Check `yaml:"checks"`
	Allow  Allow            `yaml:"allow"`

	// UnprovedKeys lists the programs that may be typed into although their keys were not tried.
	UnprovedKeys []string `yaml:"unproved_keys"`

	// RiskRules are the files beside the config that Load found.
	RiskRules []RuleFile `yaml:"-"`
}

// ChecksSecurity reports whether the security checks run on logs. They do unless the config says `security: false`.
func (c *Config) ChecksSecurity() bool { return c.Security == nil || *c.Security }

// SamplesConnections reports whether agents' connections are checked too. That asks a resolver, so it needs
// `security: true`.
func (c *Config) SamplesConnections() bool { return c.Security != nil && *c.Security }

// Service holds the daemon's settings.
type Service struct {
	Debug Debug `yaml:"debug"`
}

// Debug makes the daemon keep what it saw.
type Debug struct {
	Enabled         bool   `yaml:"enabled"`
	CaptureDir      string `yaml:"capture_dir"`
	LogStateChanges bool   `yaml:"log_state_changes"`
	LogDetections   bool   `yaml:"log_detections"`
}

// AgentsMay says what a watched agent may do to another.
type AgentsMay struct {
	Send   bool `yaml:"send"`
	Answer bool `yaml:"answer"`
}

// Team says when a team's lead is told who waits and who idles.
type Team struct {
	Enabled       bool          `yaml:"enabled"`
	Grace         time.Duration `yaml:"grace"`
	NudgeEvery    time.Duration `yaml:"nudge_every"`
	IdleThreshold time.Duration `yaml:"idle_threshold"`
}

// Default is the config of a user who has written none.
func Default(dirs Dirs) Config {
	return Config{
		Retention: Retention{EventDays: 30, Events: 100_000},
		Web:       Web{Listen: DefaultWebAddress},
		Theme:     "agent",
		Service:   Service{Debug: Debug{CaptureDir: filepath.Join(dirs.Cache, "captures"), LogStateChanges: true}},
		Team:      Team{Grace: 25 * time.Second, NudgeEvery: 5 * time.Minute, IdleThreshold: 15 * time.Minute},
	}
}

// validate checks what types cannot, and expands paths. It reports a wrong value with Invalid.
func (c *Config) validate(dirs Dirs) error {
	for i := range c.Alerts {
		if err := c.Alerts[i].validate(AlertKey(i), dirs); err != nil {
			return err
		}
	}
	return cmp.Or(
		resolvePath(&c.Service.Debug.CaptureDir, "service.debug.capture_dir", dirs),
		c.Retention.validate(), c.Web.validate(dirs), c.Allow.validate(), c.Fleet.validate(dirs), c.Prices.validate(),
	)
}
