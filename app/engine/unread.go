package engine

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var unreadReasons = map[fact.ProblemKind]string{
	fact.Unreadable:    "it could not be read in full",
	fact.TooLarge:      "it is past a limit",
	fact.NotUnderstood: "how it starts or configures a coding agent was not understood",
	fact.Unknown:       "it is in a language or form that is not read",
}

// withUnread adds each file that a problem leaves unjudged, so that the summary names it however mild its finding is.
func withUnread(skipped []fact.Skipped, subjects []*fact.Subject) []fact.Skipped {
	skipped = slices.Clone(skipped)
	listed := map[string]bool{"": true}
	for _, each := range skipped {
		listed[each.Path] = true
	}
	for _, subject := range subjects {
		for link := range fact.Of[fact.Link](subject) {
			if link.Outcome == fact.LinkEscapes && !listed[link.At.Path] && !knowledge.IsToolchainLink(subject.File, link.Target) {
				skipped, listed[link.At.Path] = append(skipped, fact.Skipped{Path: link.At.Path, Reason: "a link that leaves the target"}), true
			}
		}
		for problem := range fact.Of[fact.Problem](subject) {
			if name := problem.Unread(); !listed[name] {
				skipped, listed[name] = append(skipped, fact.Skipped{Path: name, Reason: unreadReasons[problem.Kind]}), true
			}
		}
	}
	return skipped
}
