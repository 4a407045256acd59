package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentwatch/internal/history"
	"agentwatch/internal/lab"
	"agentwatch/internal/lab/loggen"
)

// timedRuns is how often each command runs. The median counts.
const timedRuns = 3

// measure is one run's times in seconds, and its peak resident memory.
type measure struct{ wall, cpu, peakMiB float64 }

// madeUpLogs fills the lab's own Claude Code folder.
func madeUpLogs(b *testing.B, options loggen.Options) loggen.Truth {
	options.Seed, options.LastDay = 1, time.Date(2026, time.March, 30, 0, 0, 0, 0, time.UTC)
	truth, err := loggen.Write(lab.Home+"/.claude", options)
	if err != nil {
		b.Fatal(err)
	}
	return truth
}

func timeCommand(b *testing.B, args ...string) (measure, []byte) {
	// A child's peak starts at its parent's.
	debug.FreeOSMemory()
	if err := os.WriteFile("/proc/self/clear_refs", []byte("5"), 0); err != nil {
		b.Fatal(err)
	}
	cmd, start := exec.Command(args[0], args[1:]...), time.Now()
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	// 'check' exits with 1 or 2 for what it has found.
	if exit := (*exec.ExitError)(nil); err != nil && (args[1] != "check" || !errors.As(err, &exit) || exit.ExitCode() > 2) {
		b.Fatalf("%q: %v", args, err)
	}
	state := cmd.ProcessState
	peakKiB := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	return measure{time.Since(start).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakKiB / 1024}, output
}

func medianOf(samples []measure) measure {
	var walls, cpus, peaks []float64
	for _, sample := range samples {
		walls, cpus, peaks = append(walls, sample.wall), append(cpus, sample.cpu), append(peaks, sample.peakMiB)
	}
	middle := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
	return measure{middle(walls), middle(cpus), middle(peaks)}
}

// BenchmarkReportBesideCcusage has the commands take turns, so that other load on the machine falls on all alike.
func BenchmarkReportBesideCcusage(b *testing.B) {
	report := strings.Fields("agentwatch report --json --by=day,model --since=2026-01-01 --until=2026-12-31 --timezone=UTC")
	noWaste := append(slices.Clone(report), "--no-waste")
	commands := []struct {
		name  string
		args  []string
		fresh bool
	}{
		{"ccusage", []string{lab.Ccusage, "claude", "daily", "--offline", "--json"}, true},
		{"first", noWaste, true}, {"second", noWaste, false}, {"waste", report, true}, {"waste-again", report, false},
	}
	for _, logs := range []struct {
		name string
		loggen.Options
	}{{"100MB", loggen.Options{Bytes: 100e6}}, {"1GB", loggen.Options{Bytes: 1e9}}, {"one-session", loggen.Options{Bytes: 750e6, SessionBytes: 1e9}}} {
		b.Run(logs.name, func(b *testing.B) {
			if !lab.Inside(b, "agentwatch", lab.Ccusage) {
				return
			}
			truth, samples := madeUpLogs(b, logs.Options), make([][]measure, len(commands))
			for b.Loop() {
				for run := range timedRuns * len(commands) {
					i := run % len(commands)
					if commands[i].fresh {
						equal(b, "removing the history", os.RemoveAll(lab.Home+"/.local/state"), nil)
					}
					sample, output := timeCommand(b, commands[i].args...)
					if samples[i] = append(samples[i], sample); commands[i].args[0] != lab.Ccusage {
						checkTotals(b, output, truth)
					}
				}
			}
			for i, command := range commands {
				m := medianOf(samples[i])
				b.ReportMetric(m.wall, command.name+"-s")
				b.ReportMetric(m.cpu, command.name+"-cpu-s")
				if command.fresh { // the others take less than this process, which hides their figure
					b.ReportMetric(m.peakMiB, command.name+"-MiB")
				}
			}
		})
	}
}

func checkTotals(b *testing.B, output []byte, truth loggen.Truth) {
	var report history.Document
	if err := json.Unmarshal(output, &report); err != nil {
		b.Fatal(err)
	}
	cells := 0
	for _, models := range truth.Days {
		cells += len(models)
	}
	equal(b, "rows", len(report.Rows), cells)
	for _, row := range report.Rows {
		want := truth.Days[row.Day][row.Model]
		want.CacheWriteHour = 0 // it is not in the JSON
		equal(b, row.Model+" on "+row.Day, row.Tokens, want)
	}
}

// BenchmarkCheckOneSession goes by CPU time. The speed must not fall as the session grows.
func BenchmarkCheckOneSession(b *testing.B) {
	for _, megabytes := range []int64{50, 200} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			if !lab.Inside(b, "agentwatch") {
				return
			}
			truth := madeUpLogs(b, loggen.Options{Bytes: megabytes * 1e6, SessionBytes: 1e9})
			logs, _ := filepath.Glob(lab.Home + "/.claude/projects/*/*.jsonl")
			equal(b, "sessions", len(logs), 1)
			var health, security []measure
			for b.Loop() {
				for range timedRuns {
					plain, _ := timeCommand(b, "agentwatch", "check", "--json", "--security=false", logs[0])
					both, _ := timeCommand(b, "agentwatch", "check", "--json", "--security", logs[0])
					health, security = append(health, plain), append(security, both)
				}
			}
			b.ReportMetric(float64(truth.Bytes)/1e6/medianOf(health).cpu, "health-MB/s")
			b.ReportMetric(float64(truth.Bytes)/1e6/medianOf(security).cpu, "security-MB/s")
			b.ReportMetric(medianOf(security).peakMiB, "MiB")
		})
	}
}
