package rules

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// branches is a list of names and globs, indexed so that a name need not be tried against every other.
type branches struct {
	listed []string
	// names and globs hold places in the list.
	names map[string]int
	globs []int
}

func (p *Pass) protectedBranches() branches {
	protected := branches{listed: []string{"main", "master"}, names: map[string]int{}}
	if list := p.checklist(fact.ProtectedBranches); list != nil && len(list.Items) > 0 {
		protected.listed = list.Items
	}
	for i, branch := range slices.Backward(protected.listed) {
		if isGlob(branch) {
			protected.globs = append(protected.globs, i)
		} else {
			protected.names[branch] = i
		}
	}
	return protected
}

func isGlob(text string) bool { return strings.ContainsAny(text, `*?[{\`) }

// firstIn returns the first of the branches that overlaps one of those granted.
func (b branches) firstIn(granted []string) (string, bool) {
	first := len(b.listed)
	for _, grant := range granted {
		overlaps := func(branch string) bool {
			return doublestar.MatchUnvalidated(grant, branch) || doublestar.MatchUnvalidated(branch, grant)
		}
		if isGlob(grant) {
			if i := slices.IndexFunc(b.listed[:first], overlaps); i >= 0 {
				first = i
			}
			continue
		}
		if i, isListed := b.names[grant]; isListed {
			first = min(first, i)
		}
		for _, i := range b.globs {
			if i < first && overlaps(b.listed[i]) {
				first = i
			}
		}
	}
	if first == len(b.listed) {
		return "", false
	}
	return b.listed[first], true
}
