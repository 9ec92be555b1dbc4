// Package compare answers one question about two subjects: does A allow
// anything that B does not? Either may be a policy or real configuration, since
// both are facts. The answer is by meaning, and comes with a witness.
package compare

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// An aspect is one thing that subjects are compared in.
type aspect struct {
	// title is how a promise that cannot be verified is worded.
	title    string
	boundary fact.Boundary
	traits   trait
	compare  func(*comparison)
}

type trait uint8

const (
	// confines marks what a surrounding guest provides, rather than an agent's own settings.
	confines trait = 1 << iota
	// listed marks what a policy lists in full, so that to be within it means something.
	listed
	// logged marks what a log shows: traffic, and nothing of how the guest was set up.
	logged
	// permits marks what an agent's settings decide, wherever it runs.
	permits
)

// is is false for the nil aspect, which stands for what no policy has a field for.
func (a *aspect) is(wanted trait) bool { return a != nil && a.traits&wanted != 0 }

var aspects = []*aspect{
	{"confinement", fact.Execution, confines, func(c *comparison) { c.safeguards(executionGuards) }},
	{"the runtime", fact.Execution, confines, (*comparison).runtime},
	{"the image", fact.Execution, confines, (*comparison).image},
	{"the user", fact.Execution, confines, (*comparison).user},
	{"capabilities", fact.Execution, confines | listed, (*comparison).capabilities},
	{"mounts", fact.Execution, confines | listed, (*comparison).mounts},
	{"denied paths", fact.Execution, permits, (*comparison).deniedPaths},
	{"variables", fact.Execution, listed, (*comparison).variables},
	{"commands", fact.Execution, listed | permits, (*comparison).commands},
	{"hooks", fact.Execution, listed, (*comparison).hooks},
	{"MCP servers", fact.Execution, listed, (*comparison).servers},
	{"tool paths", fact.Execution, confines, (*comparison).toolPaths},
	{"the network path", fact.Egress, confines, func(c *comparison) { c.safeguards(egressGuards) }},
	{"destinations", fact.Egress, listed | logged, (*comparison).destinations},
	{"the proxy's records", fact.Egress, 0, func(c *comparison) { c.checklists(fact.ProxyLogs, fact.ProxyAlerts) }},
	{"credentials", fact.Identity, listed, (*comparison).credentials},
	{"protected branches", fact.Identity, 0, func(c *comparison) { c.checklists(fact.ProtectedBranches) }},
	{"the control plane", fact.Control, 0, func(c *comparison) {
		c.safeguards(controlGuards)
		c.triggers()
	}},
	{"budgets", fact.Control, 0, (*comparison).budgets},
	{"oversight", fact.Control, 0, func(c *comparison) {
		c.checklists(fact.EventClasses, fact.ApprovalPoints, fact.KillSteps, fact.ReviewPaths)
	}},
}

// A comparison holds A against B.
type comparison struct {
	a, b *fact.Subject
	use  fact.Comparison
	// confinedElsewhere says that A's confinement is another subject's job, or is yet to be set up.
	confinedElsewhere bool
	// isBaselineAlone says that B binds a guest only because it is the auditor's baseline.
	isBaselineAlone bool

	current    *aspect
	excesses   []excess
	unverified []finding.Unverified
	// unchecked holds the aspects in which B did not bound all that A allows.
	unchecked []*aspect
}

type excess struct {
	*fact.Excess
	aspect *aspect
}

func (c *comparison) run() *comparison {
	for _, boundary := range fact.Boundaries() {
		if missing := missingBoundary(c.a, boundary); missing != nil && missingBoundary(c.b, boundary) == nil && !c.isNew() {
			c.exceed(missing, nil, fmt.Sprintf("anything under %s, by having no section for it", boundary))
		}
	}
	for _, c.current = range aspects {
		switch {
		case missingBoundary(c.a, c.current.boundary) != nil:
		case c.a.Kind == fact.KindRecord && !c.current.is(logged):
		case missingBoundary(c.b, c.current.boundary) != nil:
			c.unbounded()
		case c.current.is(confines) && c.confinedElsewhere:
			c.cannotVerify(nil, c.current.title)
		default:
			c.current.compare(c)
		}
	}
	c.current = nil
	return c
}

func missingBoundary(subject *fact.Subject, boundary fact.Boundary) *fact.MissingBoundary {
	return first(subject, func(missing *fact.MissingBoundary) bool { return missing.Boundary == boundary })
}

// leftOpen returns the fact by which a policy leaves out a list, and so allows anything there.
func leftOpen(subject *fact.Subject, inventory fact.Inventory) *fact.Unbounded {
	return first(subject, func(open *fact.Unbounded) bool { return open.Inventory == inventory })
}

// exceed records that a fact of A allows the witness. limit is the fact of B that it goes past, if there is one.
func (c *comparison) exceed(by, limit fact.Fact, witness string) *fact.Excess {
	origin := *by.Source()
	if origin.At.Path == "" {
		origin.At, origin.State = c.a.At, fact.Defaulted
	}
	basis := origin.State
	if _, isGuard := by.(*fact.Safeguard); !isGuard {
		origin.Fix = nil
	}
	origin.State, origin.Via = fact.Stated, slices.Clone(origin.Via)
	if at := c.placeInB(limit); at.Path != "" && (limit != nil || c.use != fact.AgainstOld) {
		origin.Via = append(origin.Via, fact.Related{Position: at, Label: c.limitName()})
	}
	found := &fact.Excess{Origin: origin, Comparison: c.use, Witness: witness, Limit: c.limitName(), Basis: basis}
	found.ForManagement = c.isBaselineAlone && basis == fact.Defaulted && c.isAgentsOwn(by)
	if limit != nil && c.use == fact.AgainstOld {
		found.Grounds = fact.Meaning(limit)
	}
	c.excesses = append(c.excesses, excess{Excess: found, aspect: c.current})
	return found
}

// cannotVerify records a promise of a policy that A's format cannot express.
func (c *comparison) cannotVerify(promise fact.Fact, what string) {
	c.unbounded()
	if c.use == fact.AgainstPolicy {
		c.unverified = append(c.unverified, finding.Unverified{Subject: c.a.Label, Policy: c.b.Name, Promise: what, Location: c.placeInB(promise)})
	}
}

func (c *comparison) unbounded() { c.unchecked = append(c.unchecked, c.current) }

func (c *comparison) placeInB(limit fact.Fact) fact.Position {
	if limit == nil {
		return c.b.At
	}
	return limit.Source().At
}

func (c *comparison) limitName() string {
	if c.use == fact.AgainstOld {
		return "the old revision"
	}
	return c.b.Label
}

// isNew reports whether B is the nothing that a new subject is compared with.
func (c *comparison) isNew() bool { return c.b.Kind == "" }

func isPolicy(subject *fact.Subject) bool { return subject.Kind == fact.KindPolicy }

// bounds reports whether B limits a list at all, and reports an A that leaves it open.
func (c *comparison) bounds(inventory fact.Inventory, anything string) bool {
	if leftOpen(c.b, inventory) != nil {
		c.unbounded()
		return false
	}
	if open := leftOpen(c.a, inventory); open != nil && !c.isNew() {
		c.exceed(open, nil, fmt.Sprintf("%s, by leaving out `%s`", anything, inventory))
	}
	return true
}

func where[T any, P fact.PointerTo[T]](subject *fact.Subject, keep func(P) bool) []P {
	return slices.DeleteFunc(fact.Live[T, P](subject), func(each P) bool { return !keep(each) })
}

func first[T any, P fact.PointerTo[T]](subject *fact.Subject, keep func(P) bool) P {
	for each := range fact.Of[T, P](subject) {
		if each.Source().Inert == "" && keep(each) {
			return each
		}
	}
	return nil
}

func code(text string) string { return "`" + text + "`" }
