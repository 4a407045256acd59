package acceptance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

// crowdScript stands in for Claude Code, with a session file and a log. A busy one turns its spinner ten times a second
// and logs a step every two seconds. The key d draws a dialog, and h calls the hook for one; both note the time.
// SIGUSR1 brings it to rest. $STAMP, if set, is a member for each response.
const crowdScript = `#!/bin/bash
status=$1 log=~/.claude/projects/-home-dev-shop/s$$.jsonl
read -ra stat </proc/$$/stat
step() {
	printf '{%s"type":"assistant","message":{"id":"m%s","model":"claude-haiku-4-5","usage":{"input_tokens":900},"content":[{"type":"tool_use","id":"%s","name":"Read","input":{"file_path":"/f%s"}}]}}\n' "$STAMP" $$-$1 $1 $1
	printf '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"%s","content":"%2000s"}]}}\n' $1 x
}
{ echo '{"type":"user","sessionId":"s'$$'","message":{"content":"Read the code"}}'; for n in {1..50}; do step $n; done; } >$log
echo "{\"procStart\":\"${stat[21]}\",\"cwd\":\"/home/dev/shop\",\"sessionId\":\"s$$\",\"status\":\"$status\",\"statusUpdatedAt\":1}" >~/.claude/sessions/$$.json
draw() { printf '\033[H\033[2J%s' "$(<~/$1)"; }
draw $status
[ $status = busy ] || while :; do read -rs _; done
trap 'while :; do read -rs _; done' USR1
spinner=(· ✢ ✶ ✻ ✽)
for ((n = 1000; ; n++)); do
	read -rsn1 -t 0.1 key
	case $key in
	d) echo "$EPOCHREALTIME sent" >>~/times; draw asking; read -rsn1 _; draw busy ;;
	h) echo "$EPOCHREALTIME sent" >>~/times; agentwatch hook claude <<<'{"hook_event_name":"PermissionRequest","tool_name":"Bash"}' ;;
	esac
	printf '\033[29;1H%s' "${spinner[n % 5]}"
	((n % 20)) || step $n >>$log
done
`

// crowd starts agents in windows of their own, a tenth of them busy, and returns the target of a busy one.
func (u *user) crowd(count int) string {
	history := strings.Repeat("  The cart keeps one line for each product, with a price in cents and a quantity.\n", 28)
	u.WriteFile("idle", history+idleScreen)
	u.WriteFile("busy", history+workingScreen)
	u.WriteFile("asking", history+permissionScreen("make deploy"))
	u.WriteFile(lab.Bin+"/claude", crowdScript)
	u.InstallAgentwatch()
	u.Must("mkdir", "-p", ".claude/sessions", claudeLogs)
	u.Shell(lab.Options{Session: "crowd"})
	for first := 1; first <= count; first += 100 {
		u.Must("sh", "-c", fmt.Sprintf(`cd shop; for i in $(seq %d %d); do
			[ $((i %% 10)) = 1 ] && status=busy || status=idle; tmux new-window -d -t crowd:$i "exec claude $status"; done`, first, first+99))
	}
	u.WaitUntil("all have started", func() bool { return u.Must("sh", "-c", "ls .claude/sessions | wc -l") == strconv.Itoa(count) })
	return "crowd:1"
}

// cpu is the processor time of a process and of the children that it has waited for.
func (u *user) cpu(pid string) time.Duration {
	_, stat, _ := strings.Cut(u.ReadFile("/proc/"+pid+"/stat"), ") ")
	var ticks int
	for _, field := range strings.Fields(stat)[11:15] {
		n, _ := strconv.Atoi(field)
		ticks += n
	}
	return time.Duration(ticks) * 10 * time.Millisecond
}

// BenchmarkDaemonAtRest gives the share of a core that the daemon, its children and the tmux server's extra work take.
// The server is busy with its panes anyway, and by an amount that drifts, so for its part the daemon is paused
// every other window.
func BenchmarkDaemonAtRest(b *testing.B) {
	const window, rounds = 5 * time.Second, 8
	for _, panes := range []int{100, 500} {
		b.Run(strconv.Itoa(panes), func(b *testing.B) {
			u := newUser(b)
			u.crowd(panes)
			u.Must("agentwatch", "daemon", "start")
			u.WaitUntil("every log has been read", func() bool {
				agents := u.status().Agents
				return len(agents) == panes && !slices.ContainsFunc(agents, func(a agent.Agent) bool { return a.Verdict == nil })
			})
			server := u.Tmux("display-message", "-p", "#{pid}")
			daemon := strconv.Itoa(decode[struct{ PID int }](u, "daemon", "status").PID)
			serverAfter := func(signal string) time.Duration {
				u.Must("sh", "-c", "kill -"+signal+" "+daemon)
				time.Sleep(time.Second) // after a pause it has to catch up
				before := u.cpu(server)
				time.Sleep(window)
				return u.cpu(server) - before
			}
			for b.Loop() {
				before := u.cpu(daemon)
				time.Sleep(rounds * window)
				own, extra := u.cpu(daemon)-before, time.Duration(0)
				for range rounds {
					extra -= serverAfter("STOP")
					extra += serverAfter("CONT")
				}
				b.ReportMetric(100*own.Seconds()/(rounds*window).Seconds(), "%core-daemon")
				b.ReportMetric(100*extra.Seconds()/(rounds*window).Seconds(), "%core-tmux-server")
			}
			kibibytes, _ := strconv.ParseFloat(u.Must("awk", "/VmHWM/ {print $2}", "/proc/"+daemon+"/status"), 64)
			b.ReportMetric(kibibytes/1024, "peak-MiB")
		})
	}
}

// BenchmarkTimeToBlocked measures, among 100 panes, from the moment before the hook starts or the dialog is drawn until
// `events --follow` has printed the event.
func BenchmarkTimeToBlocked(b *testing.B) {
	const trials = 40
	for source, key := range map[string]string{"hook": "h", "screen": "d"} {
		b.Run(source, func(b *testing.B) {
			u := newUser(b)
			target := u.crowd(100)
			u.Must("agentwatch", "daemon", "start")
			u.WriteFile("times", "")
			u.Shell(lab.Options{}).Submit(`agentwatch events --follow --json | while read -r e; do ` +
				`[[ $e =~ \"to\":.?\"([a-z]+) ]] && echo "$EPOCHREALTIME ${BASH_REMATCH[1]}" >>~/times; done`)
			last := func(what string) (seconds float64) {
				u.WaitUntil(what, func() bool { return strings.HasSuffix(u.ReadFile("times"), " "+what+"\n") })
				fields := strings.Fields(u.ReadFile("times"))
				end, _ := strconv.ParseFloat(fields[len(fields)-2], 64)
				start, _ := strconv.ParseFloat(fields[max(len(fields)-4, 0)], 64)
				return end - start
			}
			for b.Loop() {
				var delays []float64
				for trial := range trials + 1 {
					time.Sleep(time.Duration(trial*137%600) * time.Millisecond) // so that trials fall all over a tick
					u.Tmux("send-keys", "-t", target, key)
					delays = append(delays, last("blocked"))
					u.Tmux("send-keys", "-t", target, "x")
					last("working")
				}
				delays = slices.Sorted(slices.Values(delays[1:])) // the first also waits for the follower to start
				b.ReportMetric(1000*delays[trials/2], "p50-ms")
				b.ReportMetric(1000*delays[trials*95/100-1], "p95-ms")
			}
		})
	}
}
