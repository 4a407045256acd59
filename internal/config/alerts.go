package config

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
)

// Alert sends some events to one destination.
type Alert struct {
	On          []agent.AlertKind `yaml:"on"` // every kind if absent
	After       time.Duration     `yaml:"after"`
	MinTurn     time.Duration     `yaml:"min_turn"`
	MinSeverity agent.Severity    `yaml:"min_severity"` // high if absent

	Desktop bool     `yaml:"desktop"`
	Tmux    bool     `yaml:"tmux"`
	URL     string   `yaml:"url"`
	Webhook string   `yaml:"webhook"`
	Command []string `yaml:"command"`
}

// AlertsInForce are the user's alerts, or the defaults if the config has no such key.
func (c *Config) AlertsInForce() []Alert {
	if c.Alerts != nil {
		return c.Alerts
	}
	desktop := Alert{On: agent.AlertKinds, MinTurn: time.Minute, MinSeverity: agent.SeverityHigh}
	tmux := desktop
	desktop.Desktop, tmux.Tmux = true, true
	return []Alert{desktop, tmux}
}

// AlertKey names an item of alerts, as errors and logs do.
func AlertKey(index int) string { return fmt.Sprintf("alerts[%d]", index) }

func (a *Alert) validate(key string, dirs Dirs) error {
	if a.On == nil {
		a.On = agent.AlertKinds
	}
	if a.MinSeverity == 0 {
		a.MinSeverity = agent.SeverityHigh
	}
	if len(a.On) == 0 || slices.Contains(a.On, "") {
		return Invalid(key+".on", "is empty or has an empty item; list some kinds, as in [blocked, error], or remove the key for all of them")
	}
	destinations := 0
	for _, given := range []bool{a.Desktop, a.Tmux, a.URL != "", a.Webhook != "", a.Command != nil} {
		if given {
			destinations++
		}
	}
	switch {
	case destinations == 0:
		return Invalid(key, "has no destination; add one of 'desktop: true', 'tmux: true', url, webhook and command, or remove the item")
	case destinations > 1:
		return Invalid(key, "has %d destinations; give each an item of its own", destinations)
	case a.Webhook != "" && !isWebAddress(a.Webhook):
		return Invalid(key+".webhook", "expected an address that starts with https:// or http://; a chat or push URL goes under url")
	case isWebAddress(a.URL):
		return Invalid(key+".url", "expected a service's URL, such as ntfy://ntfy.sh/TOPIC; a web address goes under webhook")
	case a.Command == nil:
		return nil
	case len(a.Command) == 0 || strings.TrimSpace(a.Command[0]) == "":
		return Invalid(key+".command", "names no program; write it as [PROGRAM, ARGUMENT, ...]")
	case !strings.Contains(a.Command[0], "/"):
		return nil // it is looked for on PATH
	}
	return resolvePath(&a.Command[0], key+".command", dirs)
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}
