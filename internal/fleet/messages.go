package fleet

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"agentwatch/internal/agent"
)

const (
	// Version is that of the messages. It changes only when an older reader would misread one; a field may be added.
	Version = 1

	// BeatEvery is how often a machine says that it is still watching.
	BeatEvery = 5 * time.Second
	// StaleAfter is how long it may be silent.
	StaleAfter = 20 * time.Second

	// MostBytes bounds a message, and is below NATS's default limit.
	MostBytes = 900 << 10
)

// Age takes the worse of two clocks. The steady one stands still while a laptop sleeps, and the other can be set back.
func Age(t time.Time) time.Duration { return max(time.Since(t), time.Since(t.Round(0))) }

// Beat says that a machine's agents are as its keys have them.
type Beat struct {
	// Sent is on the sender's clock. It tells how far that is off, and never whether the machine is stale.
	Sent     time.Time       `json:"sent"`
	Problems []agent.Problem `json:"problems,omitempty"`
	// Alerts is set while it sends the alerts of the whole fleet.
	Alerts bool `json:"alerts,omitempty"`
}

// AgentState is the value of an agent's key.
type AgentState struct {
	Agent agent.Agent `json:"agent"`
}

// Happening is one event, with its machine's own number.
type Happening struct {
	Sent  time.Time   `json:"sent"`
	Event agent.Event `json:"event"`
}

// Usage is all that a machine's agents spent in one hour. A later message for that hour replaces it.
type Usage struct {
	Totals []Total `json:"totals"`
	// First is the time of the machine's oldest usage, before which its spending is unknown.
	First time.Time `json:"first,omitzero"`
}

// Total is the tokens of one session and model in a quarter of an hour. Whoever reports applies the prices.
type Total struct {
	Quarter        time.Time   `json:"quarter"`
	Program        string      `json:"program"`
	Session        string      `json:"session"`
	Project        string      `json:"project"`
	Model          string      `json:"model"`
	Fast           bool        `json:"fast,omitempty"`
	Regional       bool        `json:"regional,omitempty"`
	PromptSize     int64       `json:"prompt_size"`
	Tokens         agent.Usage `json:"tokens"`
	CacheWriteHour int64       `json:"cache_write_1h,omitempty"`
	// LoggedUSD is the cost that the agent logged, for a model without a price.
	LoggedUSD float64 `json:"logged_usd,omitempty"`
}

type envelope[T any] struct {
	Version int `json:"v"`
	Body    T   `json:"body"`
}

// Encode makes a message of this version.
func Encode[T any](body T) ([]byte, error) {
	data, err := json.Marshal(envelope[T]{Version, body})
	if err == nil && len(data) > MostBytes {
		err = fmt.Errorf("a message of %d KiB is more than the fleet carries", len(data)>>10)
	}
	return data, err
}

// The reasons for which a message is not read.
var (
	ErrNewer    = errors.New("runs a newer agentwatch, whose messages this one cannot read; upgrade this machine")
	errNotOurs  = errors.New("not a message of agentwatch")
	ErrNoStream = errors.New("the NATS cluster lacks agentwatch's streams; have its administrator run 'agentwatch hub prepare'")
)

// Decode reads another machine's message, and makes every text in it safe to show.
func Decode[T any](data []byte) (T, error) {
	body, err := DecodeVerbatim[T](data)
	if err == nil {
		Clean(&body)
	}
	return body, err
}

// DecodeVerbatim is Decode for a message whose texts are not for showing.
func DecodeVerbatim[T any](data []byte) (body T, err error) {
	var message envelope[T]
	err = json.Unmarshal(data, &message) // a field of another type does not keep the version from being read
	switch {
	case message.Version > Version:
		return body, ErrNewer
	case err != nil, message.Version < 1:
		return body, errNotOurs
	}
	return message.Body, nil
}
