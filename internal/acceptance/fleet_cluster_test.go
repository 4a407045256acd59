package acceptance

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"

	"agentwatch/internal/fleet"
)

// Under the name nats-server, the test binary is one, with a config file. It ends with its input, and so with the test.
func init() {
	if os.Args[0] != "nats-server" {
		return
	}
	must(server.NewServer(must(server.ProcessConfigFile(os.Args[1])))).Start()
	_, _ = io.Copy(io.Discard, os.Stdin)
	os.Exit(0)
}

// natsCluster is three NATS servers, set up as an administrator would: an operator, an account with JetStream, a
// certificate, and a user for each machine with the permissions that `hub permissions` prints.
type natsCluster struct {
	t                 *testing.T
	dir               string
	nodes             []natsNode
	operator, account nkeys.KeyPair
	system, claims    *jwt.AccountClaims
	authority         string
	users             map[string]natsUser
}

type natsNode struct {
	name, address string
	process       *os.Process
}

type natsUser struct{ key, credentials string }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func selfSigned() (certificate, privateKey string) {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA: true, BasicConstraintsValid: true,
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	asPEM := func(kind string, data []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: data}))
	}
	return asPEM("CERTIFICATE", der), asPEM("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
}

func startCluster(t *testing.T) *natsCluster {
	c := &natsCluster{t: t, dir: t.TempDir(), operator: must(nkeys.CreateOperator()), account: must(nkeys.CreateAccount()), users: map[string]natsUser{}}
	c.system = jwt.NewAccountClaims(must(must(nkeys.CreateAccount()).PublicKey()))
	c.claims = jwt.NewAccountClaims(must(c.account.PublicKey()))
	c.claims.Limits.JetStreamLimits = jwt.JetStreamLimits{MemoryStorage: -1, DiskStorage: -1, Streams: -1, Consumer: -1}
	c.writeAccounts()
	var key string
	c.authority, key = selfSigned()
	certificateFile, keyFile := c.write("ca.pem", c.authority), c.write("key.pem", key)
	operatorFile := c.write("operator.jwt", must(jwt.NewOperatorClaims(must(c.operator.PublicKey())).Encode(c.operator)))

	addresses := freeAddresses(6)
	clients, routes := addresses[:3], addresses[3:]
	for i, address := range clients {
		name := fmt.Sprint("node", i)
		command := exec.Command(must(os.Executable()), c.write(name+".conf", fmt.Sprintf(`
			server_name: %s, listen: %q, operator: %q
			include accounts.conf
			jetstream: {store_dir: %q, max_file_store: 8GB, max_memory_store: 1GB}
			tls: {cert_file: %q, key_file: %q, timeout: 10}
			authorization: {timeout: 10}
			cluster: {name: test, listen: %q, no_advertise: true, routes: ["nats://%s"]}
		`, name, address, operatorFile, filepath.Join(c.dir, name), certificateFile, keyFile, routes[i], strings.Join(routes, `", "nats://`))))
		command.Args[0], command.Stderr = "nats-server", t.Output()
		input := must(command.StdinPipe())
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _, _ = input.Close(), command.Wait() })
		c.nodes = append(c.nodes, natsNode{name, address, command.Process})
	}
	return c
}

func freeAddresses(count int) (addresses []string) {
	for range count {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

func (c *natsCluster) write(name, content string) (path string) {
	path = filepath.Join(c.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		c.t.Fatal(err)
	}
	return path
}

func (c *natsCluster) writeAccounts() {
	c.write("accounts.conf", fmt.Sprintf("system_account: %[1]s\nresolver: MEMORY\nresolver_preload: {%[1]s: %q, %s: %q}\n",
		c.system.Subject, must(c.system.Encode(c.operator)), c.claims.Subject, must(c.claims.Encode(c.operator))))
}

func (c *natsCluster) newUser(allowed fleet.Permissions) natsUser {
	pair := must(nkeys.CreateUser())
	claims := jwt.NewUserClaims(must(pair.PublicKey()))
	claims.Pub.Allow, claims.Sub.Allow = allowed.Publish, allowed.Subscribe
	return natsUser{claims.Subject, string(must(jwt.FormatUserConfig(must(claims.Encode(c.account)), must(pair.Seed()))))}
}

func (c *natsCluster) admit(m *machine) {
	var urls []string
	for _, node := range c.nodes {
		wire := m.WireTo(func() (net.Conn, error) { return net.Dial("tcp", node.address) })
		m.wires, urls = append(m.wires, wire), append(urls, "tls://"+wire.Address)
	}
	c.users[m.name] = c.newUser(decode[fleet.Permissions](m.user, "hub", "permissions", m.name))
	m.WriteFile("nats.creds", c.users[m.name].credentials)
	m.WriteFile("ca.pem", c.authority)
	m.cluster = fmt.Sprintf("url: '%s', credentials: ~/nats.creds, ca: ~/ca.pem, name: %s, ", strings.Join(urls, ","), m.name)
	if len(c.users) > 1 {
		return
	}
	m.configure("")
	m.WaitUntil("the cluster has a leader", func() bool { return strings.Contains(m.Agentwatch("events", "--fleet").Stderr, "hub prepare") })
	contains(c.t, m.exits(0, "status", "--fleet"), "hub prepare")
	m.WriteFile("admin.creds", c.newUser(fleet.Permissions{}).credentials)
	m.Eventually(func() error { // the third node may still be joining
		if got := m.Agentwatch("hub", "prepare", "--credentials", "admin.creds"); !strings.Contains(got.Stdout, "3 servers") {
			return fmt.Errorf("hub prepare: %+v", got)
		}
		return nil
	})
}

// crash kills the node that leads the stream of events, which so has no time to hand over.
func (c *natsCluster) crash() {
	link := must(fleet.Dial(c.t.Context(), c.membershipOf(&machine{name: "laptop"})))
	defer link.Close()
	leader := must(link.Stream(c.t.Context(), fleet.EventsStream)).CachedInfo().Cluster.Leader
	at := slices.IndexFunc(c.nodes, func(node natsNode) bool { return node.name == leader })
	if at < 0 || c.nodes[at].process.Kill() != nil {
		c.t.Fatalf("cannot kill the leader %q", leader)
	}
	c.nodes = slices.Delete(c.nodes, at, at+1)
}

// recover leaves the node down: two are enough.
func (c *natsCluster) recover() {}

func (c *natsCluster) revoke(m *machine) {
	c.claims.Revoke(c.users[m.name].key)
	c.writeAccounts()
	for _, node := range c.nodes {
		if err := node.process.Signal(syscall.SIGHUP); err != nil {
			c.t.Fatal(err)
		}
	}
}

func (c *natsCluster) membershipOf(m *machine) fleet.Membership {
	return fleet.Membership{
		Name: m.name, URLs: "tls://" + c.nodes[0].address,
		Credentials: c.write(m.name+".creds", c.users[m.name].credentials), CA: filepath.Join(c.dir, "ca.pem"),
	}
}

func (c *natsCluster) distrust(m *machine) {
	other, _ := selfSigned()
	m.WriteFile("ca.pem", other)
}

// forwardTo gives the test's own process an address for a port in a lab.
func forwardTo(t testing.TB, dial func() (net.Conn, error)) string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		defer near.Close()
		if far, err := dial(); err == nil {
			defer far.Close()
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
		}
	}()
	return listener.Addr().String()
}
