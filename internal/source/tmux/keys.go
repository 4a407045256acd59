package tmux

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Frame is one pane at one instant. Its texts are untrusted.
type Frame struct {
	// Capture is the visible screen with its styles.
	Capture        string
	Title, Command string
	// Terminal is the path of the pane's device.
	Terminal string
	PID      int
	// Activity is the last output in the pane's window, in whole seconds.
	Activity time.Time
	// Obstacle says why a key would not reach the pane's program, or not that alone. It is empty if nothing is in the way.
	Obstacle string

	rows []string
	// fullAt is the server's limit of buffers, if one more would push out the user's oldest.
	fullAt int
}

// Input is a key by tmux's name, such as "Enter" or "1", or a text to paste. The zero value is nothing.
type Input struct{ Key, Paste string }

// Outcome is what became of an Input.
type Outcome int

// The outcomes.
const (
	NotSent Outcome = iota // none was asked for, or the screen had changed
	Sent
	MaybeSent // tmux was told to, and did not say whether it had
)

// ErrPaneGone is the error for a pane that has closed.
var ErrPaneGone = errors.New("the pane has closed")

// obstacles are the formats that must be 0 for a key to be sent.
var obstacles = []struct{ format, reason string }{
	{"#{pane_dead}", "its pane's command has exited"},
	{"#{pane_in_mode}", "its pane is in tmux's copy mode or another of its modes; press q there"},
	{"#{pane_input_off}", "input to its pane is off; 'tmux select-pane -e' turns it on"},
	{"#{pane_synchronized}", "its pane is synchronized, so others would get the keys too; turn synchronize-panes off"},
}

// Type shows a pane to decide, and sends what that returns if the pane still shows the same. The server itself compares
// the screen and sends the key, in one turn of its loop, so it cannot show anything new between the two. A stalled
// caller therefore loses its key and never sends it late.
func (s Server) Type(ctx context.Context, pane string, decide func(Frame) Input) (Outcome, error) {
	mark := rand.Text()
	part := []string{";", "display-message", "-p", mark, ";"}
	args := []string{"capture-pane", "-p", "-e", "-t", pane}
	args = append(append(args, part...), "capture-pane", "-p", "-t", pane)
	args = append(append(args, part...), "list-buffers", "-F", "x")
	args = append(append(args, part...), "display-message", "-p", "-t", pane, frameFormat(mark))
	c, cancel := s.newCall(ctx, append(append(args, part...), "source-file", "-")...)
	defer cancel()
	outcome := NotSent
	err := c.converse(func(commands io.WriteCloser, output *bufio.Reader) (err error) {
		outcome, err = lookAndType(commands, output, pane, mark, decide)
		return err
	})
	switch {
	case err == nil:
		return outcome, nil
	case strings.HasPrefix(c.stderr.String(), "can't find pane"):
		return outcome, ErrPaneGone
	}
	return outcome, c.explain(err)
}

func lookAndType(commands io.WriteCloser, output *bufio.Reader, pane, mark string, decide func(Frame) Input) (Outcome, error) {
	frame, err := readFrame(output, mark)
	if err != nil {
		return NotSent, err
	}
	input := decide(frame)
	if input == (Input{}) || frame.Obstacle != "" {
		return NotSent, nil
	}
	if _, err := io.WriteString(commands, frame.script(pane, mark, input)); err != nil {
		return MaybeSent, err
	}
	_ = commands.Close()
	switch said, _ := output.ReadString('\n'); said {
	case mark + "sent\n":
		return Sent, nil
	case mark + "changed\n":
		return NotSent, nil
	}
	return MaybeSent, errors.New("tmux did not confirm the key")
}

func frameFormat(mark string) string {
	fields := []string{"#{pane_title}", "#{pane_current_command}", "#{pane_tty}", "#{pane_pid}", "#{window_activity}", "#{buffer-limit}"}
	for _, o := range obstacles {
		fields = append(fields, o.format)
	}
	return strings.Join(fields, mark) + mark
}

func readFrame(output *bufio.Reader, mark string) (Frame, error) {
	var parts [4]string
	for i := range parts {
		var err error
		if parts[i], err = readUntil(output, mark+"\n"); err != nil {
			return Frame{}, err
		}
	}
	const firstObstacle = 6
	values := strings.Split(parts[3], mark)
	if len(values) <= firstObstacle+len(obstacles) {
		return Frame{}, errors.New("tmux did not describe the pane")
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(values[i])
		return n
	}
	frame := Frame{
		Capture: parts[0], rows: strings.Split(parts[1], "\n"), Title: values[0], Command: values[1], Terminal: values[2],
		PID: number(3), Activity: time.Unix(int64(number(4)), 0),
	}
	if limit := number(5); strings.Count(parts[2], "\n") >= limit {
		frame.fullAt = limit
	}
	for i, o := range obstacles {
		if number(firstObstacle+i) != 0 {
			frame.Obstacle = o.reason
			break
		}
	}
	return frame, nil
}

// script sends the input if the pane is as it was. A command that fails ends its line, so the buffer that is deleted
// is always the capture's own.
func (f *Frame) script(pane, mark string, input Input) string {
	var before, after string
	send := fmt.Sprintf("send-keys -t %s -- %s", pane, quoted(input.Key))
	if input.Paste != "" {
		// With -r a line end stays one. A program that has not asked for brackets would take tmux's usual CR for Enter.
		send = fmt.Sprintf("paste-buffer -p -r -b %s -t %s", mark, pane)
		before, after = fmt.Sprintf("set-buffer -b %s -- %s\n", mark, quoted(input.Paste)), fmt.Sprintf("delete-buffer -b %s\n", mark)
	}
	if f.fullAt > 0 {
		before += fmt.Sprintf("set-option -s buffer-limit %d\n", f.fullAt+1)
		after += fmt.Sprintf("set-option -s buffer-limit %d\n", f.fullAt)
	}
	return fmt.Sprintf("%scapture-pane -e -t %s ; if-shell -F -t %[2]s %s %s %s\n%s", before, pane, quoted(f.unchanged()),
		quoted("delete-buffer ; "+send+" ; display-message -p "+mark+"sent"),
		quoted("delete-buffer ; display-message -p "+mark+"changed"), after)
}

// unchanged is a format that holds while the pane shows this frame. No format gives a pane's text, but one gives the
// size of a capture in the newest buffer, and one the first row that matches an expression. The rows prove that all
// that was there still is, and the size that nothing has been added.
func (f *Frame) unchanged() string {
	var found, expected strings.Builder
	expect := func(format string, value int) {
		found.WriteString(format + " ")
		expected.WriteString(strconv.Itoa(value) + " ")
	}
	expect("#{buffer_size}", len(f.Capture))
	expect("#{pane_pid}", f.PID)
	expect("#{m/r:"+exactly(f.Command)+",#{pane_current_command}}", 1)
	for _, o := range obstacles {
		expect(o.format, 0)
	}
	seen := map[string]bool{"": true}
	for i, row := range f.rows {
		if row = strings.TrimRight(row, " \t"); !seen[row] && searchable(row) {
			seen[row] = true
			expect("#{C/r:"+exactly(row)+"}", i+1)
		}
	}
	return "#{==:" + found.String() + "," + expected.String() + "}"
}

// searchable is false where tmux's search would cut a character in two: macOS takes these last bytes for spaces.
func searchable(row string) bool {
	last := row[len(row)-1]
	return runtime.GOOS == "linux" || last != 0x85 && last != 0xa0
}

// literal takes the meaning from what is special in an extended regular expression, or in a format around one.
var literal = strings.NewReplacer(
	`\`, `\\`, `^`, `\^`, `.`, `\.`, `[`, `\[`, `$`, `\$`, `(`, `\(`, `)`, `\)`, `|`, `\|`, `*`, `\*`, `+`, `\+`, `?`, `\?`,
	`{`, `[{]`, `}`, `[#}]`, `#`, `[##]`, `,`, `#,`,
)

func exactly(s string) string { return "^" + literal.Replace(s) + "$" }

// quoted makes one word of tmux's command language, in which nothing is expanded.
func quoted(s string) string {
	word := make([]byte, 0, len(s)+len(s)/4+2)
	word = append(word, '"')
	for _, c := range []byte(s) {
		if c < ' ' || c == 0x7f || c == '"' || c == '\\' || c == '$' || c == '~' {
			word = fmt.Appendf(word, `\%03o`, c)
		} else {
			word = append(word, c)
		}
	}
	return string(append(word, '"'))
}
