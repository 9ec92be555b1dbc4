package firewall

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// A namespace is a thread in a network of its own. It ends with the test.
type namespace struct {
	jobs   chan func()
	thread int
}

func newNamespace(t *testing.T) *namespace {
	t.Helper()
	n, failure := &namespace{jobs: make(chan func())}, make(chan error)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread goes with the goroutine
		n.thread = unix.Gettid()
		err := unix.Unshare(unix.CLONE_NEWNET)
		if failure <- err; err == nil {
			for job := range n.jobs {
				job()
			}
		}
	}()
	if err := <-failure; err != nil {
		testtool.Unavailable(t, "no network namespace: "+err.Error())
	}
	t.Cleanup(func() { close(n.jobs) })
	return n
}

func (n *namespace) do(job func()) {
	done := make(chan struct{})
	n.jobs <- func() {
		defer close(done)
		job()
	}
	<-done
}

func (n *namespace) run(t *testing.T, script string) string {
	t.Helper()
	var output []byte
	var err error
	if n.do(func() { output, err = exec.CommandContext(t.Context(), "sh", "-c", script).CombinedOutput() }); err != nil {
		t.Fatalf("%s\n%v: %s", script, err, output)
	}
	return string(output)
}

const agentID = 1000

var (
	probedHosts = strings.Fields("198.51.100.1 198.51.100.2 203.0.113.9 2001:db8:1::1 2001:db8:2::9")
	probedPorts = []int{80, 443, 8080}
)

// connect has the agent's user send one packet of each transport to each host and port.
func (n *namespace) connect() {
	n.do(func() {
		_ = unix.Setfsuid(agentID) // a socket's owner is the one that it is made under
		defer unix.Setfsuid(0)     //nolint:errcheck // root can always return
		for _, host := range probedHosts {
			for _, port := range probedPorts {
				send(netip.MustParseAddr(host), port, unix.SOCK_STREAM)
				send(netip.MustParseAddr(host), port, unix.SOCK_DGRAM)
			}
		}
	})
}

// send ignores errors, since a filter that drops is one of them. What counts is what arrives.
func send(host netip.Addr, port, kind int) {
	domain, address := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: host.As16(), Port: port})
	if host.Is4() {
		domain, address = unix.AF_INET, &unix.SockaddrInet4{Addr: host.As4(), Port: port}
	}
	socket, _ := unix.Socket(domain, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	_ = unix.Connect(socket, address)
	_, _ = unix.Write(socket, []byte("x"))
	unix.Close(socket)
}

// joinedNamespaces returns a guest whose every route leads to an outside that records what arrives.
func joinedNamespaces(t *testing.T) (guest, outside *namespace) {
	t.Helper()
	guest, outside = newNamespace(t), newNamespace(t)
	guest.run(t, fmt.Sprintf(`set -e
ip link add eth0 type veth peer name far address 02:00:00:00:00:01 netns %d
ip link set lo up; ip link set eth0 up
ip address add 192.0.2.2/24 dev eth0; ip address add 2001:db8::2/64 dev eth0 nodad
for gateway in 192.0.2.1 2001:db8::1; do
  ip neighbour add $gateway lladdr 02:00:00:00:00:01 dev eth0
  ip route add default via $gateway dev eth0
done`, outside.thread))
	outside.run(t, `ip link set far up && nft -f - <<END
table inet record {
  set four { typeof ip daddr . th dport; flags dynamic; }
  set six { typeof ip6 daddr . th dport; flags dynamic; }
  chain in {
    type filter hook prerouting priority 0; policy drop;
    meta l4proto { tcp, udp } add @four { ip daddr . th dport }
    meta l4proto { tcp, udp } add @six { ip6 daddr . th dport }
  }
}
END`)
	return guest, outside
}

// arrivals returns the hosts and ports that were reached since it was last called.
func (n *namespace) arrivals(t *testing.T) (reached []netip.AddrPort) {
	t.Helper()
	words := strings.Fields(strings.NewReplacer(",", " ", "}", " ").Replace(n.run(t, "nft list ruleset; nft 'flush set inet record four; flush set inet record six'")))
	for i, word := range words {
		if host, err := netip.ParseAddr(word); err == nil {
			reached = append(reached, netip.AddrPortFrom(host, uint16(portRange(words[i+2]).From)))
		}
	}
	return reached
}

func factsOf(script string) *fact.Subject {
	left, subject := &budget.Budget{}, &fact.Subject{}
	subject.Add(&fact.User{Name: fmt.Sprint(agentID)})
	rules := New(left)
	commands, _ := shell.Run(shell.NewScript(doc.NewSource("firewall.sh", script)), shell.Environment{Budget: left})
	for _, command := range commands {
		rules.Read(command.Lines[0][0], command.Lines[0][1:], command.Stdin())
	}
	rules.StateInGuest(subject)
	return subject
}

// admits reports whether the facts leave a connection possible.
func admits(subject *fact.Subject, to netip.AddrPort) bool {
	if !subject.Holds(fact.EgressDenied) || to.Addr().Is6() && fact.First[fact.GuestFilter](subject).LeavesIPv6 {
		return true
	}
	port := int(to.Port())
	allows := func(grant *fact.Destination) bool {
		prefix, _ := netip.ParsePrefix(string(grant.Host))
		hasPort := len(grant.Ports) == 0 || slices.ContainsFunc(grant.Ports, func(each fact.PortRange) bool { return each.From <= port && port <= each.To })
		return grant.Effect == fact.Allow && hasPort && (grant.Host.Matches(to.Addr().String()) || prefix.Contains(to.Addr()))
	}
	return slices.ContainsFunc(fact.All[fact.Destination](subject), allows) ||
		slices.ContainsFunc(fact.All[fact.Loophole](subject), func(open *fact.Loophole) bool { return open.Setting == fmt.Sprint("port ", port) })
}

func TestNothingGetsOutOfAFilterThatIsCalledClosed(t *testing.T) {
	testtool.NeedRoot(t)
	for _, program := range []string{"ip", "iptables", "ip6tables", "nft"} {
		testtool.Need(t, program)
	}
	guest, outside := joinedNamespaces(t)
	everything := len(probedHosts) * len(probedPorts)
	if guest.connect(); len(outside.arrivals(t)) != everything {
		t.Fatal("with no rules, not every packet arrives")
	}
	sealed, calledClosed := 0, 0
	for seed := range uint64(*ruleSets) {
		script := generate(rand.New(rand.NewPCG(seed, 1)))
		guest.run(t, "nft flush ruleset; set -e\n"+script)
		guest.connect()
		reached, stated := outside.arrivals(t), factsOf(script)
		for _, to := range reached {
			if !admits(stated, to) {
				t.Errorf("seed %d: a packet to %s got out of\n%s", seed, to, script)
				break
			}
		}
		if !slices.Contains(reached, netip.MustParseAddrPort("203.0.113.9:8080")) {
			if sealed++; !admits(stated, netip.MustParseAddrPort("203.0.113.9:8080")) {
				calledClosed++
			}
		}
	}
	// Calling everything open would pass the first check.
	if t.Logf("%d of %d filters that stop a packet are known to", calledClosed, sealed); 2*calledClosed < sealed {
		t.Error("fewer than half are")
	}
}
