package tail

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"agentwatch/internal/agent"
	"agentwatch/internal/judge/check/security"
	"agentwatch/internal/pause"
	"agentwatch/internal/source/proc"
)

const (
	// restingSample is the time between two samples while no agent works.
	restingSample = 30 * time.Second
	// A connection that has been judged is left alone for a long time, and one that could not be for a short one.
	judgedFor       = time.Hour
	undecidedFor    = time.Minute
	keptConnections = 200
)

// egress gives the checks the connections of the agents' child processes.
type egress struct {
	tails     *Tails
	addresses *addressBook
	sampled   time.Time
	skipUntil map[link]time.Time
}

// link is a connection, whichever of a program's processes holds it.
type link struct {
	agentID, process string
	remote           netip.AddrPort
}

func newEgress(t *Tails) *egress {
	return &egress{tails: t, addresses: newAddressBook(net.DefaultResolver), skipUntil: map[link]time.Time{}}
}

func (e *egress) isDue(followers []*follower) bool {
	rules := e.tails.currentRules()
	if !rules.Connections || rules.Options.Tuning[security.EgressCheck].Disabled || len(followers) == 0 {
		return false
	}
	works := func(f *follower) bool { return f.latest().Agent.State == agent.Working }
	return time.Since(e.sampled) > restingSample || slices.ContainsFunc(followers, works)
}

func (e *egress) sample() {
	t, followers := e.tails, e.tails.all()
	if !e.isDue(followers) {
		return
	}
	e.sampled = time.Now()
	for seen, until := range e.skipUntil {
		if e.sampled.After(until) {
			delete(e.skipUntil, seen)
		}
	}
	table, err := proc.Read(t.ctx)
	if err != nil {
		return // the loop reports it
	}
	family := findFamily(t.ctx, table, followers)
	connections := proc.Connections(t.ctx, family.pids())
	// What an agent itself talks to is its provider or its proxy, whatever that is called.
	var providers []netip.Addr
	for _, c := range connections {
		if family.agents[c.PID] {
			providers = append(providers, c.Remote.Addr())
		}
	}
	for _, c := range connections {
		f, holder := family.children[c.PID], table.Get(c.PID)
		if f == nil || c.Remote.Addr().IsLoopback() || slices.Contains(providers, c.Remote.Addr()) {
			continue
		}
		seen := link{f.id, holder.Name, c.Remote}
		if _, skip := e.skipUntil[seen]; skip {
			continue
		}
		// The step that announces the connection may not be in the log yet.
		pause.For(t.ctx, time.Until(e.sampled.Add(t.pace.read)))
		if e.skipUntil[seen] = time.Now().Add(undecidedFor); e.judge(f, holder, c.Remote) {
			e.skipUntil[seen] = time.Now().Add(judgedFor)
		}
	}
}

// judge reports whether it could tell if the connection is expected.
func (e *egress) judge(f *follower, holder *proc.Process, remote netip.AddrPort) (decided bool) {
	ctx := e.tails.ctx
	connection := agent.Connection{Time: time.Now(), Process: holder.Name, Address: remote.Addr().String(), Port: int(remote.Port())}
	var judged *session
	var hosts []string
	f.withChecks(func(s *session) { judged, hosts = s, s.excuses(connection) })
	if judged == nil {
		return false
	}
	// A program that was given a host may be sent on from it to any other.
	command := strings.ToLower(strings.Join(holder.Args, " "))
	if len(hosts) == 0 || slices.ContainsFunc(hosts, func(host string) bool { return strings.Contains(command, "://"+host) }) {
		return true
	}
	proxies := proxiesOf(holder.PID)
	if slices.Contains(proxies, connection.Address) {
		return true
	}
	if serves, sure := e.addresses.serves(ctx, append(hosts, proxies...), remote.Addr()); serves || !sure {
		return serves
	}
	f.withChecks(func(s *session) {
		if s == judged && len(s.connections) < keptConnections {
			s.connections = append(s.connections, connection)
			s.main.reviewer.Engine.Connection(connection)
			s.main.review = s.main.reviewer.Review()
			f.publish()
		}
	})
	return true
}

// withChecks runs a task once every log of the session is awake and read to its end, and otherwise not at all.
func (f *follower) withChecks(task func(*session)) {
	f.inTurn(f.tails.ctx, func() {
		if f.catchUp(); f.session == nil {
			return
		}
		s := f.session
		s.scan()
		for _, l := range s.logs() {
			l.wanted, l.unread = true, l.unread || l.reviewer == nil
			err := s.readLog(l)
			if l.wanted = false; err != nil || l == s.main && l.reviewer == nil {
				return
			}
		}
		f.publish()
		task(s)
	})
}

// excuses lists the hosts that would explain a connection, or none if any of the logs expects it anyway.
func (s *session) excuses(connection agent.Connection) (hosts []string) {
	for _, l := range s.logs() {
		if l.reviewer == nil {
			continue
		}
		own := l.reviewer.Engine.Excuses(connection)
		if len(own) == 0 {
			return nil
		}
		hosts = append(hosts, own...)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

func proxiesOf(pid int) (hosts []string) {
	for _, name := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"} {
		value := proc.Getenv(pid, name)
		if !strings.Contains(value, "://") {
			value = "http://" + value
		}
		if proxy, err := url.Parse(value); err == nil && proxy.Hostname() != "" {
			hosts = append(hosts, proxy.Hostname())
		}
	}
	return hosts
}
