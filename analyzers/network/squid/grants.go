package squid

import (
	"net/netip"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// factCost is that of a destination or a problem that is stated.
const factCost = 40

// grant states what an allow rule lets out. stated holds what the same rule lets tunnels reach.
func (c *config) grant(l *lane, line rule, read reading, stated map[fact.HostPattern]*fact.Destination) {
	allowed, _ := c.intersect(read.requests, l.left, line.at)
	origin := fact.StatedAt(line.at)
	if read.local {
		if c.subject.Kind != fact.KindProxy {
			return // The guest reaches its proxy over a network.
		}
		origin.Condition = "the agent shares the proxy's network namespace"
	}
	if allowed.isEmpty() || !c.afford(factCost*len(allowed.targets), line.at) {
		return
	}
	if allowed.targets == nil && stated[fact.AnyHost] == nil && !l.refuses(fact.AnyHost) {
		stated[fact.AnyHost] = &fact.Destination{}
		c.granted = append(c.granted, passage{target{host: fact.AnyHost}, allowed.ports})
		c.openAll(l, line, origin)
	}
	for _, reached := range allowed.targets {
		grant := &fact.Destination{Origin: origin, Effect: fact.Allow, Host: reached.host, Ports: allowed.ports, HostOnly: l.tunnel}
		grant.At, grant.Via = reached.at, []fact.Related{{Position: line.at, Label: "allowed here"}}
		if !l.tunnel {
			grant.Methods, grant.Paths = allowed.methods, reached.paths
			if grant.Paths == nil {
				grant.Paths = allowed.paths
			}
		}
		if earlier := stated[reached.host]; l.refuses(reached.host) || earlier != nil && earlier.HostOnly && slices.Equal(earlier.Ports, grant.Ports) {
			continue
		}
		stated[reached.host], c.granted = grant, append(c.granted, passage{reached, allowed.ports})
		c.subject.Add(grant)
		if reached.host == fact.AnyHost {
			grant.Fix = remedy.AnchorHostPattern
			egress.Open(c.subject, grant.Origin, "a pattern that any host can match")
		}
		c.checkLookup(reached)
	}
}

func (c *config) openAll(l *lane, line rule, origin fact.Origin) {
	detail, fix := "an `allow` that names no destination", remedy.AddDomainsToRule
	if len(line.terms) == 0 {
		detail, fix = "a last rule that denies, after which Squid allows the rest", remedy.AllowDomainsThenDeny
	}
	egress.Open(c.subject, origin.WithFix(fix), detail)
	if origin.Condition == "" && (!l.refusesAddress("169.254.169.254") || !l.refusesAddress("10.0.0.1")) {
		c.subject.Add(&fact.Safeguard{
			Origin: origin.WithFix(remedy.DenyPrivateRangesFirst), Name: fact.NoPrivateRanges,
		})
	}
}

func (l *lane) refusesAddress(text string) bool {
	address := netip.MustParseAddr(text)
	for bits := range address.BitLen() + 1 {
		if l.refused[fact.HostPattern(netip.PrefixFrom(address, bits).Masked().String())] {
			return true
		}
	}
	return l.refused[fact.HostPattern(text)]
}

// checkLookup states once that a list of names also lets addresses through.
func (c *config) checkLookup(reached target) {
	if !reached.byLookup || c.reportedLookup || knowledge.ReachOf(reached.host) != knowledge.Public {
		return
	}
	c.reportedLookup = true
	c.subject.Add(&fact.Loophole{
		Origin: fact.StatedAt(reached.at).WithFix(remedy.WriteAfterListType.With("-n")), Setting: "dstdomain",
		Opens: hole.ReverseDNSMatch,
	})
}
