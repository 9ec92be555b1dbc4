package report

import (
	"fmt"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A findingKey identifies a finding across reports.
type findingKey struct{ target, fingerprint string }

func keyOf(found finding.Finding) findingKey { return findingKey{found.Target, found.Fingerprint} }

// everyFinding lists a result's findings, and then those that it accepts.
func everyFinding(result finding.Result) []finding.Finding {
	all := slices.Clone(result.Findings)
	for _, accepted := range result.Accepted {
		all = append(all, accepted.Finding)
	}
	return all
}

func heldBy(result finding.Result) map[findingKey]bool {
	held := map[findingKey]bool{}
	for _, found := range everyFinding(result) {
		held[keyOf(found)] = true
	}
	return held
}

// Since gives each finding of a merged report its status against an earlier one, and lists those that are gone.
func Since(current, earlier finding.Result) finding.Result {
	earlier.Findings = append(earlier.Findings, earlier.Gone...)
	before, now, reach := heldBy(earlier), heldBy(current), reachOf(current)
	mark := func(found *finding.Finding) {
		if found.Status = finding.StatusNew; before[keyOf(*found)] {
			found.Status = finding.StatusUnchanged
		}
	}
	amend(current.Findings, mark)
	amend(current.Accepted, func(accepted *finding.Accepted) { mark(&accepted.Finding) })

	current.Gone = []finding.Finding{}
	for _, found := range everyFinding(earlier) {
		if found.Status = finding.StatusNotExamined; reach.covers(found) {
			found.Status = finding.StatusFixed
		}
		if !now[keyOf(found)] {
			current.Gone = append(current.Gone, found)
		}
	}
	slices.SortStableFunc(current.Gone, finding.Compare)
	current.Gone = unique(current.Gone, keyOf)
	return current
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
	counts := map[finding.Status]int{}
	for _, found := range slices.Concat(result.Findings, result.Gone) {
		if found.Status != "" {
			counts[found.Status]++
		}
	}
	return counts
}

type targetPath struct{ target, path string }

// A reach is what the audits of a report looked at.
type reach struct {
	targets  map[string]bool
	examined map[targetPath]bool
	// unread holds files and directories.
	unread map[targetPath]bool
}

func reachOf(result finding.Result) reach {
	r := reach{targets: map[string]bool{}, examined: map[targetPath]bool{}, unread: map[targetPath]bool{}}
	for _, each := range result.Examined {
		r.targets[each.Target], r.examined[targetPath{each.Target, each.Path}] = true, true
	}
	for _, each := range result.Skipped {
		r.unread[targetPath{each.Target, path.Clean(each.Path)}] = true
	}
	for _, found := range everyFinding(result) {
		if place := (targetPath{found.Target, found.Location.Path}); found.Rule.LeavesUnread() {
			r.unread[place], r.examined[place] = true, false
		}
	}
	return r
}

// covers reports whether a finding would have been made again, were it still true.
// A file that an audit neither read nor left out no longer exists.
func (r reach) covers(found finding.Finding) bool {
	for least := found.Severity + 1; least <= finding.Critical; least++ {
		if r.unread[targetPath{found.Target, leftOut(found.Target, least).Path}] {
			return false
		}
	}
	if r.examined[targetPath{found.Target, found.Location.Path}] {
		return true
	}
	for name := found.Location.Path; !r.unread[targetPath{found.Target, name}]; name = path.Dir(name) {
		if name == path.Dir(name) {
			return r.targets[found.Target]
		}
	}
	return false
}
