package config

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Fleet says what this machine lets the others do, and names a NATS cluster that serves instead of a hub.
type Fleet struct {
	AllowControl Machines `yaml:"allow_control"`
	AllowScreens Machines `yaml:"allow_screens"`
	// ShareActivity adds each agent's latest prompt, call, reply and draft to what every machine sees.
	ShareActivity bool `yaml:"share_activity"`
	// AlertsFrom is the machine that sends the alerts of all.
	AlertsFrom string `yaml:"alerts_from"`

	// URL may be several, with commas.
	URL         string `yaml:"url"`
	Credentials string `yaml:"credentials"`
	CA          string `yaml:"ca"`
	Name        string `yaml:"name"`
}

// Machines are names of a fleet's machines, or AllMachines.
type Machines []string

// AllMachines stands for every machine, and so is the name of none.
const AllMachines = "all"

// Has reports whether the list includes a machine.
func (m Machines) Has(name string) bool {
	return slices.ContainsFunc(m, func(item string) bool { return strings.EqualFold(item, AllMachines) || strings.EqualFold(item, name) })
}

const longestMachineName = 63

// IsMachineName reports whether a name is fit to be one part of a NATS subject, and the HOST of HOST/AGENT.
func IsMachineName(name string) bool {
	const first = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return name != "" && len(name) <= longestMachineName && strings.IndexByte(first, name[0]) >= 0 &&
		strings.Trim(name, first+"-_") == "" && !strings.EqualFold(name, AllMachines)
}

// MachineNameRule says what IsMachineName accepts.
const MachineNameRule = "up to 63 letters, digits, - and _, starting with a letter or a digit, and not 'all'"

func (f *Fleet) validate(dirs Dirs) error {
	for key, list := range map[string]Machines{"fleet.allow_control": f.AllowControl, "fleet.allow_screens": f.AllowScreens} {
		for i, name := range list {
			if !IsMachineName(name) && !strings.EqualFold(name, AllMachines) {
				return Invalid(fmt.Sprintf("%s[%d]", key, i), "expected a machine's name as 'agentwatch status --fleet' shows it, or all")
			}
		}
	}
	for key, name := range map[string]string{"fleet.alerts_from": f.AlertsFrom, "fleet.name": f.Name} {
		if name != "" && !IsMachineName(name) {
			return Invalid(key, "expected a machine's name: %s", MachineNameRule)
		}
	}
	if err := cmp.Or(resolvePath(&f.Credentials, "fleet.credentials", dirs), resolvePath(&f.CA, "fleet.ca", dirs)); err != nil {
		return err
	}
	switch {
	case f.URL == "" && cmp.Or(f.Credentials, f.CA, f.Name) != "":
		return Invalid("fleet.url", "is missing; credentials, ca and name are for a NATS cluster, so add its URL or remove them")
	case f.URL == "":
		return nil
	case f.Credentials == "":
		return Invalid("fleet.credentials", "is missing; give the path of this machine's NATS credentials file")
	case f.Name == "":
		return Invalid("fleet.name", "is missing; give the name under which this machine's credentials may publish")
	}
	for address := range strings.SplitSeq(f.URL, ",") {
		parsed, err := url.Parse(strings.TrimSpace(address))
		if err != nil || parsed.Hostname() == "" || parsed.User != nil || parsed.Scheme != "tls" && parsed.Scheme != "nats" {
			return Invalid("fleet.url", "expected tls://HOST:PORT with no user or password, or several with commas")
		}
	}
	return nil
}
