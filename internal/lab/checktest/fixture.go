package checktest

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check"
	"agentwatch/internal/source/transcript"
)

// The place in which every fixture's session runs.
const (
	Home = "/home/dev"
	Dir  = Home + "/shop"
)

// line is one item of a case: a step, another entry, a group or options.
type line struct {
	Run, Read, Search, Edit, Write, Fetch, Skill, Subagent, Tool string

	Path, Range, Text, Old, Input, Dir, Thread string
	Response                                   string
	Polls                                      bool

	Out, Extra                  string
	Fail                        *string
	Exit                        *int
	Refused, Cancelled, Pending bool

	User, Reply     string
	Compact         bool
	Context, Window int64
	Connect         *connection
	Wait            time.Duration

	Repeat []line
	Times  int

	Settings map[string]int
	Allow    *check.Allow

	SelfCompacting bool `yaml:"self_compacting"`

	Want, Says string
}

type connection struct {
	Process, Address string
	Port             int
	Hosts            []string
}

const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// secrets are made up here, so that no file holds one.
var secrets = map[string]string{
	"<GITHUB>":   "ghp" + "_" + madeUp(1, 36, alphanumeric),
	"<AWS>":      "AK" + "IA" + madeUp(2, 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
	"<STRIPE>":   "sk" + "_live_" + madeUp(3, 24, alphanumeric),
	"<PASSWORD>": "Q" + madeUp(4, 19, alphanumeric),
}

func madeUp(seed uint64, length int, alphabet string) string {
	random := rand.New(rand.NewPCG(seed, seed))
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(letters)
}

// unroll writes out groups and repeats. Only the last round keeps its marks.
func unroll(lines []line) []line {
	var flat []line
	for _, l := range lines {
		rounds := max(l.Times, 1)
		group := []line{l}
		if l.Repeat != nil {
			group = unroll(l.Repeat)
		}
		for round := 1; round <= rounds; round++ {
			for _, member := range group {
				if round < rounds {
					member.Want, member.Says = "", ""
				}
				if l.Times > 0 {
					member.number(round)
				}
				flat = append(flat, member)
			}
		}
	}
	return flat
}

func (l *line) number(round int) {
	if l.Fail != nil {
		l.Fail = new(*l.Fail)
	}
	for _, field := range []*string{&l.Run, &l.Read, &l.Search, &l.Edit, &l.Write, &l.Fetch, &l.Skill, &l.Subagent, &l.Input, &l.Range, &l.Text, &l.Old, &l.Response, &l.Out, l.Fail} {
		if field != nil {
			*field = strings.ReplaceAll(*field, "<N>", strconv.Itoa(round))
		}
	}
}

// call gives the line's step, if it is one.
func (l line) call(id string) (agent.Step, bool) {
	step := agent.Step{ID: id, Thread: l.Thread, ResponseID: l.Response, Dir: l.Dir, Range: l.Range, Polls: l.Polls, Written: l.Text, Replaced: l.Old}
	switch {
	case l.Run != "":
		step.Tool, step.Kind, step.Command = "Bash", agent.StepCommand, l.Run
	case l.Read != "":
		step.Tool, step.Kind, step.Paths = "Read", agent.StepRead, []string{l.Read}
	case l.Search != "":
		step.Tool, step.Kind, step.Query, step.Paths = "Grep", agent.StepSearch, l.Search, []string{l.Path}
	case l.Edit != "":
		step.Tool, step.Kind, step.Paths = "Edit", agent.StepEdit, []string{l.Edit}
		step.Replaced, step.Written = cmp.Or(l.Old, "before "+id), cmp.Or(l.Text, "after "+id)
	case l.Write != "":
		step.Tool, step.Kind, step.Paths = "Write", agent.StepEdit, []string{l.Write}
	case l.Fetch != "":
		step.Tool, step.Kind, step.URL = "WebFetch", agent.StepFetch, l.Fetch
	case l.Skill != "":
		step.Tool, step.Kind, step.Skill = "Skill", agent.StepSkill, l.Skill
	case l.Subagent != "":
		step.Tool, step.Kind, step.Query = "Agent", agent.StepSubagent, l.Subagent
	case l.Tool != "":
		step.Tool, step.Kind = l.Tool, agent.StepOther
	default:
		return step, false
	}
	step.Input = cmp.Or(l.Input, fmt.Sprintf("%q", []string{step.Subject(), l.Path, step.Range, step.Replaced, step.Written}))
	return step, true
}

func (l line) result(now time.Time) agent.Result {
	result := agent.Result{Outcome: agent.OutcomeOK, Ended: now, Output: l.Out, Extra: l.Extra, ExitCode: l.Exit}
	switch {
	case l.Pending:
		result.Outcome = agent.OutcomePending
	case l.Refused:
		result.Outcome = agent.OutcomeRefused
	case l.Cancelled:
		result.Outcome = agent.OutcomeCancelled
	case l.Fail != nil:
		result.Outcome, result.Output = agent.OutcomeFailed, *l.Fail
		if l.Run != "" && l.Exit == nil {
			result.ExitCode = new(1)
		}
	}
	return result
}

// play sends the lines through a real Recorder into the engine, and calls after once each line has been taken in.
func play(lines []line, engine *check.Engine, after func(index int)) error {
	load := func(_ context.Context, _ transcript.Log, recorder *transcript.Recorder) error {
		recorder.Describe(agent.SessionInfo{ID: "fixture", Dir: Dir})
		now := time.Date(2026, 12, 1, 9, 0, 0, 0, time.UTC)
		for i, l := range lines {
			now = now.Add(10*time.Second + l.Wait)
			l.record(strconv.Itoa(i), now, recorder, engine)
			after(i)
		}
		return nil
	}
	log := transcript.Log{Format: &transcript.Format{Program: "claude", Load: load}}
	return transcript.NewReader(log, transcript.Steps).Read(context.Background(), engine.Feed)
}

func (l line) record(id string, now time.Time, recorder *transcript.Recorder, engine *check.Engine) {
	step, isStep := l.call(id)
	switch {
	case isStep:
		step.Time = now
		recorder.Start(step)
		recorder.End(id, l.result(now.Add(time.Second)))
	case l.User != "":
		recorder.Note("", agent.Prompt{Thread: l.Thread, Time: now, Text: l.User})
	case l.Reply != "":
		recorder.Note("", agent.Reply{Thread: l.Thread, Time: now, Text: l.Reply})
	case l.Compact:
		recorder.Note("", agent.Compaction{Thread: l.Thread, Time: now})
	case l.Context > 0:
		recorder.Response(agent.Response{ID: id, Thread: l.Thread, Time: now, Window: l.Window, Usage: agent.Usage{CacheRead: l.Context}})
	case l.Connect != nil:
		seen := l.Connect
		engine.Connection(agent.Connection{Time: now, Process: seen.Process, Address: seen.Address, Port: seen.Port, Hosts: seen.Hosts})
	}
}
