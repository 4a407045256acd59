package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"agentwatch/internal/pause"
)

const (
	signInPath    = "/sign-in"
	linkParameter = "token"
	// pageKeyHeader carries a second secret, which the page keeps in its own storage. A browser sends a cookie to every
	// port of a host, so any server on localhost that the user visits learns it. Storage belongs to one port.
	pageKeyHeader = "X-Agentwatch-Key"
	// checkGrantEvery is how soon a revoked sign-in's streams end.
	checkGrantEvery = time.Second
)

// denial is why a request is not let in.
type denial struct {
	status  int
	message string
}

var (
	noSecret    = &denial{http.StatusUnauthorized, "sign in first: open the link from 'agentwatch web link', or send a bearer token from 'agentwatch web token'"}
	wrongSecret = &denial{http.StatusUnauthorized, "this sign-in is wrong, has expired or was revoked; get a new one with 'agentwatch web link' or 'agentwatch web token'"}
	tooManyBad  = &denial{http.StatusTooManyRequests, "too many failed sign-ins; wait a minute"}
)

func (d *denial) setHeaders(w http.ResponseWriter) {
	if d == tooManyBad {
		w.Header().Set("Retry-After", strconv.Itoa(int(failureWindow.Seconds())))
	} else {
		w.Header().Set("WWW-Authenticate", `Bearer realm="agentwatch"`)
	}
}

// check finds the grant of a secret, which must be of this kind.
func (s *Server) check(r *http.Request, secret string, kind Kind) (grant Grant, denied *denial) {
	hash := hashOf(secret)
	valid, limited := s.failures.try(r, hash, func() (valid bool) {
		grant, valid = s.grants.use(hash)
		return valid && grant.Kind == kind
	})
	switch {
	case limited:
		return Grant{}, tooManyBad
	case !valid:
		return Grant{}, wrongSecret
	}
	return grant, nil
}

// identify finds the grant of a request's bearer token or cookie.
func (s *Server) identify(w http.ResponseWriter, r *http.Request) (Grant, *denial) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.check(r, strings.TrimSpace(token), KindToken)
	}
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return Grant{}, noSecret
	}
	grant, denied := s.check(r, cookie.Value, KindBrowser)
	if denied == wrongSecret {
		s.setCookie(w, r, "") // so that it counts as one failure
	}
	return grant, denied
}

// cookieName has the port, so that two dashboards on one host do not sign each other out.
func cookieName(r *http.Request) string {
	return strings.TrimSuffix("agentwatch_"+(&url.URL{Host: r.Host}).Port(), "_")
}

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, secret string) {
	const longestAllowed = 400 * 24 * 60 * 60 // it is the grant that expires
	cookie := &http.Cookie{
		Name: cookieName(r), Value: secret, Path: "/", MaxAge: longestAllowed,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: s.site.isHTTPS(r),
	}
	if secret == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(w, cookie)
}

// signIn trades a link for a cookie and a page key. The key goes in the fragment, which no server is sent.
func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	link, denied := s.check(r, r.URL.Query().Get(linkParameter), KindLink)
	if denied != nil {
		denied.setHeaders(w)
		s.page.serveShell(w, denied.status)
		return
	}
	pageKey := rand.Text()
	secret, err := s.grants.admit(link, browserName(r.UserAgent()), pageKey)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	if old, err := r.Cookie(cookieName(r)); err == nil {
		if replaced, valid := s.grants.load(hashOf(old.Value)); valid && replaced.Kind == KindBrowser {
			_ = s.grants.remove(replaced) // or else it expires
		}
	}
	s.setCookie(w, r, secret)
	http.Redirect(w, r, "/#key="+pageKey, http.StatusSeeOther)
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request, grant Grant) {
	if err := s.grants.remove(grant); err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	s.setCookie(w, r, "")
	w.WriteHeader(http.StatusNoContent)
}

// signedIn lets a request through that has a secret, and ends it if that is revoked meanwhile.
func (s *Server) signedIn(next func(http.ResponseWriter, *http.Request, Grant)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		grant, denied := s.identify(w, r)
		if denied != nil {
			denied.setHeaders(w)
			refuse(w, denied.status, denied.message)
			return
		}
		ctx, end := context.WithCancel(r.Context())
		defer end()
		go func() {
			for valid := true; valid; _, valid = s.grants.use(grant.hash) {
				if !pause.For(ctx, checkGrantEvery) {
					return
				}
			}
			end()
		}()
		next(w, r.WithContext(ctx), grant)
	}
}

// whyReadOnly is empty if the request may change things.
func (s *Server) whyReadOnly(r *http.Request, grant Grant) string {
	switch {
	case !s.control:
		return "the dashboard is read-only; start it with --control, or set web.control for the daemon's"
	case !grant.Control && grant.Kind == KindToken:
		return "this token is read-only; make one with 'agentwatch web token NAME --control'"
	case !grant.Control:
		return "this sign-in is read-only; open a new link from 'agentwatch web link'"
	case grant.Kind == KindBrowser && !grant.hasPageKey(r.Header.Get(pageKeyHeader)):
		return "a cookie alone is read-only; open a new link from 'agentwatch web link', or in a script send a bearer token"
	}
	return ""
}

// browserName tells sign-ins apart in a list. It is made of our own words only.
func browserName(userAgent string) string {
	first := func(fallback string, marks ...[2]string) string {
		for _, mark := range marks {
			if strings.Contains(userAgent, mark[0]) {
				return mark[1]
			}
		}
		return fallback
	}
	type m = [2]string
	return first("Browser", m{"Edg", "Edge"}, m{"Firefox", "Firefox"}, m{"FxiOS", "Firefox"}, m{"Chrome", "Chrome"},
		m{"CriOS", "Chrome"}, m{"Safari", "Safari"}, m{"curl", "curl"}) +
		first("", m{"iPhone", " on iPhone"}, m{"iPad", " on iPad"}, m{"Android", " on Android"}, m{"Macintosh", " on Mac"},
			m{"Windows", " on Windows"}, m{"Linux", " on Linux"})
}
