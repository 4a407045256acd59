package agent

import (
	"strings"
	"time"
)

// Agent is one running agent, or with `status --all` any pane. Its texts are masked, but otherwise untrusted.
type Agent struct {
	// ID is unique on its host, and lasts as long as the process.
	ID      string `json:"id"`
	Host    string `json:"host"`
	Name    string `json:"name"`
	Program string `json:"program"`
	Version string `json:"version"`
	PID     int    `json:"pid"`
	// Started is when the process began. It tells the agent from an earlier one that had the same id.
	Started time.Time `json:"started,omitzero"`

	// Pane is tmux's id, such as "%3", and nil outside tmux. Address is "session:window.pane".
	Pane    *string `json:"pane"`
	Address string  `json:"address"`
	Socket  string  `json:"socket"`
	// Via names the command through which the pane shows it, such as "ssh", if it is known only by its screen. PID and
	// Started are then that command's, and it takes no keys.
	Via string `json:"via,omitempty"`

	Dir     string `json:"cwd"`
	Project string `json:"project"`
	Branch  string `json:"branch"`

	// SessionID and Transcript are nil unless they are known for sure.
	SessionID  *string `json:"session_id"`
	Transcript *string `json:"transcript"`

	State  State     `json:"state"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
	// SinceExact is false if the state is only known to have held since then, and may be older.
	SinceExact bool    `json:"since_exact"`
	Confidence float64 `json:"confidence"`
	Screen     Screen  `json:"screen"`
	BoxText    string  `json:"box_text"`
	Dialog     *Dialog `json:"dialog"`

	// Watched is set while the user has the pane on a screen at which they have lately typed.
	Watched bool `json:"watched"`
	// Unseen is set if it has finished a turn and has not been watched since. Only the daemon knows that.
	Unseen bool `json:"unseen"`
	// OnScreen is set while a tmux client shows the pane, whether or not anybody is there.
	OnScreen bool `json:"-"`
	// Muted is nil unless its alerts are silenced.
	Muted *Mute `json:"muted"`

	// Remote is set in a fleet's list if it runs on another machine, and Stale if that machine has fallen silent.
	Remote bool `json:"remote,omitempty"`
	Stale  bool `json:"stale"`

	Activity
	Health

	// Aliases are further names that select the agent.
	Aliases []string `json:"-"`
}

// Activity is what the transcript says of the latest turn, a line each.
type Activity struct {
	Asked string `json:"asked"`
	// Step is the tool call that has not returned.
	Step  string `json:"step"`
	Reply string `json:"reply"`
}

// Ref names exactly this agent, in a command and in the API.
func (a *Agent) Ref() string {
	if a.Remote {
		return a.Host + "/" + a.ID
	}
	return a.ID
}

// FullName is the name, after its machine's if that is another.
func (a *Agent) FullName() string {
	if a.Remote {
		return a.Host + "/" + a.Name
	}
	return a.Name
}

// Place is the project and its branch, as in "shop@main".
func (a *Agent) Place() string { return strings.TrimSuffix(a.Project+"@"+a.Branch, "@") }

// IsAgent is false for a pane that runs a shell or some other program.
func (a *Agent) IsAgent() bool { return a.Program != Shell && a.Program != Other }

// Problem is a source that could not be read. The others are read all the same.
type Problem struct {
	Source  string `json:"source"`
	Message string `json:"message"`
}

// Snapshot is everything that one look found, the agent most in need first.
type Snapshot struct {
	Agents   []Agent   `json:"agents"`
	Problems []Problem `json:"problems"`
	// Quotas are known only to the daemon.
	Quotas []QuotaUse `json:"quotas,omitempty"`
	// Hosts are the machines of a fleet.
	Hosts []Host `json:"hosts,omitempty"`
	// Demo is set if the agents are the recordings of `agentwatch demo`.
	Demo bool `json:"demo,omitempty"`
}
