package transcript

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	"agentwatch/internal/agent"
)

// maxPending bounds the calls that wait for a result; past it the oldest is forgotten.
const maxPending = 1024

// maxEarly bounds the results that wait for their call.
const maxEarly = 32

// maxTokens is far above any real count. It keeps a corrupt one from overflowing the sums.
const maxTokens = 1 << 40

// maxUSD does the same for a logged cost.
const maxUSD = 1e6

// Recorder takes what a format finds and passes it on as entries. It numbers steps, pairs results with calls and
// drops what it has been told before, so a format may repeat itself freely.
type Recorder struct {
	detail Detail
	emit   func(agent.Entry)

	session agent.SessionInfo
	steps   int
	pending []*agent.Step
	early   []earlyResult

	// Ids are kept as hashes, which are smaller and hold on to no text.
	seed      maphash.Seed
	told      map[uint64]struct{}
	responses map[uint64]agent.Usage

	skipped, tooLong int
	tally            tally
}

// earlyResult is a result that was logged before its call, as Claude Code does with quick tools.
type earlyResult struct {
	id     string
	result agent.Result
}

func newRecorder(program string, detail Detail) *Recorder {
	return &Recorder{
		detail:    detail,
		session:   agent.SessionInfo{Program: program},
		seed:      maphash.MakeSeed(),
		told:      map[uint64]struct{}{},
		responses: map[uint64]agent.Usage{},
	}
}

// WantsSteps is false when only usage is read. A format may then save itself the work for all other entries.
func (r *Recorder) WantsSteps() bool { return r.detail >= Steps }

// WantsExtras reports whether Result.Extra is to be filled.
func (r *Recorder) WantsExtras() bool { return r.detail >= StepsAndExtras }

// Session is what is known of the session so far.
func (r *Recorder) Session() agent.SessionInfo { return r.session }

// Describe adds to what is known of the session. The first ID, Parent, Agent and Dir stay.
func (r *Recorder) Describe(info agent.SessionInfo) {
	merged := agent.SessionInfo{
		Program: cmp.Or(info.Program, r.session.Program),
		ID:      cmp.Or(r.session.ID, info.ID),
		Parent:  cmp.Or(r.session.Parent, info.Parent),
		Agent:   cmp.Or(r.session.Agent, info.Agent),
		Dir:     cmp.Or(r.session.Dir, info.Dir),
		Version: cmp.Or(info.Version, r.session.Version),
		Title:   cmp.Or(info.Title, r.session.Title),
	}
	if merged != r.session {
		r.session = merged
		r.emit(merged)
	}
}

// Response records a response's usage. One without any tokens is dropped: that is how logs write "unknown".
func (r *Recorder) Response(response agent.Response) {
	usage := &response.Usage
	counts := []*int64{&usage.Input, &usage.Output, &usage.CacheRead, &usage.CacheWrite, &usage.CacheWriteHour,
		&response.Context}
	for _, count := range counts {
		if *count < 0 || *count > maxTokens {
			*count = 0
		}
	}
	usage.CacheWriteHour = min(usage.CacheWriteHour, usage.CacheWrite)
	if usage.Total() == 0 {
		return
	}
	if !isCost(response.LoggedUSD) {
		response.LoggedUSD = 0
	}
	if response.ID == "" { // or all such responses, of every log, would count as one
		response.ID = fmt.Sprint(response.Time.UnixNano(), " ", response.Model, " ", *usage)
	}
	if r.WantsSteps() {
		key := r.hash("response", response.ID)
		if response.Echo {
			key = r.hash("echo", response.ID)
		}
		earlier, known := r.responses[key]
		response.Usage, response.Update = usage.Max(earlier), known
		if response.Usage == earlier {
			return
		}
		r.responses[key] = response.Usage
	}
	r.emit(response)
}

// SessionCost records an agent's own sum for a model.
func (r *Recorder) SessionCost(cost agent.SessionCost) {
	if isCost(cost.USD) && cost.Tokens > 0 {
		r.emit(cost)
	}
}

// isCost is false for 0, which is what agents log on a subscription and for a model whose price they do not know.
func isCost(usd float64) bool { return usd > 0 && usd < maxUSD }

// Start records a call. Its ID must be unique in the log: a format without ids makes them up from its position.
// The Recorder sets N, makes Dir and Paths absolute, and turns a StepCommand that only reads or searches into that kind.
func (r *Recorder) Start(step agent.Step) {
	if !r.WantsSteps() || !r.first("step", step.ID) {
		return
	}
	r.steps++
	step.N = r.steps
	Settle(&step, r.session.Dir)
	if len(r.pending) == maxPending {
		r.pending = slices.Delete(r.pending, 0, 1)
	}
	r.pending = append(r.pending, &step)
	r.emit(agent.StepStarted{Step: &step})
	if i := slices.IndexFunc(r.early, func(early earlyResult) bool { return early.id == step.ID }); i >= 0 {
		r.End(step.ID, r.early[i].result)
		r.early = slices.Delete(r.early, i, i+1)
	}
}

// Settle completes a pending call of a session that began in dir: its folder, its paths and its kind.
func Settle(step *agent.Step, dir string) {
	step.Dir = cmp.Or(resolve(dir, step.Dir), dir)
	step.Result = agent.Result{Outcome: agent.OutcomePending}
	classify(step)
}

// Pending is the call with this id if it still waits for its result, or else nil. It must not be changed.
func (r *Recorder) Pending(id string) *agent.Step {
	if i := r.pendingIndex(id); i >= 0 {
		return r.pending[i]
	}
	return nil
}

func (r *Recorder) pendingIndex(id string) int {
	for i, step := range slices.Backward(r.pending) {
		if step.ID == id {
			return i
		}
	}
	return -1
}

// End records a call's result. It does nothing if the call has ended, or if the result says that it is pending.
func (r *Recorder) End(id string, result agent.Result) {
	if !r.WantsSteps() || result.Outcome == agent.OutcomePending {
		return
	}
	i := r.pendingIndex(id)
	if i < 0 {
		if _, started := r.told[r.hash("step", id)]; !started && id != "" {
			r.early = append(r.early[max(len(r.early)+1-maxEarly, 0):], earlyResult{id, result})
		}
		return
	}
	step := *r.pending[i]
	r.pending = slices.Delete(r.pending, i, i+1)
	step.Result = result
	if foundNothing(&step) {
		step.Outcome = agent.OutcomeOK
	} else if isRefusal(&step) {
		step.Outcome = agent.OutcomeRefused
	}
	r.emit(agent.StepEnded{Step: &step})
}

// CancelPending ends all pending calls of a thread, for a turn that was cut short.
func (r *Recorder) CancelPending(thread string, at time.Time) {
	for _, step := range slices.Clone(r.pending) {
		if step.Thread == thread {
			r.End(step.ID, agent.Result{Outcome: agent.OutcomeCancelled, Ended: at})
		}
	}
}

// Note records a Prompt, Reply, TurnEnd, Compaction, APIError or Quota. A later note with the same key is dropped,
// unless the key is empty. A format with Load, and a change log, must give keys.
func (r *Recorder) Note(key string, entry agent.Entry) {
	if r.WantsSteps() && r.first("note", key) {
		r.emit(entry)
	}
}

// Skip counts a record that could not be read, for a format's Load.
func (r *Recorder) Skip() { r.skipped++ }

func (r *Recorder) skipTooLong() {
	r.skipped++
	r.tooLong++
}

func (r *Recorder) first(kind, id string) bool {
	if id == "" {
		return true
	}
	key := r.hash(kind, id)
	_, known := r.told[key]
	r.told[key] = struct{}{}
	return !known
}

func (r *Recorder) hash(kind, id string) uint64 {
	return maphash.Comparable(r.seed, [2]string{kind, id})
}
