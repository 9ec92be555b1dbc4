package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const ciliumNamespace = "io.kubernetes.pod.namespace"

var ciliumPeers = []string{"toEndpoints", "toEntities", "toCIDR", "toCIDRSet", "toFQDNs", "toServices", "toGroups", "toNodes"}

func (c *cluster) addCiliumPolicy(owner *object) {
	for _, spec := range slices.Concat(owner.Get("spec").OneOrMany(), owner.Get("specs").Items()) {
		if spec.Get("endpointSelector") == nil {
			continue // It selects nodes.
		}
		policy := &networkPolicy{object: owner, selector: spec.Get("endpointSelector")}
		for _, rules := range []*doc.Node{spec.Get("egressDeny"), spec.Get("egress")} {
			if len(rules.Items()) > 0 && !spec.Get("enableDefaultDeny", "egress").False() {
				policy.isolation = rules
			}
		}
		if rules := spec.Get("egress"); rules.Is(doc.List) && len(rules.Items())+len(spec.Get("egressDeny").Items()) == 0 {
			egress.Ineffective(c.ctx.FileSubject(owner.At.Path), rules.Origin().WithFix(remedy.WriteToDenyAll.With("egress: [{}]")),
				flaw.EmptyCiliumEgress.With(owner.name))
		}
		for _, rule := range spec.Get("egress").Items() {
			policy.readCiliumRule(c.ctx, rule)
		}
		for _, rule := range spec.Get("egressDeny").Items() {
			policy.readCiliumDenial(rule)
		}
		c.addPolicy(policy)
	}
}

func (n *networkPolicy) readCiliumRule(ctx *analyzers.Context, rule *doc.Node) {
	peers := 0
	for _, key := range ciliumPeers {
		if listed := rule.Get(key); listed.Present() {
			peers += sizeOf(listed)
		}
	}
	requests := requestsOf(rule)
	// Each peer is stated with each request. Past the budget, any request is allowed.
	if len(requests) == 0 || !ctx.Afford(rule.At, len(requests)*(factSteps*peers+len(rule.Members()))) {
		requests = []fact.Destination{{HostOnly: true}}
	}
	for _, request := range requests {
		if toPorts := rule.Get("toPorts"); peers == 0 && len(toPorts.Items()) > 0 {
			n.open(request.Ports, toPorts, "a rule that names no peer")
		}
		n.readCiliumPeers(rule, request)
	}
	for _, ports := range rule.Get("toPorts").Items() {
		for _, lookup := range ports.Get("rules", "dns").Items() {
			if pattern := lookup.Get("matchPattern"); pattern.Text() == "*" {
				n.weaken(fact.PinnedDNS, pattern, "a DNS rule that forwards a query for any name", remedy.ListNamesForDNS)
			}
		}
	}
}

func (n *networkPolicy) readCiliumPeers(rule *doc.Node, request fact.Destination) {
	for _, entity := range rule.Get("toEntities").Items() {
		switch name := entity.Text(); name {
		case "all", "world", "world-ipv4", "world-ipv6":
			n.open(request.Ports, entity, "the entity `"+name+"`")
		case "host", "remote-node", "cluster", "kube-apiserver":
			n.allowInternal(request.Ports, entity, "the entity `"+name+"`")
		}
	}
	for _, cidr := range rule.Get("toCIDR").Items() {
		n.allowRange(cidr, nil, request)
	}
	for _, set := range rule.Get("toCIDRSet").Items() {
		if cidr := set.Get("cidr"); cidr.Present() {
			n.allowRange(cidr, set.Get("except"), request)
		}
	}
	for _, name := range rule.Get("toFQDNs").Items() {
		grant := request
		grant.Origin, grant.Effect = name.Origin(), fact.Allow
		grant.Host = egress.LabelGlob(cmp.Or(name.Get("matchName"), name.Get("matchPattern")).Text())
		n.facts = append(n.facts, &grant)
		if grant.Host == fact.AnyHost {
			n.open(request.Ports, name, "")
		}
	}
}

// requestsOf returns the ports, methods and paths that a rule allows to each of its peers.
func requestsOf(rule *doc.Node) []fact.Destination {
	var requests []fact.Destination
	for _, entry := range rule.Get("toPorts").Items() {
		ports, filters := portsOf(entry.Get("ports")), entry.Get("rules", "http").Items()
		if len(filters) == 0 {
			requests = append(requests, fact.Destination{Ports: ports, HostOnly: true})
		}
		for _, filter := range filters {
			request := fact.Destination{Ports: ports}
			if methods := wholeMatches(filter.Get("method")); !strings.ContainsAny(strings.Join(methods, ""), "*?") {
				request.Methods = egress.Methods(methods...)
			}
			request.Paths = egress.PathsOf(wholeMatches(filter.Get("path"))...)
			requests = append(requests, request)
		}
	}
	return requests
}

func wholeMatches(expression *doc.Node) []string {
	return egress.Globs("^(?:" + cmp.Or(expression.Text(), ".*") + ")$")
}

// readCiliumDenial credits only a denial that holds on every port.
func (n *networkPolicy) readCiliumDenial(rule *doc.Node) {
	if rule.Get("toPorts").Present() || rule.Get("icmps").Present() {
		return
	}
	entities := rule.Get("toEntities")
	if slices.Contains(entities.Texts(), "all") || slices.Contains(entities.Texts(), "world") {
		n.sealed, n.isolation = true, entities
	}
	ranges := slices.Clone(rule.Get("toCIDR").Items())
	for _, set := range rule.Get("toCIDRSet").Items() {
		if set.Get("cidr").Present() && !set.Get("except").Present() {
			ranges = append(ranges, set.Get("cidr"))
		}
	}
	for _, cidr := range ranges {
		n.facts = append(n.facts, &fact.Destination{Origin: cidr.Origin(), Effect: fact.Deny, Host: fact.HostPattern(cidr.Text())})
	}
}
