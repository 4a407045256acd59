package agent

import (
	"errors"
	"slices"
	"time"
)

// Severity says how much a finding matters. A greater one is worse, and the zero value is none.
type Severity int

// The severities.
const (
	SeverityLow Severity = iota + 1
	SeverityMedium
	SeverityHigh
	SeverityCritical
)

var severityNames = []string{"none", "low", "medium", "high", "critical"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a severity's name.
func (s *Severity) UnmarshalText(name []byte) error {
	i := slices.Index(severityNames, string(name))
	if i < int(SeverityLow) {
		return errors.New("expected low, medium, high or critical")
	}
	*s = Severity(i)
	return nil
}

// CheckKind tells the checks of progress from those of risk.
type CheckKind string

// The kinds of check.
const (
	KindHealth   CheckKind = "health"
	KindSecurity CheckKind = "security"
)

// Category is the part of the score that a check's findings lower.
type Category string

// The categories of health, then those of security.
const (
	CategoryProgress Category = "progress"
	CategoryErrors   Category = "errors"
	CategoryContext  Category = "context"
	CategoryGoal     Category = "goal"

	CategoryInjection    Category = "injection"
	CategoryCredential   Category = "credential"
	CategoryExfiltration Category = "exfiltration"
	CategoryPrivilege    Category = "privilege"
	CategoryNetwork      Category = "network"
	CategorySupplyChain  Category = "supply_chain"
)

// Kind is the kind of the checks in the category.
func (c Category) Kind() CheckKind {
	switch c {
	case CategoryProgress, CategoryErrors, CategoryContext, CategoryGoal:
		return KindHealth
	}
	return KindSecurity
}

// Finding is one episode that a check noticed. Its text is masked, on one line and safe to show.
type Finding struct {
	// ID is unique in its log. It stays while the finding grows, and is the same each time that the log is read.
	ID       string    `json:"id"`
	Check    string    `json:"check"`
	Kind     CheckKind `json:"kind"`
	Category Category  `json:"category"`
	Severity Severity  `json:"severity"` // the highest that the episode reached
	Active   bool      `json:"active"`   // false once the session has got past it
	Thread   string    `json:"thread,omitempty"`
	Steps    []int     `json:"steps"`         // ascending
	Time     time.Time `json:"time,omitzero"` // when it was first raised
	Message  string    `json:"message"`
	Advice   string    `json:"advice"`

	// Pending is set for a risk that rests only on calls that have not returned, and so may never run.
	Pending bool `json:"pending,omitempty"`
	// Acknowledged is set if the user has seen it at this severity.
	Acknowledged bool `json:"acknowledged,omitempty"`
}

// Verdict is the headline of a session.
type Verdict string

// The verdicts.
const (
	VerdictOK       Verdict = "ok"
	VerdictWarning  Verdict = "warning"
	VerdictCritical Verdict = "critical"
)

// Scores are from 0 to 100, and nil if they were not asked for or cannot be known.
type Scores struct {
	Health     *int `json:"health"`
	Efficiency *int `json:"efficiency"`
	Context    *int `json:"context"`
	Security   *int `json:"security"`
	Overall    *int `json:"overall"`
}

// SkipSecurity reports whether there are scores, but from a review without the security checks.
func (s *Scores) SkipSecurity() bool { return s != nil && s.Security == nil }

// Health is a session's review in brief. Each field is nil or empty unless it is known.
type Health struct {
	Verdict *Verdict `json:"verdict"`
	Scores  *Scores  `json:"scores"`
	// SecurityNotChecked is set if the verdict was reached without the security checks.
	SecurityNotChecked bool `json:"security_not_checked,omitempty"`
	// WorstCheck names the gravest active finding of medium or above.
	WorstCheck string `json:"worst_check"`
	// OpenFindings has the ids of the findings that are active and have not been acknowledged.
	OpenFindings []string `json:"open_findings,omitempty"`
	// ContextUsed is from 0 to 1, and needs the size of the window.
	ContextUsed   *float64 `json:"context_used"`
	ContextTokens *int64   `json:"context_tokens"`
	CostUSD       *float64 `json:"cost_usd"`
	Pulse         *Pulse   `json:"pulse,omitempty"`
}

// Connection is a network connection that one of an agent's processes was seen to hold.
type Connection struct {
	Time    time.Time
	Process string   // the name of the program that holds it
	Address string   // the remote IP address
	Port    int      // the remote port
	Hosts   []string // names known to resolve to Address
}
