package codex

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

const (
	// maxOpenCalls bounds the calls that are remembered; past it the oldest is forgotten.
	maxOpenCalls = 64
	// maxCollected bounds the output that is kept of a command that runs through many polls.
	maxCollected = 1 << 20
)

// call is a tool call as far as it is known.
type call struct {
	agent.Step
	// commands are the command lines it runs for which no completed item has come yet.
	commands []string
	patches  int
	// awaits is the handle of the process or script that it polls.
	awaits string
	// verdict is how its items ended. A script's own output says "completed" whatever they did.
	verdict agent.Result
	// hasRun is set once an item has ended that was not declined.
	hasRun    bool
	collected string
}

// isDeclined reports whether the user refused the call before any of it ran. Esc in a dialog gives the same output as
// Esc while a command runs, and only the declined item tells them apart.
func (c *call) isDeclined() bool {
	return c.verdict.Outcome == agent.OutcomeRefused && !c.hasRun && len(c.commands) == 0
}

// calls pairs calls with their ends. A command that outlasts its call stays pending until it is seen to exit,
// so that its failure belongs to the command and not to the poll.
type calls struct {
	recorder *transcript.Recorder
	recent   []*call
	running  map[string]*call
	unnamed  int
	ids      transcript.CallIDs
}

func newCalls(recorder *transcript.Recorder) calls {
	return calls{recorder: recorder, running: map[string]*call{}, ids: transcript.CallIDs{}}
}

func (c *calls) start(step agent.Step, item rawjson.Value) {
	started := readCall(step, item)
	hasOutput := started.ID != ""
	if !hasOutput {
		c.unnamed++
		started.ID = "unnamed-" + strconv.Itoa(c.unnamed)
	}
	started.ID = c.ids.Assign(step.Time.String(), started.ID) // some servers give every call the same id
	c.recorder.Start(started.Step)
	if !hasOutput || item.Get("type").Is("web_search_call") {
		c.recorder.End(started.ID, agent.Result{Outcome: itemOutcome(item), Ended: step.Time})
		return
	}
	c.recent = append(c.recent[max(len(c.recent)+1-maxOpenCalls, 0):], started)
}

// latest is the most recent call that matches, or nil.
func (c *calls) latest(matches func(*call) bool) *call {
	for _, candidate := range slices.Backward(c.recent) {
		if matches(candidate) {
			return candidate
		}
	}
	return nil
}

func (c *calls) named(id string) *call {
	id = cmp.Or(c.ids.Latest(id), id)
	return c.latest(func(candidate *call) bool { return candidate.ID == id })
}

func (c *calls) finish(id string, raw rawjson.Value, at time.Time) {
	finished := cmp.Or(c.named(id), &call{Step: agent.Step{ID: id}})
	output := readOutput(raw)
	output.Ended = at
	if origin := c.running[finished.awaits]; origin != nil && !output.toolFailed {
		delete(c.running, finished.awaits)
		c.advance(origin, output)
		c.recorder.End(finished.ID, agent.Result{Outcome: agent.OutcomeOK, Ended: at, Output: output.Output})
		return
	}
	c.advance(finished, output)
}

// advance adds output to a call, and ends it unless it is still running.
func (c *calls) advance(current *call, output callOutput) {
	current.collected = current.collected[max(len(current.collected)-maxCollected, 0):] + output.Output
	if output.handle != "" && !current.Polls {
		c.running[output.handle] = current
		return
	}
	result := output.Result
	result.Output = current.collected
	if verdict := current.verdict; verdict.Outcome != "" && !output.toolFailed {
		result.Outcome, result.ExitCode = verdict.Outcome, verdict.ExitCode
		result.Output = cmp.Or(result.Output, verdict.Output)
	}
	switch {
	case result.Outcome == agent.OutcomeCancelled && current.isDeclined():
		result.Outcome = agent.OutcomeRefused
	case result.Outcome == agent.OutcomeRefused && current.hasRun:
		result.Outcome = agent.OutcomeCancelled // a refusal would say that nothing happened
	}
	c.recorder.End(current.ID, result)
	current.collected, current.verdict = "", agent.Result{}
}

// endRunning ends the commands that the turn left running, such as a server.
func (c *calls) endRunning(outcome agent.Outcome, at time.Time) {
	for _, handle := range slices.Sorted(maps.Keys(c.running)) {
		c.advance(c.running[handle], callOutput{Result: agent.Result{Outcome: outcome, Ended: at}})
	}
	clear(c.running)
}

// itemCompleted takes what was really run. An item that no call announced, because a script computed it, is a
// step of its own.
func (c *calls) itemCompleted(step agent.Step, item rawjson.Value) {
	result, owner := itemResult(item, step.Time), c.named(step.ID)
	switch item.Get("type").String() {
	case "CommandExecution":
		if item.Get("source").Is("user_shell") {
			return
		}
		step.Tool, step.Kind, step.Input = "exec_command", agent.StepCommand, string(item.Get("command"))
		step.Command = commandLine(item.Get("command"))
		step.Dir = cmp.Or(strings.TrimPrefix(item.Get("cwd").String(), "file://"), step.Dir)
		owner = cmp.Or(owner, c.latest(func(candidate *call) bool { return slices.Contains(candidate.commands, step.Command) }))
		if owner != nil {
			if i := slices.Index(owner.commands, step.Command); i >= 0 {
				owner.commands = slices.Delete(owner.commands, i, i+1)
			}
		}
	case "FileChange":
		step.Tool, step.Input = "apply_patch", string(item.Get("changes"))
		addChanges(&step, item.Get("changes"))
		result.Output = item.Get("stdout").String() + item.Get("stderr").String()
		owner = cmp.Or(owner, c.latest(func(candidate *call) bool {
			return candidate.patches > 0 && c.recorder.Pending(candidate.ID) != nil
		}))
	default:
		return
	}
	if owner != nil {
		c.conclude(owner, result)
		return
	}
	if script := c.latest(func(candidate *call) bool { return c.recorder.Pending(candidate.ID) != nil }); script != nil {
		step.ResponseID = script.ResponseID
	}
	c.recorder.Start(step)
	c.recorder.End(step.ID, result)
}

// commandEnded takes the event with which versions before completed items told that a process had exited.
func (c *calls) commandEnded(event rawjson.Value, at time.Time) {
	if owner := c.named(event.Get("call_id").String()); owner != nil {
		owner.commands = nil
		c.conclude(owner, itemResult(event, at))
	}
}

// conclude keeps the first failure among a call's items. A call that was left running ends with its last command,
// since the agent may never poll it again.
func (c *calls) conclude(owner *call, result agent.Result) {
	owner.hasRun = owner.hasRun || result.Outcome != agent.OutcomeRefused
	if owner.verdict.Outcome == "" || owner.verdict.Outcome == agent.OutcomeOK {
		owner.verdict = result
	}
	for handle, running := range c.running {
		if running == owner && len(owner.commands) == 0 && strings.HasPrefix(handle, processHandle) {
			c.recorder.End(owner.ID, owner.verdict)
		}
	}
}

func itemResult(item rawjson.Value, at time.Time) agent.Result {
	return agent.Result{
		Outcome:  itemOutcome(item),
		Ended:    at,
		ExitCode: item.Get("exit_code").OptionalInt(),
		Output:   item.Get("aggregated_output").String(),
	}
}

func itemOutcome(item rawjson.Value) agent.Outcome {
	switch status := item.Get("status"); {
	case status.Is("declined"):
		return agent.OutcomeRefused
	case status.Is("failed"), item.Get("exit_code").Int() != 0:
		return agent.OutcomeFailed
	}
	return agent.OutcomeOK
}
