package analyzers

import (
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// MaxFacts bounds the facts of one sort that one file states. Counting by sort
// keeps a flood of one from pushing out the others.
const MaxFacts = 10_000

// Budget returns what is left for a file, with all that it calls or includes; "" names one for the whole analysis. That it ran out is reported when analysis ends.
func (c *Context) Budget(file string) *budget.Budget {
	if c.budgets[file] == nil {
		c.budgets[file] = budget.New(c.Interrupt())
	}
	return c.budgets[file]
}

// Afford takes steps from the budget of the file at a position, and reports whether the work may be done.
func (c *Context) Afford(at fact.Position, steps int) bool {
	return c.Budget(at.Path).Afford(at, steps)
}

func (c ending) reportBudgets() {
	for _, file := range slices.Sorted(maps.Keys(c.budgets)) {
		if left := c.budgets[file]; left.Exhausted() && !c.isAside {
			at := left.RanOutAt
			if file != "" && file != at.Path {
				at = fact.Position{Path: file}
			}
			c.exceed(&fact.Problem{Origin: fact.StatedAt(at), Reason: flaw.BudgetSpent, Mild: left.IsMild})
		}
	}
}

// exceed reports a limit once for each file.
func (c *Context) exceed(problem *fact.Problem) {
	if key := problem.At.Path + "\x00" + string(problem.Reason.Code); !c.exceeded[key] {
		c.exceeded[key], problem.Kind = true, fact.TooLarge
		c.Report(problem)
	}
}

// dropExcess holds each examined file to MaxFacts, which bounds the work of every later stage.
func (c ending) dropExcess() {
	type sort struct {
		path string
		of   reflect.Type
	}
	counts := map[sort]int{}
	var firstDropped []fact.Position
	isExcess := func(stated fact.Fact) bool {
		key := sort{path: stated.Source().At.Path, of: reflect.TypeOf(stated)}
		if c.Sources.files[key.path] == nil {
			return false
		}
		if counts[key]++; counts[key] == MaxFacts+1 {
			firstDropped = append(firstDropped, stated.Source().At)
		}
		return counts[key] > MaxFacts
	}
	c.found.Subjects = slices.DeleteFunc(c.found.Subjects, func(subject *fact.Subject) bool {
		if len(subject.Facts) == 0 {
			return false
		}
		// Subjects may share a list of facts.
		subject.Facts = slices.DeleteFunc(slices.Clone(subject.Facts), isExcess)
		return len(subject.Facts) == 0 && subject.Kind != fact.KindFile
	})
	for _, at := range firstDropped {
		c.exceedFacts(at)
	}
}

func (c *Context) exceedFacts(at fact.Position) {
	c.exceed(&fact.Problem{Origin: fact.StatedAt(at), Reason: flaw.TooManyFacts.With(strconv.Itoa(MaxFacts))})
}
