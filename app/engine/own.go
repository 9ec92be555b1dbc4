package engine

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/own"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// newBreaches returns the findings of own rules that a revision has and an earlier one had not.
func newBreaches(before, after *Reading) []finding.Finding {
	type breach struct {
		rule              finding.RuleID
		severity          finding.Severity
		file, name, value string
	}
	of := func(found finding.Finding) breach {
		return breach{found.Rule, found.Severity, found.About.File, found.About.Name, found.Value}
	}
	known := map[breach]int{}
	for _, found := range after.options.Rules.Check(before.focused()).Findings {
		known[of(found)]++
	}
	return slices.DeleteFunc(after.options.Rules.Check(after.focused()).Findings, func(found finding.Finding) bool {
		known[of(found)]--
		// What could not be checked may have grown worse.
		return known[of(found)] >= 0 && found.Value != own.Unchecked
	})
}
