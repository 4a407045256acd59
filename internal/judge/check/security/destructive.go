package security

import (
	"slices"
	"strings"

	"agentwatch/internal/text/shell"
)

// harmsMachine finds the programs that wipe a disk, stop the machine or turn off one of its protections.
func harmsMachine(run *shell.Run) risk {
	onDisk := slices.ContainsFunc(run.Args, func(arg shell.Word) bool { return startsWithAny(arg.Text, diskDevices) })
	switch name := run.Name; {
	case run.HasArg("--help", "--version", "--dry-run", "--no-act", "--pretend"):
	case onDisk && (startsWithAny(name, "mkfs mke2fs newfs") || listed("blkdiscard mkswap", name)),
		onDisk && name == "wipefs" && run.Options("").Has("a all") && !run.Options("").Has("n"),
		onDisk && listed("fdisk sfdisk sgdisk parted", name) && !onlyListsPartitions(run),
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
		return newRisk(high, "crontab", "Removed all of the user's cron jobs.")
	case name == "history" && run.HasArg("-c"):
		return newRisk(medium, "history", "Erased the shell's history.")
	}
	return risk{}
}

func onlyListsPartitions(run *shell.Run) bool {
	changes := run.HasArg("-Z", "-z", "--zap", "--zap-all", "-o", "--clear", "--delete", "mklabel", "mkpart", "rm", "resizepart")
	return !changes && (run.Name == "sfdisk" && run.HasArg("-d") ||
		run.HasArg("-l", "--list", "-p", "--print", "print", "--dump", "--json", "-J", "--verify", "-V", "-i", "--info"))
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
