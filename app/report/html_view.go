package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// The body shows so many of each, and the appendix the rest.
const bodyRoutes, bodyCuts, bodyOwners, bodyItems, bodyNotes = 2, 12, 15, 10, 12

// Up to fewFindings, every cause starts open. From manyFindings, the browser builds only the findings that are shown.
const fewFindings, manyFindings = 25, 2000

// A pageView is a result laid out for the HTML page.
type pageView struct {
	finding.Result
	Front front
	Scope []string

	Listings []listing
	// Groups are the rule groups that have findings.
	Groups        []total
	Levels        []levelCount
	Compared      bool
	IsFew, IsMany bool
	// TargetChoices and OwnerChoices are what a filter offers, by the numbers in each finding's key.
	TargetChoices, OwnerChoices []choice

	Owners     excerpt[*ownerRow]
	Drawn      excerpt[finding.Route]
	Cuts       excerpt[guestCut]
	Remarks    excerpt[string]
	Kinds      []kindView
	Frameworks []frameworkView
	GoneGroups []findingGroup
	Tools      []fact.Tool
	Matrix     []matrixRow
}

// An excerpt is a list of which the body shows the start.
type excerpt[T any] struct{ First, Rest []T }

func excerptOf[T any](items []T, most int) (made excerpt[T]) {
	made.First, made.Rest = upTo(items, most)
	return made
}

// A listing is a cause with its findings as the page shows them.
type listing struct {
	*cause
	Rows []findingRow
}

type findingRow struct {
	*finding.Finding
	// Key is what the filters go by: its severity, whether it is new, its target and its owners.
	Key string
}

type choice struct {
	Name   string
	Number int
}

func newPageView(result finding.Result, options Options) pageView {
	owners := ownersOf(result.Findings)
	view := pageView{
		Result: result, Front: frontOf(result, options), Scope: scopeSentences(result),
		Groups: slices.DeleteFunc(totalByGroup(result), func(group total) bool { return group.Total == 0 }), Levels: levelsOf(bySeverity(result.Findings)),
		Compared: sinceSentence(result) != "", IsFew: len(result.Findings) <= fewFindings, IsMany: len(result.Findings) >= manyFindings,
		Owners: excerptOf(owners, bodyOwners), Remarks: excerptOf(result.Notes, bodyNotes), Kinds: mapped(result.Inventory.ByKind(), kindViewOf),
		GoneGroups: goneGroups(result), Tools: fact.Tools(), Matrix: matrixOf(result.Coverage),
	}
	view.Frameworks = frameworksOf(view.Front.Causes)
	ranks, ownerNumbers := map[string]int{}, map[string]int{}
	for _, target := range view.Front.Targets {
		ranks[target.ID], view.TargetChoices = target.Rank, append(view.TargetChoices, choice{target.ID, target.Rank})
	}
	for i, owner := range owners {
		ownerNumbers[strings.ToLower(owner.Name)], view.OwnerChoices = i, append(view.OwnerChoices, choice{owner.Name, i})
	}
	for _, choices := range [][]choice{view.TargetChoices, view.OwnerChoices} {
		slices.SortFunc(choices, func(a, b choice) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	}
	view.Listings = mapped(view.Front.Causes, func(each *cause) listing {
		rows := make([]findingRow, len(each.Findings))
		for i, found := range each.Findings {
			numbers := mapped(ownersOrNone(found), func(name string) string { return strconv.Itoa(ownerNumbers[strings.ToLower(name)]) })
			rows[i] = findingRow{&each.Findings[i], fmt.Sprint(found.Severity, " ", found.Status == finding.StatusNew, " ", ranks[found.Target], " ", strings.Join(numbers, " "))}
		}
		return listing{each, rows}
	})
	routes := slices.Clone(result.Routes)
	slices.SortStableFunc(routes, func(a, b finding.Route) int { return cmp.Compare(ranks[a.Target], ranks[b.Target]) })
	view.Drawn, view.Cuts = excerptOf(routes, bodyRoutes), excerptOf(guestCuts(routes), bodyCuts)
	return view
}

// A guestCut is the routes of one guest, and the fixes that end them.
type guestCut struct {
	Subject, Target, Routes string
	Fixes                   []cutView
}

type cutView struct{ Advice, Places string }

func guestCuts(routes []finding.Route) []guestCut {
	return mapped(groupBy(routes, func(route finding.Route) [2]string { return [2]string{route.Target, route.Subject} }), func(own []finding.Route) guestCut {
		var cut []finding.Step
		for _, route := range own {
			cut = append(cut, slices.DeleteFunc(slices.Clone(route.Steps), func(step finding.Step) bool { return !step.Cut })...)
		}
		return guestCut{own[0].Subject, own[0].Target, strings.Join(distinct.By(mapped(own, routeName), itself), ", "), mapped(cutFixes(cut), func(fix *cutFix) cutView {
			amend(fix.places, func(at *fact.Position) { at.Path = strings.TrimPrefix(at.Path, own[0].Target+"/") })
			return cutView{fix.advice, strings.Join(placeList(distinct.By(fix.places, fact.Position.String)), "; ")}
		})}
	})
}

// A kindView is the inventory of one kind: by name for the body, the most widespread first, and in full.
type kindView struct {
	Title string
	Count int
	Names excerpt[nameView]
	Items finding.Inventory
}

type nameView struct {
	Name, Versions  string
	Targets, Places int
}

func kindViewOf(items finding.Inventory) kindView {
	names := mapped(groupBy(items, func(item finding.Item) string { return item.Name }), func(same []finding.Item) nameView {
		var versions, targets []string
		view := nameView{Name: same[0].Name}
		for _, item := range same {
			if targets, view.Places = append(targets, item.Targets()...), view.Places+len(item.Places); item.Version != "" {
				versions = append(versions, fmt.Sprintf("%.24s", item.Version))
			}
		}
		view.Versions, view.Targets = firstOf(distinct.By(versions, itself), 3), len(distinct.By(targets, itself))
		return view
	})
	slices.SortStableFunc(names, func(a, b nameView) int { return cmp.Or(b.Targets-a.Targets, b.Places-a.Places) })
	return kindView{items[0].Kind.Title(), len(names), excerptOf(names, bodyItems), items}
}

// A stageView is one stage of a route. Any one of its steps will do.
type stageView struct {
	Title string
	Steps []finding.Step
	// Cut marks a stage that the cheapest cut leaves no step of.
	Cut bool
}

// A drawnStep also stands for those that have the same rule and fix.
type drawnStep struct {
	finding.Step
	Alike int
}

// Drawn joins like steps where there are too many to take in.
func (s stageView) Drawn() []drawnStep {
	const few = 3
	if len(s.Steps) <= few {
		return mapped(s.Steps, func(step finding.Step) drawnStep { return drawnStep{Step: step} })
	}
	alike := groupBy(s.Steps, func(step finding.Step) finding.Step {
		return finding.Step{Rule: step.Rule, Fix: step.Fix, Cut: step.Cut}
	})
	return mapped(alike, func(same []finding.Step) drawnStep { return drawnStep{same[0], len(same) - 1} })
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
