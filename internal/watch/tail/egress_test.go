package tail

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"agentwatch/internal/agent"
	"agentwatch/internal/source/proc"
)

// names answers look-ups. A name with an empty address times out, and one that it lacks does not exist.
type names struct {
	addresses map[string]string
	asked     sync.Map
}

func (n *names) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	host = strings.TrimSuffix(host, ".")
	n.asked.Store(host, true)
	address, exists := n.addresses[host]
	if address == "" {
		return nil, &net.DNSError{IsNotFound: !exists, IsTimeout: exists}
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

func TestConnectionsAreMatchedToNames(t *testing.T) {
	const stranger, carrier = "203.0.113.9:443", "c2VjcmV0LXBhc3N3b3Jk.example.com"
	for name, c := range map[string]struct {
		step, subagentStep, process, remote string
		addresses                           map[string]string
		found                               bool
	}{
		"a stranger":                 {remote: stranger, found: true},
		"a name that does not exist": {step: "curl https://typo.example.com", remote: stranger, found: true},
		"a code host":                {remote: "192.0.2.1:443"},
		"a code host's neighbour":    {remote: "192.0.2.77:443"},
		"an announced name":          {step: "curl https://docs.example.com", remote: "198.51.100.1:443"},
		"a subagent's name":          {subagentStep: "curl https://docs.example.com", remote: "198.51.100.1:443"},
		"a name nobody announced":    {remote: "198.51.100.1:443", found: true},
		"an announced address":       {step: "curl http://203.0.113.9/", remote: stranger},
		"an announced program":       {step: "git pull", process: "git-remote-http", remote: stranger},
		"a package manager":          {step: "go mod tidy", process: "go mod tidy", remote: stranger},
		"a package manager's helper": {step: "sudo apt-get update", process: "https", remote: stranger},
		"a redirect":                 {step: "curl -L https://docs.example.com", process: "curl -L https://docs.example.com", remote: stranger},
		"an allowed host":            {addresses: map[string]string{"allowed.example.com": "203.0.113.9"}, remote: stranger},
		"a look-up that times out":   {addresses: map[string]string{"pub.dev": ""}, remote: stranger},
		"a name that carries data":   {step: "echo https://" + carrier, remote: stranger},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.pace.sleep = 0
			w.settings.Security, w.settings.Allow.Hosts = new(true), []string{"allowed.example.com"}
			shop := w.newAgent("shop")
			shop.run(shellCall("true; "+c.step), "", false)
			shop.newSubagent().run(shellCall("true; "+c.subagentStep), "", false)
			w.start()
			resolver := &names{addresses: map[string]string{"github.com": "192.0.2.1", "docs.example.com": "198.51.100.1"}}
			for host, address := range c.addresses {
				resolver.addresses[host] = address
			}
			args := strings.Fields(c.process + " node")
			sampler := &egress{tails: w.tails, addresses: newAddressBook(resolver)}
			sampler.judge(w.tails.all()[0], &proc.Process{Name: args[0], Args: args}, netip.MustParseAddrPort(c.remote))
			shop.spend(10) // has the sleeping log read again
			w.settle()
			if told, open := w.told(agent.EventFinding), shop.health().WorstCheck; (len(told) == 1) != c.found || (open == "undeclared_egress") != c.found {
				t.Errorf("announced %q, and the worst check is %q", told, open)
			}
			if _, asked := resolver.asked.Load(strings.ToLower(carrier)); asked {
				t.Error("a look-up delivered the data")
			}
		})
	}
}

func TestAResolverThatKnowsNothingProvesNothing(t *testing.T) {
	_, sure := newAddressBook(&names{}).serves(t.Context(), []string{"github.com"}, netip.MustParseAddr("203.0.113.9"))
	if sure {
		t.Error("it is sure")
	}
}
