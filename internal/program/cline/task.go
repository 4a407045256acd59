package cline

import (
	"bytes"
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

// Task is the folder of documents that Cline 2 and the editor extension keep for each task. The conversation has
// the steps, and what was shown beside it has the usage.
var Task = &transcript.Format{
	Program:   "cline",
	Find:      findTasks,
	Recognise: recogniseTask,
	Sessions:  conversationOf,
	Load:      loadTask,
	// Only a completed task is logged as such.
	SilentStops: transcript.AfterPrompt | transcript.AfterReply | transcript.AfterCall | transcript.AfterResult,
}

const conversationName = "api_conversation_history.json"

func findTasks(places transcript.Places) ([]transcript.Log, error) {
	const inEditor = "User/globalStorage/saoudrizwan.claude-dev/tasks"
	roots := slices.Concat(
		[]string{filepath.Join(dataFolder(places), "tasks"), filepath.Join(places.Home, ".vscode-server", "data", inEditor)},
		transcript.InEach(places.Dir("XDG_CONFIG_HOME", ".config"), inEditor),
		transcript.InEach(filepath.Join(places.Home, "Library", "Application Support"), inEditor))
	var paths []string
	for _, root := range roots {
		paths = append(paths, transcript.InEach(root, conversationName)...)
	}
	return transcript.FileLogs(paths), nil
}

func firstItem(list []byte) rawjson.Value {
	if items, isList := bytes.CutPrefix(list, []byte("[")); isList {
		return bytes.TrimSpace(items)
	}
	return nil
}

func isShown(document rawjson.Value) bool {
	return firstItem(document).Get("ts").Exists() && firstItem(document).Get("say").IsString()
}

func recogniseTask(sample transcript.Sample) bool {
	document := sample.Document()
	return isShown(document) || (firstItem(document).Get("role").Is("user") && bytes.Contains(document, []byte(`"<task>`)))
}

func conversationOf(path string) ([]transcript.Log, error) {
	if document, err := transcript.ReadDocument(path); err == nil && isShown(document) {
		path = filepath.Join(filepath.Dir(path), conversationName)
	}
	log, err := transcript.FileLog(path)
	return []transcript.Log{log}, err
}

// request is one call of the model, as the task's other documents tell it.
type request struct {
	agent.Response
	answer  int // the position of its answer in the conversation; -1 unless logged
	failure string
}

func readRequests(folder string) []request {
	shown, _ := transcript.ReadDocument(filepath.Join(folder, "ui_messages.json")) // without it, usage is unknown
	metadata, _ := transcript.ReadDocument(filepath.Join(folder, "task_metadata.json"))
	var requests []request
	for item := range shown.Items() {
		if item.Get("ask").Is("api_req_failed") && len(requests) > 0 {
			requests[len(requests)-1].failure = item.Get("text").String()
		}
		if !item.Get("say").Is("api_req_started") {
			continue
		}
		counts, at := rawjson.Value(item.Get("text").String()), item.Get("ts")
		next := request{answer: -1, Response: agent.Response{ID: filepath.Base(folder) + "-" + string(at), Time: at.UnixMilli()}}
		next.Usage = agent.Usage{
			Input: counts.Get("tokensIn").Int(), Output: counts.Get("tokensOut").Int(),
			CacheRead: counts.Get("cacheReads").Int(), CacheWrite: counts.Get("cacheWrites").Int(),
		}
		next.LoggedUSD = counts.Get("cost").Float()
		model, provider := item.Get("modelInfo", "modelId"), item.Get("modelInfo", "providerId")
		for use := range metadata.Get("model_usage").Items() {
			if !item.Get("modelInfo").Exists() && (!model.Exists() || use.Get("ts").Int() <= at.Int()) {
				model, provider = use.Get("model_id"), use.Get("model_provider_id")
			}
		}
		if next.Model = model.String(); provider.Is("openai") { // this one passes on the count with the cache in it
			next.Usage = transcript.SplitCached(next.Usage)
		}
		if last := item.Get("conversationHistoryIndex").OptionalInt(); last != nil {
			next.answer = *last + 2 // the user's message comes between
		}
		requests = append(requests, next)
	}
	return requests
}

type taskReader struct {
	recorder *transcript.Recorder
	waiting  []agent.Step
}

func loadTask(_ context.Context, log transcript.Log, recorder *transcript.Recorder) error {
	conversation, err := transcript.ReadDocument(log.Path)
	if err != nil {
		return err
	}
	folder := filepath.Dir(log.Path)
	_, environment, _ := strings.Cut(transcript.Text(firstItem(conversation).Get("content")), "# Current Working Directory (")
	dir, _, _ := strings.Cut(environment, ") Files")
	recorder.Describe(agent.SessionInfo{ID: filepath.Base(folder), Dir: dir})
	requests, reader := readRequests(folder), taskReader{recorder: recorder}
	position := 0
	for message := range conversation.Items() {
		var paid agent.Response
		for len(requests) > 0 && requests[0].answer <= position {
			paid, requests = reader.request(requests[0]), requests[1:]
		}
		// A restored checkpoint uses positions again, so the time is part of the id.
		id, at := strconv.Itoa(position)+"-"+string(message.Get("ts")), message.Get("ts").UnixMilli()
		switch {
		case !recorder.WantsSteps():
		case message.Get("role").Is("assistant"):
			reader.assistant(message.Get("content"), id, cmp.Or(at, paid.Time), paid.ID)
		default:
			reader.user(message.Get("content"), id, at)
		}
		position++
	}
	for _, unanswered := range requests {
		reader.request(unanswered)
	}
	return nil
}

func (r *taskReader) request(made request) agent.Response {
	r.recorder.Response(made.Response)
	if made.failure != "" && made.Usage.Total() == 0 { // a retry that works fills in the same request
		r.recorder.Note(made.ID, agent.APIError{Time: made.Time, Status: transcript.StatusIn(made.failure), Message: made.failure})
	}
	return made.Response
}

func (r *taskReader) assistant(content rawjson.Value, id string, at time.Time, responseID string) {
	said, calls := taggedCalls(transcript.Text(content))
	for block := range content.Items() {
		if block.Get("type").Is("tool_use") {
			calls = append(calls, taskCall{block.Get("name").String(), block.Get("input")})
		}
	}
	r.recorder.Say(id, agent.Reply{Time: at, Text: said})
	r.waiting = nil
	for i, call := range calls {
		callID := id + "-" + strconv.Itoa(i)
		switch call.name {
		case "attempt_completion", "plan_mode_respond":
			r.recorder.Say(callID, agent.Reply{Time: at, Text: firstString(call.input, "result", "response")})
			r.recorder.Note(callID+" end", agent.TurnEnd{Time: at})
		case "summarize_task", "condense":
			r.recorder.Note(callID, agent.Compaction{Time: at})
		default:
			step := taskStep(call)
			step.ID, step.ResponseID, step.Time = callID, responseID, at
			r.recorder.Start(step)
			r.waiting = append(r.waiting, step)
		}
	}
}

func (r *taskReader) user(content rawjson.Value, id string, at time.Time) {
	var texts []string
	for block := range content.Items() {
		texts = append(texts, cmp.Or(transcript.Text(block.Get("content")), block.Get("text").String()))
	}
	for i, text := range texts {
		answered := slices.IndexFunc(r.waiting, func(step agent.Step) bool { return strings.HasPrefix(text, "["+step.Tool) })
		if answered < 0 {
			r.recorder.Say(id, agent.Prompt{Time: at, Text: taskPrompt(text)})
			continue
		}
		_, output, _ := strings.Cut(text, "] Result:")
		if output == "" && i+1 < len(texts) { // early versions put it in the next block
			output = texts[i+1]
		}
		result := taskResult(&r.waiting[answered], strings.TrimPrefix(output, "\n"))
		result.Ended = at
		r.recorder.End(r.waiting[answered].ID, result)
		r.waiting = slices.Delete(r.waiting, answered, answered+1)
	}
}

func taskPrompt(text string) string {
	for _, tag := range []string{"task", "user_message", "feedback"} {
		if inner, found := between(text, tag); found {
			return strings.TrimSpace(inner)
		}
	}
	return ""
}
