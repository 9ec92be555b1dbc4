package kubernetes

import (
	"iter"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// factSteps is the cost of a fact that several containers each get a copy of.
const factSteps = 100

// containerSteps is the cost of a container, so that a file's budget ends soon after its safeguards pass analyzers.MaxFacts.
const containerSteps = 7000

// A cluster holds the objects that pods are joined with.
type cluster struct {
	ctx      *analyzers.Context
	byKind   map[string][]*object
	policies []*networkPolicy
	// containers holds the subjects of each object.
	containers map[*doc.Node][]*fact.Subject
	// unreadPolicies wait for the groups of ranges that they may name.
	unreadPolicies []*object
	// readEntries marks the entries of ConfigMaps that were understood.
	readEntries map[*doc.Node]bool
	// budget is one for all files, since each join costs the product of two lists.
	budget *budget.Budget
}

func (c *cluster) add(each *object) {
	switch each.kind {
	case "NetworkPolicy", "CiliumNetworkPolicy", "CiliumClusterwideNetworkPolicy":
		c.unreadPolicies = append(c.unreadPolicies, each)
	case "Secret":
		readSecret(c.ctx, each)
	case "SandboxClaim":
		readClaim(c.ctx, each)
	default:
		c.byKind[each.kind] = append(c.byKind[each.kind], each)
	}
}

func (c *cluster) readPolicies() {
	for _, each := range c.unreadPolicies {
		if each.kind == "NetworkPolicy" {
			c.addNetworkPolicy(each)
		} else {
			c.addCiliumPolicy(each)
		}
	}
}

func (c *cluster) afford(p *pod, steps int) bool { return c.budget.Afford(p.spec.Position(), steps) }

// sizeOf counts the values in a node, which is what going through it costs.
func sizeOf(node *doc.Node) (size int) {
	node.Walk(func(*doc.Node) { size++ })
	return size
}

// admit charges a container to its file, with the keys of its pod and the projected sources that it goes through.
// It pays first, since a container that was read in part would earn credit for the rest.
func (c *cluster) admit(p *pod, entry *doc.Node, volumes map[string]*doc.Node) bool {
	for _, mount := range entry.Get("volumeMounts").Items() {
		if !c.ctx.Afford(mount.At, factSteps*len(sourcesOf(volumes[mount.Get("name").Text()]))) {
			return false
		}
	}
	keys := len(p.spec.Members()) + len(p.spec.Get("securityContext").Members()) + len(p.metadata.Members()) + len(p.metadata.Get("annotations").Members())
	return c.ctx.Afford(entry.Position(), containerSteps+keys)
}

// all yields the objects of some kinds, for as long as the budget lasts.
func (c *cluster) all(p *pod, kinds ...string) iter.Seq[*object] {
	return func(yield func(*object) bool) {
		for _, kind := range kinds {
			for _, each := range c.byKind[kind] {
				if !c.afford(p, 1) || !yield(each) {
					return
				}
			}
		}
	}
}

// share gives a container its own copy of facts that hold for the whole pod.
func share(subject *fact.Subject, facts []fact.Fact) {
	for _, each := range facts {
		switch shared := each.(type) {
		case *fact.Safeguard:
			subject.Add(new(*shared))
		case *fact.Destination:
			subject.Add(new(*shared))
		case *fact.Credential:
			subject.Add(new(*shared))
		case *fact.Problem:
			subject.Add(new(*shared))
		}
	}
}
