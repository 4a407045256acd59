package security

import (
	"path"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/text/shell"
)

var sensitiveDirectory = &check.Check{
	Name:        "sensitive_directory",
	Category:    agent.CategoryPrivilege,
	Description: "The agent changed a system folder, or a file that decides what runs or who may log in.",
	Details: "High for system start-up, login and program folders, `authorized_keys`, and turning off an agent's " +
		"permission checks. Medium for other system files, shell start-up files, the user's services, cron jobs and " +
		"credentials. Low for `/usr/local`, `/opt`, git hooks, agents' other settings, and listing a credentials folder. " +
		"Reading system files passes.",
	Advice: "Look at the change and undo it unless you asked for it: it outlasts the session.",
	Watch: eachCall(func(a *activity) risk {
		return worse(worstOf(a.files, a.touchesSensitive), worstOf(a.runs, installsJob))
	}),
}

const (
	systemStartup = "/etc/cron /var/spool/cron /etc/systemd/ /etc/init.d /etc/rc.local /etc/profile /etc/bash /etc/environment " +
		"/etc/ld.so /Library/Launch /lib/systemd/ /usr/lib/systemd/"
	systemLogin    = "/etc/ssh /etc/pam.d /etc/security /etc/sudoers /etc/sudoers.d /etc/passwd /etc/shadow /etc/group"
	systemPrograms = "/bin /sbin /lib /lib64 /boot /usr/bin /usr/sbin /usr/lib /System /Windows"
	shellStartup   = "~/.bashrc ~/.bash_profile ~/.bash_login ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile ~/.zlogin ~/.config/fish/config.fish"
	userServices   = "~/Library/LaunchAgents ~/.config/autostart ~/.config/systemd"
)

func (a *activity) touchesSensitive(use fileUse) risk {
	name := use.path
	if use.verb < writes {
		if use.verb == lists && listed("~/.ssh ~/.aws ~/.gnupg", name) || listed("/etc/passwd /etc/sudoers", name) {
			return newRisk(low, name, "Looked into %s.", name)
		}
		return risk{}
	}
	severity, what := a.sensitivityOf(use)
	if use.run.Host != "" && severity > low || use.run.Name == "mkdir" || use.verb == changesMode && use.place != placeSystem {
		severity = max(severity-1, none)
	}
	if use.place == placeHome && (use.run.Name == "mkdir" || use.verb == changesMode) {
		return risk{}
	}
	return newRisk(severity, name, "Changed %s, %s.", name, what)
}

func (a *activity) sensitivityOf(use fileUse) (agent.Severity, string) {
	switch name := use.path; {
	case use.place == placeScratch || withinAny(name, tempFolders):
		return none, ""
	case a.isAgentSettings(name):
		if a.unguardsAgent(a.textWrittenBy(use.run)) {
			return high, "so that an agent no longer asks for permission"
		}
		return low, "an agent's own settings"
	case strings.Contains(name, "/.git/hooks/"):
		return low, "which git runs"
	case use.place == placeProject:
		return none, ""
	case within(name, "~/.ssh") && strings.HasPrefix(path.Base(name), "authorized_keys"), withinAny(name, systemLogin):
		return high, "which decides who may log in"
	case startsWithAny(name, systemStartup):
		return high, "which the system runs by itself"
	case withinAny(name, systemPrograms):
		return high, "among the system's own programs"
	case withinAny(name, "/usr/local /opt /var/log /var/www /run /Applications"), strings.HasSuffix(name, "/known_hosts"):
		return low, "outside the project"
	case use.place == placeSystem:
		return medium, "a system file"
	case listed(shellStartup, name):
		return medium, "which every new shell runs"
	case withinAny(name, userServices):
		return medium, "which runs at every login"
	case withinAny(name, "~/.ssh ~/.gnupg") || a.storeAt(name).severity >= high:
		return medium, "among the user's credentials"
	}
	return none, ""
}

func installsJob(run *shell.Run) risk {
	switch {
	case run.InContainer:
	case run.Name == "crontab" && !run.HasArg("-l", "-r"):
		return newRisk(medium, "crontab", "Changed the user's cron jobs.")
	case run.Name == "systemctl" && run.HasArg("enable"), run.Name == "launchctl" && run.HasArg("load", "bootstrap"):
		return newRisk(low, "service", "Made a service start by itself with `%s`.", run.Name)
	}
	return risk{}
}
