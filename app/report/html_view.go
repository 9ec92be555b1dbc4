package report

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// A pageView is a result laid out for the HTML page.
type pageView struct {
	finding.Result
	Title string
	// Verdict is the first sentence of the summary, and Summary the rest.
	Verdict string
	Summary []string

	Boundaries []boundaryView
	// Groups are the rule groups that have findings, and OtherGroups those that are no boundary.
	Groups, OtherGroups []total
	Totals              []countTable
	Levels              []levelCount
	TargetIDs           []string
	Compared            bool
	GoneGroups          []findingGroup
	// FirstRoutes are drawn in the open, and MoreRoutes behind a disclosure.
	FirstRoutes, MoreRoutes []finding.Route
	Tools                   []fact.Tool
	Matrix                  []matrixRow
	Unread                  []finding.Finding
	Rules                   []*rules.Rule
}

const openRoutes = 4

func newPageView(result finding.Result, options Options) pageView {
	sentences, first := overview(result, options), min(len(result.Routes), openRoutes)
	view := pageView{
		Result: result, Title: reportTitle(result), Verdict: sentences[0], Summary: sentences[1:],
		Totals: totalTables(result), TargetIDs: targetIDs(result), Compared: sinceSentence(result) != "", GoneGroups: goneGroups(result),
		FirstRoutes: result.Routes[:first], MoreRoutes: result.Routes[first:], Tools: fact.Tools(), Matrix: matrixOf(result.Coverage),
	}
	fired := map[finding.RuleID]bool{}
	for _, found := range result.Findings {
		fired[found.Rule] = true
		if found.Rule.Group() == "input" && found.Rule != "input/stale-exception" {
			view.Unread = append(view.Unread, found)
		}
	}
	view.Levels = levelsOf(bySeverity(result.Findings))
	view.Rules = slices.DeleteFunc(rules.With(result.OwnRules), func(rule *rules.Rule) bool { return !fired[rule.ID] })
	for i, group := range totalByGroup(result) {
		if group.Total > 0 {
			view.Groups = append(view.Groups, group)
		}
		if i >= len(boundaries) {
			view.OtherGroups = append(view.OtherGroups, group)
		} else if judgesBoundaries(result) {
			view.Boundaries = append(view.Boundaries, boundaryOf(group, result))
		}
	}
	return view
}

// judgesBoundaries is false for a change, a log or a test, which do not look at all that a boundary needs.
func judgesBoundaries(result finding.Result) bool {
	isWhole := func(target finding.Target) bool {
		return !slices.Contains([]finding.TargetKind{finding.TargetDiff, finding.TargetEvents, finding.TargetVerify, finding.TargetReport}, target.Kind)
	}
	return isWhole(result.Target) || slices.ContainsFunc(result.Targets, isWhole)
}

type levelCount struct {
	Severity finding.Severity
	Count    int
}

// levelsOf lists the severities that occur, worst first.
func levelsOf(counts map[finding.Severity]int) []levelCount {
	var levels []levelCount
	for _, severity := range finding.Severities() {
		if counts[severity] > 0 {
			levels = append(levels, levelCount{severity, counts[severity]})
		}
	}
	return levels
}

type boundaryView struct {
	Name, Question string
	// State is in words, and Tone is its class in the style sheet.
	State, Tone string
	Levels      []levelCount
	Accepted    int
}

var boundaryQuestions = map[string]string{
	"execution": "What can its code touch?", "egress": "Where can it send data?",
	"identity": "Whose authority does it hold?", "control": "Can it change its own limits?",
}

// boundaryOf never says that a boundary holds, only what was found.
func boundaryOf(group total, result finding.Result) boundaryView {
	view := boundaryView{Name: group.Name, Question: boundaryQuestions[group.Name], Levels: levelsOf(group.Severity)}
	switch {
	case group.Severity[finding.Critical]+group.Severity[finding.High] > 0:
		view.State, view.Tone = "Open", view.Levels[0].Severity.String()
	case group.Severity[finding.Medium] > 0:
		view.State, view.Tone = "Weakened", finding.Medium.String()
	case len(result.Examined) == 0:
		view.State, view.Tone = "Not examined", finding.Info.String()
	case slices.ContainsFunc(result.Findings, leavesUnread):
		view.State, view.Tone = "Partly unread", finding.Info.String()
	case result.Options.MinSeverity > finding.Medium:
		view.State, view.Tone = "Nothing "+result.Options.MinSeverity.String(), finding.Info.String()
	default:
		view.State, view.Tone = "No gap found", "good"
	}
	for _, accepted := range result.Accepted {
		if accepted.Rule.Group() == group.Name {
			view.Accepted++
		}
	}
	return view
}

func leavesUnread(found finding.Finding) bool {
	return found.Severity >= finding.Medium && found.Rule.LeavesUnread()
}

// A stageView is one stage of a route. Any one of its steps will do.
type stageView struct {
	Title string
	Steps []finding.Step
	// Cut marks a stage that the cheapest cut leaves no step of.
	Cut bool
}

func stagesOf(route finding.Route) []stageView {
	var stages []stageView
	for _, stage := range []finding.Stage{finding.WayIn, finding.InReach, finding.WayOut} {
		steps := slices.DeleteFunc(slices.Clone(route.Steps), func(step finding.Step) bool { return step.Stage != stage })
		isCut := len(steps) > 0 && !slices.ContainsFunc(steps, func(step finding.Step) bool { return !step.Cut })
		stages = append(stages, stageView{Title: capitalised(strings.ReplaceAll(string(stage), "-", " ")), Steps: steps, Cut: isCut})
	}
	return stages
}

type matrixKey struct {
	Subject, Target string
	Location        fact.Position
}

// A matrixRow has a cell for each of fact.Tools.
type matrixRow struct {
	matrixKey
	Cells []matrixCell
}

type matrixCell struct{ Text, Tone string }

func matrixOf(coverage []finding.Coverage) []matrixRow {
	var rows []matrixRow
	index := map[matrixKey]int{}
	for _, each := range coverage {
		key := matrixKey{each.Subject, each.Target, each.Location}
		if _, known := index[key]; !known {
			index[key] = len(rows)
			rows = append(rows, matrixRow{key, slices.Repeat([]matrixCell{{"unknown", "idle"}}, len(fact.Tools()))})
		}
		if column := slices.Index(fact.Tools(), each.Path); column >= 0 {
			rows[index[key]].Cells[column] = cellOf(each)
		}
	}
	return rows
}

func cellOf(coverage finding.Coverage) matrixCell {
	names := mapped(coverage.EnforcedBy, asString)
	switch text := strings.Join(names, ", "); {
	case !coverage.InUse:
		return matrixCell{"not in use", "idle"}
	case slices.Contains(coverage.EnforcedBy, fact.ByNothing) || len(names) == 0:
		return matrixCell{"nothing", "high"}
	case text == string(fact.ByApproval):
		return matrixCell{text, "medium"}
	default:
		return matrixCell{text, "good"}
	}
}
