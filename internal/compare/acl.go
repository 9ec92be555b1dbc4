package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An entry is a fact with the points that it takes in.
type entry struct {
	fact fact.Fact
	box  space.Box
}

// An acl allows what an allow entry takes in and no deny entry does.
type acl struct{ allows, denies []entry }

// A breach is a point that an entry of A allows and B does not.
type breach struct {
	entry
	// point is nil when the patterns were too intricate to decide, which never counts as within.
	point space.Point
	// limit is B's deny that takes the point in, or its allow that comes nearest.
	limit fact.Fact
	// axis is the first on which no allow of B takes the point in.
	axis int
}

// beyond returns a breach for each allow entry of a that b does not cover.
func (a acl) beyond(b acl) []breach {
	var rules []space.Rule
	for i, each := range slices.Concat(a.denies, b.allows, b.denies) {
		rules = append(rules, space.Rule{Box: each.box, Adverse: i >= len(a.denies)+len(b.allows)})
	}
	isExcess := func(matching []int) bool {
		if len(matching) == 0 {
			return true
		}
		deniedByA, deniedByB := matching[0] < len(a.denies), rules[matching[len(matching)-1]].Adverse
		return !deniedByA && deniedByB
	}
	var breaches []breach
	budget := space.NewBudget()
	for _, allowed := range a.allows {
		if point, decided := space.Search(allowed.box, rules, isExcess, budget); point != nil || !decided {
			breaches = append(breaches, b.explain(breach{entry: allowed, point: point}))
		}
	}
	return breaches
}

func (a acl) explain(found breach) breach {
	if found.point == nil {
		return found
	}
	for _, denied := range a.denies {
		if denied.box.Reach(found.point) == len(found.point) {
			found.limit = denied.fact
			return found
		}
	}
	for _, allowed := range a.allows {
		if reach := allowed.box.Reach(found.point); reach > found.axis {
			found.limit, found.axis = allowed.fact, reach
		}
	}
	return found
}

// describe words a breach's point, or says that it could not be decided.
func (b breach) describe(word func(space.Point) string) string {
	if b.point == nil {
		return "what may be more (the patterns are too intricate to compare)"
	}
	return word(b.point)
}

// report records a breach of a one-axis list, whose witness goes where the format has %s.
func (c *comparison) report(found breach, format string) *fact.Excess {
	return c.exceed(found.fact, found.limit, found.describe(func(point space.Point) string {
		return fmt.Sprintf(format, code(strings.ReplaceAll(point[0], joiner, " ")))
	}))
}

// orAll makes the set of globs in which nil means everything.
func orAll(separator byte, globs []string) space.Globs {
	if globs == nil {
		globs = []string{"**"}
	}
	return space.NewGlobs(separator, globs...)
}

// upTo is the set of ranks from 1 to a limit, for values in which more is weaker.
func upTo(limit int64) space.Ranges { return space.Ranges{{From: 1, To: limit}} }

// globList allows the paths that match a glob.
func globList(glob string) acl {
	return acl{allows: []entry{{box: space.Box{space.NewGlobs('/', glob)}}}}
}
