package screen

import (
	"time"

	"agentwatch/internal/agent"
)

// Detector reads the screens of one program. A detector file gives one; Go code wraps that for what data cannot say.
type Detector interface {
	Info() Info
	// Runs reports how a process with this command line relates to the program.
	Runs(Command) Role
	// Identify says how sure it is that the screen is this program's.
	Identify(*Screen) Identity
	// Read takes the screen to be this program's, and finds its state.
	Read(*Screen) Reading
	// Keys says how the program is typed into.
	Keys() Keys
}

// Info describes a detector.
type Info struct {
	Program  string   `json:"program"`
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Extends  string   `json:"extends"`
	Priority int      `json:"priority"`
	Patterns int      `json:"patterns"`
	Commands []string `json:"commands"`
	// Recorded are the versions of the program on whose screens the detector was tested.
	Recorded []Release `json:"recorded"`
	// KeysProved is the version of the program on which send and answer were tried, or empty.
	KeysProved string `json:"keys_proved"`
	// Marks are variables that the program sets for the commands that it runs.
	Marks []string `json:"-"`
	// Files are the user's files that made or changed the detector.
	Files   []string `json:"files"`
	BuiltIn bool     `json:"built_in"`
}

// Identity is a detector's claim to a screen.
type Identity struct {
	Confidence float64
	Footing    Footing
	Matches    []Match
}

// Footing is how surely a claim is about what the pane runs now. A firmer claim beats a more confident one.
type Footing int

// The footings, weakest first.
const (
	FootingLeftOver Footing = iota // a banner or a title, which outlive their program
	FootingBottom                  // what ends the screen, which another program may be quoting
	FootingBox                     // a live input box
)

// Reading is what a screen shows.
type Reading struct {
	Program           string        `json:"program"`
	Version           string        `json:"version"`
	ProgramConfidence float64       `json:"program_confidence"`
	State             agent.State   `json:"state"`
	Detail            string        `json:"detail"`
	Confidence        float64       `json:"confidence"`
	Screen            agent.Screen  `json:"screen"`
	BoxText           string        `json:"box_text"`
	Dialog            *agent.Dialog `json:"dialog"`
	// Tentative is set when the screen looks idle, but would look the same while a reply streams in.
	Tentative bool `json:"tentative"`

	// Matches are the patterns that matched: those for the program first, then those for the state.
	Matches []Match `json:"-"`
	// Stake is nil without a permission dialog.
	Stake *agent.Stake `json:"-"`
	// SessionName is the name that the agent gave its conversation in the pane's title.
	SessionName string `json:"-"`
	// Elapsed is how long the status line says that the turn has run, or 0.
	Elapsed time.Duration `json:"-"`
	// Weak is set for idle that rests on a live box, with no word on how the turn ended, and for work that rests on the
	// title or on a common sign.
	Weak bool `json:"-"`
	// Progress changes when text or tokens arrive, but not with a spinner or a clock. Only a working or an idle reading
	// has it.
	Progress string `json:"-"`
	// Timers and marked are what may be moving on a screen that looks idle.
	Timers []Timer `json:"-"`
	marked []markedLine
	// Controls is how the screen takes keys.
	Controls Controls `json:"-"`
}

// Match is a pattern that matched, and where.
type Match struct {
	Pattern string `json:"pattern"`
	// State is empty for a sign of the program, which has a Confidence instead of a Weight.
	State      agent.State `json:"state,omitempty"`
	Weight     int         `json:"weight,omitempty"`
	Confidence float64     `json:"confidence,omitempty"`
	Reason     string      `json:"reason"`
	Region     string      `json:"region"`
	Line       int         `json:"line"` // from 1; 0 outside the screen
	Text       string      `json:"text"`
	// Overruled says why the weight was not counted.
	Overruled string `json:"overruled,omitempty"`
}
