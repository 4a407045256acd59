package metrics

import (
	"runtime"
	"strconv"
	"syscall"
	"time"

	"agentwatch/internal/agent"
)

func describeAgents(snapshot agent.Snapshot, now time.Time) []*family {
	agents := gauge("agentwatch_agents", "Agents that run now.", "program", "state")
	dialogs := gauge("agentwatch_permission_dialogs", "Permission dialogs that are open, by the risk of their call.", "risk")
	verdicts := gauge("agentwatch_sessions", "Running agents whose session has been checked.", "verdict")
	unchecked := gauge("agentwatch_sessions_security_not_checked", "Those of them whose verdict leaves out security.").add(0)
	open := gauge("agentwatch_open_findings", "Findings of running agents that are active and not acknowledged.").add(0)
	for _, level := range []agent.RiskLevel{agent.RiskNone, agent.RiskLow, agent.RiskMedium, agent.RiskHigh, agent.RiskCritical, agent.RiskUnknown} {
		dialogs.add(0, string(level))
	}
	for _, verdict := range []agent.Verdict{agent.VerdictOK, agent.VerdictWarning, agent.VerdictCritical} {
		verdicts.add(0, string(verdict))
	}
	var longestWait time.Duration
	for i := range snapshot.Agents {
		a := &snapshot.Agents[i]
		for _, state := range agent.States {
			agents.add(0, a.Program, string(state))
		}
		agents.add(1, a.Program, string(a.State))
		open.add(float64(len(a.OpenFindings)))
		if a.State == agent.Blocked {
			longestWait = max(longestWait, now.Sub(a.Since))
		}
		if a.Dialog != nil && a.Dialog.Risk != nil {
			dialogs.add(1, string(a.Dialog.Risk.Level))
		}
		if a.Verdict != nil {
			verdicts.add(1, string(*a.Verdict))
		}
		if a.Scores.SkipSecurity() {
			unchecked.add(1)
		}
	}
	longest := gauge("agentwatch_longest_wait_seconds", "The longest that a blocked agent has been waiting, or 0.").add(longestWait.Seconds())
	quotas := gauge("agentwatch_quota_used_ratio", "The provider's own figure for a usage limit, from 0 to 1.",
		"program", "period_seconds", "account", "limit")
	for _, quota := range snapshot.Quotas {
		quotas.add(quota.UsedPercent/100, quota.Program, strconv.FormatInt(quota.PeriodSeconds, 10), quota.Account,
			quota.Limit)
	}
	return []*family{agents, dialogs, verdicts, unchecked, open, longest, quotas}
}

func (m *Metrics) describeDaemon(ready bool, problems []agent.Problem) []*family {
	readiness := gauge("agentwatch_ready", "1 while the daemon has a current look at the agents.").add(0)
	if ready {
		readiness.add(1)
	}
	faults := gauge("agentwatch_problems", "Sources and parts that do not work; 'agentwatch daemon status' lists them.", "source")
	for _, problem := range problems {
		faults.add(1, problem.Source)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	families := []*family{
		readiness, faults,
		gauge("agentwatch_build_info", "Always 1.", "version").add(1, m.Version),
		gauge("process_start_time_seconds", "When the daemon started, in seconds since 1970.").add(float64(m.Started.Unix())),
		gauge("go_goroutines", "Goroutines that exist.").add(float64(runtime.NumGoroutine())),
		gauge("go_memstats_heap_alloc_bytes", "Bytes of the heap that are in use.").add(float64(memory.HeapAlloc)),
	}
	var usage syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &usage) == nil {
		cpu := time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		families = append(families, counter("process_cpu_seconds_total", "The daemon's processor time, without tmux's.").add(cpu.Seconds()))
	}
	return families
}
