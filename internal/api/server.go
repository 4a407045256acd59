package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/history"
	"agentwatch/internal/text/secret"
	"agentwatch/internal/watch"
)

// Backend is the daemon, as the handlers see it.
type Backend interface {
	Alerts
	Deliverer
	Process() Process
	// Look is the latest look, or nil before the first and while the loop is stuck.
	Look() *watch.Look
	// Changed gives a channel that is closed when there is a newer look.
	Changed() <-chan struct{}
	// Problems are the daemon's own, beside those of its look.
	Problems() []agent.Problem
	Signal(context.Context, agent.Signal) agent.SignalReply
	Rules() history.Rules
	Teams(ctx context.Context, look *watch.Look, dir string, verdicts int) agent.Teams
	// Review and Ack take an agent that has a transcript.
	Review(context.Context, *watch.Sighting) (*history.Review, error)
	Ack(ctx context.Context, sighting *watch.Sighting, checkName string) (Acked, error)
	Report(ctx context.Context, period history.Period, withWaste bool) (*history.Report, error)
}

// Measured is a Backend that has metrics for Prometheus, which looks for them outside the Prefix.
type Measured interface {
	Metrics() http.Handler
}

// Journal holds the events that clients may have.
type Journal interface {
	// Last gives the latest number, and a channel that is closed when there is a later one.
	Last() (seq int64, changed <-chan struct{})
	// Read lists at most limit events that come after a number, oldest first.
	Read(ctx context.Context, after int64, limit int) ([]agent.Event, error)
	// Since lists the events from a time on, oldest first.
	Since(context.Context, time.Time) ([]agent.Event, error)
}

type server struct {
	backend Backend
	journal Journal
}

// route is one operation. The handler and docs/openapi.json are both made from it.
type route struct {
	method, path  string
	name, summary string
	query         []parameter
	operation
}

type parameter struct {
	name, kind, summary string
}

// operation is a handler with the types that it takes and gives.
type operation struct {
	body, reply reflect.Type
	streams     bool
	serve       func(http.ResponseWriter, *http.Request) error
}

// NewHandler serves the API. It asks for no credentials: whoever offers it beyond the owner's socket must.
func NewHandler(backend Backend, journal Journal) http.Handler {
	mux := newMux((&server{backend, journal}).routes())
	if measured, ok := backend.(Measured); ok {
		mux.Handle("GET /metrics", measured.Metrics())
	}
	return mux
}

func newMux(routes []route) *http.ServeMux {
	mux := http.NewServeMux()
	for _, r := range routes {
		mux.Handle(r.method+" "+Prefix+r.path, r)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		writeError(w, failure(http.StatusNotFound, "there is no %s %s; after an upgrade, restart the daemon", request.Method, request.URL.Path))
	})
	return mux
}

func (r route) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	// A parameter that was skipped could be the one that says which agent is meant.
	query, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		writeError(w, failure(http.StatusBadRequest, "cannot read the parameters: %v; escape each value", err))
		return
	}
	for name := range query {
		if !slices.ContainsFunc(r.query, func(p parameter) bool { return p.name == name }) {
			writeError(w, failure(http.StatusBadRequest, "%s has no parameter %q; leave it out", r.path, name))
			return
		}
	}
	if err := r.serve(w, withRelayedVia(request)); err != nil {
		writeError(w, err)
	}
}

// gives makes an operation of a function that answers with JSON.
func gives[Reply any](answer func(*http.Request) (Reply, error)) operation {
	return operation{reply: reflect.TypeFor[Reply](), serve: func(w http.ResponseWriter, request *http.Request) error {
		reply, err := answer(request)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, reply)
	}}
}

// streams makes an operation of a function that sends server-sent events.
func streams[Message any](serve func(http.ResponseWriter, *http.Request) error) operation {
	return operation{reply: reflect.TypeFor[Message](), streams: true, serve: serve}
}

// mostBodyBytes leaves room for a tool call that writes a large file.
const mostBodyBytes = 16 << 20

// takes is gives for a function that also takes JSON.
func takes[Body, Reply any](answer func(*http.Request, Body) (Reply, error)) operation {
	op := gives(func(request *http.Request) (reply Reply, err error) {
		body, err := readBody[Body](request)
		if err != nil {
			return reply, failure(http.StatusBadRequest, "cannot read the body: %v; send one JSON object with the documented fields, of at most %d MiB", err, mostBodyBytes>>20)
		}
		return answer(request, body)
	})
	op.body = reflect.TypeFor[Body]()
	return op
}

// readBody refuses a field that it does not know: with a misspelt fingerprint, an answer would go to any dialog.
func readBody[Body any](request *http.Request) (body Body, err error) {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, request.Body, mostBodyBytes))
	if _, isSignal := any(body).(agent.Signal); !isSignal { // after an upgrade, hooks are newer than the daemon
		decoder.DisallowUnknownFields()
	}
	if err := decoder.Decode(&body); err != nil {
		return body, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return body, errors.New("more follows the object")
	}
	return body, nil
}

func failure(status int, format string, args ...any) *Error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

func writeError(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if fault, ok := errors.AsType[*Error](err); ok {
		status = fault.Status
	}
	_ = writeJSON(w, status, shown(err)) // a string always encodes
}

func shown(err error) Error { return Error{Message: secret.Line(err.Error())} }

func writeJSON[T any](w http.ResponseWriter, status int, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	setContentType(w, "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // a client that has left needs no answer
	return nil
}

func setContentType(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
}
