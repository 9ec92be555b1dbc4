package kubernetes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// The labels that Cilium gives a pod for its namespace, and for each label of that.
const (
	ciliumNamespace       = "io.kubernetes.pod.namespace"
	ciliumNamespaceLabels = "io.cilium.k8s.namespace.labels."
)

func (c *cluster) addCiliumPolicy(owner *object) {
	specs := slices.Concat(owner.Get("spec").OneOrMany(), owner.Get("specs").Items())
	for _, spec := range specs {
		if found := faultOf(spec); found != nil {
			egress.Ineffective(c.ctx.FileSubject(owner.At.Path), found.at.Origin().WithFix(remedy.CorrectPolicy), found.reason)
			return
		}
	}
	for _, spec := range specs {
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
			policy.readCiliumRule(c, rule)
		}
		for _, rule := range spec.Get("egressDeny").Items() {
			policy.readCiliumDenial(rule)
		}
		c.addPolicy(policy)
	}
}

func (n *networkPolicy) readCiliumRule(c *cluster, rule *doc.Node) {
	peers := 0
	for _, kind := range peerKinds {
		// An empty list of these three is taken for none at all. One of the others selects nothing.
		listed, mayBeEmpty := rule.Get("to"+kind), kind != "FQDNs" && kind != "Services" && kind != "Groups"
		if len(listed.Items()) > 0 || listed.Present() && mayBeEmpty {
			peers += sizeOf(listed)
		}
	}
	ranges := c.rangesOf(rule)
	peers += len(ranges)
	requests := requestsOf(rule)
	// Each peer is stated with each request. Past the budget, any request is allowed.
	if len(requests) == 0 || !c.ctx.Afford(rule.At, len(requests)*(factSteps*peers+len(rule.Members()))) {
		requests = []fact.Destination{{HostOnly: true}}
	}
	for _, request := range requests {
		if toPorts := rule.Get("toPorts"); peers == 0 && len(toPorts.Items()) > 0 {
			n.open(request.Ports, toPorts, "a rule that names no peer")
		}
		n.readCiliumPeers(rule, request)
		for _, each := range ranges {
			n.allowRange(each.cidr, each.except, request)
		}
	}
	for _, ports := range rule.Get("toPorts").Items() {
		for _, lookup := range ports.Get("rules", "dns").Items() {
			if pattern := lookup.Get("matchPattern"); pattern.Present() && egress.LabelGlob(pattern.Text()) == fact.AnyHost {
				n.weaken(fact.PinnedDNS, pattern, "a DNS rule that forwards a query for any name", remedy.ListNamesForDNS)
			}
		}
	}
}

// An addressRange is one that a rule names, itself or through a group.
type addressRange struct{ cidr, except *doc.Node }

func (c *cluster) rangesOf(rule *doc.Node) (ranges []addressRange) {
	for _, cidr := range rule.Get("toCIDR").Items() {
		ranges = append(ranges, addressRange{cidr: cidr})
	}
	for _, set := range rule.Get("toCIDRSet").Items() {
		for _, cidr := range c.cidrsOf(set) {
			ranges = append(ranges, addressRange{cidr, set.Get("except")})
		}
	}
	for _, group := range rule.Get("toGroups").Items() {
		ranges = append(ranges, addressRange{cidr: unknownAt(group, "toGroups")})
	}
	return ranges
}

// cidrsOf returns the ranges of an entry of a CIDR set. Those of a group that is not in the target are unknown.
func (c *cluster) cidrsOf(set *doc.Node) (cidrs []*doc.Node) {
	group := cmp.Or(set.Get("cidrGroupRef"), set.Get("cidrGroupSelector"))
	if cidr := set.Get("cidr"); cidr.Present() || !group.Present() {
		return cidr.OneOrMany()
	}
	isFound, size := false, sizeOf(group)
	for _, each := range c.byKind["CiliumCIDRGroup"] {
		listed, labels := each.Get("spec", "externalCIDRs").Items(), each.Get("metadata", "labels")
		if !c.budget.Afford(group.At, size+len(labels.Members())) {
			break
		}
		if group.Text() == each.name || group.Is(doc.Map) && selects(group, labelsIn(labels, "")) == surely {
			if !c.budget.Afford(group.At, len(listed)*(factSteps+sizeOf(set))) {
				break
			}
			isFound, cidrs = true, append(cidrs, listed...)
		}
	}
	if !isFound || c.budget.Exhausted() {
		return append(cidrs, unknownAt(group, cmp.Or(group.Text(), group.Key)))
	}
	return cidrs
}

func unknownAt(node *doc.Node, name string) *doc.Node {
	unknown := *node
	unknown.Kind, unknown.Value, unknown.Children = doc.String, "${"+name+"}", nil
	return &unknown
}

func (n *networkPolicy) allowEntity(name string, at *doc.Node, request fact.Destination) {
	if slices.Contains(worldEntities, name) {
		n.open(request.Ports, at, "the entity `"+name+"`")
	} else if slices.Contains(internalEntities, name) {
		n.allowInternal(request.Ports, at, "the entity `"+name+"`")
	}
}

func (n *networkPolicy) readCiliumPeers(rule *doc.Node, request fact.Destination) {
	for _, entity := range rule.Get("toEntities").Items() {
		n.allowEntity(entity.Text(), entity, request)
	}
	for _, selector := range rule.Get("toEndpoints").Items() {
		if n.isClusterwide() && isEmpty(selector) {
			n.allowInternal(request.Ports, selector, "a rule for every pod of every namespace")
		}
		for _, label := range selector.Get("matchLabels").Members() {
			if name, isEntity := strings.CutPrefix(label.Key, "reserved:"); isEntity {
				n.allowEntity(name, label, request)
			}
		}
	}
	for _, nodes := range rule.Get("toNodes").Items() {
		n.allowInternal(request.Ports, nodes, "a rule for the cluster's nodes")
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
