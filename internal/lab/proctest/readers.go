package proctest

import (
	"os"
	"testing"

	"agentwatch/internal/source/proc"
)

// readers are those that this system can run, by the name of their kernel.
var readers = map[string]func(testing.TB, []Process) (*proc.Table, error){
	"macOS": func(_ testing.TB, processes []Process) (*proc.Table, error) {
		return XNU(os.Getuid(), processes).Read()
	},
}

// EachReader runs a subtest on the table that each reader makes of the processes, which are this user's.
func EachReader(t *testing.T, processes []Process, test func(*testing.T, *proc.Table)) {
	t.Helper()
	for i := range processes {
		processes[i].UID = os.Getuid()
	}
	for kernel, read := range readers {
		t.Run(kernel, func(t *testing.T) {
			table, err := read(t, processes)
			if err != nil {
				t.Fatal(err)
			}
			test(t, table)
		})
	}
}
