package proc

import (
	"strings"
	"testing"
)

func TestRelaysAndTheirDestinations(t *testing.T) {
	for line, want := range map[string]string{
		"/usr/bin/ssh -At -p 22 -o A=b dev@box claude -p": "ssh dev@box",
		"ssh -i key -tt box":                              "ssh box",
		"mosh-client 192.0.2.1 60001":                     "mosh ",
		"docker exec -it -e KEY=value -u dev web claude":  "docker web",
		"docker compose -f dev.yml exec web sh":           "docker web",
		"docker --context far run --rm -it --name a img":  "docker a",
		"podman run -it --rm img claude --name Ann":       "podman img",
		"kubectl -n dev exec -it api-0 -c app -- sh":      "kubectl api-0",
		"/bin/sh /usr/bin/distrobox enter arch":           "distrobox arch",
		"node /lib/devcontainer.js exec claude":           "devcontainer ",
		"lxc exec dev -- claude":                          "lxc dev",
		"sudo -iu bot":                                    "sudo bot",
		"sudo claude -u x":                                "sudo ",
		"sshpass -p word ssh box":                         "sshpass ",
		"vim ssh":                                         "",
		"sshd -D":                                         "",
		"tmux attach":                                     "",
	} {
		got := ""
		if relay, found := (&Process{Args: strings.Fields(line)}).Relay(); found {
			got = relay.Name + " " + relay.Destination
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}
