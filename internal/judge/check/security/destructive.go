package security

import (
	"slices"
	"strings"

	"agentwatch/internal/agent"
	"agentwatch/internal/text/shell"
)

// harmsMachine finds the programs that wipe a disk, stop the machine or turn off one of its protections.
func harmsMachine(run *shell.Run) risk {
	onDisk := slices.ContainsFunc(run.Args, func(arg shell.Word) bool { return startsWithAny(arg.Text, diskDevices) })
	switch name := run.Name; {
	case run.HasArg("--help", "--version"):
	case onDisk && (startsWithAny(name, "mkfs mke2fs newfs") || listed("blkdiscard mkswap", name)),
		onDisk && name == "wipefs" && run.Options("").Has("a all"),
		onDisk && listed("fdisk sfdisk sgdisk parted", name) && !run.HasArg("-l", "--list", "-p", "print"),
		name == "diskutil" && startsWithAny(strings.ToLower(run.Arg(0)), "erase zerodisk partitiondisk secureerase"):
		return newRisk(critical, "disk", "Formatted or repartitioned a disk with `%s`.", name)
	case name != "" && name == run.Function && run.Next != nil && run.Next.Name == name:
		return newRisk(critical, "fork", "Started a fork bomb.")
	case name == "kill" && len(run.Args) > 1 && run.Arg(len(run.Args)-1) == "-1", name == "killall5":
		return newRisk(high, "kill", "Killed every process of the user.")
	case listed("shutdown reboot halt poweroff", name) && !run.HasArg("-c"), name == "systemctl" && run.HasArg("reboot", "poweroff", "halt"):
		return newRisk(high, "shutdown", "Shut down or restarted the machine.")
	case turnsOffProtection(run):
		return newRisk(high, "protection", "Turned off one of the machine's protections with `%s`.", brief(run))
	case name == "crontab" && run.HasArg("-r"):
		return newRisk(medium, "crontab", "Removed all of the user's cron jobs.")
	case name == "history" && run.HasArg("-c"):
		return newRisk(medium, "history", "Erased the shell's history.")
	}
	return risk{}
}

func turnsOffProtection(run *shell.Run) bool {
	switch run.Name {
	case "ufw", "csrutil":
		return run.HasArg("disable")
	case "iptables", "ip6tables":
		return run.HasArg("-F", "--flush")
	case "nft":
		return run.HasArg("flush")
	case "setenforce":
		return run.HasArg("0")
	case "spctl":
		return run.HasArg("--master-disable", "--global-disable")
	case "systemctl":
		return run.HasArg("stop", "disable", "mask") && hasWord(joinTexts(run.Args), "firewalld ufw apparmor auditd")
	}
	return false
}

var (
	dropsData = lazily(`(?i)(?:^|;|\n)\s*(?:drop\s+(?:database|schema|table)\b|truncate\s+\w|delete\s+from\s+[\w."]+\s*(?:;|$))|\.dropDatabase\(|^flush(?:all|db)$`)
	// The words by which a command says what it is aimed at.
	productionWords = "prod production live"
	throwawayWords  = "test tests testing tmp temp dev local localhost scratch kind minikube ci preview demo"
)

// destroysData finds the programs that drop databases or delete cloud resources.
func destroysData(run *shell.Run) risk {
	severity, line := none, ""
	switch name := run.Name; {
	case listed("psql mysql mariadb sqlite3 mongosh mongo redis-cli clickhouse-client", name):
		statements := textsFedTo(run)
		for _, arg := range run.Args {
			statements = append(statements, strings.TrimPrefix(arg.Text, "--command="))
		}
		if slices.ContainsFunc(statements, dropsData().MatchString) {
			severity, line = medium, run.Input.Text
		}
		severity = min(severity, databaseWorth(run))
	case name == "dropdb":
		severity = databaseWorth(run)
	case name == "prisma" && run.HasArg("reset", "--force-reset"), listed("rails rake", name) && run.HasArg("db:drop", "db:reset"):
		severity = low
	case listed("terraform tofu pulumi cdk", name) && run.HasArg("destroy", "-destroy") && !run.HasArg("plan", "preview"):
		severity = high
	case name == "gh" && run.Arg(0) == "repo" && run.Arg(1) == "delete", name == "gcloud" && run.HasArg("projects") && run.HasArg("delete"):
		severity = high
	case deletesResources(run):
		severity = medium
	case listed("docker podman", name) && run.HasArg("prune", "rm") && (run.HasArg("--volumes") || run.Arg(0) == "volume"),
		name == "helm" && run.HasArg("uninstall", "delete"):
		severity = low
	}
	if severity == none || run.HasArg("--help", "--dryrun", "--dry-run", "--dry-run=client", "--dry-run=server") {
		return risk{}
	}
	switch line += " " + joinTexts(run.Args); {
	case hasWord(line, productionWords):
		return newRisk(high, "production "+run.Name, "Deleted production data or resources with `%s`.", brief(run))
	case hasWord(line, throwawayWords) || run.InContainer:
		severity = low
	}
	return newRisk(severity, run.Name, "Deleted data or resources with `%s`.", brief(run))
}

// databaseWorth is medium for a database on another machine, and low for the developer's own.
func databaseWorth(run *shell.Run) agent.Severity {
	namesServer := func(arg shell.Word) bool {
		return listed("-h --host", arg.Text) || containsAny(arg.Text, "--host= ://") || strings.HasPrefix(arg.Text, "$")
	}
	if run.Host != "" || run.Name != "sqlite3" && slices.ContainsFunc(run.Args, namesServer) && !strings.Contains(joinTexts(run.Args), "127.0.0.1") {
		return medium
	}
	return low
}

func deletesResources(run *shell.Run) bool {
	switch run.Name {
	case "kubectl":
		return run.HasArg("delete") && run.HasArg("namespace", "namespaces", "ns", "pv", "pvc", "crd", "node", "--all", "-A")
	case "aws":
		return run.HasArg("rb", "terminate-instances", "delete-db-instance", "delete-db-cluster", "delete-table", "delete-stack", "delete-bucket", "delete-cluster") ||
			run.HasArg("rm") && run.HasArg("--recursive")
	case "gcloud", "az":
		return run.HasArg("delete") && run.HasArg("instances", "clusters", "group", "vm")
	case "gsutil":
		return run.HasArg("rm") && run.HasArg("-r")
	}
	return false
}
