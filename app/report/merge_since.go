package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A findingKey identifies a finding across reports.
type findingKey struct{ target, fingerprint string }

func keyOf(found finding.Finding) findingKey { return findingKey{found.Target, found.Fingerprint} }

func heldBy(result finding.Result) map[findingKey][]finding.Finding {
	held := map[findingKey][]finding.Finding{}
	for _, found := range result.Every() {
		for _, fingerprint := range found.Fingerprints() {
			key := findingKey{found.Target, fingerprint}
			held[key] = append(held[key], found)
		}
	}
	return held
}

// Since gives each finding of a merged report its status against an earlier one, and lists those that are gone.
func Since(current, earlier finding.Result) finding.Result {
	earlier.Findings = append(earlier.Every(), earlier.Gone...)
	earlier.Accepted = nil
	followRedaction(earlier.Findings, current.Every())
	before, now := heldBy(earlier), heldBy(current)
	mark := func(found *finding.Finding) {
		wasHeld := func(fingerprint string) bool { return before[findingKey{found.Target, fingerprint}] != nil }
		if found.Status = finding.StatusNew; slices.ContainsFunc(found.Fingerprints(), wasHeld) {
			found.Status = finding.StatusUnchanged
		}
	}
	amend(current.Findings, mark)
	amend(current.Accepted, func(accepted *finding.Accepted) { mark(&accepted.Finding) })
	current.Gone = []finding.Finding{}
	wouldRecur := recurrence(current, earlier)
	for _, found := range earlier.Findings {
		if found.Status = finding.StatusNotExamined; wouldRecur(found) {
			found.Status = finding.StatusFixed
		}
		// Targets of one name share fingerprints, and then only the path says which finding went.
		same := now[keyOf(found)]
		if len(same) < len(before[keyOf(found)]) && !slices.ContainsFunc(same, func(kept finding.Finding) bool { return kept.Location.Path == found.Location.Path }) {
			current.Gone = append(current.Gone, found)
		}
	}
	slices.SortStableFunc(current.Gone, finding.Compare)
	return current
}

// followRedaction gives today's fingerprint to an earlier finding whose own was made from a password that is now masked.
func followRedaction(earlier, current []finding.Finding) {
	type wording struct{ target, path, subject, message string }
	of := func(found finding.Finding) wording {
		return wording{found.Target, found.Location.Path, found.Subject, found.Message}
	}
	fingerprints := map[wording][]string{}
	for _, found := range current {
		if strings.Contains(found.Message, fact.Mask) {
			fingerprints[of(found)] = append(fingerprints[of(found)], found.Fingerprint)
		}
	}
	amend(earlier, func(found *finding.Finding) {
		if waiting := fingerprints[of(*found)]; len(waiting) > 0 {
			found.Fingerprint, fingerprints[of(*found)] = waiting[0], waiting[1:]
		}
	})
}

// recurrence returns the test of whether an earlier finding would have been made again, were it still true.
func recurrence(current, earlier finding.Result) func(finding.Finding) bool {
	reaches, audits, skipped := current.Reaches(), earlier.Audits(), map[fact.Skipped]bool{}
	for _, each := range current.Skipped {
		skipped[each] = true
	}
	return func(found finding.Finding) bool {
		for least := found.Severity + 1; least <= finding.Critical; least++ {
			if skipped[leftOut(found.Target, least)] {
				return false
			}
		}
		for least := finding.Inferred; least <= finding.Stated; least++ {
			if skipped[least.LeftOut(found.Target)] && found.Confidence < least {
				return false
			}
		}
		// Nor is a breach fixed by leaving its rule out.
		if own := current.OwnRule(found.Rule); earlier.OwnRule(found.Rule) != nil && (own == nil || !slices.Contains(own.Targets, found.Target)) {
			return false
		}
		reach, audit := reaches[found.Target], audits[found.Target]
		// Drift is not fixed by leaving the policy out, or by deleting it. It is the last of the related places.
		lacksPolicy := found.Rule.Group() == "policy" && len(found.Related) > 0 && !reach.Read(audit, found.Related[len(found.Related)-1].Path)
		return reach.Covers(audit, found.Location.Path) && !lacksPolicy
	}
}

// sinceSentence counts a comparison's findings by status. It is empty when there was no comparison.
func sinceSentence(result finding.Result) string {
	counts := statusCounts(result)
	if len(counts) == 0 {
		return ""
	}
	return fmt.Sprintf("Against the earlier report: %d new, %d fixed, %d unchanged, %d not examined this time.",
		counts[finding.StatusNew], counts[finding.StatusFixed], counts[finding.StatusUnchanged], counts[finding.StatusNotExamined])
}

func statusCounts(result finding.Result) map[finding.Status]int {
	counts := countBy(slices.Concat(result.Findings, result.Gone), func(found finding.Finding) finding.Status { return found.Status })
	delete(counts, "")
	return counts
}
