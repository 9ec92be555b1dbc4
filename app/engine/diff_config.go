package engine

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// An effect is one thing that a target's own configuration does to the audit.
type effect struct {
	at fact.Position
	// witness completes "The change allows".
	witness string
}

// configWidening reports each way in which a target's own configuration newly quiets the audit, or no longer sharpens it.
func configWidening(before, after *Reading) *fact.Subject {
	subject := &fact.Subject{Kind: fact.KindFile, Label: "configuration"}
	oldSettings, newSettings := settingsOf(before.own), settingsOf(after.own)
	widenings := lacking(quieting(newSettings), quieting(oldSettings))
	for _, lost := range append(lacking(sharpening(oldSettings), sharpening(newSettings)), loweredOverrides(oldSettings, newSettings)...) {
		if after.own != nil {
			lost.at = fact.Position{Path: after.shown(config.Path)}
		}
		widenings = append(widenings, lost)
	}
	for _, each := range widenings {
		subject.Add(&fact.Excess{Origin: fact.StatedAt(each.at), Comparison: fact.AgainstOld, Witness: each.witness, Limit: "the old revision"})
	}
	return subject
}

func lacking(effects, others []effect) []effect {
	known := map[string]bool{}
	for _, other := range others {
		known[other.witness] = true
	}
	return slices.DeleteFunc(effects, func(each effect) bool { return known[each.witness] })
}

func quieting(settings config.Config) (all []effect) {
	for _, glob := range settings.Exclude {
		all = append(all, effect{glob.At, fmt.Sprintf("leaving `%s` unexamined", glob.Pattern)})
	}
	for _, glob := range settings.Hosts {
		all = append(all, effect{glob.At, fmt.Sprintf("treating `%s` as the organisation's own", glob.Pattern)})
	}
	for _, selector := range settings.NotGuests {
		all = append(all, effect{selector.Path.At, fmt.Sprintf("grading %q in `%s` as no guest", selector.Subjects, selector.Path.Pattern)})
	}
	for _, override := range settings.Severity {
		if rule := rules.Find(override.Rule); rule == nil || override.Severity < max(finding.High, rule.Usual) {
			all = append(all, effect{override.At, fmt.Sprintf("grading `%s` as %s", override.Rule, override.Severity)})
		}
	}
	for least := finding.Inferred; least <= settings.MinConfidence.Confidence; least++ {
		all = append(all, effect{settings.MinConfidence.At, fmt.Sprintf("leaving out findings of %s confidence", least-1)})
	}
	for _, exception := range settings.Exceptions {
		all = append(all, effect{exception.At, fmt.Sprintf("an exception for `%s` in `%s`", exception.Rule, exception.Path.Pattern) +
			clause(" for ", exception.Subject) + clause(" on finding ", exception.Fingerprint) + clause(" until ", exception.Expires)})
	}
	return all
}

// sharpening words each effect as what its removal allows.
func sharpening(settings config.Config) (all []effect) {
	for _, selector := range settings.Guests {
		if len(selector.Subjects) == 0 {
			all = append(all, effect{selector.Path.At, fmt.Sprintf("grading workloads in `%s` as no guests", selector.Path.Pattern)})
		}
		for _, name := range selector.Subjects {
			all = append(all, effect{selector.Path.At, fmt.Sprintf("grading `%s` in `%s` as no guest", name, selector.Path.Pattern)})
		}
	}
	for _, glob := range settings.SecretNames {
		all = append(all, effect{glob.At, fmt.Sprintf("treating `%s` as no credential", glob.Pattern)})
	}
	return all
}

// loweredOverrides reports each rule that was held at its usual level or above, and no longer is held as high.
func loweredOverrides(before, after config.Config) (all []effect) {
	levels := map[finding.RuleID]finding.Severity{}
	for _, override := range after.Severity {
		levels[override.Rule] = override.Severity
	}
	for _, old := range before.Severity {
		rule := rules.Find(old.Rule) // nil for an own rule, whose usual level may be any
		if level, isKept := levels[old.Rule]; (rule == nil || old.Severity >= rule.Usual) && (!isKept || level < old.Severity) {
			all = append(all, effect{old.At, fmt.Sprintf("grading `%s` below %s", old.Rule, old.Severity)})
		}
	}
	return all
}

func clause(lead, value string) string {
	if value == "" {
		return ""
	}
	return lead + value
}
