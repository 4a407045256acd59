package acceptance

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/lab"
)

// BenchmarkDashboardWith500Agents times the real binary against the daemon: from its start until the list is on the
// terminal, and from a key until the selection has moved there. Its share of a core is taken while a tenth of the
// agents work, and again after those have come to rest.
func BenchmarkDashboardWith500Agents(b *testing.B) {
	const count = 500
	for _, size := range [][2]string{{"100", "30"}, {"250", "70"}} {
		b.Run(size[0]+"x"+size[1], func(b *testing.B) {
			u := newUser(b)
			u.crowd(count)
			u.Must("agentwatch", "daemon", "start")
			var agents []agent.Agent
			u.WaitUntil("every log has been read", func() bool {
				agents = u.status().Agents
				return len(agents) == count && !slices.ContainsFunc(agents, func(a agent.Agent) bool { return a.Verdict == nil })
			})
			line := "stopwatch " + size[0] + " " + size[1]
			for _, a := range agents {
				if a.State == agent.Working {
					line += " " + strconv.Itoa(a.PID)
				}
			}
			u.WriteFile(lab.Bin+"/stopwatch", string(must(os.ReadFile(must(os.Executable())))))
			u.Must("chmod", "+x", lab.Bin+"/stopwatch")
			for b.Loop() {
				u.Must("rm", "-f", "figures")
				u.Shell(lab.Options{Dir: lab.Home}).Submit(line + " >out 2>&1; mv out figures")
				for waited := 0; waited < 300 && !u.Exists("figures"); waited += 5 {
					time.Sleep(5 * time.Second)
				}
				var figures map[string]float64
				if err := json.Unmarshal([]byte(u.ReadFile("figures")), &figures); err != nil {
					b.Fatal(u.ReadFile("figures"))
				}
				for unit, value := range figures {
					b.ReportMetric(value, unit)
				}
			}
		})
	}
}
