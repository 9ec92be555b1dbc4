package rules

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// namePin says so in each finding that the agent's current release would not have.
func namePin(findings, atCurrent []finding.Finding, pin *fact.AgentUse) {
	type identity struct {
		rule     finding.RuleID
		severity finding.Severity
		value    string
	}
	remains := map[identity]bool{}
	for _, found := range atCurrent {
		remains[identity{found.Rule, found.Severity, found.Value}] = true
	}
	for i, found := range findings {
		if !remains[identity{found.Rule, found.Severity, found.Value}] {
			findings[i].Message += fmt.Sprintf(" This holds for %s %s, which is in use here, and not for the current release.", knowledge.AgentTitle(pin.Agent), pin.Release)
			findings[i].Related = append(slices.Clone(found.Related), fact.Related{Position: pin.At, Label: "the release is chosen here"})
		}
	}
}
