package history

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/cost"
	"agentwatch/internal/source/transcript"
	"agentwatch/internal/store"
	"agentwatch/internal/text/secret"
)

// These bound memory, whatever the number and size of the logs.
const (
	partResponses  = 1024 // a longer log is handed over in parts
	batchResponses = 2048 // in one transaction
	batchLogs      = 1024
	logsAhead      = 16 // read, but not yet stored
	maxWorkers     = 8
)

// Indexer brings the store up to date with logs.
type Indexer struct {
	Store *store.Store
	// Workers limits how many logs are read at once. With 0, all cores are used.
	Workers int
	// Progress, if set, is told how many bytes of the changed logs have been read.
	Progress func(done, total int64)
}

// Indexed is what could not be read. Everything else is in the store.
type Indexed struct {
	Problems []error
	// SkippedLines counts the torn lines that were met, and TooLong those past the limit, by log.
	SkippedLines int
	TooLong      map[string]int
}

// job is one log on its way from a worker to the store.
type job struct {
	log   *transcript.Log
	known *store.LogState
	// parts is closed when the log has been read; the fields below are set before that.
	parts            chan store.Reading
	err              error
	skipped, tooLong int
}

// Index reads what is new in the logs on all cores. A log that cannot be read does not stop the others.
func (x Indexer) Index(ctx context.Context, logs []transcript.Log) (Indexed, error) {
	jobs, err := x.changed(ctx, logs)
	if err != nil {
		return Indexed{}, err
	}
	var total int64
	for _, next := range jobs {
		total += next.log.Size
	}
	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	// Logs are stored in order, whichever is read first, so that a response copied into a resumed session stays
	// with the older log on every run.
	todo, ordered := make(chan *job), make(chan *job, logsAhead)
	running.Go(func() {
		defer close(todo)
		defer close(ordered)
		for i, next := range jobs {
			jobs[i] = nil // so that a stored job can be freed
			next.parts = make(chan store.Reading, 1)
			if !send(ctx, todo, next) || !send(ctx, ordered, next) {
				return
			}
		}
	})
	for range min(cmp.Or(x.Workers, runtime.GOMAXPROCS(0)), maxWorkers, len(jobs)) {
		running.Go(func() {
			for next := range todo {
				next.err = x.read(ctx, next)
				close(next.parts)
			}
		})
	}
	return x.save(ctx, ordered, total)
}

func send[T any](ctx context.Context, channel chan<- T, value T) bool {
	select {
	case channel <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

// changed lists the logs that are new, have changed or were read by other readers, oldest first.
func (x Indexer) changed(ctx context.Context, logs []transcript.Log) ([]*job, error) {
	jobs := make(map[string]*job, len(logs))
	for i, log := range logs {
		jobs[log.Key()] = &job{log: &logs[i]}
	}
	err := x.Store.EachLog(ctx, slices.Collect(maps.Keys(jobs)), func(state store.LogState) {
		if next := jobs[state.Key]; next != nil {
			next.known = &state
			unchanged := state.Size == next.log.Size && state.Modified.UnixNano() == next.log.Modified.UnixNano()
			if unchanged && state.Readers == transcript.ReadersVersion {
				delete(jobs, state.Key)
			}
		}
	})
	return slices.SortedFunc(maps.Values(jobs), func(a, b *job) int {
		return cmp.Or(a.log.Modified.Compare(b.log.Modified), cmp.Compare(a.log.Key(), b.log.Key()))
	}), err
}

func (x Indexer) save(ctx context.Context, ordered <-chan *job, total int64) (Indexed, error) {
	indexed := Indexed{TooLong: map[string]int{}}
	var batch []store.Reading
	var responses int
	var done int64
	for next := range ordered {
		for part := range next.parts {
			batch, responses = append(batch, part), responses+len(part.Responses)
			if responses < batchResponses && len(batch) < batchLogs {
				continue
			}
			if err := x.Store.SaveUsage(ctx, batch); err != nil {
				return indexed, err
			}
			batch, responses = nil, 0
		}
		indexed.add(next)
		if done += next.log.Size; x.Progress != nil {
			x.Progress(done, total)
		}
	}
	if len(batch) > 0 {
		if err := x.Store.SaveUsage(ctx, batch); err != nil {
			return indexed, err
		}
	}
	return indexed, ctx.Err()
}

func (i *Indexed) add(finished *job) {
	// A log may be deleted between finding and reading it.
	if finished.err != nil && !errors.Is(finished.err, fs.ErrNotExist) {
		i.Problems = append(i.Problems, finished.err)
	}
	if _, unread := errors.AsType[*transcript.FormatError](finished.err); unread {
		return // which says more than a count of its lines
	}
	i.SkippedLines += finished.skipped - finished.tooLong
	if finished.tooLong > 0 {
		i.TooLong[finished.log.Path] = finished.tooLong
	}
}

// read sends a log's new responses to its job's parts. Only the last part moves the log's place on.
func (x Indexer) read(ctx context.Context, j *job) error {
	state := store.LogState{Key: j.log.Key(), Size: j.log.Size, Modified: j.log.Modified,
		Readers: transcript.ReadersVersion}
	var cursor transcript.Cursor
	reread := j.known != nil && j.known.Readers != transcript.ReadersVersion
	if j.known != nil && !reread {
		saved, err := x.Store.Cursor(ctx, state.Key)
		if err != nil {
			return err
		}
		state.Content = j.known.Content
		// A log that changed without growing was rewritten.
		if j.log.Size <= j.known.Size || json.Unmarshal(saved, &cursor) != nil {
			cursor = transcript.Cursor{}
		}
	}
	reader := transcript.Resume(*j.log, transcript.UsageOnly, cursor)
	var found responses
	take := func() store.Reading {
		taken := store.Reading{Session: owner(*j.log, reader.Session()), Responses: found.list, Costs: found.costs,
			Reread: reread}
		found.list, found.costs = nil, nil
		return taken
	}
	err := reader.Read(ctx, func(entry agent.Entry) {
		if logged, ok := entry.(agent.SessionCost); ok {
			found.addCost(logged)
		}
		response, ok := entry.(agent.Response)
		if !ok {
			return
		}
		state.Content = store.HasUsage
		if response.Time.IsZero() {
			response.Time = j.log.Modified
		}
		if found.add(response); len(found.list) == partResponses {
			send(ctx, j.parts, take())
		}
	})
	j.skipped, j.tooLong = reader.Skipped(), reader.TooLong()
	last := take()
	if err == nil {
		err = examine(ctx, *j.log, reader, &state)
	}
	if err == nil {
		state.Cursor, err = json.Marshal(reader.Cursor())
	}
	if err == nil && ctx.Err() == nil {
		last.State = &state
	}
	send(ctx, j.parts, last)
	return err
}

// examine finds out what a log without usage holds, and fails if a log is not understood. Its place is then not saved,
// so it is reported each time, and counted in full by the first version that understands it.
func examine(ctx context.Context, log transcript.Log, reader *transcript.Reader, state *store.LogState) error {
	unread := reader.Unread()
	if unread == nil && state.Content == store.NoAnswers {
		found := glance(ctx, log, isWork)
		unread = found.unread
		if found.matched {
			state.Content = store.OnlyAnswers
		}
	}
	if unread == nil {
		return nil
	}
	return unread
}

// responses collects a log's responses, merging the lines of one that follow each other.
type responses struct {
	list  []agent.Response
	costs []agent.SessionCost
	// model is the latest model's id, as logged and as stored.
	model, maskedModel string
}

func (r *responses) add(response agent.Response) {
	if n := len(r.list); n > 0 && differInCountsOnly(r.list[n-1], response) {
		r.list[n-1].Usage = r.list[n-1].Usage.Max(response.Usage)
		return
	}
	if response.Model != r.model {
		r.model, r.maskedModel = response.Model, secret.Mask(response.Model)
	}
	response.Model = r.maskedModel
	r.list = append(r.list, response)
}

func differInCountsOnly(a, b agent.Response) bool {
	return a.ID == b.ID && a.FormerID == b.FormerID && a.Tier == b.Tier && a.Context == b.Context &&
		a.LoggedUSD == b.LoggedUSD
}

// addCost keeps only the sums that may be needed. No model ever leaves the price table.
func (r *responses) addCost(logged agent.SessionCost) {
	if !cost.Builtin().Has(logged.Model) {
		logged.Model = secret.Mask(logged.Model)
		r.costs = append(r.costs, logged)
	}
}

// owner is the session that a log's usage belongs to.
func owner(log transcript.Log, info agent.SessionInfo) store.Session {
	return store.Session{
		Program: info.Program,
		ID:      secret.Mask(cmp.Or(info.Parent, info.ID, log.Key())),
		Project: secret.Mask(info.Dir),
	}
}
