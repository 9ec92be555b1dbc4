package report

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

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
	// Spread says in how many targets of a fleet it is in that state.
	Spread   string
	Levels   []levelCount
	Accepted int
}

var boundaryQuestions = map[string]string{
	"execution": "What can its code touch?", "egress": "Where can it send data?",
	"identity": "Whose authority does it hold?", "control": "Can it change its own limits?",
}

func boundariesOf(result finding.Result, targets int) []boundaryView {
	return mapped(totalByGroup(result)[:len(boundaries)], func(group total) boundaryView {
		view, affected := boundaryOf(group, result), map[string]bool{}
		for _, found := range result.Findings {
			if found.Rule.Group() == group.Name && found.Severity >= finding.Medium && gapOf(found.Severity) == gapOf(view.Levels[0].Severity) {
				affected[found.Target] = true
			}
		}
		if targets > 1 && len(affected) > 0 {
			view.Spread = fmt.Sprintf("in %d of %d", len(affected), targets)
		}
		return view
	})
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
