package route

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A fix is one edit. Steps that share a line and a remedy share it.
type fix struct {
	at     fact.Position
	remedy string
}

func fixOf(step finding.Step) fix { return fix{at: step.Location.Start(), remedy: step.Fix} }

const (
	// maxTries bounds the exact search. Past it the best cut so far stands, which still leaves no route.
	maxTries = 100_000
	// fixesPerTry makes a stage with very many steps count as several tries.
	fixesPerTry = 100
)

// Cut returns the fewest fixes that leave no route, and marks their steps. A
// route is cut when every step of one of its stages is fixed.
func Cut(routes []finding.Route) []finding.Step {
	s := cutSearch{numbers: map[fix]int{}}
	for _, route := range routes {
		s.choices = append(s.choices, s.ways(route))
	}
	s.needs = make([]int, len(s.numbers))
	s.extend(0)
	var cut []finding.Step
	listed := make([]bool, len(s.numbers))
	for _, route := range routes {
		for i, step := range route.Steps {
			number, known := s.numbers[fixOf(step)]
			if route.Steps[i].Cut = known && s.best[number] > 0; route.Steps[i].Cut && !listed[number] {
				cut, listed[number] = append(cut, route.Steps[i]), true
			}
		}
	}
	slices.SortStableFunc(cut, compareSteps)
	return cut
}

// A way is the fixes of one stage, by number.
type way []int

type cutSearch struct {
	numbers map[fix]int
	// choices holds the ways to cut each route.
	choices [][]way
	// needs counts how many routes need each fix, and size how many fixes are needed at all.
	needs, best    []int
	size, bestSize int
	tries          int
}

// ways lists the ways to cut a route, cheapest first. On a tie it prefers
// taking away what is in reach, which holds whatever the way in.
func (s *cutSearch) ways(route finding.Route) []way {
	var ways []way
	for _, stage := range []finding.Stage{finding.InReach, finding.WayOut, finding.WayIn} {
		var fixes way
		isFixable := true
		for _, step := range route.Steps {
			if step.Stage == stage {
				fixes, isFixable = append(fixes, s.number(fixOf(step))), isFixable && step.Fix != ""
			}
		}
		if len(fixes) > 0 && isFixable {
			ways = append(ways, fixes)
		}
	}
	slices.SortStableFunc(ways, func(a, b way) int { return cmp.Compare(len(a), len(b)) })
	return ways
}

func (s *cutSearch) number(each fix) int {
	if _, known := s.numbers[each]; !known {
		s.numbers[each] = len(s.numbers)
	}
	return s.numbers[each]
}

func (s *cutSearch) extend(route int) {
	if s.tries++; s.best != nil && (s.size >= s.bestSize || s.tries > maxTries) {
		return
	}
	if route == len(s.choices) {
		s.best, s.bestSize = slices.Clone(s.needs), s.size
		return
	}
	for _, fixes := range s.choices[route] {
		s.tries += len(fixes) / fixesPerTry
	}
	if len(s.choices[route]) == 0 || slices.ContainsFunc(s.choices[route], s.isMade) {
		s.extend(route + 1)
		return
	}
	for _, fixes := range s.choices[route] {
		s.count(fixes, +1)
		s.extend(route + 1)
		s.count(fixes, -1)
	}
}

func (s *cutSearch) isMade(fixes way) bool {
	return !slices.ContainsFunc(fixes, func(number int) bool { return s.needs[number] == 0 })
}

func (s *cutSearch) count(fixes way, change int) {
	for _, number := range fixes {
		before := s.needs[number]
		if s.needs[number] += change; before == 0 || s.needs[number] == 0 {
			s.size += change
		}
	}
}

func compareSteps(a, b finding.Step) int {
	return cmp.Or(cmp.Compare(a.Location.Path, b.Location.Path), cmp.Compare(a.Location.Line, b.Location.Line), cmp.Compare(a.Rule, b.Rule))
}
