package tmux

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Pane is one pane. Its texts are untrusted.
type Pane struct {
	ID        string // "%3"
	SessionID string // "$1"
	// Addresses are "session:window.pane", one for each session that has the window.
	Addresses      []string
	PID            int
	Width, Height  int
	Title, Command string
	Dir            string
	Dead           bool
	// Active is set for the pane that its session shows, and Watched if a terminal shows that session too.
	Active, Watched bool
	ServerHasClient bool
	// Activity is the last output in the pane's window, in whole seconds.
	Activity time.Time
	// Typed is the last key, or switch of client, in the pane's session.
	Typed time.Time
	// Seen is when tmux was asked.
	Seen time.Time

	// Capture is the visible screen with its styles. Captured is false if it was not asked for, or the pane had gone.
	Capture  string
	Captured bool
}

var paneFields = []string{
	"pane_id", "session_id", "session_name", "window_index", "pane_index", "pane_pid", "pane_width",
	"pane_height", "pane_title", "pane_current_command", "pane_current_path", "pane_dead", "window_active",
	"pane_active", "window_activity", "session_activity",
}

// onTerminals is the format of the sessions that people may be looking at. A client in control mode is a program.
const onTerminals = "#{?client_control_mode,,#{session_id}}"

func parsePane(values, shownSessions []string) Pane {
	value := func(field string) string { return values[slices.Index(paneFields, field)] }
	// A part of the listing would keep all of it in memory, for as long as an event names the pane.
	text := func(field string) string { return strings.Clone(value(field)) }
	number := func(field string) int {
		n, _ := strconv.Atoi(value(field))
		return n
	}
	active := number("window_active") > 0 && number("pane_active") > 0
	return Pane{
		ID: text("pane_id"), SessionID: text("session_id"),
		Addresses: []string{text("session_name") + ":" + text("window_index") + "." + text("pane_index")},
		PID:       number("pane_pid"), Width: number("pane_width"), Height: number("pane_height"),
		Title: text("pane_title"), Command: text("pane_current_command"), Dir: text("pane_current_path"),
		Dead: number("pane_dead") > 0, Active: active, Watched: active && slices.Contains(shownSessions, text("session_id")),
		Activity: time.Unix(int64(number("window_activity")), 0), Typed: time.Unix(int64(number("session_activity")), 0),
	}
}

// Look lists the server's panes, and captures those that want picks, all with one tmux process. If the server stops
// answering after the list, the panes come back with the error.
func (s Server) Look(ctx context.Context, want func(Pane) bool) ([]Pane, error) {
	return s.LookAgain(ctx, nil, want)
}

// LookAgain is Look for a caller that has the panes of a moment ago. The server describes only those that have had
// output since or are being watched, which is most of its work saved. So a pane that has closed or moved stays as it
// was, until the next Look.
func (s Server) LookAgain(ctx context.Context, earlier []Pane, want func(Pane) bool) ([]Pane, error) {
	filter := "1"
	if len(earlier) > 0 {
		filter = fmt.Sprintf("#{>=:#{window_activity},%d}", earlier[0].Seen.Unix())
		if earlier[0].ServerHasClient {
			filter = "#{||:" + filter + ",#{?session_attached,#{window_active},0}}"
		}
	}
	// Names, paths and screens can hold any character, so only a random text can part them.
	mark := rand.Text()
	format := mark + "#{" + strings.Join(paneFields, "}"+mark+"#{") + "}" + mark
	// Commands on standard input go on past a pane that has died, and have no limit on their length.
	c, cancel := s.newCall(ctx, "list-clients", "-F", onTerminals, ";",
		"list-panes", "-a", "-f", filter, "-F", format, ";", "display-message", "-p", mark+"end", ";", "source-file", "-")
	defer cancel()
	var panes []Pane
	asked := time.Now()
	err := c.converse(func(commands io.WriteCloser, output *bufio.Reader) error {
		listing, err := readUntil(output, mark+"end\n")
		if err != nil {
			return err
		}
		clients, _, _ := strings.Cut(listing, mark)
		shownSessions := strings.Fields(clients)
		panes = merge(earlier, parsePanes(listing, mark, shownSessions))
		for i := range panes {
			panes[i].ServerHasClient, panes[i].Seen = len(shownSessions) > 0, asked
		}
		return capture(panes, want, mark, commands, output)
	})
	if err == nil {
		return panes, nil
	}
	if said := c.stderr.String(); strings.HasPrefix(said, "no current target") || strings.HasPrefix(said, "no sessions") {
		return nil, nil
	}
	return panes, c.explain(err)
}

// readUntil returns the lines before the one that equals last.
func readUntil(r *bufio.Reader, last string) (string, error) {
	var text strings.Builder
	for {
		line, err := r.ReadString('\n')
		if line == last {
			return text.String(), nil
		}
		if errors.Is(err, io.EOF) {
			return "", errors.New("tmux ended before it had answered")
		} else if err != nil {
			return "", err
		}
		text.WriteString(line)
	}
}

func parsePanes(listing, mark string, shownSessions []string) []Pane {
	var panes []Pane
	seen := map[string]int{}
	// Each record is preceded by the line end of the one before.
	for record := range slices.Chunk(strings.Split(listing, mark), len(paneFields)+1) {
		if len(record) <= len(paneFields) {
			continue
		}
		pane := parsePane(record[1:], shownSessions)
		i, linked := seen[pane.ID]
		switch {
		case !linked:
			seen[pane.ID] = len(panes)
			panes = append(panes, pane)
		case pane.Watched && !panes[i].Watched:
			pane.Addresses = append(pane.Addresses, panes[i].Addresses...)
			panes[i] = pane
		default:
			panes[i].Addresses = append(panes[i].Addresses, pane.Addresses...)
		}
	}
	return panes
}

// merge lays the panes that were listed over the earlier ones.
func merge(earlier, listed []Pane) []Pane {
	panes := slices.Clone(earlier)
	places := make(map[string]int, len(panes))
	for i := range panes {
		places[panes[i].ID] = i
		panes[i].Watched, panes[i].Capture, panes[i].Captured = false, "", false
	}
	for _, pane := range listed {
		if i, known := places[pane.ID]; known {
			panes[i] = pane
		} else {
			panes = append(panes, pane)
		}
	}
	return panes
}

func capture(panes []Pane, want func(Pane) bool, mark string, commands io.WriteCloser, output *bufio.Reader) error {
	var script strings.Builder
	var wanted []*Pane
	for i := range panes {
		if want != nil && want(panes[i]) {
			wanted = append(wanted, &panes[i])
			fmt.Fprintf(&script, "capture-pane -p -e -t %s\ndisplay-message -p %s\n", panes[i].ID, mark)
		}
	}
	// tmux reads all of the script before it runs any, so this cannot block on unread output.
	if _, err := io.WriteString(commands, script.String()); err != nil {
		return err
	}
	if err := commands.Close(); err != nil {
		return err
	}
	for _, pane := range wanted {
		screen, err := readUntil(output, mark+"\n")
		if err != nil {
			return err
		}
		pane.Capture, pane.Captured = screen, screen != "" // even an empty pane has its line ends
	}
	return nil
}
