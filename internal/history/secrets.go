package history

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/act/opinion"
	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check/security"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/secret"
)

// Learn adds the secrets in an entry to those that are known of its session. known may be nil.
func Learn(known *secret.Known, entry agent.Entry) {
	if known == nil {
		return
	}
	switch e := entry.(type) {
	case agent.Prompt:
		known.LearnPrompt(e.Text)
	case agent.Reply:
		known.Learn(e.Text)
	case agent.APIError:
		known.Learn(e.Message)
	case agent.StepStarted:
		if e.Command == "" && e.Written == "" {
			known.Learn(e.Input)
		}
		known.Learn(e.Command)
		known.Learn(e.Replaced)
		known.LearnResult(secret.Call{Files: e.Paths}, e.Written)
	case agent.StepEnded:
		known.LearnResult(callOf(e.Step), e.Output)
	}
}

// callOf describes a step as far as it tells what its output is.
func callOf(step *agent.Step) secret.Call {
	call := secret.Call{Command: step.Command}
	switch step.Kind {
	case agent.StepRead, agent.StepSearch:
		call.Files = step.Paths
	case agent.StepOther:
		call.Command = step.Tool
	}
	return call
}

// LearnForSharing reads what only a session's structure tells: which output answers which call, and what its other
// logs give away.
func LearnForSharing(ctx context.Context, log transcript.Log, sharing *secret.Sharing) error {
	reader := transcript.NewReader(log, transcript.Steps)
	reader.LineLimit = 16 << 20                    // a longer line is scrubbed as text, which takes no memory
	_ = reader.Read(ctx, func(entry agent.Entry) { // a log that is not understood is still scrubbed as text
		switch e := entry.(type) {
		case agent.Prompt:
			sharing.Known.LearnPrompt(e.Text)
		case agent.SessionInfo:
			sharing.Keep(e.ID + " " + e.Parent + " " + e.Agent)
		case agent.StepStarted:
			sharing.Keep(e.ID + " " + e.ResponseID)
			sharing.LearnResult(secret.Call{Files: e.Paths}, e.Written)
		case agent.StepEnded:
			sharing.LearnResult(callOf(e.Step), e.Output)
		}
	})
	learnLogs(ctx, sharing.Known, append(Subagents(log), parentAndSiblings(log, reader.Session())...))
	return ctx.Err()
}

// learnLogs learns what can be read of each log.
func learnLogs(ctx context.Context, known *secret.Known, logs []transcript.Log) {
	for _, log := range logs {
		_ = transcript.NewReader(log, transcript.Steps).Read(ctx, func(entry agent.Entry) { Learn(known, entry) })
	}
}

// parentAndSiblings lists the other logs of the session that a subagent's log belongs to. The parent is in the same
// file, or is named after its id in the same folder or one close above.
func parentAndSiblings(log transcript.Log, info agent.SessionInfo) []transcript.Log {
	const levels = 5
	id := info.Parent
	if id == "" && info.Agent != "" {
		id = info.ID
	}
	if len(id) < shortestID {
		return nil
	}
	paths := []string{log.Path}
	dir, _ := filepath.Abs(log.Path) // without it, only the file itself is searched
	for range levels {
		dir = filepath.Dir(dir)
		paths = append(paths, transcript.FilesIn(dir,
			func(path string) bool { return strings.Contains(filepath.Base(path), id) })...)
	}
	for i, path := range paths {
		logs, _ := transcript.Formats{log.Format}.Identify(path) // a file of another kind is no parent
		at := slices.IndexFunc(logs, func(l transcript.Log) bool { return l.Session == id || i > 0 && l.Session == "" })
		if at >= 0 && logs[at].Key() != log.Key() {
			return slices.DeleteFunc(append(Subagents(logs[at]), logs[at]),
				func(l transcript.Log) bool { return l.Key() == log.Key() })
		}
	}
	return nil
}

// SecretReader learns the secrets of a running session from its logs. It is not safe for concurrent use.
type SecretReader struct {
	known     *secret.Known
	main      *followedLog
	subagents map[string]*followedLog
}

// NewSecretReader has read nothing yet.
func NewSecretReader(log transcript.Log, known *secret.Known) *SecretReader {
	return &SecretReader{known: known, main: &followedLog{log: log}, subagents: map[string]*followedLog{}}
}

// Read learns what is new. With subagents it also reads their logs, for which it lists whole folders.
func (r *SecretReader) Read(ctx context.Context, subagents bool) error {
	if err := r.main.read(ctx, r.known); err != nil || !subagents {
		return err
	}
	parent := r.main.log
	parent.Modified = time.Now()
	for _, log := range Subagents(parent) {
		followed := r.subagents[log.Key()]
		if followed == nil {
			followed = &followedLog{}
			r.subagents[log.Key()] = followed
		} else if followed.log.Size == log.Size && followed.log.Modified.Equal(log.Modified) {
			continue
		}
		followed.log = log
		_ = followed.read(ctx, r.known) // one that cannot be read is shown nowhere
	}
	return ctx.Err()
}

// followedLog keeps only a cursor between reads, unless a call waits for its result or the log cannot be resumed.
type followedLog struct {
	log     transcript.Log
	reader  *transcript.Reader
	cursor  transcript.Cursor
	pending int
}

func (f *followedLog) read(ctx context.Context, known *secret.Known) error {
	if f.reader == nil {
		f.reader = transcript.Resume(f.log, transcript.Steps, f.cursor)
	}
	err := f.reader.Read(ctx, func(entry agent.Entry) {
		switch entry.(type) {
		case agent.StepStarted:
			f.pending++
		case agent.StepEnded:
			f.pending--
		case agent.Prompt, agent.Restart:
			f.pending = 0
		}
		Learn(known, entry)
	})
	if f.cursor = f.reader.Cursor(); f.pending <= 0 && f.cursor.Offset > 0 {
		f.reader, f.pending = nil, 0
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// MaskKnown masks a session's known values in the review and in those of its subagents. Their findings must be the
// caller's own.
func (r *Review) MaskKnown(known *secret.Known) {
	r.secrets = known
	r.Title = known.MaskKnown(r.Title)
	if r.Tests != nil {
		r.Tests.Command = known.MaskKnown(r.Tests.Command)
	}
	for i, finding := range r.Findings {
		if finding.Check != security.EgressCheck { // it quotes no log, and its message is its key
			r.Findings[i].Message = known.MaskKnown(finding.Message)
		}
	}
	for _, subagent := range r.Subagents {
		subagent.MaskKnown(known)
	}
}

func maskRequest(request *opinion.Request, known *secret.Known) {
	request.Goal = known.MaskKnown(request.Goal)
	lists := [][]string{request.Actions}
	for _, finding := range request.Findings {
		lists = append(lists, finding.Excerpts)
	}
	for _, texts := range lists {
		for i := range texts {
			texts[i] = known.MaskKnown(texts[i])
		}
	}
}

func (t *Timeline) maskKnown(known *secret.Known) {
	t.Title = known.MaskKnown(t.Title)
	for i := range t.Marks {
		t.Marks[i].Text = known.MaskKnown(t.Marks[i].Text)
	}
	for i := range t.Items {
		item := &t.Items[i]
		for _, field := range []*string{&item.Command, &item.Range, &item.URL, &item.Query, &item.Skill, &item.Error} {
			*field = known.MaskKnown(*field)
		}
		for j, path := range item.Paths {
			item.Paths[j] = known.MaskKnown(path)
		}
	}
	for _, subagent := range t.Subagents {
		subagent.maskKnown(known)
	}
}
