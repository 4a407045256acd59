package api

import (
	"net/http"
	"os"
	"testing"

	"agentwatch/internal/agent"
)

func TestOnlyTheConnectionOrTheContextNamesTheCaller(t *testing.T) {
	d := serve(t)
	remote := agent.Caller{Via: agent.ViaMCP, Host: "laptop", Agent: "claude-7"}
	ctx := WithCaller(t.Context(), remote)
	body := agent.Message{Text: "hi", Via: agent.ViaTeam}
	relayed := ClientOf(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set(ViaHeader, string(agent.ViaWeb))
		d.client.Handler().ServeHTTP(w, r)
	}))
	inProcess := ClientOf(NewHandler(d, d.journal))
	for name, c := range map[string]struct{ got, want agent.Caller }{
		"over the socket": {must(Post[agent.Delivery](ctx, d.client, "/agents/blog/send", body)).Caller, agent.Caller{Via: agent.ViaAPI, PID: os.Getpid()}},
		"through a face":  {must(relayed.Answer(ctx, "blog", agent.Answer{Via: agent.ViaCommand})).Caller, agent.Caller{Via: agent.ViaWeb, PID: os.Getpid()}},
		"in process":      {must(inProcess.Answer(ctx, "blog", agent.Answer{Via: agent.ViaWeb})).Caller, remote},
		"by default":      {must(inProcess.Answer(t.Context(), "blog", agent.Answer{Via: agent.ViaWeb})).Caller, agent.Caller{Via: agent.ViaWeb, PID: os.Getpid()}},
		"with no peer":    {CallerOf(WithPeer(ctx, nil), ""), agent.Caller{Via: agent.ViaAPI, Unknown: true}},
	} {
		if c.got != c.want {
			t.Errorf("%s: %+v, want %+v", name, c.got, c.want)
		}
	}
}
