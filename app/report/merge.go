package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/inventory"
	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Merge joins results, and takes over their lists. Everything keeps the id of
// the audit that it came from, and an audit that is given twice counts once.
func Merge(results ...finding.Result) finding.Result {
	merged := finding.Result{Version: finding.ResultVersion, Target: finding.Target{ID: "report", Kind: finding.TargetReport}}
	seen := seenAudits{targets: map[finding.Target]bool{}, findings: map[placedKey]bool{}}
	sources := map[string]int{}
	var unlisted []string
	for _, result := range results {
		isReport := len(result.Targets) > 0
		if !isReport {
			result = attributed(result)
		}
		for _, id := range targetIDs(result) {
			if result.Options.MinSeverity > finding.Info {
				result.Skipped = append(result.Skipped, leftOut(id, result.Options.MinSeverity))
			}
		}
		seen.dropRepeats(&result, isReport)
		for _, target := range result.Targets {
			if sources[target.ID]++; sources[target.ID] == 2 {
				result.Notes = append(result.Notes, fmt.Sprintf("Several results have the id `%s`, and count as one target; --target-id tells them apart.", target.ID))
			}
			if result.Inventory == nil && inventory.IsTakenOf(target.Kind) {
				unlisted = append(unlisted, target.ID)
			}
		}
		absorb(&merged, result)
	}
	if merged.Inventory != nil && len(unlisted) > 0 {
		merged.Notes = append(merged.Notes, "The inventory leaves out "+firstFew(unlisted)+": the release that saved them took none.")
	}
	tidy(&merged)
	return merged
}

type placedKey struct {
	findingKey
	at fact.Position
}

func placedKeyOf(found finding.Finding) placedKey {
	return placedKey{keyOf(found), found.Location.Start()}
}

// seenAudits remembers what has been merged. Each target says whether it came in a merged report.
type seenAudits struct {
	targets  map[finding.Target]bool
	findings map[placedKey]bool
}

// dropRepeats takes out what an audit that was merged already says again. A name alone does not show
// that two audits are one: it takes the same revision too, or a report that the other went into.
func (s seenAudits) dropRepeats(result *finding.Result, isReport bool) {
	isFresh := map[string]bool{}
	result.Targets = slices.DeleteFunc(result.Targets, func(target finding.Target) bool {
		inReport, isKnown := s.targets[undated(target)]
		isRepeat := isKnown && (target.Revision != "" || inReport || isReport)
		isFresh[target.ID] = isFresh[target.ID] || !isRepeat
		return isRepeat
	})
	isRepeat := func(found finding.Finding) bool { return !isFresh[found.Target] && s.findings[placedKeyOf(found)] }
	result.Findings = slices.DeleteFunc(result.Findings, isRepeat)
	result.Accepted = slices.DeleteFunc(result.Accepted, func(accepted finding.Accepted) bool { return isRepeat(accepted.Finding) })
	if len(result.Targets) == 0 {
		result.OtherWorkloads = 0
	}
	for _, target := range result.Targets {
		s.targets[undated(target)] = isReport
	}
	for _, found := range result.Every() {
		s.findings[placedKeyOf(found)] = true
	}
}

// undated lets one revision count once, on whichever days it was audited.
func undated(target finding.Target) finding.Target {
	target.Date = ""
	return target
}

func targetIDs(result finding.Result) []string {
	return distinct.By(mapped(result.Targets, func(target finding.Target) string { return target.ID }), itself)
}

// leftOut records that a target's result was saved without its milder findings.
func leftOut(target string, below finding.Severity) fact.Skipped {
	return fact.Skipped{Path: "findings below " + below.String(), Reason: "saved with --min-severity", Target: target}
}

// attributed marks each part of one audit's result with its target. A part with no field for that has it in its text.
func attributed(r finding.Result) finding.Result {
	r.Target.ID = cmp.Or(r.Target.ID, string(r.Target.Kind), "unnamed")
	r.Targets = []finding.Target{r.Target}
	id, prefix, suffix := r.Target.ID, r.Target.ID+": ", inTarget("", r.Target.ID)
	amend(r.Findings, func(each *finding.Finding) { each.Target = id })
	amend(r.Accepted, func(each *finding.Accepted) { each.Target = id })
	amend(r.Routes, func(each *finding.Route) { each.Target = id })
	amend(r.Coverage, func(each *finding.Coverage) { each.Target = id })
	amend(r.Unverified, func(each *finding.Unverified) { each.Target = id })
	amend(r.OwnRules, func(each *finding.OwnRule) { each.Targets = []string{id} })
	amend(r.Examined, func(each *fact.Examined) { each.Target = id })
	amend(r.Skipped, func(each *fact.Skipped) { each.Target = id })
	amend(r.Inventory, func(each *finding.Item) { amend(each.Places, func(place *finding.Place) { place.Target = id }) })
	amend(r.Cut, func(each *finding.Step) { each.Fix += suffix })
	amend(r.Narrowed, func(each *finding.Change) { each.Subject += suffix })
	amend(r.Tests, func(each *finding.Test) { each.Name = prefix + each.Name })
	amend(r.Digests, func(each *finding.Digest) { each.Name = prefix + each.Name })
	amend(r.Runs, func(each *finding.Run) { each.ID = prefix + each.ID })
	amend(r.Guests, func(each *string) { *each += suffix })
	amend(r.Notes, func(each *string) { *each = prefix + *each })
	if len(r.Examined) == 0 {
		r.Notes = append(r.Notes, prefix+"Nothing was examined, so this says nothing about its containment.")
	}
	return r
}

// absorb leaves out an earlier comparison, which says nothing of the next.
func absorb(merged *finding.Result, r finding.Result) {
	amend(r.Findings, func(each *finding.Finding) { each.Status = "" })
	amend(r.Accepted, func(each *finding.Accepted) { each.Status = "" })
	merged.Options.Trust = merged.Options.Trust || r.Options.Trust
	merged.Options.AllWorkloads = merged.Options.AllWorkloads || r.Options.AllWorkloads
	merged.Append(r)
	merged.Targets = append(merged.Targets, r.Targets...)
	merged.Cut = append(merged.Cut, r.Cut...)
	merged.Narrowed = append(merged.Narrowed, r.Narrowed...)
	merged.Tests = append(merged.Tests, r.Tests...)
	merged.Digests = append(merged.Digests, r.Digests...)
	merged.Runs = append(merged.Runs, r.Runs...)
	// What went unexamined is still open, as far as anyone knows.
	merged.Gone = append(merged.Gone, slices.DeleteFunc(r.Gone, func(gone finding.Finding) bool { return gone.Status != finding.StatusNotExamined })...)
}

func tidy(r *finding.Result) {
	slices.SortStableFunc(r.Targets, func(a, b finding.Target) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortStableFunc(r.Findings, finding.Compare)
	r.Gone = distinct.By(r.Gone, placedKeyOf)
	r.Routes, r.Coverage, r.Tests, r.Runs = distinct.By(r.Routes, printed), distinct.By(r.Coverage, printed), distinct.By(r.Tests, printed), distinct.By(r.Runs, printed)
	r.Unverified, r.Examined = distinct.By(r.Unverified, itself), distinct.By(r.Examined, itself)
	r.Skipped, r.Cut, r.Narrowed = distinct.By(r.Skipped, itself), distinct.By(r.Cut, printed), distinct.By(r.Narrowed, itself)
	r.Digests, r.Guests, r.Notes = distinct.By(r.Digests, itself), distinct.By(r.Guests, itself), distinct.By(r.Notes, itself)
	r.Inventory = r.Inventory.Joined()
	held := heldBy(*r)
	r.Gone = slices.DeleteFunc(r.Gone, func(gone finding.Finding) bool { return held[keyOf(gone)] != nil })
}
