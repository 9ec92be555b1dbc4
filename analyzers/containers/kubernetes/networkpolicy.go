package kubernetes

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// internalAddresses stand for the ranges that a rule for the whole Internet must leave out.
var internalAddresses = []struct{ address, what string }{
	{"169.254.169.254", "the metadata address"},
	{"10.0.0.1", "`10.0.0.0/8`"},
	{"172.16.0.1", "`172.16.0.0/12`"},
	{"192.168.0.1", "`192.168.0.0/16`"},
}

func (c *cluster) addNetworkPolicy(owner *object) {
	if owner.group != "" && owner.group != "networking.k8s.io" && owner.group != "extensions" {
		reason := flaw.UnreadNetworkPolicyKind.With(owner.group)
		c.ctx.Report(&fact.Problem{Origin: owner.Origin(), Kind: fact.Unknown, Reason: reason, Peripheral: true})
		return
	}
	spec := owner.Get("spec")
	policy := &networkPolicy{object: owner, selector: spec.Get("podSelector")}
	types, rules := spec.Get("policyTypes"), spec.Get("egress")
	switch {
	case slices.Contains(types.Texts(), "Egress"):
		policy.isolation = types
	case len(types.Items()) == 0 && len(rules.Items()) > 0:
		policy.isolation = rules
	case len(types.Items()) == 0 && rules != nil, len(rules.Items()) > 0:
		egress.Ineffective(c.ctx.FileSubject(owner.At.Path), rules.Origin().WithFix(remedy.AddTo.With("Egress", "policyTypes")),
			flaw.EgressNotInPolicyTypes.With(owner.name))
		return
	default:
		return
	}
	policy.readRules(rules)
	c.addPolicy(policy)
}

func (n *networkPolicy) readRules(rules *doc.Node) {
	for _, rule := range rules.Items() {
		ports := portsOf(rule.Get("ports"))
		if len(rule.Get("to").Items()) == 0 {
			n.open(ports, rule.Nearest("to"), "a rule that names no peer")
		}
		for _, peer := range rule.Get("to").Items() {
			if block := peer.Get("ipBlock"); block.Present() {
				n.allowRange(block.Nearest("cidr"), block.Get("except"), fact.Destination{Ports: ports, HostOnly: true})
			} else if namespaces := peer.Get("namespaceSelector"); namespaces.Present() && isEmpty(namespaces) && isEmpty(peer.Get("podSelector")) {
				n.allowInternal(ports, namespaces, "a rule for every pod of every namespace")
			}
		}
	}
}

// portsOf returns nil, which is all ports, when one entry gives no number.
func portsOf(list *doc.Node) []fact.PortRange {
	var ports []fact.PortRange
	for _, entry := range list.Items() {
		from, _ := entry.Get("port").Int()
		if name := entry.Get("port").Text(); name == "dns" || name == "dns-tcp" {
			from = dnsPort
		}
		if from == 0 {
			return nil
		}
		to, _ := entry.Get("endPort").Int()
		ports = append(ports, fact.PortRange{From: int(from), To: int(cmp.Or(to, from))})
	}
	return slices.Compact(ports)
}

const dnsPort = 53

func isOnlyDNS(ports []fact.PortRange) bool {
	return len(ports) > 0 && !slices.ContainsFunc(ports, func(each fact.PortRange) bool { return each != fact.Port(dnsPort) })
}

func (n *networkPolicy) weaken(guard fact.GuardName, at *doc.Node, detail string, fix *fact.Fix) {
	n.facts = append(n.facts, &fact.Safeguard{Origin: at.Origin().WithFix(fix), Name: guard, Detail: detail})
}

// open states a rule for every address.
func (n *networkPolicy) open(ports []fact.PortRange, at *doc.Node, detail string) {
	if isOnlyDNS(ports) {
		n.weaken(fact.PinnedDNS, at, detail, remedy.AllowOnlyClusterDNS)
	} else {
		n.weaken(fact.EgressDenied, at, detail, remedy.AllowOnlyProxyPods)
	}
}

func (n *networkPolicy) allowInternal(ports []fact.PortRange, at *doc.Node, detail string) {
	if !isOnlyDNS(ports) {
		n.weaken(fact.NoPrivateRanges, at, detail, remedy.SelectNeededPods)
	}
}

// allowRange states an address range, with the ports and requests of grant.
func (n *networkPolicy) allowRange(cidr, except *doc.Node, grant fact.Destination) {
	grant.Origin, grant.Effect, grant.Host = container.Decided(cidr.Origin(), setting(cidr)), fact.Allow, fact.HostPattern(setting(cidr))
	for _, left := range except.Texts() {
		grant.Except = append(grant.Except, fact.HostPattern(left))
	}
	switch isWhole := knowledge.IsWholeInternet(grant.Host); {
	case isWhole:
		n.open(grant.Ports, cidr, "")
		if what := internalIn(grant); what != "" && !isOnlyDNS(grant.Ports) {
			n.weaken(fact.NoPrivateRanges, cidr, "a range that takes in "+what,
				remedy.ExceptPrivateRanges)
		}
	case isOnlyDNS(grant.Ports): // A named resolver is how DNS is pinned.
	default:
		n.facts = append(n.facts, &grant)
	}
}

func internalIn(grant fact.Destination) string {
	for _, internal := range internalAddresses {
		holds := func(host fact.HostPattern) bool {
			prefix, ok := knowledge.AddressRange(host)
			return ok && prefix.Contains(netip.MustParseAddr(internal.address))
		}
		if holds(grant.Host) && !slices.ContainsFunc(grant.Except, holds) {
			return internal.what
		}
	}
	return ""
}
