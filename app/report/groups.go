package report

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A findingGroup is findings under a heading.
type findingGroup struct {
	Title    string
	Findings []finding.Finding
}

// split puts findings under the first title or the second, and drops a group that is empty.
func split(findings []finding.Finding, first, second string, isFirst func(finding.Finding) bool) []findingGroup {
	groups := []findingGroup{{Title: first}, {Title: second}}
	for _, found := range findings {
		group := &groups[1]
		if isFirst(found) {
			group = &groups[0]
		}
		group.Findings = append(group.Findings, found)
	}
	return slices.DeleteFunc(groups, func(group findingGroup) bool { return len(group.Findings) == 0 })
}

func goneGroups(result finding.Result) []findingGroup {
	return split(result.Gone, "Fixed", "Not examined this time", func(found finding.Finding) bool { return found.Status == finding.StatusFixed })
}
