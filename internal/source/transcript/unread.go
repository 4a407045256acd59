package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// FormatError says that logs are not understood, wholly or in part, so that steps or usage may be missing.
type FormatError struct {
	Program string `json:"program"`
	// Cause is the same for all logs that one change of format affects. It holds no text of a log.
	Cause string `json:"cause"`
	// Logs counts the files or sessions. Path and Modified are those of the newest.
	Logs     int       `json:"logs"`
	Path     string    `json:"path"`
	Modified time.Time `json:"-"`
	// Partly is set if the logs' steps could still be read.
	Partly bool `json:"-"`
}

// NotUnderstood makes the error for one log. Formats.Find fills in a program that is not yet known.
func NotUnderstood(log Log, cause string) *FormatError {
	err := &FormatError{Cause: cause, Logs: 1, Path: log.Key(), Modified: log.Modified}
	if log.Format != nil {
		err.Program = log.Format.Program
	}
	return err
}

func (e *FormatError) Error() string {
	if e.Logs > 1 {
		return fmt.Sprintf("%s: %d logs are not understood, as %s; the newest is %s",
			e.Program, e.Logs, e.Cause, e.Path)
	}
	return fmt.Sprintf("%s: a log is not understood, as %s; it is %s", e.Program, e.Cause, e.Path)
}

// Brief words a FormatError alike for all logs that share its cause, so that a list of problems has it once. Any other
// error stays as it is.
func Brief(err error) error {
	if unread, ok := errors.AsType[*FormatError](err); ok {
		return fmt.Errorf("%s: a log is not understood, as %s; 'agentwatch doctor' names it",
			unread.Program, unread.Cause)
	}
	return err
}

// ByCause sorts problems into one FormatError for each program and cause, and all others. It leaves out the logs
// that were last written before since.
func ByCause(problems []error, since time.Time) (unread []*FormatError, others []error) {
	for _, problem := range problems {
		var one *FormatError
		if !errors.As(problem, &one) {
			others = append(others, problem)
			continue
		}
		i := slices.IndexFunc(unread, func(e *FormatError) bool {
			return e.Program == one.Program && e.Cause == one.Cause
		})
		switch {
		case one.Modified.Before(since):
		case i < 0:
			unread = append(unread, new(*one))
		case one.Modified.After(unread[i].Modified):
			unread[i].Logs, unread[i].Path, unread[i].Modified = unread[i].Logs+one.Logs, one.Path, one.Modified
		default:
			unread[i].Logs += one.Logs
		}
	}
	slices.SortFunc(unread, func(a, b *FormatError) int {
		return cmp.Or(cmp.Compare(a.Program, b.Program), cmp.Compare(a.Cause, b.Cause))
	})
	return unread, others
}

// Grouped is ByCause as one list.
func Grouped(problems []error) []error {
	unread, all := ByCause(problems, time.Time{})
	for _, err := range unread {
		all = append(all, err)
	}
	return all
}

// split takes apart what errors.Join has put together.
func split(err error) (all []error) {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	for _, part := range joined.Unwrap() {
		all = append(all, split(part)...)
	}
	return all
}

var outputCount = regexp.MustCompile(
	`(?i)^(output|(output|completion|candidates)_?tokens?(_?count)?|tokens?_?out(put)?)$`)

// CountsTokens reports whether JSON holds a count of output tokens, by any of the names that vendors give it.
func CountsTokens(data []byte) bool {
	const maxKey = 32
	for {
		before, after, found := bytes.Cut(data, []byte(`":`))
		if !found {
			return false
		}
		data = bytes.TrimLeft(after, " ")
		if len(data) > 0 && data[0] >= '1' && data[0] <= '9' {
			key := before[max(0, len(before)-maxKey):]
			if outputCount.Match(key[bytes.LastIndexByte(key, '"')+1:]) {
				return true
			}
		}
	}
}
