package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"

	"agentwatch/internal/agent"
	"agentwatch/internal/text"
)

const rosterShape = `{"agents": [{"name": "Ann", "email": "ann@example.com", "role": "developer", "status": "active"}]}`

// Name gives a name in the one form in which rosters, rows and sessions are compared.
func Name(written string) string { return norm.NFC.String(text.OneLine(written)) }

// RosterPath is the project's roster.
func (p Project) RosterPath() string { return filepath.Join(p.Root, RosterFile) }

// Rosters reads rosters. It parses each text once, as the worktrees of a project mostly have the same.
type Rosters map[string]parsedRoster

type parsedRoster struct {
	seats    []agent.Seat
	problems []error
}

// Of gives the active rows in their order. A row that is wrong is a problem, and leaves the others usable.
func (r Rosters) Of(p Project) (seats []agent.Seat, problems []error) {
	data, err := readFile(p.RosterPath())
	if err != nil {
		return nil, []error{err}
	}
	parsed, known := r[string(data)]
	if !known {
		parsed.seats, parsed.problems = parseRoster(data)
		r[string(data)] = parsed
	}
	for _, problem := range parsed.problems {
		problems = append(problems, fmt.Errorf("%s: %w", p.RosterPath(), problem))
	}
	return parsed.seats, problems
}

func parseRoster(data []byte) (seats []agent.Seat, problems []error) {
	rows, err := rosterRows(data)
	if err != nil {
		return nil, []error{err}
	}
	for i, row := range rows {
		seat, active, err := seatOf(row)
		switch {
		case err != nil:
			problems = append(problems, fmt.Errorf("agent %d is left out: %w", i+1, err))
		case !active:
		case slices.ContainsFunc(seats, func(s agent.Seat) bool { return s.Name == seat.Name }):
			problems = append(problems, fmt.Errorf("agent %d is left out: %s has an active row already; retire one", i+1, seat.Name))
		default:
			seats = append(seats, seat)
		}
	}
	if len(seats) == 0 && problems == nil {
		return nil, []error{errors.New(`it has no active agent; give each one "status": "active"`)}
	}
	return seats, append(problems, dropSharedEmails(seats)...)
}

func rosterRows(data []byte) ([]json.RawMessage, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("it is not UTF-8; save it as that")
	}
	if line := text.TooDeepAt(data); line > 0 {
		return nil, fmt.Errorf("line %d nests too deeply; write it as %s", line, rosterShape)
	}
	// A comment may end the file only if a newline follows it.
	standard, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return nil, fmt.Errorf("%s; correct the JSON", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var file struct {
		Agents []json.RawMessage `json:"agents"`
	}
	if json.Unmarshal(standard, &file) != nil || file.Agents == nil {
		return nil, errors.New("it has no list of agents; write it as " + rosterShape)
	}
	return file.Agents, nil
}

func seatOf(data json.RawMessage) (seat agent.Seat, active bool, err error) {
	var row struct{ Name, Email, Role, Status string }
	err = json.Unmarshal(data, &row)
	status := strings.ToLower(strings.TrimSpace(row.Status))
	seat = agent.Seat{
		Name: Name(row.Name), Email: strings.ToLower(strings.TrimSpace(row.Email)),
		Role: cmp.Or(strings.Join(strings.Fields(strings.ToLower(text.Safe(strings.ReplaceAll(row.Role, "_", " ")))), "-"), "agent"),
	}
	switch {
	case status != "active" && (status != "" || err == nil):
		return seat, false, nil
	case err != nil:
		return seat, false, errors.New("write it as an object whose name, email, role and status are strings")
	case seat.Name == "":
		return seat, false, errors.New("it has no name; give it one")
	}
	return seat, true, nil
}

// dropSharedEmails leaves an address that several seats have to none of them, as it tells nobody apart.
func dropSharedEmails(seats []agent.Seat) (problems []error) {
	for i := range seats {
		email, names := seats[i].Email, []string{seats[i].Name}
		for j := i + 1; j < len(seats) && email != ""; j++ {
			if seats[j].Email == email {
				seats[i].Email, seats[j].Email, names = "", "", append(names, seats[j].Name)
			}
		}
		if len(names) > 1 {
			problems = append(problems, fmt.Errorf("%s have one email, so only their sessions' names count; give each its own", strings.Join(names, " and ")))
		}
	}
	return problems
}
