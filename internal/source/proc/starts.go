package proc

import (
	"context"
	"slices"
)

// Starts finds the processes that have just started, at a small part of the cost of reading them all.
type Starts struct {
	// lastPID is the newest pid at the last call, and listed are the pids then, where the newest cannot be asked for.
	lastPID int
	listed  []int
	// young were new at the last call.
	young []int
}

// Next gives the processes that have started since the call before last, and none at the first call. So each is given
// twice: at first sight it may not have taken its own name yet.
func (s *Starts) Next(ctx context.Context) (started []*Process) {
	pids := s.newPIDs()
	for _, pid := range slices.Concat(s.young, pids) {
		if !isProcess(pid) {
			continue
		}
		if p := One(ctx, pid); p != nil {
			started = append(started, p)
		}
	}
	s.young = pids
	return started
}

func (s *Starts) notListedBefore(pids []int) (added []int) {
	slices.Sort(pids)
	for _, pid := range pids {
		if _, known := slices.BinarySearch(s.listed, pid); !known && s.listed != nil {
			added = append(added, pid)
		}
	}
	s.listed = pids
	return added
}
