package proc_test

import (
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentwatch/internal/lab/proctest"
	"agentwatch/internal/source/proc"
)

const uid = 501

func TestXNUListsProcesses(t *testing.T) {
	started := time.Date(2026, 12, 4, 9, 0, 1, 0, time.UTC)
	script := "/Users/dev/Library/Application Support/fnm/bin/gemini"
	kernel := proctest.XNU(uid, []proctest.Process{
		{PID: 0, Name: "kernel_task"},
		{PID: 512, Parent: 411, Group: 510, UID: uid, Name: "node", Executable: "/missing/node",
			Args: []string{"node", script, "", "update the README"}, Env: []string{"A=b"},
			Started: started.Unix(), Terminal: 7, TerminalGroup: 510},
		{PID: 600, Group: 600, UID: uid, Name: "a-name-of-more-than-16",
			Terminal: 7, TerminalGroup: 510, Stopped: true},
		{PID: 601, UID: uid, Zombie: true},
		{PID: 700, UID: 0, Name: "sudo", Args: []string{"sudo", "-i"}},
	})
	table, err := kernel.Read()
	if err != nil || len(table.All()) != 3 {
		t.Fatalf("got %v, %v", table, err)
	}
	want := &proc.Process{
		PID: 512, Parent: 411, Group: 510, UID: uid, Name: "node", Executable: "/missing/node",
		Args: []string{"node", script, "", "update the README"}, Terminal: "7", Foreground: true,
		Started: time.Unix(started.Unix(), 250e6), StartStamp: "Fri Dec  4 09:00:01 2026",
	}
	if got := table.Get(512); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(kernel.One(512), want) {
		t.Errorf("got %+v", got)
	}
	if p := table.Get(600); !p.Stopped || p.Foreground || p.Name != "a-name-of-more-t" {
		t.Errorf("the stopped one is %+v", p)
	}
	if p := table.Get(700); p.Name != "sudo" || p.Args != nil || p.Terminal != "" || p.Foreground {
		t.Errorf("another user's is %+v", p)
	}
	if pids := kernel.PIDsOf(uid); !slices.Equal(pids, []int{512, 600, 601}) {
		t.Errorf("the user has %v", pids)
	}
	if kernel.One(601) != nil || kernel.One(999) != nil {
		t.Error("a process that has ended is read")
	}
}

func TestXNUPartsArgumentsFromTheEnvironment(t *testing.T) {
	env := []string{"HOME=/Users/dev", "CODEX_HOME=/Users/dev/my codex", "LAST=a=b"}
	for name, c := range map[string]struct {
		process proctest.Process
		want    []string
	}{
		"like a variable": {proctest.Process{Args: []string{"env", "HOME=/x", "a"}}, []string{"env", "HOME=/x", "a"}},
		"an empty name":   {proctest.Process{Args: []string{"", "-p"}}, []string{"", "-p"}},
		"a short title":   {proctest.Process{Args: []string{"node", "/bin/pi", "-c"}, Title: "pi"}, []string{"pi"}},
		"a long title": {
			proctest.Process{Args: []string{"node", "a", "b", "c", "d"}, Title: "npm exec a"}, []string{"npm exec a"},
		},
	} {
		// Each length of the path has another padding.
		for length := 1; length <= 8; length++ {
			p := c.process
			p.PID, p.UID, p.Env, p.Executable = 9, uid, env, strings.Repeat("x", length)
			kernel := proctest.XNU(uid, []proctest.Process{p})
			if got := kernel.One(9); !slices.Equal(got.Args, c.want) || got.Executable != p.Executable {
				t.Errorf("%s: got %q from %q", name, got.Args, got.Executable)
			}
			for _, entry := range append(env, "UNSET=") {
				variable, want, _ := strings.Cut(entry, "=")
				if got := kernel.Getenv(9, variable); got != want {
					t.Errorf("%s: $%s is %q", name, variable, got)
				}
			}
		}
	}
}

func TestXNUWithoutTheEnvironmentOfARestrictedProgram(t *testing.T) {
	kernel := proctest.XNU(uid, []proctest.Process{
		{PID: 9, UID: uid, Executable: "/bin/zsh", Args: []string{"-zsh", "-l"}, Env: []string{"A=b"},
			Restricted: true},
	})
	if args := kernel.One(9).Args; !slices.Equal(args, []string{"-zsh", "-l"}) || kernel.Getenv(9, "A") != "" {
		t.Errorf("got %q", args)
	}
}

func TestXNUAsksAgainWhenTheListHasGrown(t *testing.T) {
	kernel, failures := proctest.XNU(uid, []proctest.Process{{PID: 9}}), 2
	table, err := proc.XNU{Sysctl: func(name string, args ...int) ([]byte, error) {
		if failures--; failures >= 0 {
			return nil, syscall.ENOMEM
		}
		return kernel.Sysctl(name, args...)
	}}.Read()
	if err != nil || table.Get(9) == nil {
		t.Errorf("got %v, %v", table, err)
	}
}

func TestXNUReportsRecordsOfAnotherSize(t *testing.T) {
	_, err := proc.XNU{Sysctl: func(string, ...int) ([]byte, error) { return make([]byte, 700), nil }}.Read()
	if err == nil || !strings.Contains(err.Error(), "not whole records") {
		t.Errorf("got %v", err)
	}
}

func TestXNUFindsTheSocketOfATmuxServer(t *testing.T) {
	for line, want := range map[string]string{
		"|tmux":                                   "/tmp/tmux-501/default",
		"|tmux|-2|-S|/my sockets/a|new":           "/my sockets/a",
		"|tmux|-uS/a|new":                         "/a",
		"|tmux|new|-d|;|capture-pane|-S|5":        "/tmp/tmux-501/default",
		"TMUX_TMPDIR=/run|tmux|-f|x|-L|work|new":  "/run/tmux-501/work",
		"TMUX=/outer,1,0|tmux|new":                "/outer",
		"TMUX=/outer,1,0|tmux|-L|inner|new|-s|-S": "/tmp/tmux-501/inner",
	} {
		words := strings.Split(line, "|")
		kernel := proctest.XNU(uid, []proctest.Process{
			{PID: 9, Parent: 1, UID: uid, Name: "tmux", Env: words[:1], Args: words[1:]},
		})
		if server := kernel.One(9); !server.IsTmuxServer() || kernel.TmuxSocket(server) != want {
			t.Errorf("%s listens at %q, want %q", line, kernel.TmuxSocket(server), want)
		}
	}
}
