package finding

import "slices"

// OwnRule describes a rule that the auditor supplied, so that a saved result needs no other file.
type OwnRule struct {
	ID       RuleID   `json:"id"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Why      string   `json:"why,omitempty"`
	Fix      string   `json:"fix"`
	// Require is its constraint, as CUE.
	Require string `json:"require"`
	// Targets are the audits that were held to it, in a merged report.
	Targets []string `json:"targets,omitempty"`
}

// OwnRule returns the own rule with an id, or nil.
func (r Result) OwnRule(id RuleID) *OwnRule {
	if i := slices.IndexFunc(r.OwnRules, func(rule OwnRule) bool { return rule.ID == id }); i >= 0 {
		return &r.OwnRules[i]
	}
	return nil
}

// addOwnRules keeps the first description of each id.
func (r *Result) addOwnRules(others []OwnRule) {
	for _, other := range others {
		if known := r.OwnRule(other.ID); known != nil {
			known.Targets = append(known.Targets, other.Targets...)
		} else {
			r.OwnRules = append(r.OwnRules, other)
		}
	}
}
