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

// A way cuts a route by fixing every step of one stage.
type way struct {
	stage finding.Stage
	// movesModelKey lets it put the key to the agent's model behind a proxy, which is more work than any edit.
	movesModelKey bool
}

// ways come in the order in which they hold: what is not in reach is safe whatever the way in or out.
var ways = []way{{stage: finding.InReach}, {stage: finding.WayOut}, {stage: finding.WayIn}, {stage: finding.InReach, movesModelKey: true}}

// fixes returns what it takes to cut a route this way, or nothing if that cannot be done.
func (w way) fixes(route finding.Route) (fixes []fix) {
	for _, step := range route.Steps {
		switch {
		case step.Stage != w.stage:
		case step.Fix == "" || unapproved.has(step.Rule) || step.IsModelKey && !w.movesModelKey:
			return nil // a prompt is no boundary, and an agent needs its model
		default:
			fixes = append(fixes, fixOf(step))
		}
	}
	return fixes
}

// Cut returns the fixes that leave no route, in the order in which to make them, and marks their steps.
// It takes the first way that is open for each route, unless the fixes so far have cut that route too.
func Cut(routes []finding.Route) (cut []finding.Step) {
	chosen := map[fix]bool{}
	for _, each := range ways {
		var steps []finding.Step
		for _, route := range routes {
			if len(each.fixes(route)) == 0 || isCut(route, chosen) {
				continue
			}
			for _, step := range route.Steps {
				if step.Cut = true; step.Stage == each.stage && !chosen[fixOf(step)] {
					steps, chosen[fixOf(step)] = append(steps, step), true
				}
			}
		}
		slices.SortStableFunc(steps, func(a, b finding.Step) int { return cmp.Or(cmp.Compare(b.Severity, a.Severity), compareSteps(a, b)) })
		cut = append(cut, steps...)
	}
	for _, route := range routes {
		for i, step := range route.Steps {
			route.Steps[i].Cut = chosen[fixOf(step)]
		}
	}
	return cut
}

func isCut(route finding.Route, chosen map[fix]bool) bool {
	return slices.ContainsFunc(ways, func(each way) bool {
		fixes := each.fixes(route)
		return len(fixes) > 0 && !slices.ContainsFunc(fixes, func(needed fix) bool { return !chosen[needed] })
	})
}

func compareSteps(a, b finding.Step) int {
	return cmp.Or(cmp.Compare(a.Location.Path, b.Location.Path), cmp.Compare(a.Location.Line, b.Location.Line), cmp.Compare(a.Rule, b.Rule))
}
