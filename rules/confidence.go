package rules

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var tellingMounts = []knowledge.MountClass{knowledge.SocketMount, knowledge.CredentialMount, knowledge.BroadMount}

// confidenceIn rates a finding by how its fact came about.
func (p *Pass) confidenceIn(about fact.Fact) finding.Confidence {
	// That something could not be read is certain, and no threshold may hide it.
	if p.rule.ID.Group() == "input" || p.rule.ID.LeavesUnread() {
		return finding.Stated
	}
	switch known := about.(type) {
	case advised:
		return p.confidenceIn(known.Fact)
	case *fact.Excess:
		return finding.ConfidenceIn(known.Basis)
	case *fact.Secret:
		if known.ByName {
			return pick(known.Strength == fact.SecretCertain, finding.Inferred, finding.Guessed)
		}
	case *fact.Mount:
		// What is known of the path shows what it is, whatever the rest turns out to be.
		exposure := p.exposure(known)
		if known.State == fact.Unresolved && !exposure.ByTarget && slices.Contains(tellingMounts, exposure.Class) {
			return finding.Inferred
		}
	case *fact.Variable:
		if p.rule.ID == "identity/secret-env" && isCredentialByName(known) {
			return finding.Guessed
		}
	}
	// An absent setting matters only in a guest.
	if about.Source().State == fact.Defaulted && p.GuestByName && len(p.Policies) == 0 {
		return finding.Guessed
	}
	return finding.ConfidenceIn(about.Source().State)
}

// isCredentialByName reports whether nothing but the words in its name makes a variable a credential.
func isCredentialByName(variable *fact.Variable) bool {
	return variable.Supply != fact.FromStore && variable.Name != fact.AllVariables && !variable.Sensitive &&
		!knowledge.IsKnownKey(variable.Name) && !knowledge.IsKnownKey(variable.From)
}
