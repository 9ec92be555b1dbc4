package compare

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Outcome is what holding a subject against its policies shows.
type Outcome struct {
	Excesses   []fact.Fact
	Unverified []finding.Unverified
}

// AgainstPolicies holds a linked subject against each policy that binds it. It changes no subject.
func AgainstPolicies(subject *fact.Subject) Outcome {
	var outcome Outcome
	if subject.Kind == fact.KindFile {
		return outcome // it is bound for an agent that it hides, of which nothing is known
	}
	for _, policy := range subject.Policies {
		held := against(subject, policy)
		for _, found := range held.excesses {
			// Instruction files have no defaults.
			if !found.ForManagement || subject.Agent != knowledge.AnyAgent {
				outcome.Excesses = append(outcome.Excesses, found.Excess)
			}
		}
		// Instruction files have no confinement to verify.
		if subject.Agent != knowledge.AnyAgent {
			outcome.Unverified = append(outcome.Unverified, slices.Compact(held.unverified)...)
		}
	}
	return outcome
}

func against(subject, policy *fact.Subject) *comparison {
	c := &comparison{a: subject, b: policy, use: fact.AgainstPolicy}
	if isPolicy(subject) {
		c.use = fact.AgainstBaseline
	}
	header := fact.First[fact.PolicyHeader](policy)
	c.isBaselineAlone = !isPolicy(subject) && header != nil && header.Binding == fact.FromWithin
	// On a bare host the sandbox that the policy asks for is yet to be started.
	isolation := fact.First[fact.Isolation](policy)
	isBeforeRun := subject.Kind == fact.KindHost && subject.Lacks(fact.Isolated) && isolation != nil && isolation.Runtime != fact.RuntimeNone
	c.confinedElsewhere = isBeforeRun || slices.ContainsFunc(subject.Outside, func(guest *fact.Subject) bool { return slices.Contains(guest.Policies, policy) })
	return c.run()
}

// isAgentsOwn reports whether a default is that of an agent or an editor, and not of the workload around it.
func (c *comparison) isAgentsOwn(by fact.Fact) bool {
	_, isForwarded := by.(*fact.Socket)
	return c.a.Kind == fact.KindAgent || c.current.is(permits) || isForwarded
}
