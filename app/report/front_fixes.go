package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// The first page has so many fixes, of which so many may be for routes.
const frontFixes, frontRouteFixes = 5, 3

// A firstFix is one thing to do, wherever it applies.
type firstFix struct {
	// Gain is what it ends, and Tone is how grave that is.
	Gain   string
	Tone   finding.Severity
	Advice []advice
	Where  string
}

type advice struct{ Cause, Text string }

// A remedy is the same fix in any target and syntax: a rule, or the advice of a step that has none.
type remedy string

func remedyOf(step finding.Step) remedy { return remedy(cmp.Or(string(step.Rule), step.Fix)) }

// firstFixes returns those that end the most routes, and then those for the gravest causes that remain.
func firstFixes(result finding.Result, causes []*cause) (fixes []firstFix, ending string) {
	open, made := slices.Clone(result.Routes), map[remedy]bool{}
	for len(fixes) < frontRouteFixes {
		chosen := bestRemedies(open, made)
		if chosen == nil {
			break
		}
		for _, each := range chosen {
			made[each] = true
		}
		before := len(open)
		fix := routeFix(open, chosen, isFleet(result))
		open = slices.DeleteFunc(open, func(route finding.Route) bool {
			return slices.ContainsFunc(stagesOf(route), func(stage stageView) bool { return stage.Cut && len(stillNeeded(stage, made)) == 0 })
		})
		fix.Gain = "Ends " + counted(before-len(open), "route")
		fixes = append(fixes, fix)
	}
	if len(open) > 0 {
		ending = fmt.Sprintf("These end %d of the %s. The section Routes has the rest.", len(result.Routes)-len(open), counted(len(result.Routes), "route"))
	}
	others, _ := upTo(causeFixes(result, causes, made), frontFixes-len(fixes))
	return append(fixes, others...), ending
}

// causeFixes has one for the worst findings of each cause from medium up, less those that the routes' fixes end.
func causeFixes(result finding.Result, causes []*cause, made map[remedy]bool) (fixes []firstFix) {
	type setting struct {
		rule finding.RuleID
		at   finding.Place
	}
	isEnded := map[setting]bool{}
	for _, route := range result.Routes {
		for _, step := range route.Steps {
			if step.Cut && made[remedyOf(step)] {
				isEnded[setting{step.Rule, finding.Place{Position: step.Location.Start(), Target: route.Target}}] = true
			}
		}
	}
	for _, each := range causes {
		worst := slices.DeleteFunc(slices.Clone(each.Findings[:each.Levels[0].Count]), func(found finding.Finding) bool {
			return found.Severity < finding.Medium || found.Rule.Group() == "route" || isEnded[setting{found.Rule, placeOf(found)}]
		})
		if len(worst) > 0 {
			fixes = append(fixes, firstFix{
				Gain: fmt.Sprint(len(worst), " ", worst[0].Severity), Tone: worst[0].Severity, Where: whereIn(mapped(worst, placeOf), isFleet(result)),
				Advice: []advice{{each.Title, commonAdvice(mapped(worst, func(found finding.Finding) string { return found.Fix }), each.Fix)}},
			})
		}
	}
	return fixes
}

func isFleet(result finding.Result) bool { return len(targetIDs(result)) > 1 }

func stillNeeded(stage stageView, made map[remedy]bool) []remedy {
	needed := slices.Compact(slices.Sorted(slices.Values(mapped(stage.Steps, remedyOf))))
	return slices.DeleteFunc(needed, func(each remedy) bool { return made[each] })
}

// bestRemedies returns those that together end the most routes for their number. A stage ends only when all its steps do.
func bestRemedies(open []finding.Route, made map[remedy]bool) []remedy {
	var needs [][]remedy
	for _, route := range open {
		var own [][]remedy
		for _, stage := range stagesOf(route) {
			if stage.Cut {
				own = append(own, stillNeeded(stage, made))
			}
		}
		needs = append(needs, distinct.By(own, printed)...)
	}
	if len(needs) == 0 {
		return nil
	}
	return slices.MaxFunc(groupBy(needs, printed), func(a, b [][]remedy) int { return cmp.Compare(len(a)*len(b[0]), len(b)*len(a[0])) })[0]
}

func routeFix(open []finding.Route, chosen []remedy, byTarget bool) firstFix {
	var places []finding.Place
	edits := map[remedy][]string{}
	for _, route := range open {
		for _, step := range route.Steps {
			if step.Cut && slices.Contains(chosen, remedyOf(step)) {
				places = append(places, finding.Place{Position: step.Location.Start(), Target: route.Target})
				edits[remedyOf(step)] = append(edits[remedyOf(step)], step.Fix)
			}
		}
	}
	return firstFix{Tone: finding.High, Where: whereIn(places, byTarget), Advice: mapped(chosen, func(each remedy) advice {
		if rule := rules.Find(finding.RuleID(each)); rule != nil {
			return advice{titleOf(rule), commonAdvice(edits[each], rule.Fix)}
		}
		return advice{Text: edits[each][0]}
	})}
}

// commonAdvice falls back on the rule's own, where the places need different edits.
func commonAdvice(edits []string, general string) string {
	if general == "" || !slices.ContainsFunc(edits, func(each string) bool { return each != edits[0] }) {
		return edits[0]
	}
	return general
}

func placeOf(found finding.Finding) finding.Place {
	return finding.Place{Position: found.Location.Start(), Target: found.Target}
}

func whereIn(places []finding.Place, byTarget bool) string {
	places = distinct.By(places, func(place finding.Place) [2]string { return [2]string{place.Target, place.String()} })
	switch {
	case !byTarget:
		return firstOf(mapped(places, func(place finding.Place) string { return "`" + place.String() + "`" }), 2)
	case len(places) == 1:
		return "`" + placeIn(places[0]) + "`"
	}
	targets := distinct.By(mapped(places, func(place finding.Place) string { return place.Target }), itself)
	if len(targets) > 2 {
		return counted(len(places), "place") + " in " + counted(len(targets), "target")
	}
	return counted(len(places), "place") + " in " + strings.Join(targets, " and ")
}
