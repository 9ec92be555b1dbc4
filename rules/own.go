package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// With returns every rule, and after them the auditor's own. Those only describe, and have no Check.
func With(own []finding.OwnRule) []*Rule {
	all := All()
	for _, each := range own {
		all = append(all, &Rule{
			ID: each.ID, Usual: each.Severity, Summary: strings.TrimSuffix(each.Message, "."),
			Why: cmp.Or(each.Why, "The organisation requires it of every guest."), Fix: each.Fix, requires: each.Require,
		})
	}
	return all
}

// FindWith returns the rule with an id, built in or among the auditor's own, or nil.
func FindWith(own []finding.OwnRule, id finding.RuleID) *Rule {
	all := With(own)
	if i := slices.IndexFunc(all, func(rule *Rule) bool { return rule.ID == id }); i >= 0 {
		return all[i]
	}
	return nil
}

// An Example is code under a title.
type Example struct{ Title, Code string }

// Examples returns a bad and a good one, or what an own rule requires.
func (r *Rule) Examples() []Example {
	if r.Check == nil {
		return []Example{{"Requires", r.requires}}
	}
	return []Example{{"Bad", r.Bad}, {"Good", r.Good}}
}

// IsBuiltInGroup reports whether bulkhead has rules in a group, so that an own rule may not be in it.
func IsBuiltInGroup(group string) bool {
	return slices.ContainsFunc(All(), func(rule *Rule) bool { return rule.ID.Group() == group })
}
