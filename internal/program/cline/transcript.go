// Package cline knows Cline.
package cline

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/text/rawjson"
)

// newestVersion is the newest version of the format that is known.
const newestVersion = 1

type messageReader struct {
	recorder *transcript.Recorder
	calls    transcript.CallIDs
	forked   time.Time // earlier messages are copies from another session
	// open is the id of the latest message if the turn goes on after it.
	open string
}

func loadMessages(_ context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	manifest := manifestFor(log.Path) // first, so that its status is no newer than the messages
	document, err := transcript.ReadDocument(log.Path)
	if err != nil {
		return err
	}
	recorder.FormatVersion(document.Get("version"), newestVersion)
	info := agent.SessionInfo{
		ID:      cmp.Or(manifest.Get("session_id").String(), document.Get("sessionId").String()),
		Dir:     manifest.Get("cwd").String(),
		Version: document.Get("origin", "version").String(),
	}
	if role := document.Get("agent"); role.Exists() && !role.Is("lead") {
		info.Agent = strings.TrimSuffix(filepath.Base(log.Path), messagesSuffix)
	} else {
		info.Title = manifest.Get("metadata", "title").String()
	}
	recorder.Describe(info)
	forked := manifest.Get("metadata", "fork", "forkedAt").Time()
	reader := &messageReader{recorder: recorder, calls: transcript.CallIDs{}, forked: forked}
	position := 0
	for message := range document.Get("messages").Items() {
		position++
		reader.message(message, cmp.Or(message.Get("id").String(), info.ID+info.Agent+"#"+strconv.Itoa(position)))
	}
	if info.Agent == "" {
		reader.status(manifest.Get("status"), log)
	}
	return nil
}

// status reads the manifest's. A prompt is logged only with its first response, and an interruption not at all. Since
// the status goes back and forth while the messages stay, it is told on every read.
func (r *messageReader) status(status rawjson.Value, log transcript.Log) {
	manifest, err := transcript.FileLog(manifestPath(log))
	switch {
	case err != nil:
	case status.Is("running"):
		r.recorder.Note("", agent.TurnStart{Time: manifest.Modified})
	case slices.Contains([]string{"idle", "completed", "cancelled", "failed"}, status.String()):
		if r.open != "" && !status.Is("failed") && !status.Is("completed") {
			r.recorder.CancelPending("", manifest.Modified)
			r.recorder.Note(r.open+" end", agent.TurnEnd{Time: manifest.Modified, Interrupted: true})
		}
		r.recorder.Note("", agent.TurnEnd{Time: manifest.Modified}) // also after work that left no message
	}
}

func (r *messageReader) message(message rawjson.Value, id string) {
	at, content, metadata := message.Get("ts").UnixMilli(), message.Get("content"), message.Get("metadata")
	switch role := message.Get("role"); {
	case metadata.Get("displayRole").Is("error"):
		text := transcript.Text(content)
		r.open = ""
		r.recorder.Note(id, agent.APIError{Time: at, Status: transcript.StatusIn(text), Message: text})
	case strings.HasPrefix(metadata.Get("kind").String(), "compaction"):
		r.recorder.Note(id, agent.Compaction{Time: at})
	case metadata.Get("displayOnly").Bool():
	case role.Is("assistant"):
		r.assistant(message, id, at)
	case role.Is("user"):
		r.results(content, at)
		if injected := metadata.Get("displayRole").Exists() || string(metadata.Get("userRunSpan")) == "0"; !injected {
			r.open = id
			r.recorder.Say(id, agent.Prompt{Time: at, Text: typed(transcript.Text(content))})
		}
	default:
		r.recorder.SkipUnknown(message)
	}
}

// typed takes a prompt out of <user_input mode="act">…</user_input>.
func typed(text string) string {
	for _, tag := range []string{"user_input", "user_command"} {
		if _, rest, found := strings.Cut(text, "<"+tag); found {
			_, rest, _ = strings.Cut(rest, ">")
			text, _, _ = strings.Cut(rest, "</"+tag+">")
		}
	}
	return transcript.WithoutTagged(text, "mode_notice")
}

func (r *messageReader) assistant(message rawjson.Value, id string, at time.Time) {
	metrics := message.Get("metrics")
	usage := transcript.SplitCached(agent.Usage{
		Input:      metrics.Get("inputTokens").Int(),
		Output:     metrics.Get("outputTokens").Int(),
		CacheRead:  metrics.Get("cacheReadTokens").Int(),
		CacheWrite: metrics.Get("cacheWriteTokens").Int(),
	})
	r.recorder.Response(agent.Response{
		ID: id, Time: at, Model: message.Get("modelInfo", "id").String(), Usage: usage, Echo: at.Before(r.forked),
		LoggedUSD: metrics.Get("cost").Float(),
	})
	if !r.recorder.WantsSteps() {
		return
	}
	content := message.Get("content")
	r.recorder.Say(id, agent.Reply{Time: at, Text: transcript.Text(content)})
	r.open = ""
	for block := range content.Items() {
		if block.Get("type").Is("tool_use") {
			r.open = id
			step := toolStep(block.Get("name").String(), block.Get("input"))
			step.ID, step.ResponseID, step.Time = r.calls.Assign(id, block.Get("id").String()), id, at
			r.recorder.Start(step)
		}
	}
	if r.open == "" {
		r.recorder.Note(id+" end", agent.TurnEnd{Time: at})
	}
}

func (r *messageReader) results(content rawjson.Value, at time.Time) {
	for block := range content.Items() {
		if id := r.calls.Latest(block.Get("tool_use_id").String()); block.Get("type").Is("tool_result") && r.recorder.Pending(id) != nil {
			result := toolResult(block)
			result.Ended = at
			r.recorder.End(id, result)
		}
	}
}
