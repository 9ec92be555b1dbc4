package link

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// holdToReleases drops what only older releases of an agent do.
func holdToReleases(subjects []*fact.Subject) {
	for _, subject := range subjects {
		subject.Facts = slices.DeleteFunc(subject.Facts, func(each fact.Fact) bool {
			return each.Source().Releases != nil && each.Source().Releases.Before != ""
		})
	}
}
