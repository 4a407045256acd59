package fleet

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"agentwatch/internal/pause"
)

// Link is a connection to the hub, which is made again whenever it breaks.
type Link struct {
	Membership
	Conn      *nats.Conn
	JetStream jetstream.JetStream

	lock sync.Mutex
	// broken is closed when the connection next breaks.
	broken chan struct{}
	// down is why it has, and denied the last thing that the server did not permit.
	down, denied error
}

const (
	dialPatience = 3 * time.Second
	retryEvery   = time.Second
)

// ErrRefused means that the hub does not know the machine's key.
var ErrRefused = errors.New("it refuses this machine's key, which may have been revoked; ask for a new invite, or new credentials")

// Dial connects, or says why it cannot.
func Dial(ctx context.Context, m Membership) (*Link, error) {
	options, err := m.options()
	if err != nil {
		return nil, err
	}
	l := &Link{Membership: m, broken: make(chan struct{})}
	dialer := &stoppableDialer{}
	dialer.ctx, dialer.stop = context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, dialer.stop)()
	options = slices.Clip(append(options, nats.SetCustomDialer(dialer), nats.SkipHostLookup(), nats.Timeout(callPatience)))
	l.Conn, err = nats.Connect(m.URLs, append(options,
		nats.Name("agentwatch "+m.Name), nats.CustomInboxPrefix(inboxPrefix+m.Name), nats.NoEcho(),
		nats.FlusherTimeout(callPatience), nats.MaxReconnects(-1), nats.ReconnectWait(retryEvery), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(BeatEvery), nats.MaxPingsOutstanding(2),
		nats.ReconnectBufSize(-1), // what could not be sent in time must not be sent later
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { l.noteBreak(err) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { l.noteDown(err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { l.noteDenial(err) }),
		nats.ClosedHandler(func(*nats.Conn) { dialer.stop() }),
	)...)
	if err != nil {
		if ctx.Err() == nil {
			err = tellingCause(m.URLs, options, err)
		}
		return nil, m.unreachable(cmp.Or(context.Cause(ctx), err))
	}
	l.JetStream, err = jetstream.New(l.Conn)
	return l, err
}

// stoppableDialer lets a daemon stop while the hub does not answer.
type stoppableDialer struct {
	ctx  context.Context
	stop context.CancelFunc
}

func (d *stoppableDialer) Dial(network, address string) (net.Conn, error) {
	return (&net.Dialer{Timeout: dialPatience}).DialContext(d.ctx, network, address)
}

// Close ends the connection for good.
func (l *Link) Close() { l.Conn.Close() }

// isRefusal reports whether a server answered and one side turned the other down. With several addresses, that says
// more than that another server is down.
func isRefusal(cause error) bool {
	_, distrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	return distrusted || errors.Is(cause, ErrWrongCertificate) || isKeyRefused(cause)
}

func isKeyRefused(cause error) bool {
	return errors.Is(cause, nats.ErrAuthorization) || errors.Is(cause, nats.ErrAuthRevoked) || errors.Is(cause, nats.ErrAuthExpired)
}

// tellingCause asks each server by itself, as the library reports only the failure of whichever it tried last.
func tellingCause(urls string, options []nats.Option, last error) error {
	servers := strings.Split(urls, ",")
	if len(servers) == 1 || isRefusal(last) {
		return last
	}
	causes := make(chan error, len(servers))
	for _, server := range servers {
		go func() {
			conn, err := nats.Connect(server, options...)
			if err == nil {
				conn.Close()
			}
			causes <- err
		}()
	}
	for range servers {
		if cause := <-causes; isRefusal(cause) {
			return cause
		}
	}
	return last
}

func (m Membership) unreachable(cause error) error {
	switch {
	case errors.Is(cause, ErrWrongCertificate):
		cause = ErrWrongCertificate
	case isKeyRefused(cause):
		cause = ErrRefused
	case errors.Is(cause, nats.ErrNoServers):
		cause = errors.New("nothing listens there; check that it runs")
	default:
		cause = fmt.Errorf("%w; check that it runs, and the network between", cause)
	}
	return fmt.Errorf("cannot reach the hub at %s: %w", m.URLs, cause)
}

func (l *Link) noteBreak(cause error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	close(l.broken)
	l.broken, l.down = make(chan struct{}), cause
}

func (l *Link) noteDown(cause error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if isRefusal(cause) || !isRefusal(l.down) {
		l.down = cause
	}
}

func (l *Link) noteDenial(cause error) {
	l.lock.Lock()
	defer l.lock.Unlock()
	if errors.Is(cause, nats.ErrPermissionViolation) {
		l.denied = cause
	}
}

// Explain words the failure of a call for a person.
func (l *Link) Explain(err error) error {
	if err == nil {
		return nil
	}
	connected := l.Conn.IsConnected()
	l.lock.Lock()
	defer l.lock.Unlock()
	denied := l.denied
	l.denied = nil
	switch {
	case !connected:
		return l.unreachable(cmp.Or(l.down, errBroken))
	case denied != nil:
		return fmt.Errorf("%w; 'agentwatch hub permissions %s' lists what this machine needs", denied, l.Name)
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return ErrNoStream
	case errors.Is(err, context.DeadlineExceeded):
		return l.unreachable(errors.New("it does not answer"))
	}
	return fmt.Errorf("the hub at %s: %w", l.URLs, err)
}

var errBroken = errors.New("the connection broke")

// Session runs work with a context that ends when the connection breaks, and explains its failure.
func (l *Link) Session(ctx context.Context, work func(context.Context) error) error {
	l.lock.Lock()
	broken := l.broken
	l.lock.Unlock()
	if !l.Conn.IsConnected() {
		return l.Explain(errBroken)
	}
	session, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		select {
		case <-broken:
			stop(errBroken)
		case <-session.Done():
		}
	}()
	return l.Explain(work(session))
}

// Keep starts work anew after each failure, which it hands to failed, until the context ends.
func (l *Link) Keep(ctx context.Context, work func(context.Context) error, failed func(error)) {
	for ctx.Err() == nil && !l.Conn.IsClosed() {
		if err := l.Session(ctx, work); err != nil && ctx.Err() == nil {
			failed(err)
		}
		pause.For(ctx, retryEvery/4+rand.N(retryEvery/2)) // a fleet does not come back all in one moment
	}
}

// Stay hands a link to use until the context ends, however long the hub is away, and tells failed why it is. use must
// return once the context ends or the link is closed.
func Stay(ctx context.Context, m Membership, use func(*Link), failed func(error)) {
	for ; ctx.Err() == nil; pause.For(ctx, retryEvery) {
		link, err := Dial(ctx, m)
		if err == nil {
			use(link)
			link.Close()
		} else if ctx.Err() == nil {
			failed(err)
		}
	}
}
