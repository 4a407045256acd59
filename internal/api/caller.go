package api

import (
	"context"
	"net"
	"net/http"
	"os"
	"slices"

	"agentwatch/internal/agent"
)

type (
	callerKey struct{}
	viaKey    struct{}
)

// ViaHeader is how a face that passes on others' requests names itself. It overrules the via of their bodies.
const ViaHeader = "Agentwatch-Via"

func withRelayedVia(request *http.Request) *http.Request {
	if via := request.Header.Get(ViaHeader); via != "" {
		return request.WithContext(context.WithValue(request.Context(), viaKey{}, agent.Via(via)))
	}
	return request
}

// WithCaller says who is behind the requests that are served in this process with the context. It does not cross a
// socket, and nothing in a request can set it. Without it, the caller is this process.
func WithCaller(ctx context.Context, caller agent.Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// WithPeer is the ConnContext of the daemon's server: the caller is the process that has connected.
func WithPeer(ctx context.Context, conn net.Conn) context.Context {
	pid := 0
	if socket, ok := conn.(*net.UnixConn); ok {
		if raw, err := socket.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { pid = peerPID(int(fd)) }) // without it the caller is unknown
		}
	}
	return WithCaller(ctx, agent.Caller{PID: pid, Unknown: pid == 0})
}

// CallerOf is who is behind a request. The face that the request names is believed, as it grants nothing.
func CallerOf(ctx context.Context, named agent.Via) agent.Caller {
	caller, known := ctx.Value(callerKey{}).(agent.Caller)
	if !known {
		caller.PID = os.Getpid()
	}
	if relayed, isRelayed := ctx.Value(viaKey{}).(agent.Via); isRelayed {
		named = relayed
	}
	switch {
	case caller.Via != "":
	case slices.Contains([]agent.Via{agent.ViaCommand, agent.ViaDashboard, agent.ViaWeb, agent.ViaMCP}, named):
		caller.Via = named
	default:
		caller.Via = agent.ViaAPI
	}
	return caller
}
