package kubernetes

import (
	"iter"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// factSteps is the cost of a fact that several containers each get a copy of.
const factSteps = 100

// maxContainers is about twice those of one file whose safeguards analyzers.MaxFacts has room for.
const maxContainers = 1000

// A cluster holds the objects that pods are joined with.
type cluster struct {
	ctx      *analyzers.Context
	byKind   map[string][]*object
	policies []*networkPolicy
	// budget is one for all files, since each join costs the product of two lists.
	budget *budget.Budget
	// containers counts those of each file.
	containers map[string]int
}

func (c *cluster) add(each *object) {
	switch each.kind {
	case "NetworkPolicy":
		c.addNetworkPolicy(each)
	case "CiliumNetworkPolicy", "CiliumClusterwideNetworkPolicy":
		c.addCiliumPolicy(each)
	case "Secret":
		readSecret(c.ctx, each)
	case "SandboxClaim":
		readClaim(c.ctx, each)
	default:
		c.byKind[each.kind] = append(c.byKind[each.kind], each)
	}
}

func (c *cluster) afford(p *pod, steps int) bool { return c.budget.Afford(p.spec.Position(), steps) }

// sizeOf counts the values in a node, which is what going through it costs.
func sizeOf(node *doc.Node) (size int) {
	node.Walk(func(*doc.Node) { size++ })
	return size
}

// admit counts a container, and reports the first of a file that is not read.
// It counts once more for each hundred keys of its pod that its settings are looked up among.
func (c *cluster) admit(p *pod, entry *doc.Node) bool {
	if c.containers[p.At.Path] > maxContainers {
		return false
	}
	keys := len(p.spec.Members()) + len(p.spec.Get("securityContext").Members()) + len(p.metadata.Members()) + len(p.metadata.Get("annotations").Members())
	if c.containers[p.At.Path] += 1 + keys/100; c.containers[p.At.Path] > maxContainers {
		c.ctx.Report(&fact.Problem{
			Origin: entry.Origin().WithFix(remedy.SplitManifest), Kind: fact.TooLarge,
			Reason: flaw.TooManyContainers,
		})
	}
	return c.containers[p.At.Path] <= maxContainers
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
