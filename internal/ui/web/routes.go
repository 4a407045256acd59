package web

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"agentwatch/internal/agent"
	"agentwatch/internal/api"
)

// The routes of the API that are served. A new one is not, until it is listed here.
var (
	readRoutes = []string{
		"/daemon", "/agents", "/agents/stream", "/agents/{agent}", "/agents/{agent}/screen/stream",
		"/agents/{agent}/steps", "/agents/{agent}/findings", "/report", "/day", "/events", "/events/stream",
	}
	controlRoutes = []string{
		"/agents/{agent}/answer", "/agents/{agent}/send", "/agents/{agent}/ack", "/alerts/mute", "/alerts/unmute",
	}
	// passedHeaders are all that the API learns of a request's header.
	passedHeaders = []string{"Accept", "Content-Type", "Last-Event-ID"}
)

const (
	mostBodyBytes = 256 << 10
	bodyPatience  = 30 * time.Second
)

// session is what the page needs to know of its server.
type session struct {
	Control bool `json:"control"`
	// ReadOnly says why there is no control.
	ReadOnly string `json:"read_only,omitempty"`
	// Page changes with the page's files, and Time lets a phone with another clock tell how long ago something was.
	Page string    `json:"page"`
	Time time.Time `json:"time"`
}

func (s *Server) handler(backend http.Handler) http.Handler {
	pass := func(w http.ResponseWriter, r *http.Request, _ Grant) {
		given := r.Header
		r.Header = http.Header{api.ViaHeader: {string(agent.ViaWeb)}}
		for _, name := range passedHeaders {
			if value := given.Get(name); value != "" {
				r.Header.Set(name, value)
			}
		}
		backend.ServeHTTP(w, r)
	}
	mux := http.NewServeMux()
	for _, path := range readRoutes {
		mux.Handle("GET "+api.Prefix+path, s.signedIn(pass))
	}
	for _, path := range controlRoutes {
		mux.Handle("POST "+api.Prefix+path, s.signedIn(func(w http.ResponseWriter, r *http.Request, grant Grant) {
			if why := s.whyReadOnly(r, grant); why != "" {
				refuse(w, http.StatusForbidden, why)
			} else if readBody(w, r) {
				pass(w, r, grant)
			}
		}))
	}
	mux.Handle("GET /metrics", s.signedIn(func(w http.ResponseWriter, r *http.Request, grant Grant) {
		if grant.Kind == KindBrowser {
			refuse(w, http.StatusForbidden, "metrics need a bearer token; make one with 'agentwatch web token prometheus'")
			return
		}
		pass(w, r, grant)
	}))
	mux.HandleFunc("GET /{$}", s.shell)
	mux.HandleFunc("GET "+s.page.prefix()+"{file...}", s.page.serveFile)
	mux.HandleFunc("GET "+signInPath, s.signIn)
	mux.Handle("GET /session", s.signedIn(s.session))
	mux.Handle("DELETE /session", s.signedIn(s.signOut))
	mux.Handle("/", s.signedIn(func(w http.ResponseWriter, _ *http.Request, _ Grant) {
		refuse(w, http.StatusNotFound, "the dashboard does not serve this; docs/web.md lists what it does")
	}))
	return s.site.guard(gzhttp.GzipHandler(mux)) // no reply has a secret in its body
}

// shell holds no data, and is the sign-in page too. A browser that comes from another site's link has withheld its
// cookie, and sends it with the script's first request.
func (s *Server) shell(w http.ResponseWriter, r *http.Request) {
	status := http.StatusOK
	if _, denied := s.identify(w, r); denied != nil {
		denied.setHeaders(w)
		status = denied.status
	}
	s.page.serveShell(w, status)
}

func (s *Server) session(w http.ResponseWriter, r *http.Request, grant Grant) {
	why := s.whyReadOnly(r, grant)
	reply(w, http.StatusOK, session{Control: why == "", ReadOnly: why, Page: s.page.version, Time: time.Now()})
}

// readBody takes in the whole body, so that the API never acts on a part.
func readBody(w http.ResponseWriter, r *http.Request) bool {
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(bodyPatience)) // not every connection has deadlines
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, mostBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		refuse(w, http.StatusRequestEntityTooLarge, "the body is larger than 256 KiB; send less")
		return false
	}
	if err != nil {
		refuse(w, http.StatusBadRequest, "the body did not arrive whole; send it again")
		return false
	}
	_ = control.SetReadDeadline(time.Time{})
	r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	return true
}
