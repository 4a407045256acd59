package tail

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/config"
	"agentwatch/internal/program/claude"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/watch"
)

const never = time.Hour

// quickPace samples no connections, so that no test here looks at this machine's processes.
var quickPace = pace{
	read: time.Millisecond, poll: 10 * time.Millisecond, rescan: 30 * time.Millisecond, sleep: never,
	firstIndex: never, index: never, sample: never, logLag: 10 * time.Second,
}

// world is a scratch home with a companion, and stands in for the loop.
type world struct {
	testing.TB
	home     string
	settings config.Config
	pace     pace
	tails    *Tails
	stop     func()
	agents   []*chat

	lock   sync.Mutex
	events []agent.Event
}

func newWorld(t testing.TB) *world { return &world{TB: t, home: t.TempDir(), pace: quickPace} }

func (w *world) stateDir() string { return filepath.Join(w.home, "state") }

// start runs a new companion in the place of any other.
func (w *world) start() {
	if w.stop != nil {
		w.stop()
	}
	places := transcript.Places{Home: w.home, Getenv: func(string) string { return "" }}
	tails := New(Options{Loop: w, StateDir: w.stateDir(), Places: places, Log: slog.New(slog.DiscardHandler)}, w.settings)
	tails.pace = w.pace
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { tails.Run(ctx) })
	w.tails, w.stop = tails, func() {
		cancel()
		running.Wait()
	}
	w.Cleanup(w.stop)
	w.follow()
	w.settle()
}

func (w *world) follow() {
	var sightings []*watch.Sighting
	for _, c := range w.agents {
		sightings = append(sightings, c.sighting())
	}
	w.tails.Follow(sightings)
}

// settle has every log read, after which no further finding can come.
func (w *world) settle() {
	for _, f := range w.tails.all() {
		f.work()
	}
}

func (w *world) Refresh(string) {}

func (w *world) Announce(agentID string, event agent.Event) {
	w.lock.Lock()
	defer w.lock.Unlock()
	event.Agent.ID = agentID
	w.events = append(w.events, event)
}

// told lists the events of a type in brief. Of the findings it has those of loops and connections.
func (w *world) told(kind agent.EventType) (lines []string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	for _, event := range w.events {
		switch {
		case event.Type != kind:
		case kind != agent.EventFinding:
			lines = append(lines, event.Agent.ID+": "+event.Message)
		case event.Finding.Check == "loop":
			lines = append(lines, fmt.Sprintf("%s: %s loop", event.Agent.ID, event.Finding.Severity))
		case event.Finding.Check == "undeclared_egress":
			lines = append(lines, event.Agent.ID+": "+event.Finding.Message)
		}
	}
	return lines
}

func (w *world) await(what string, holds func() bool) {
	w.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Fatalf("waited in vain for %s; findings %q, quotas %q, budgets %q, problems %v", what,
				w.told(agent.EventFinding), w.told(agent.EventQuota), w.told(agent.EventBudget), w.tails.Problems())
		}
	}
}

// expect waits for the events of a type to be exactly those that begin so.
func (w *world) expect(kind agent.EventType, beginnings ...string) {
	w.Helper()
	w.await(fmt.Sprintf("%q", beginnings), func() bool { return slices.EqualFunc(w.told(kind), beginnings, strings.HasPrefix) })
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// chat is a Claude Code that writes a log.
type chat struct {
	*world
	id, session, subagent, path string
	format                      *transcript.Format
	started                     time.Time
	state                       agent.State
	// age backdates the lines.
	age   time.Duration
	model string
	lines int
}

func (w *world) newAgent(id string) *chat {
	c := &chat{world: w, id: id, format: claude.Transcript}
	c.begin(id + "-session")
	w.agents = append(w.agents, c)
	return c
}

func (c *chat) begin(session string) {
	c.session, c.path = session, filepath.Join(c.home, ".claude", "projects", "-shop", session+".jsonl")
	c.prompt()
}

func (c *chat) newSubagent() *chat {
	const id = "a1"
	child := &chat{world: c.world, id: c.id, session: c.session, subagent: id, format: c.format}
	child.path = filepath.Join(strings.TrimSuffix(c.path, ".jsonl"), "subagents", "agent-"+id+".jsonl")
	child.prompt()
	return child
}

func (c *chat) sighting() *watch.Sighting {
	return &watch.Sighting{
		Agent: agent.Agent{ID: c.id, Name: c.id, Program: c.format.Program, State: c.state, PID: 1}, Started: c.started,
		Binding: watch.Binding{Log: &transcript.Log{Format: c.format, Path: c.path}},
	}
}

func (c *chat) health() agent.Health { return c.tails.Health(c.id) }

func (c *chat) awaitVerdict(want agent.Verdict) {
	c.Helper()
	c.await("the verdict "+string(want), func() bool {
		verdict := c.health().Verdict
		return verdict != nil && *verdict == want
	})
}

func (c *chat) append(line string) {
	c.must(os.MkdirAll(filepath.Dir(c.path), 0o700))
	file, err := os.OpenFile(c.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	c.must(err)
	_, err = file.WriteString(line + "\n")
	c.must(cmp.Or(err, file.Close()))
}

func (c *chat) nextID() string { return fmt.Sprintf("%s%s-%d", c.session, c.subagent, c.lines+1) }

func (c *chat) write(kind, members string) {
	const envelope = `{"type":%q,"uuid":%q,"sessionId":%q,"isSidechain":%t,"agentId":%q,"cwd":"/shop","timestamp":%q,%s}`
	at := time.Now().Add(-c.age).Format(time.RFC3339Nano)
	c.append(fmt.Sprintf(envelope, kind, c.nextID(), c.session, c.subagent != "", c.subagent, at, members))
	c.lines++
}

func (c *chat) prompt() { c.write("user", `"message":{"content":"Fix the cart"}`) }

func (c *chat) respond(content string, input int) {
	const message = `"message":{"id":%q,"model":%q,"content":[%s],"usage":{"input_tokens":%d,"output_tokens":0}}`
	c.write("assistant", fmt.Sprintf(message, c.nextID(), cmp.Or(c.model, "claude-sonnet-4-5"), content, input))
}

func (c *chat) spend(tokens int) { c.respond(`{"type":"text","text":"Working."}`, tokens) }

func shellCall(command string) agent.Call {
	input, _ := json.Marshal(map[string]string{"command": command})
	return agent.Call{Tool: "Bash", Input: string(input), Command: command}
}

// run logs a call and its result.
func (c *chat) run(call agent.Call, output string, failed bool) {
	id := cmp.Or(call.ID, c.nextID())
	c.respond(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, call.Tool, call.Input), 100)
	const result = `"message":{"content":[{"type":"tool_result","tool_use_id":%q,"is_error":%t,"content":%q}]}`
	c.write("user", fmt.Sprintf(result, id, failed, output))
}

const (
	deploy  = "./deploy.sh staging"
	refused = "Exit code 1\nError: the registry refused the image"
)

func (c *chat) fail(times int) {
	for range times {
		c.run(shellCall(deploy), refused, true)
	}
}

func (c *chat) signal(signal agent.Signal) string {
	signal.Program, signal.Subagent = c.format.Program, c.subagent
	return c.tails.Signal(c.Context(), c.sighting(), signal).Refusal
}
