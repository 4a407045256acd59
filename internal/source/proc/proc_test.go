package proc

import (
	"reflect"
	"strings"
	"testing"
)

func TestRunsSeesThroughInterpreters(t *testing.T) {
	for line, want := range map[string]string{
		"claude --resume":                                            "claude: --resume",
		"node /bin/gemini -p hi":                                     "/bin/gemini: -p hi",
		"node --max-old-space-size=9 -r x /bin/qwen":                 "/bin/qwen: ",
		"/usr/bin/python3.12 -m aider --yes":                         "aider: --yes",
		"bun run /lib/cli.js":                                        "/lib/cli.js: ",
		"/bin/sh -e /bin/claude":                                     "/bin/claude: ",
		"sh -c claude":                                               "sh: -c claude",
		"node -e claude":                                             "node: -e claude",
		"bash -euc claude":                                           "bash: -euc claude",
		"bash -eo pipefail /bin/claude":                              "/bin/claude: ",
		"node -p claude":                                             "node: -p claude",
		"node --check claude.js":                                     "node: --check claude.js",
		"node22 --disable-warning DEP0040 /bin/pi -p":                "/bin/pi: -p",
		"/nix/store/x/bin/.node-wrapped /bin/pi":                     "/bin/pi: ",
		"bun --cwd /work/claude run dev":                             "dev: ",
		"deno run -A npm:@google/gemini-cli@0.9.0 -y":                "/node_modules/@google/gemini-cli/: -y",
		"deno run -A npm:cline":                                      "/node_modules/cline/: ",
		"python3 -Im aider.main":                                     "/aider/main.py: ",
		"/lib/ld-linux-x86-64.so.2 --library-path /l /opt/claude -c": "/opt/claude: -c",
		"vim claude":                                                 "vim: claude",
	} {
		paths, args := (&Process{Args: strings.Fields(line)}).Runs()
		if got := paths[0] + ": " + strings.Join(args, " "); got != want {
			t.Errorf("%s runs %q, want %q", line, got, want)
		}
	}
}

func TestLineageEndsInARing(t *testing.T) {
	table := NewTable([]*Process{{PID: 2, Parent: 3}, {PID: 3, Parent: 2}})
	if got := len(table.Lineage(2)); got != 2 {
		t.Errorf("got %d ancestors", got)
	}
}

// The sample follows the macOS manual of lsof; it is written, not recorded.
func TestParseLsof(t *testing.T) {
	got := parseLsof("p512\nfcwd\nn/Users/dev/my shop\nftxt\nn/bin/node\nf7\nn/Users/dev/log.jsonl\nf8\nn->0x1\np600\nfcwd\nn/\n")
	want := map[int]Open{512: {Dir: "/Users/dev/my shop", Files: []string{"/Users/dev/log.jsonl"}}, 600: {Dir: "/"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestStartsFromAListOfAllPIDs(t *testing.T) {
	var starts Starts
	first, second := starts.notListedBefore([]int{9, 1}), starts.notListedBefore([]int{12, 3, 1})
	if first != nil || !reflect.DeepEqual(second, []int{3, 12}) {
		t.Errorf("got %v and %v", first, second)
	}
}
