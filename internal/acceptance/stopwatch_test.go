package acceptance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// Under the name stopwatch, the test binary is the dashboard's terminal, so that no tmux is in what it times. It takes
// the columns, the rows and the pids of the busy agents, and prints its figures as JSON.
func init() {
	if filepath.Base(os.Args[0]) != "stopwatch" {
		return
	}
	var numbers []int
	for _, arg := range os.Args[1:] {
		numbers = append(numbers, must(strconv.Atoi(arg)))
	}
	fmt.Printf("%s\n", must(json.Marshal(timeDashboard(&pty.Winsize{Cols: uint16(numbers[0]), Rows: uint16(numbers[1])}, numbers[2:]))))
	os.Exit(0)
}

func timeDashboard(size *pty.Winsize, busy []int) map[string]float64 {
	figures := map[string]float64{}
	note := func(name string, times []time.Duration) {
		slices.Sort(times)
		for _, percent := range []int{50, 95} {
			figures[fmt.Sprintf("%s-p%d-ms", name, percent)] = times[len(times)*percent/100-1].Seconds() * 1000
		}
	}
	var paints, keys []time.Duration
	for range 20 {
		began := time.Now()
		d := startOnTerminal(size)
		d.readUntil("1 of 500")
		paints = append(paints, time.Since(began))
		d.quit()
	}
	note("first-paint", paints)

	d := startOnTerminal(size)
	defer d.quit()
	d.drain(2 * time.Second)
	for n := range 200 {
		began := time.Now()
		d.press("jkGg"[n%4])
		d.readUntil("▌")
		keys = append(keys, time.Since(began))
		d.drain(time.Duration(100+n%9) * time.Millisecond)
	}
	note("key", keys)

	d.press('G')
	figures["%core-50-busy"] = d.percentOfCore()
	for _, pid := range busy {
		_ = syscall.Kill(pid, syscall.SIGUSR1) // one that has ended is at rest too
	}
	figures["%core-at-rest"] = d.percentOfCore()
	figures["peak-MiB"] = d.figuresAfter("status", "VmHWM:", 0) / 1024
	return figures
}

type timedDashboard struct {
	command  *exec.Cmd
	terminal *os.File
	output   chan []byte
}

func startOnTerminal(size *pty.Winsize) *timedDashboard {
	d := &timedDashboard{command: exec.Command("agentwatch"), output: make(chan []byte)}
	d.command.Env = append(os.Environ(), "TERM=xterm-256color")
	d.terminal = must(pty.StartWithSize(d.command, size))
	go func() {
		defer close(d.output)
		for buffer := make([]byte, 1<<16); ; {
			n, err := d.terminal.Read(buffer)
			if err != nil {
				return
			}
			d.output <- slices.Clone(buffer[:n])
		}
	}()
	return d
}

func (d *timedDashboard) press(key byte) { must(d.terminal.Write([]byte{key})) }

func (d *timedDashboard) readUntil(mark string) {
	var seen []byte
	for deadline := time.After(30 * time.Second); !bytes.Contains(seen, []byte(mark)); {
		select {
		case more := <-d.output:
			seen = append(seen, more...)
		case <-deadline:
			panic(fmt.Sprintf("no %q in %q", mark, seen))
		}
	}
}

func (d *timedDashboard) drain(length time.Duration) {
	for deadline := time.After(length); ; {
		select {
		case <-d.output:
		case <-deadline:
			return
		}
	}
}

func (d *timedDashboard) quit() {
	d.press('q')
	for open := true; open; {
		_, open = <-d.output
	}
	_, _ = d.command.Wait(), d.terminal.Close()
}

// figuresAfter sums some of the fields that follow a mark in one of the process's files.
func (d *timedDashboard) figuresAfter(file, mark string, places ...int) (sum float64) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", d.command.Process.Pid, file)))), mark)
	for _, place := range places {
		sum += must(strconv.ParseFloat(strings.Fields(rest)[place], 64))
	}
	return sum
}

// percentOfCore is ticks a second, of which there are a hundred.
func (d *timedDashboard) percentOfCore() float64 {
	const length, userTicks, systemTicks = 30 * time.Second, 11, 12
	d.drain(5 * time.Second)
	before := d.figuresAfter("stat", ") ", userTicks, systemTicks)
	d.drain(length)
	return (d.figuresAfter("stat", ") ", userTicks, systemTicks) - before) / length.Seconds()
}
