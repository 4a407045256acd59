package store

import (
	"slices"
	"testing"
	"time"

	"agentwatch/internal/agent"
)

func TestWasteFollowsAResponseToItsNewID(t *testing.T) {
	ctx := t.Context()
	s := valueOf(Open(ctx, t.TempDir()))
	defer s.Close()
	var former, renamed []agent.Response
	shares := map[string]float64{}
	for i, id := range []string{"a", "b", "c", "d"} { // enough for keys of both signs
		response := agent.Response{ID: id, Time: noon, Usage: agent.Usage{Input: int64(i + 1)}}
		former, shares[id] = append(former, response), 1
		response.ID, response.FormerID = id+"@1", id
		renamed = append(renamed, response)
	}
	session := Session{Program: "claude", ID: "s"}
	must(t, s.SaveUsage(ctx, []Reading{{Session: session, Responses: former}}))
	must(t, s.SaveReviews(ctx, "rules", []Review{{Key: "log", Program: "claude", Episodes: []Episode{{Shares: shares}}}}))
	must(t, s.SaveUsage(ctx, []Reading{{Session: session, Responses: renamed, Reread: true}}))
	var wasted []int64
	valueOf(s.EachWaste(ctx, noon, noon.Add(time.Hour), func(w Waste) { wasted = append(wasted, w.Usage.Input) }))
	if slices.Sort(wasted); !slices.Equal(wasted, []int64{1, 2, 3, 4}) {
		t.Errorf("wasted = %v", wasted)
	}
}
