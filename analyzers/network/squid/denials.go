package squid

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxDenials bounds the hosts that earn credit, and the grants that they are weighed against. A block list may hold millions.
const maxDenials = 1000

// A passage is a host with the ports on which a rule has decided it. Nil ports are all.
type passage struct {
	target
	ports []fact.PortRange
}

// deny states the hosts that a rule refuses to tunnels and plain requests alike.
// A denial beats every grant, so one that an earlier grant gets past is left out,
// and so are all in a guest, which may have other ways out.
func (c *config) deny(line rule, tunnels, plain reading) {
	isSame := slices.Equal(tunnels.ports, plain.ports) && slices.EqualFunc(tunnels.targets, plain.targets, func(a, b target) bool { return a.host == b.host })
	if c.subject.Kind != fact.KindProxy || len(c.granted) > maxDenials || !tunnels.isPlain() || !plain.isPlain() || !isSame {
		return
	}
	for _, refused := range plain.targets[:min(len(plain.targets), maxDenials-len(c.denied))] {
		denial := passage{refused, plain.ports}
		if !slices.ContainsFunc(c.granted, func(grant passage) bool { return c.getsPast(grant, denial) }) {
			c.denied = append(c.denied, denial)
			origin := fact.Origin{At: refused.at, Via: []fact.Related{{Position: line.at, Label: "denied here"}}}
			c.subject.Add(&fact.Destination{Origin: origin, Effect: fact.Deny, Host: refused.host, Ports: plain.ports})
		}
	}
}

// getsPast reports whether an earlier grant lets out something of a denial, which was not refused before that grant either.
func (c *config) getsPast(grant, denial passage) bool {
	if !c.afford(1, denial.at) {
		return true
	}
	shared, meets := grant.and(denial.target)
	ports := meet(grant.ports, denial.ports, sharedPorts)
	// To refuse a range says nothing of names, whereas to allow one lets out those that resolve to it.
	if !meets || isNone(ports) || denial.addresses.IsValid() && !shared.addresses.IsValid() {
		return false
	}
	return !c.afford(len(c.denied), denial.at) || !slices.ContainsFunc(c.denied, func(earlier passage) bool {
		return earlier.contains(shared) && (earlier.ports == nil || slices.Equal(earlier.ports, grant.ports))
	})
}
