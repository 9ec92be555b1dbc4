package kubernetes

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A networkPolicy is the egress half of a policy of any kind.
type networkPolicy struct {
	*object
	selector *doc.Node
	// size is the number of values in the selector, which is what applying it costs.
	size int
	// reach is the namespace in which the policy applies, if it names one.
	reach string
	// isolation is the setting that denies what no rule allows, if there is one.
	isolation *doc.Node
	// sealed marks a deny rule for the whole world, which beats every allow rule.
	sealed bool
	facts  []fact.Fact
	used   bool
}

func (c *cluster) addPolicy(policy *networkPolicy) {
	policy.size, policy.reach = sizeOf(policy.selector), policy.namespaceSelected()
	c.policies = append(c.policies, policy)
}

// networkOf joins a pod with the policies that select it. They add up: none takes back what another allows.
func (c *cluster) networkOf(p *pod) []fact.Fact {
	if p.spec.Get("hostNetwork").True() {
		return nil // Network plugins do not filter the node's own network.
	}
	selecting := p.managedPolicy()
	labels := c.labelsOf(p)
	for _, policy := range c.policies {
		if !c.afford(p, 1) {
			return nil
		}
		reaches := p.reachedBy(policy)
		if reaches == never || !c.afford(p, policy.size) {
			continue
		}
		switch selected := min(reaches, selects(policy.selector, labels)); {
		case selected == never || !c.afford(p, len(policy.facts)):
		case selected == surely:
			policy.used, selecting = true, append(selecting, policy)
		default:
			selecting = append(selecting, policy.openings())
		}
	}
	if combined := combine(selecting); combined != nil {
		return append(p.ignoredPolicy(), combined...)
	}
	if management := p.unmanaged(); management != nil {
		origin := management.Origin().WithFix(remedy.ManageNetworkPolicy)
		return append(p.ignoredPolicy(), &fact.Safeguard{Origin: origin, Name: fact.EgressDenied, Detail: "`Unmanaged`, under which no policy is made"})
	}
	return nil
}

// reachedBy lets a clusterwide policy reach any pod. A distant one that names no namespace may be a separate example.
func (p *pod) reachedBy(policy *networkPolicy) selection {
	switch isEverywhere := policy.isClusterwide() && policy.reach == ""; {
	case p.meets(policy.object, policy.reach), isEverywhere && p.namespace != "" && !p.rivals(policy.object):
		return surely
	case isEverywhere:
		return perhaps
	}
	return never
}

func (n *networkPolicy) isClusterwide() bool { return n.kind == "CiliumClusterwideNetworkPolicy" }

// openings returns what a policy allows, without the credit for what it denies.
func (n *networkPolicy) openings() *networkPolicy {
	return &networkPolicy{object: n.object, facts: slices.DeleteFunc(slices.Clone(n.facts), func(each fact.Fact) bool {
		destination, isDestination := each.(*fact.Destination)
		return isDestination && destination.Effect == fact.Deny
	})}
}

// unmanaged returns the setting by which a SandboxTemplate gets no policy from the controller, or nil.
func (p *pod) unmanaged() *doc.Node {
	if management := p.Get("spec", "networkPolicyManagement"); p.isSandboxTemplate() && management.Text() == "Unmanaged" {
		return management
	}
	return nil
}

func (p *pod) ignoredPolicy() []fact.Fact {
	own := p.Get("spec", "networkPolicy")
	if p.unmanaged() == nil || !own.Present() {
		return nil
	}
	return []fact.Fact{&fact.Problem{
		Origin: own.Origin().WithFix(remedy.Remove.With("networkPolicyManagement: Unmanaged")), Kind: fact.Ineffective,
		Reason: flaw.UnmanagedNetworkPolicy,
	}}
}

func (n *networkPolicy) namespaceSelected() string {
	if !n.isClusterwide() {
		return n.namespace
	}
	for _, label := range n.selector.Get("matchLabels").Members() {
		if labelKey(label.Key) == ciliumNamespace {
			return label.Text()
		}
	}
	return ""
}

func combine(policies []*networkPolicy) []fact.Fact {
	isolating := slices.IndexFunc(policies, func(policy *networkPolicy) bool { return policy.isolation != nil })
	if isolating < 0 {
		return nil
	}
	// Of two facts for one safeguard the later counts, so what the rules open follows what isolation closes.
	closed := &fact.Subject{}
	container.Workload{Subject: closed}.Enclose(policies[isolating].isolation.Origin())
	facts := closed.Facts
	for _, policy := range policies {
		facts = append(facts, policy.facts...)
	}
	if slices.ContainsFunc(policies, func(policy *networkPolicy) bool { return policy.sealed }) {
		return slices.DeleteFunc(facts, reachesOutside)
	}
	return facts
}

func reachesOutside(each fact.Fact) bool {
	switch known := each.(type) {
	case *fact.Safeguard:
		return known.Name == fact.EgressDenied && !known.On
	case *fact.Destination:
		return known.Effect == fact.Allow
	}
	return false
}

// readUnusedPolicies states what a policy allows when its pods are defined elsewhere.
func (c *cluster) readUnusedPolicies() {
	for _, policy := range c.policies {
		if policy.used || policy.isolation == nil {
			continue
		}
		subject := c.ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: policy.name, Label: policy.kind + " " + policy.name, At: policy.At})
		share(subject, combine([]*networkPolicy{policy}))
		for _, label := range policy.selector.Get("matchLabels").Members() {
			container.Workload{Subject: subject}.NamedFor(label.Text(), label.Origin())
		}
	}
}

// managedPolicy returns the policy that the controller makes for a SandboxTemplate's pods.
func (p *pod) managedPolicy() []*networkPolicy {
	spec := p.Get("spec")
	if !p.isSandboxTemplate() || p.unmanaged() != nil {
		return nil
	}
	policy := &networkPolicy{object: p.object, isolation: spec.Nearest("networkPolicy")}
	if own := spec.Get("networkPolicy"); own.Present() {
		policy.readRules(own.Get("egress"))
		return []*networkPolicy{policy}
	}
	origin := spec.Origin().WithFix(remedy.SetProxyOnlyPolicy)
	origin.State = fact.Implied
	policy.facts = []fact.Fact{
		&fact.Safeguard{Origin: origin, Name: fact.EgressDenied, Detail: "the default policy of a template that has no `networkPolicy`"},
	}
	return []*networkPolicy{policy}
}
