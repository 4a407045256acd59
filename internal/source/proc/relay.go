package proc

import (
	"path"
	"slices"
	"strings"

	"agentwatch/internal/text/argv"
)

// Relay is a command that shows the terminal of a program which runs on another machine, in a container or as another
// user.
type Relay struct {
	// Name is the command's, such as "ssh".
	Name string
	// Destination is the host, the container or the user, where the arguments tell it. It is untrusted.
	Destination string
	// Local is set if the far end may be a container on this machine.
	Local bool
}

// relaySyntax says where a relay's arguments name its destination: in one of flags, or else in the first word that
// follows one of verbs or, with atStart, the command itself.
type relaySyntax struct {
	switches, flags, verbs string
	atStart                bool
}

var (
	sshSyntax = relaySyntax{
		switches: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -v -X -x -Y -y", atStart: true,
	}
	dockerSyntax = relaySyntax{
		switches: "-a -d -i -t -T -q --interactive --tty --rm --init --privileged --attach --read-only",
		flags:    "--name", verbs: "exec run attach start",
	}
	kubectlSyntax = relaySyntax{switches: "-i -t -q --stdin --tty --rm --quiet", verbs: "exec attach run debug rsh"}
	sudoSyntax    = relaySyntax{
		switches: "-A -E -H -i -k -n -P -S -s --login --shell --preserve-env", flags: "-u --user",
	}
	// shellSyntax is that of the many tools whose subcommand opens a shell somewhere.
	shellSyntax = relaySyntax{switches: "-i -t", verbs: "ssh shell exec enter console"}
)

var relays = map[string]relaySyntax{
	"ssh": sshSyntax, "autossh": sshSyntax, "dbclient": sshSyntax, "mosh": sshSyntax, "et": sshSyntax,
	"mosh-client": {}, "telnet": {atStart: true}, "sshpass": {}, "session-manager-plugin": {},

	"docker": dockerSyntax, "docker-compose": dockerSyntax, "podman": dockerSyntax, "podman-remote": dockerSyntax,
	"nerdctl": dockerSyntax, "finch": dockerSyntax, "container": dockerSyntax, "sbx": dockerSyntax,
	"kubectl": kubectlSyntax, "oc": kubectlSyntax, "devcontainer": {},
	"distrobox": {flags: "-n --name", verbs: "enter"}, "distrobox-enter": {flags: "-n --name", atStart: true},
	"toolbox": {flags: "-c --container", verbs: "enter"}, "lxc-attach": {flags: "-n --name", atStart: true},

	"lxc": shellSyntax, "incus": shellSyntax, "machinectl": shellSyntax, "limactl": shellSyntax, "colima": {},
	"multipass": shellSyntax, "vagrant": shellSyntax, "tsh": shellSyntax, "coder": shellSyntax, "devpod": shellSyntax,
	"daytona": shellSyntax, "gcloud": shellSyntax, "tailscale": shellSyntax, "kitten": shellSyntax,
	"orb": {flags: "-m"}, "fly": {flags: "-a --app"}, "flyctl": {flags: "-a --app"},

	"sudo": sudoSyntax, "sudo-rs": sudoSyntax, "doas": sudoSyntax, "run0": sudoSyntax, "runuser": sudoSyntax,
	"su": {}, "pkexec": sudoSyntax, "nsenter": {}, "systemd-nspawn": {}, "systemd-run": {}, "flatpak-spawn": {},
}

var networkRelays = strings.Fields(`ssh autossh dbclient mosh mosh-client et telnet sshpass session-manager-plugin
	tsh gcloud tailscale kitten fly flyctl`)

// Relay reports whether the process is one.
func (p *Process) Relay() (Relay, bool) {
	paths, args := p.Runs()
	for _, file := range paths {
		name := strings.TrimPrefix(path.Base(file), ".") // a Nix wrapper
		for _, suffix := range []string{"-wrapped", ".exe", ".js", ".py"} {
			name = strings.TrimSuffix(name, suffix)
		}
		if syntax, found := relays[name]; found {
			local := !slices.Contains(networkRelays, name)
			return Relay{strings.TrimSuffix(name, "-client"), syntax.destination(args), local}, true
		}
	}
	return Relay{}, false
}

func (r relaySyntax) destination(args []string) string {
	syntax := argv.Syntax{Switches: strings.Fields(r.switches)}
	// A verb is at most the second word, as in "docker compose exec". Later words are the remote command's.
	const maxWords = 3
	isNext := r.atStart
	for range maxWords {
		flags, rest := syntax.Leading(args)
		for _, flag := range flags {
			if slices.Contains(strings.Fields(r.flags), flag.Name) {
				return flag.Value
			}
		}
		if len(rest) == 0 || rest[0] == "--" || !isNext && r.verbs == "" {
			return ""
		}
		if isNext {
			return rest[0]
		}
		isNext, args = slices.Contains(strings.Fields(r.verbs), rest[0]), rest[1:]
	}
	return ""
}
