//go:build soak

package acceptance

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/lab"
)

var soakLength = flag.Duration("soak", 30*time.Minute, "how long TestSoak runs")

// churnScript replaces one agent a second, and has a busy one ask something and get its answer. The new agents'
// usage is dated long ago, and old logs are deleted as Claude Code does, so that the retention has work within minutes.
const churnScript = `cd ~/shop; tmux set-environment -g STAMP '"timestamp":"2026-01-01T12:00:00Z",'
while :; do find ~/.claude -type f -mmin +8 -delete; for i in $(seq 200); do
	[ $((i % 10)) = 1 ] && status=busy || status=idle
	busy=crowd:$((i % 20 * 10 + 1))
	tmux kill-window -t crowd:$i; tmux new-window -d -t crowd:$i "exec claude $status"
	tmux send-keys -t $busy d; sleep 1; tmux send-keys -t crowd:$(((i + 18) % 20 * 10 + 1)) x
done; done`

// visitScript is clients that come and go, some in the middle of a stream.
const visitScript = `get() { curl -s -o /dev/null --unix-socket ~/.local/state/agentwatch/run/daemon.sock -m 2 "http://agentwatch/api/v1/$1"; }
while :; do
	agentwatch status >/dev/null; get agents/stream; get events/stream; get day; get 'report?waste=false'
	for part in screen/stream steps findings; do get "agents/crowd:$((RANDOM % 200 + 1)).0/$part"; done; sleep 2
done`

// TestSoak compares the daemon's last third with its second, after it has warmed up in the first.
func TestSoak(t *testing.T) {
	const samples, keptEvents = 30, 1000
	u := newUser(t)
	u.WriteFile(".config/agentwatch/config.yaml", fmt.Sprintf("security: true\nretention: {events: %d, usage_days: 30}\nalerts: [{command: [/bin/true]}]\n", keptEvents))
	u.crowd(200)
	u.Must("agentwatch", "daemon", "start")
	pid := strconv.Itoa(decode[struct{ PID int }](u, "daemon", "status").PID)
	for name, script := range map[string]string{"churn": churnScript, "visit": visitScript} {
		u.WriteFile(name, script)
		u.Shell(lab.Options{Session: name}).Submit("bash ~/" + name)
	}
	const socket = lab.Home + "/.local/state/agentwatch/run/daemon.sock"
	gauges := []struct {
		name, command string
		// slack is the growth that noise explains.
		slack  float64
		values []float64
	}{
		{name: "MiB", command: "awk '/VmRSS/ {print $2 / 1024}' /proc/" + pid + "/status", slack: 5},
		{name: "goroutines", command: "curl -s --unix-socket " + socket + " http://agentwatch/metrics | awk '/^go_goroutines/ {print $2}'", slack: 10},
		{name: "files", command: "ls /proc/" + pid + "/fd | wc -l", slack: 5},
		{name: "file watches", command: "cat /proc/" + pid + "/fdinfo/* 2>/dev/null | grep -c ^inotify", slack: 20},
		{name: "database MiB", command: "stat -c %s ~/.local/state/agentwatch/agentwatch.db | awk '{print $1 / 1048576}'", slack: 1.5},
		{name: "write-ahead log MiB", command: "stat -c %s ~/.local/state/agentwatch/agentwatch.db-wal | awk '{print $1 / 1048576}'", slack: 1},
	}
	for range samples {
		time.Sleep(*soakLength / samples)
		var line []string
		for i := range gauges {
			value, err := strconv.ParseFloat(u.Must("sh", "-c", gauges[i].command), 64)
			if err != nil {
				t.Fatalf("%s: %v", gauges[i].name, err)
			}
			gauges[i].values, line = append(gauges[i].values, value), append(line, fmt.Sprintf("%.1f %s", value, gauges[i].name))
		}
		t.Log(strings.Join(line, ", "))
	}
	median := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	for _, g := range gauges {
		before, after := median(g.values[samples/3:2*samples/3]), median(g.values[2*samples/3:])
		if t.Logf("%s: %.1f, then %.1f", g.name, before, after); after > before+g.slack {
			t.Errorf("%s grew", g.name)
		}
	}
	seq := decode[struct{ Seq int }](u, "daemon", "status").Seq
	u.Must("agentwatch", "daemon", "stop")
	stored := strings.Count(u.Agentwatch("events", "--json", "--after", "0").Stdout, "\n")
	// The journal prunes after each thousand.
	if t.Logf("%d events, %d of them stored", seq, stored); seq < 3*keptEvents || stored > keptEvents+1100 {
		t.Error("the retention was not reached, or not kept")
	}
	equal(t, "the errors logged", u.Run("sh", "-c", "grep -h level=ERROR .cache/agentwatch/daemon*.log").Stdout, "")
}
