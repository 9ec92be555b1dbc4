package own

import (
	"cmp"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// A Verdict is what holding guests to the rules shows.
type Verdict struct {
	Findings []finding.Finding
	// Unverified is what a rule asks and a guest's format cannot express.
	Unverified []finding.Unverified
	Notes      []string
}

// Check holds each guest and each of the target's policies, among linked subjects, to the rules.
func (r *Rules) Check(subjects []*fact.Subject) (verdict Verdict) {
	if r == nil {
		return verdict
	}
	if !slices.ContainsFunc(subjects, isHeld) {
		verdict.Notes = []string{"There is no guest or policy here, so nothing was held to the rules of --rules."}
	}
	for _, subject := range subjects {
		if !isHeld(subject) {
			continue
		}
		root := &place{Field: describe.Policy(subject)}
		for _, each := range r.files {
			held := holding{subject: subject, faults: map[string][]fault{}, unverified: map[string][]string{}}
			failure := held.evaluate(r, each, root)
			for _, rule := range each.rules {
				held.conclude(&verdict, rule, failure)
			}
		}
	}
	return verdict
}

// isHeld leaves out what only --all-workloads makes a guest, since own rules speak of agents.
func isHeld(subject *fact.Subject) bool {
	switch subject.Kind {
	case fact.KindPolicy:
		return !path.IsAbs(subject.File)
	case fact.KindAgent:
		return subject.Agent != knowledge.AnyAgent
	default:
		return subject.IsWorkload() && subject.Role == fact.Guest && !subject.GuestByRequest
	}
}

// A holding is one subject against one file, by rule id.
type holding struct {
	subject    *fact.Subject
	faults     map[string][]fault
	unverified map[string][]string
}

func (h holding) evaluate(all *Rules, rules *file, root *place) *schema.Failure {
	for views := []view{{}}; len(views) > 0; views = views[1:] {
		shown := views[0]
		shown.rules = rules
		outcome := all.evaluate(rules, shown.node(root))
		if outcome.Failure != nil {
			return outcome.Failure
		}
		for _, breach := range outcome.Breaches {
			if breach.Unverified {
				h.unverified[breach.Rule] = append(h.unverified[breach.Rule], breach.Missing)
			} else {
				h.faults[breach.Rule] = append(h.faults[breach.Rule], shown.faults(breach)...)
			}
		}
		if shown.hasOpen && !shown.hidesOpen {
			views = append(views, view{variant: shown.variant, hidesOpen: true})
		}
		if shown.hasMore && !shown.hidesOpen {
			views = append(views, view{variant: shown.variant + 1})
		}
	}
	return nil
}

// isSpared reports what is not the subject's to settle: a baseline's silence, and the confinement of an agent inside a guest.
func (h holding) isSpared(at fault) bool {
	isUnset := at.origin().State == fact.Defaulted || at.Gap == describe.Absent && at.entry() == nil
	if header := fact.First[fact.PolicyHeader](h.subject); header != nil {
		return header.Baseline && at.origin().State == fact.Defaulted && (at.entry() == nil || at.entry().Gap == describe.Absent)
	}
	isConfinement := at.name == "sandbox.runtime" || at.name == "egress.default" ||
		at.Gap == describe.Absent && (at.name == "sandbox.mounts" || at.name == "egress.grants")
	return len(h.subject.Outside) > 0 && (isUnset || isConfinement)
}

func (h holding) conclude(verdict *Verdict, rule rule, failure *schema.Failure) {
	id := string(rule.ID)
	if failure != nil {
		verdict.Findings = append(verdict.Findings, h.unchecked(rule, failure))
		return
	}
	for _, faults := range bySetting(slices.DeleteFunc(h.faults[id], h.isSpared)) {
		verdict.Findings = append(verdict.Findings, h.finding(rule, faults))
	}
	if len(h.subject.Outside) > 0 {
		return
	}
	slices.Sort(h.unverified[id])
	for _, name := range slices.Compact(h.unverified[id]) {
		verdict.Unverified = append(verdict.Unverified, finding.Unverified{Subject: h.subject.Label, Policy: id, Promise: code(name), Location: rule.at})
	}
}

// bySetting gathers the faults that one setting causes. Where no alternative fits a section, its fields say more than it does.
func bySetting(faults []fault) (groups [][]fault) {
	type setting struct {
		origin *fact.Origin
		name   string
	}
	indexes, isAround := map[setting]int{}, map[*describe.Field]bool{}
	for _, each := range faults {
		for around := each.parent; around != nil; around = around.parent {
			isAround[around.Field] = true
		}
	}
	for _, each := range faults {
		key := setting{origin: each.origin()}
		if each.Origin == nil && each.entry() == nil {
			key.name = each.name
		}
		i, isKnown := indexes[key]
		switch {
		case isAround[each.Field] && each.words == "":
		case !isKnown:
			indexes[key], groups = len(groups), append(groups, []fault{each})
		case !slices.ContainsFunc(groups[i], func(other fault) bool { return other.name == each.name && other.Value == each.Value }):
			groups[i] = append(groups[i], each)
		}
	}
	for _, group := range groups {
		slices.SortStableFunc(group, func(a, b fault) int { return cmp.Compare(a.name, b.name) })
	}
	return groups
}
