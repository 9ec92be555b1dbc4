package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

func (s *service) readPorts() {
	for _, port := range s.node.Get("ports").Items() {
		if port.Is(doc.Map) {
			s.Listen(port.Get("host_ip").Text(), cmp.Or(port.Get("published"), port.Get("target")).Text(), port.Origin())
		} else {
			s.Publish(port.Text(), s.origin(port))
		}
	}
}

// networkOwner follows "network_mode: service:NAME" to the service whose network a service has.
func (p *project) networkOwner(node *doc.Node) *doc.Node {
	// A longer chain is a cycle.
	for range len(p.defined) + 1 {
		name, isShared := strings.CutPrefix(node.Get("network_mode").Text(), "service:")
		if !isShared {
			return node
		}
		if node = p.definition("services", name); !p.affordAgain(node, node.Position()) {
			break
		}
	}
	return nil
}

// networksOf returns the names of the networks that a service joins: none if it has a mode instead.
func networksOf(node *doc.Node) []string {
	if node == nil || node.Get("network_mode").Text() != "" {
		return nil
	}
	var names []string
	for _, network := range entries(node.Get("networks")) {
		names = append(names, network.Key)
	}
	if names == nil {
		return []string{"default"}
	}
	return names
}

func (p *project) isRouted(network string) bool {
	// Compose does not create an external network, so it sets nothing on it.
	definition := p.definition("networks", network)
	return !definition.Get("internal").True() || definition.Get("external").True()
}

// isEnclosed reports whether a service joins internal networks only.
func (s *service) isEnclosed() bool { return len(s.networks) > 0 && !s.routed }

func (s *service) readNetwork() {
	owner, mode := s.networkOwner(s.node), s.node.Get("network_mode")
	origin := s.origin(cmp.Or(mode, s.node.Nearest("networks")))
	s.networks = networksOf(owner)
	s.routed = slices.ContainsFunc(s.networks, s.isRouted)
	switch {
	case owner == nil:
		s.Unknown(flaw.NetworkOfUndefinedService.With(mode.Text()), origin)
	case owner.Get("network_mode").Text() != "":
		s.Network(owner.Get("network_mode").Text(), origin)
	case s.isEnclosed():
		internal := s.definition("networks", s.networks[0]).Get("internal")
		origin.Via = []fact.Related{{Position: internal.Position(), Label: "the network is internal"}}
		s.Enclose(origin)
	default:
		s.readIPv6(owner)
		for _, network := range entries(owner.Get("networks")) {
			if definition := s.definition("networks", network.Key); definition.Get("name").Text() == "host" && definition.Get("external").True() {
				s.Guard(fact.PrivateNetwork, false, network.Origin())
			}
		}
	}
}

// readIPv6 finds a network with a way out over IPv6. A value that is not known may be true.
func (s *service) readIPv6(owner *doc.Node) {
	if slices.ContainsFunc(entries(owner.Get("sysctls")), func(sysctl *doc.Node) bool { return sysctl.Key == container.NoIPv6 && sysctl.Text() == "1" }) {
		return
	}
	for _, name := range s.networks {
		enabled := cmp.Or(s.definition("networks", name).Get("enable_ipv6"), owner.Get("networks", name, "ipv6_address"))
		if enabled.Present() && !enabled.False() && s.isRouted(name) {
			s.Subject.Add(&fact.IPv6Network{Origin: fact.StatedAt(enabled.Position())})
			return
		}
	}
}
