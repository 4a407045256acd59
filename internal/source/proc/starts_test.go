package proc_test

import (
	"os/exec"
	"slices"
	"testing"

	"agentwatch/internal/lab"
	"agentwatch/internal/source/proc"
)

func TestStartsGivesANewProcessTwice(t *testing.T) {
	if !lab.Inside(t) {
		return
	}
	var starts proc.Starts
	next := func() (pids []int) {
		for _, p := range starts.Next(t.Context()) {
			pids = append(pids, p.PID)
		}
		return pids
	}
	if pids := next(); pids != nil {
		t.Fatalf("%v were there before", pids)
	}
	ended, running := exec.Command("true"), exec.CommandContext(t.Context(), "sleep", "60")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	if err := running.Start(); err != nil {
		t.Fatal(err)
	}
	for i, want := range [][]int{{running.Process.Pid}, {running.Process.Pid}, nil} {
		if got := next(); !slices.Equal(got, want) {
			t.Errorf("call %d gives %v, want %v", i+1, got, want)
		}
	}
}
